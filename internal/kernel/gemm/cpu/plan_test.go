package cpu

import (
	"testing"

	"github.com/blastune/blastune/internal/kernel/family"
	"github.com/blastune/blastune/internal/kernel/familytest"
	"github.com/blastune/blastune/kernels"
)

// mostTilesOfAGroup divides the tiles as gemm.cl does.
func mostTilesOfAGroup(rowPanels, colPanels, blockPanels, groups int) (most int) {
	bound := func(group int) int {
		at := rowPanels * colPanels * group / groups
		firstPanel := at / (rowPanels * blockPanels) * blockPanels
		panels := max(1, min(blockPanels, colPanels-firstPanel))
		return at - (at-firstPanel*rowPanels)%panels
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
				if most, all := mostTilesOfAGroup(rowPanels, colPanels, blockPanels, groups), rowPanels*colPanels; float64(most*groups) > tolerance*float64(all) {
					t.Fatalf("%v with BlockN=%d: one core has %d of %d tiles", problem, blockN, most, all)
				}
			}
		}
	}
}
