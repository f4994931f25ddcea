package worker

import (
	"context"
	"fmt"
	"math"
	"os"
	"testing"

	"github.com/blastune/blastune/internal/cltest"
	"github.com/blastune/blastune/internal/kernel/family"
	"github.com/blastune/blastune/internal/kernel/plan"
	"github.com/blastune/blastune/internal/kernel/registry"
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
		registry.Register(faultyFamily)
	}
	Main()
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
const faultySource = family.Literal(`
__kernel void axpy(int n, float alpha, __global float* x, long x_at, long incx, __global float* y, long y_at, long incy) {
  for (int i = 0; i < n; i++) y[y_at + i * incy] += alpha * x[x_at + i * incx];
}
__kernel void idle(long rounds, volatile __global float* x, long x_at) {
  for (long i = 0; i < rounds; i++) (void)x[x_at];
}`)

type faulty struct {
	Fault int `values:"0,1,2,3,4,5,6,7,8,9,10,11"`
}

var faultyFamily = family.Define(family.Spec[faulty]{
	Name: "faulty", Version: 1, Op: kernels.Axpy,
	Fit:    func(family.Target) family.Fit { return family.Fallback },
	Starts: func(family.Target) []faulty { return nil },
	Plan:   planFaulty,
})

func planFaulty(_ kernels.Device, r plan.Request, f faulty) (p plan.Plan, _ error) {
	n, incx, incy := r.Shape.N(), r.Layouts[0].Stride, r.Layouts[1].Stride
	x, y, source, local := r.Operand(0), r.Operand(1), faultySource, 1
	add := func(n int, x, y plan.Ref) {
		p.Launch(source, "axpy", 1, local, plan.Int(n), r.Scalar(0), x, plan.Long(incx), y, plan.Long(incy))
	}
	idle := func(rounds int) { p.Launch(source, "idle", 1, 1, plan.Long(rounds), x) }
	switch f.Fault {
	case hangs:
		idle(math.MaxInt)
	case crashes:
		y = y.At(1 << 44)
	case slow:
		idle(n / large * 4000 * large)
	case twoPasses:
		idle(20 * n)
		defer idle(20 * n)
	case viaAxpy:
		p.Steps = append(p.Steps, plan.SubCall{
			Problem: axpy(n - 1), Scalars: []plan.Scalar{r.Scalar(0)}, Operands: []plan.View{{Ref: x, Stride: incx}, {Ref: y, Stride: incy}},
		})
		n, x, y = 1, x.At((n-1)*incx), y.At((n-1)*incy)
	case malformed:
		source = "__kernel void axpy() { missing_name; }"
	case hugeGroup:
		local = 1 << 20
	case trustsScratch:
		add(1, p.Reserve(1, 4), y)
	}
	if f.Fault == wrong || f.Fault == wrongAt33 && n == 33 || f.Fault == wrongWhenLarge && n >= large {
		n--
	}
	add(n, x, y)
	return p, nil
}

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
		if timed := r.Seconds > 0; err != nil || r.Status != want || timed && r.Failed() {
			t.Fatalf("got %+v and the error %v, want the status %s", r, err, want)
		}
		return r
	}
}
