package cpu

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/blastune/blastune/internal/kernel/family"
	"github.com/blastune/blastune/internal/kernel/familytest"
	"github.com/blastune/blastune/internal/kernel/plan"
	"github.com/blastune/blastune/kernels"
)

// mostUnitsOfAGroup divides the units as gemm.cl does.
func mostUnitsOfAGroup(rowPanels, rowUnits, blockUnits, groups int) (most int) {
	bound := func(group int) int {
		at := rowPanels * rowUnits * group / groups
		firstUnit := at / (rowPanels * blockUnits) * blockUnits
		width, blockStart := max(1, min(blockUnits, rowUnits-firstUnit)), firstUnit*rowPanels
		return blockStart + (at-blockStart+width/2)/width*width
	}
	for group := range groups {
		most = max(most, bound(group+1)-bound(group))
	}
	return most
}

func TestTwoCoresShareAProductOfFewRowsEvenly(t *testing.T) {
	const groups, tolerance = 2, 1.15
	for _, blockN := range []int{64, 512, 2048, 4096} {
		p := gemmParams{Rows: 6, Vectors: 4, VectorWidth: 16, BlockN: blockN, BlockK: 32}
		for _, m := range []int{2, 6, 9, 18, 48} {
			for n := 1000; n < 6000; n += 97 {
				problem := kernels.Problem{Op: kernels.Gemm, Precision: kernels.F32, Shape: kernels.MNK(m, n, 1000)}
				_, blockPanels := p.blocks(family.Target{Device: familytest.AVX512, Problem: problem}, groups)
				rowPanels, colPanels := family.CeilDiv(m, p.Rows), family.CeilDiv(n, p.cols())
				if most, all := mostUnitsOfAGroup(rowPanels, colPanels, blockPanels, groups), rowPanels*colPanels; float64(most*groups) > tolerance*float64(all) {
					t.Fatalf("%v with BlockN=%d: one core has %d of %d units", problem, blockN, most, all)
				}
			}
		}
	}
}

func TestANarrowLastPanelCountsForLessWithManyRows(t *testing.T) {
	const groups, blockPanels = 2, 2
	p := gemmParams{Rows: 6, Vectors: 4, VectorWidth: 16, PackB: packedLocal}
	problem := kernels.Problem{Op: kernels.Gemm, Precision: kernels.F32, Shape: kernels.MNK(2048, 160, 2048)}
	unit := p.source(family.Target{Device: familytest.AVX512, Problem: problem}).unitCols(problem.Shape.M())
	rowPanels := family.CeilDiv(2048, p.Rows)
	most := unit * mostUnitsOfAGroup(rowPanels, family.CeilDiv(160, unit), blockPanels*p.cols()/unit, groups)
	if all := rowPanels * 160; float64(most*groups) > 1.01*float64(all) {
		t.Errorf("one core has %d of %d columns of tiles", most, all)
	}
}

// The shapes reach operands too large for the scratch memory, which the defaults would pack whole.
func TestTheDefaultsOfEveryPrecisionAreAtMostEightPrograms(t *testing.T) {
	const mostPrograms, shapes = 8, 1500
	halfWeights, _ := kernels.Mixed(kernels.F32, kernels.F16)
	halfInputs, _ := kernels.Mixed(kernels.F16, kernels.F16)
	twoCores := familytest.AVX512
	twoCores.ComputeUnits, twoCores.LocalMemory = 2, 1<<20
	for _, device := range []kernels.Device{twoCores, familytest.AVX512, familytest.AVX2} {
		for _, precision := range []kernels.Precision{kernels.F16, kernels.F32, kernels.F64, kernels.C64, kernels.C128, halfWeights, halfInputs} {
			for _, form := range []kernels.Form{0, kernels.TransA, kernels.TransB, kernels.TransA | kernels.TransB} {
				random, programs := rand.New(rand.NewPCG(1, 1)), map[plan.Source]bool{}
				size := func() int { return int(math.Exp2(1 + 12*random.Float64())) }
				for range shapes {
					problem := kernels.Problem{Op: kernels.Gemm, Precision: precision, Form: form, Shape: kernels.MNK(size(), size(), size())}
					request := plan.Dense(problem)
					request.Scratch = plan.DefaultScratch
					// A variant that declines the problem has no steps.
					steps, _ := planGemm(device, request, starts(family.Target{Device: device, Problem: problem})[0])
					for _, source := range steps.Sources() {
						programs[source] = true
					}
				}
				if len(programs) == 0 || len(programs) > mostPrograms {
					t.Errorf("%s with %d cores: %s %s has %d programs, want 1 to %d", device.Name, device.ComputeUnits, precision, form, len(programs), mostPrograms)
				}
			}
		}
	}
}
