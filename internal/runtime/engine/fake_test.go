package engine_test

import (
	"fmt"
	"os"
	"testing"

	"github.com/blastune/blastune/cl"
	"github.com/blastune/blastune/internal/cltest"
	"github.com/blastune/blastune/internal/kernel/family"
	"github.com/blastune/blastune/internal/kernel/plan"
	"github.com/blastune/blastune/internal/kernel/registry"
	"github.com/blastune/blastune/internal/runtime/engine"
	"github.com/blastune/blastune/kernels"
	"github.com/blastune/blastune/params"
)

// naiveGemm is a gemm for untransposed f32 that skips the last few steps along K.
func naiveGemm(skipped int) string {
	return fmt.Sprintf(`__kernel void gemm(int n, int k, float alpha, float beta, __global const float* a, long a_at, long lda,
    __global const float* b, long b_at, long ldb, __global float* c, long c_at, long ldc) {
  const long row = get_global_id(0) / n, col = get_global_id(0) %% n;
  float sum = 0;
  for (int i = 0; i < k - %d; i++) sum += a[a_at + row * lda + i] * b[b_at + i * ldb + col];
  c += c_at + row * ldc + col;
  *c = alpha * sum + (beta == 0 ? 0 : beta * *c);
}`, skipped)
}

// fakeSources holds the programs of the families "first" and "second", by their parameter.
// Tests set those that they use.
var fakeSources [2]plan.Source

type fakeParams struct {
	Source int `values:"0,1"`
}

func fakeFamily(name string) *family.Family {
	return family.Define(family.Spec[fakeParams]{
		Name: name, Version: 1, Op: kernels.Gemm,
		Fit:    func(family.Target) family.Fit { return family.Fallback },
		Starts: func(family.Target) []fakeParams { return nil },
		Plan: func(_ kernels.Device, r plan.Request, p fakeParams) (steps plan.Plan, _ error) {
			args := []plan.Arg{plan.Int(r.Shape.N()), plan.Int(r.Shape.K()), r.Scalar(0), r.Scalar(1)}
			for i := range 3 {
				args = append(args, r.Operand(i), plan.Long(r.Layouts[i].Stride))
			}
			steps.Launch(fakeSources[p.Source], "gemm", r.Shape.M()*r.Shape.N(), 1, args...)
			return steps, nil
		},
	})
}

var first, second = fakeFamily("first").Variant(params.Config{"Source": 0}), fakeFamily("second").Variant(params.Config{"Source": 1})

func TestMain(m *testing.M) {
	registry.Register(fakeFamily(first.Family))
	registry.Register(fakeFamily(second.Family))
	os.Exit(m.Run())
}

// preferFirst has "first" serve, and else "second". Problems with one row get only the second.
func preferFirst(_ kernels.Device, p kernels.Problem) []kernels.Variant {
	if p.Shape.M() == 1 {
		return []kernels.Variant{second}
	}
	return []kernels.Variant{first, second}
}

func product(m, n, k int) kernels.Problem {
	return kernels.Problem{Op: kernels.Gemm, Precision: kernels.F32, Shape: kernels.MNK(m, n, k)}
}

func onPoCL(t *testing.T) *cl.Queue {
	device, _ := cltest.PoCL(t)
	return cltest.QueueOn(t, cltest.Own(cl.NewContext(device))(t), 0, 0)
}

func newEngine(t *testing.T, q *cl.Queue, o engine.Options) *engine.Engine {
	t.Helper()
	e, err := engine.New(q, o)
	cltest.Check(t, err)
	t.Cleanup(func() { cltest.Check(t, e.Close()) })
	return e
}

// served runs one of the engine's ways to choose, and names the family that it gives.
func served(t *testing.T, choose func(plan.Request) (*engine.Prepared, error), p kernels.Problem) string {
	t.Helper()
	prepared, err := choose(plan.Dense(p))
	cltest.Check(t, err)
	if prepared == nil {
		return ""
	}
	return prepared.Variant.Family
}
