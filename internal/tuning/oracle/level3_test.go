package oracle_test

import (
	"cmp"
	"errors"
	"math/rand/v2"
	"os"
	"runtime"
	"testing"

	"github.com/blastune/blastune/internal/cltest"
	"github.com/blastune/blastune/internal/kernel/plan"
	"github.com/blastune/blastune/internal/kernel/registry"
	"github.com/blastune/blastune/internal/runtime/engine"
	"github.com/blastune/blastune/internal/tuning/oracle"
	"github.com/blastune/blastune/kernels"
)

var level3Ops = []kernels.Op{
	kernels.Symm, kernels.Hemm, kernels.Syrk, kernels.Herk, kernels.Syr2k, kernels.Her2k, kernels.Trmm, kernels.Trsm, kernels.Transpose,
}

// oneGemmEach serves every gemm of one form with one small program, since compiling
// takes most of these tests' time.
func oneGemmEach(d kernels.Device, p kernels.Problem) []kernels.Variant {
	if p.Shape = kernels.MNK(64, 1, 64); p.Op != kernels.Gemm {
		return nil
	}
	return registry.Defaults(d, p)[:1]
}

// limited is the executor that runs a variant with so many bytes of scratch memory.
// It must not decline any case.
func limited(t *testing.T, e *engine.Engine, v kernels.Variant, scratch int) oracle.Executor {
	return oracle.OnDevice(e.Queue(), func(c *engine.Call) error {
		r := e.Request(c)
		r.Scratch = min(r.Scratch, scratch)
		p, err := e.Prepare(r, v)
		if err != nil {
			t.Fatalf("%s, %s, with %d bytes: %v", c.Problem, v, scratch, err)
		}
		return e.Run(p, c, engine.Sync{})
	})
}

func engineWithFewGemms(t *testing.T) *engine.Engine {
	e, err := engine.New(cltest.Queue(t, 0), engine.Options{Scratch: plan.DefaultScratch, Choose: oneGemmEach})
	cltest.Check(t, err)
	t.Cleanup(func() { cltest.Check(t, e.Close()) })
	return e
}

// bothKinds gives the device's default, and that of a GPU with the same limits.
func bothKinds(d kernels.Device, p kernels.Problem) []kernels.Variant {
	gpu := d
	gpu.CPU = false
	return []kernels.Variant{registry.Defaults(d, p)[0], registry.Defaults(gpu, p)[0]}
}

// Every form runs with ample, little and no scratch memory. BLASTUNE_TEST_PRECISION
// and BLASTUNE_TEST_SEED change the cases.
func TestLevel3InEveryForm(t *testing.T) {
	const limit = 200
	precision, err := kernels.ParsePrecision(cmp.Or(os.Getenv("BLASTUNE_TEST_PRECISION"), "f32"))
	cltest.Check(t, err)
	e, random := engineWithFewGemms(t), rand.New(rand.NewPCG(uint64(setting(t, "BLASTUNE_TEST_SEED", 1)), 3))
	for _, op := range level3Ops {
		for _, p := range formsOf(op, precision, limit) {
			for i, scratch := range []int{plan.DefaultScratch, plan.DefaultScratch, limit * limit / 2, 0} {
				v := bothKinds(e.Device(), p)[(i+1)/2%2]
				if _, err := oracle.Check(limited(t, e, v, scratch), oracle.Random(p, limit, random)); err != nil {
					t.Errorf("%s, with %d bytes: %v", v, scratch, err)
				}
			}
		}
	}
}

func TestLevel3PassesTheAwkwardCases(t *testing.T) {
	e := engineWithFewGemms(t)
	for _, op := range level3Ops {
		p := formsOf(op, op.Precisions()[0], 64)[0]
		cases := oracle.Awkward(p)
		if report, err := oracle.Check(oracle.OnEngine(e, kernels.Variant{}), cases...); err != nil || report.Cases != len(cases) {
			t.Errorf("%s: %d of %d cases: %v", p, report.Cases, len(cases), err)
		}
	}
}

func TestLevel3OraclesFindOneWrongElement(t *testing.T) {
	right := oracle.OnEngine(engineWithFewGemms(t), kernels.Variant{})
	for _, op := range level3Ops {
		_, err := oracle.Check(func(c *oracle.Call) error {
			err, out := right(c), &c.Operands[len(c.Operands)-1]
			out.Set(0, 20, 30, out.At(0, 20, 30)+0.05)
			return err
		}, oracle.Plain(formsOf(op, op.Precisions()[0], 65)[0], oracle.Mantissas))
		if !errors.Is(err, oracle.ErrWrong) {
			t.Errorf("%s: got %v, want a wrong result", op, err)
		}
	}
}

// Oclgrind runs what a GPU would. The shapes cross the edge of a leaf and of a strip.
func TestLevel3IsCleanUnderOclgrind(t *testing.T) {
	if rerunOnOclgrind(t) {
		return
	}
	runtime.LockOSThread()
	e := engineWithFewGemms(t)
	for _, p := range []kernels.Problem{
		{Op: kernels.Trsm, Shape: kernels.MN(131, 5), Form: kernels.Upper},
		{Op: kernels.Trsm, Shape: kernels.MN(35, 37), Form: kernels.Lower | kernels.Right | kernels.Unit},
		{Op: kernels.Trmm, Shape: kernels.MN(69, 7), Form: kernels.Upper},
		{Op: kernels.Trmm, Shape: kernels.MN(67, 19), Form: kernels.Upper | kernels.TransA | kernels.Right},
		{Op: kernels.Symm, Shape: kernels.MN(67, 3), Form: kernels.Lower},
		{Op: kernels.Symm, Shape: kernels.MN(5, 7), Form: kernels.Upper | kernels.Right},
		{Op: kernels.Syr2k, Shape: kernels.MN(9, 5), Form: kernels.Upper | kernels.TransB},
		{Op: kernels.Transpose, Shape: kernels.MN(65, 67)},
	} {
		p.Precision = kernels.F32
		c := oracle.Plain(p, oracle.Integers)
		c.Unguarded = true
		if report, err := oracle.Check(oracle.OnEngine(e, kernels.Variant{}), c); err != nil || report.Cases != 1 {
			t.Errorf("%s: %+v, %v", p, report, err)
		}
	}
}
