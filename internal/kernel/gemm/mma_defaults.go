package gemm

import (
	"slices"

	"github.com/blastune/blastune/internal/kernel/family"
	"github.com/blastune/blastune/kernels"
)

// The defaults, each from large products to a few rows or columns. Those for f64 and beside wgmma came
// nearest to the best of 25 to 45 variants at several hundred random shapes on an H200. With those of the
// families that use TMA, they make at most 8 programs.
var (
	// halfDefaults serve where there is no wgmma.
	halfDefaults = []mmaGemm{
		{TileM: 128, TileN: 128, TileK: 32, WarpM: 64, WarpN: 64, StepK: 16, Stages: 4, Prefetch: 1},
		{TileM: 64, TileN: 64, TileK: 64, WarpM: 32, WarpN: 16, StepK: 16, Stages: 3},
		{TileM: 32, TileN: 128, TileK: 64, WarpM: 32, WarpN: 32, StepK: 16, Stages: 4, Prefetch: 1},
		{TileM: 16, TileN: 128, TileK: 64, WarpM: 16, WarpN: 32, StepK: 16, Stages: 4, Prefetch: 1},
		{TileM: 64, TileN: 16, TileK: 64, WarpM: 16, WarpN: 16, StepK: 16, Stages: 4, Prefetch: 1},
	}
	// halfDefaultsBesideWGMMA serve unaligned products that do not repay a copy, and those with few rows or columns.
	halfDefaultsBesideWGMMA = []mmaGemm{
		{TileM: 128, TileN: 128, TileK: 32, WarpM: 64, WarpN: 32, StepK: 16, Stages: 4},
		{TileM: 16, TileN: 128, TileK: 64, WarpM: 16, WarpN: 32, StepK: 16, Stages: 4, Prefetch: 1},
		{TileM: 64, TileN: 16, TileK: 128, WarpM: 16, WarpN: 16, StepK: 16, Stages: 3},
	}
	splitTF32Defaults = []mmaGemm{
		{TileM: 128, TileN: 64, TileK: 32, WarpM: 64, WarpN: 32, StepK: 16, Stages: 3, Prefetch: 1},
		{TileM: 64, TileN: 64, TileK: 16, WarpM: 32, WarpN: 32, StepK: 16, Stages: 4, Prefetch: 1},
	}
	// largeF64Defaults serve where there is no TMA.
	largeF64Defaults = []mmaGemm{{TileM: 128, TileN: 64, TileK: 16, WarpM: 64, WarpN: 32, StepK: 4, Stages: 3, Prefetch: 1}}
	f64Defaults      = []mmaGemm{
		{TileM: 64, TileN: 64, TileK: 16, WarpM: 32, WarpN: 32, StepK: 4, Stages: 3},
		{TileM: 128, TileN: 32, TileK: 16, WarpM: 32, WarpN: 32, StepK: 8, Stages: 3},
		{TileM: 32, TileN: 64, TileK: 16, WarpM: 32, WarpN: 16, StepK: 8, Stages: 4},
		{TileM: 32, TileN: 32, TileK: 32, WarpM: 16, WarpN: 16, StepK: 4, Stages: 3, Prefetch: 1},
		{TileM: 16, TileN: 64, TileK: 32, WarpM: 16, WarpN: 16, StepK: 8, Stages: 3},
		{TileM: 32, TileN: 16, TileK: 64, WarpM: 16, WarpN: 8, StepK: 8, Stages: 3},
	}
	complexDefaults = []mmaGemm{
		{TileM: 64, TileN: 64, TileK: 16, WarpM: 32, WarpN: 32, StepK: 8, Stages: 3},
		{TileM: 64, TileN: 32, TileK: 16, WarpM: 32, WarpN: 16, StepK: 4, Stages: 3, Prefetch: 1},
	}
	// smallDefaults follow the lists for split-TF32 and for complex numbers.
	smallDefaults = []mmaGemm{
		{TileM: 32, TileN: 32, TileK: 32, WarpM: 16, WarpN: 16, StepK: 8, Stages: 3, Prefetch: 1},
		{TileM: 16, TileN: 64, TileK: 32, WarpM: 16, WarpN: 16, StepK: 8, Stages: 4, Prefetch: 1},
		{TileM: 64, TileN: 16, TileK: 32, WarpM: 16, WarpN: 16, StepK: 8, Stages: 4, Prefetch: 1},
	}
)

func mmaStarts(t family.Target) []mmaGemm {
	return byCost(t, mmaDefaults(t), func(p *mmaGemm) *scheduling { return &p.scheduling })
}

// mmaDefaults lists the defaults for a problem, with their stages cut down to the device's local memory.
func mmaDefaults(t family.Target) []mmaGemm {
	list := slices.Clone(mmaDefaultsOf(t))
	for i := range list {
		list[i] = list[i].shrunkFor(t)
	}
	return list
}

// shrunkFor gives up a fourth stage first, then depth, and then the third stage.
func (p mmaGemm) shrunkFor(t family.Target) mmaGemm {
	for p.traits(t).localBytes >= t.Device.LocalMemory && p.Stages > 2 {
		if p.Stages == 3 && p.TileK > 2*p.StepK {
			p.TileK /= 2
		} else {
			p.Stages--
		}
	}
	return p
}

func mmaDefaultsOf(t family.Target) []mmaGemm {
	bothKMajor := t.Form.Has(kernels.TransB) && !t.Form.Has(kernels.TransA)
	switch {
	case hasWGMMA(t):
		return halfDefaultsBesideWGMMA
	case halfInputs(t.Precision):
		return halfDefaults
	case splitsTF32(t):
		return slices.Concat(splitTF32Defaults, smallDefaults)
	case t.Precision == kernels.C128 && bothKMajor:
		// The padded stages of the largest tile would leave a compute unit one work-group, which is a quarter slower.
		return slices.Concat(complexDefaults[1:], smallDefaults)
	case t.Precision.IsComplex():
		return slices.Concat(complexDefaults, smallDefaults)
	case t.Precision == kernels.F64 && hasMMATMA(t):
		return f64Defaults
	case t.Precision == kernels.F64:
		return slices.Concat(largeF64Defaults, f64Defaults)
	}
	return f32Defaults(t)
}
