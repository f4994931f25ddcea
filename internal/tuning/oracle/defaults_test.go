package oracle_test

import (
	"testing"

	"github.com/blastune/blastune/internal/cltest"
	"github.com/blastune/blastune/internal/kernel/registry"
	"github.com/blastune/blastune/internal/tuning/oracle"
	"github.com/blastune/blastune/kernels"
)

// The awkward cases hold odd offsets, zero scalars beside NaN, and empty shapes.
func TestDefaultsPassTheAwkwardCases(t *testing.T) {
	e := newEngine(t, cltest.Queue(t, 0))
	for _, op := range []kernels.Op{kernels.Axpy, kernels.Gemv, kernels.Gemm} {
		p := kernels.Problem{Op: op, Precision: kernels.F32, Shape: kernels.ShapeOf([]int{256, 256, 256}[:op.Rank()]...)}
		cases := oracle.Awkward(p)
		if report, err := oracle.Check(oracle.OnEngine(e, registry.Defaults(e.Device(), p)[0]), cases...); err != nil || report.Cases < len(cases)/2 {
			t.Errorf("%s: %d of %d cases: %v", p, report.Cases, len(cases), err)
		}
	}
}

func TestAWorkGroupLargerThanTheVectorStaysInsideIt(t *testing.T) {
	e := newEngine(t, cltest.Queue(t, 0))
	p := kernels.Problem{Op: kernels.Axpy, Precision: kernels.F32, Shape: kernels.N(144)}
	v := registry.Defaults(e.Device(), p)[0]
	v.Config["WorkGroup"] = 1024
	if report, err := oracle.Check(oracle.OnEngine(e, v), oracle.Plain(p, oracle.Integers)); err != nil || report.Cases != 1 {
		t.Errorf("%+v, %v", report, err)
	}
}
