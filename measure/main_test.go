package measure

import (
	"context"
	"fmt"
	"os"
	"testing"

	"github.com/blastune/blastune/internal/cltest"
	"github.com/blastune/blastune/internal/families"
	"github.com/blastune/blastune/internal/plan"
	"github.com/blastune/blastune/kernels"
	"github.com/blastune/blastune/params"
)

// These make a copy of the test binary play a part.
const (
	// asOtherVersion gives a worker another set of families.
	asOtherVersion = "BLASTUNE_TEST_OTHER_VERSION"
	// asForgetful opens a session without calling WorkerMain.
	asForgetful = "BLASTUNE_TEST_FORGETFUL"
)

func TestMain(m *testing.M) {
	if os.Getenv(asForgetful) != "" {
		_, err := Open(context.Background(), Options{})
		fmt.Println(err)
		os.Exit(1)
	}
	if os.Getenv(asOtherVersion) == "" {
		families.Register(faultyFamily)
	}
	WorkerMain()
	os.Exit(m.Run())
}

// The ways in which the test's axpy behaves.
const (
	right = iota
	hangs
	crashes
	wrong
	wrongAt33
	wrongWhenLarge
	// slow takes a thousand times as long when large, and twoPasses adds passes to a right run.
	slow
	twoPasses
	// viaAxpy leaves the work to the chooser's axpy, on a shorter vector and its last element.
	viaAxpy
	malformed
	hugeGroup
	// trustsScratch adds scratch memory that it has not cleared to y.
	trustsScratch
)

const large = 1 << 16

// One program serves all, so that the tests compile little.
const faultySource = families.Literal(`
enum { RIGHT, HANGS, CRASHES, WRONG, WRONG_AT_33, WRONG_WHEN_LARGE, SLOW, IDLES };
__kernel void axpy(int fault, int n, float alpha, __global float* x, long x_at, long incx, __global float* y, long y_at, long incy) {
  volatile __global float* first = x + x_at;
  while (fault == HANGS && *first == *first) {}
  if (fault == CRASHES) first[1L << 44] = 1;
  if (fault == SLOW && n >= 1 << 16 || fault == IDLES)
    for (long i = 0; i < (fault == SLOW ? 4000L : 20L) * n; i++) (void)*first;
  if (fault == IDLES) return;
  if (fault == WRONG || fault == WRONG_AT_33 && n == 33 || fault == WRONG_WHEN_LARGE && n >= 1 << 16) n--;
  for (int i = 0; i < n; i++) y[y_at + i * incy] += alpha * x[x_at + i * incx];
}`)

type faulty struct {
	Fault int `values:"0,1,2,3,4,5,6,7,8,9,10,11"`
}

var faultyFamily = families.Define(families.Spec[faulty]{
	Name: "faulty", Version: 1, Op: kernels.Axpy,
	Fit:    func(families.Target) families.Fit { return families.Fallback },
	Starts: func(families.Target) []faulty { return nil },
	Plan: func(_ kernels.Device, r plan.Request, f faulty) (p plan.Plan, _ error) {
		n, incx, incy := r.Shape.N(), r.Layouts[0].Stride, r.Layouts[1].Stride
		launch := func(source plan.Source, fault, local, from int) {
			p.Launch(source, "axpy", 1, local, plan.Int(fault), plan.Int(n-from), r.Scalar(0),
				r.Operand(0).At(from*incx), plan.Long(incx), r.Operand(1).At(from*incy), plan.Long(incy))
		}
		switch f.Fault {
		case twoPasses:
			launch(faultySource, twoPasses, 1, 0)
			launch(faultySource, right, 1, 0)
			launch(faultySource, twoPasses, 1, 0)
		case viaAxpy:
			p.Steps = append(p.Steps, plan.SubCall{
				Problem: axpy(n - 1), Scalars: []plan.Scalar{r.Scalar(0)},
				Operands: []plan.View{{Ref: r.Operand(0), Stride: incx}, {Ref: r.Operand(1), Stride: incy}},
			})
			launch(faultySource, right, 1, n-1)
		case malformed:
			launch(families.Literal("__kernel void axpy() { missing_name; }"), right, 1, 0)
		case trustsScratch:
			launch(faultySource, right, 1, 0)
			p.Launch(faultySource, "axpy", 1, 1, plan.Int(right), plan.Int(1), r.Scalar(0), p.Reserve(1, 4), plan.Long(1), r.Operand(1), plan.Long(1))
		case hugeGroup:
			launch(faultySource, right, 1<<20, 0)
		default:
			launch(faultySource, f.Fault, 1, 0)
		}
		return p, nil
	},
})

func axpy(n int) kernels.Problem {
	return kernels.Problem{Op: kernels.Axpy, Precision: kernels.F32, Shape: kernels.N(n)}
}

func job(fault int) Job {
	return Job{Problem: axpy(large), Variant: faultyFamily.Variant(params.Config{"Fault": fault})}
}

// open opens a session on PoCL, where kernels may hang and crash.
func open(t *testing.T, o Options) *Session {
	t.Helper()
	_, o.Device = cltest.PoCL(t)
	s, err := Open(t.Context(), o)
	cltest.Check(t, err)
	t.Cleanup(func() { cltest.Check(t, s.Close()) })
	return s
}

// expect gives a function that takes a job's outcome and checks its status.
func expect(t *testing.T, want Status) func(Result, error) Result {
	return func(r Result, err error) Result {
		t.Helper()
		if timed := r.Seconds > 0; err != nil || r.Status != want || timed && r.failed() {
			t.Fatalf("got %+v and the error %v, want the status %s", r, err, want)
		}
		return r
	}
}
