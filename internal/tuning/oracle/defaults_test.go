package oracle_test

import (
	"fmt"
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

// A persistent work-group carries state from one tile to the next: its place in the copy pipeline, the direction
// along K, and deferred stores. The awkward cases are too small to give it a second tile.
func TestDefaultsAreRightWithSeveralTilesForEachComputeUnit(t *testing.T) {
	e := newEngine(t, cltest.Queue(t, 0))
	m := 64*e.Device().ComputeUnits - 8
	for _, format := range []string{"f16 %dx2040x600 NN", "f16 %dx2040x2000 TT", "bf16 %dx2040x600 NT+bias-per-col", "f16 %dx1024x1024 TN batch 2", "f64 %dx1024x600 NN"} {
		p := problemOf(t, "gemm "+fmt.Sprintf(format, m))
		variant := registry.Defaults(e.Device(), p)[0]
		report, err := oracle.Check(oracle.OnEngine(e, variant), oracle.Case{Problem: p, Alpha: 2}, oracle.Case{Problem: p, Alpha: 1, Beta: -1})
		if err != nil || report.Cases != 2 {
			t.Errorf("%s, %s: %d of 2 cases: %v", p, variant, report.Cases, err)
		}
	}
}
