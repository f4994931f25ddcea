package gemm

import (
	"github.com/blastune/blastune/internal/kernel/family"
	"github.com/blastune/blastune/internal/kernel/plan"
	"github.com/blastune/blastune/kernels"
)

// mmaGemm is gemm on NVIDIA's tensor cores by mma.sync. Halves are summed in f32, and
// the split-TF32 mode has products of its own. Everything else, f32 included, is
// multiplied and summed in f64, on devices that do that as fast as plain f32.
type mmaGemm struct {
	tiling
	WarpM int `values:"16,32,64"`
	WarpN int `values:"8,16,32,64"`
	// StepK is the depth of the fragments that a warp holds at a time.
	StepK  int `values:"4,8,16"`
	Stages int `values:"2,3,4,5,6"`
	// Prefetch reads the next fragments while the present ones are multiplied.
	Prefetch int `values:"0,1"`
}

func (p mmaGemm) warps() int { return (p.TileM / p.WarpM) * (p.TileN / p.WarpN) }

// words counts the 32-bit registers of a lane's sums.
func (p mmaGemm) words(t family.Target) int {
	if inF64(t) {
		return p.WarpM * p.WarpN / 32 * 2 * family.RealsPer(t.Precision)
	}
	return p.WarpM * p.WarpN / 32
}

func inF64(t family.Target) bool { return t.Precision != kernels.F16 && t.Math != kernels.SplitTF32 }

func mmaFit(t family.Target) family.Fit {
	switch {
	case t.Device.PTX == 0 || t.Precision == kernels.BF16 || inF64(t) && !t.Device.FastFP64:
		return family.Unable
	case wgmmaFit(t) == family.Best:
		return family.Good
	}
	return family.Best
}

var MMA = family.Define(family.Spec[mmaGemm]{
	Name: "gemm-mma", Version: 1, Op: kernels.Gemm, Supports: family.Half, Fit: mmaFit,
	Needs: []family.Rule[mmaGemm]{
		{Name: "the tile has 1 to 16 warps", Holds: func(_ family.Target, p mmaGemm) bool { return p.warps() >= 1 && p.warps() <= 16 }},
		{Name: "the tensor cores have this step", Holds: func(t family.Target, p mmaGemm) bool {
			if t.Precision == kernels.F16 {
				return p.StepK == 16 && p.WarpN >= 16 && p.swizzles()
			}
			return p.StepK <= p.TileK && p.TileK >= 8 && (inF64(t) || p.StepK >= 8)
		}},
		{Name: "the stages fit local memory", Holds: func(t family.Target, p mmaGemm) bool { return p.Stages*p.stageBytes(t.Problem) <= t.Device.LocalMemory }},
		{Name: "the sums fit the registers", Holds: func(t family.Target, p mmaGemm) bool { return p.words(t) <= 128 && p.words(t)*p.warps() <= 1024 }},
	},
	Wants: append(tilingWants[mmaGemm](),
		family.Rule[mmaGemm]{Name: "the fragments fit the registers", Holds: func(t family.Target, p mmaGemm) bool {
			fragments := (p.WarpM + p.WarpN) * p.StepK / 32 * t.Precision.Size() / 4
			return (p.words(t)+fragments*(1+p.Prefetch)+24)*max(p.warps(), 8) <= 2048
		}},
		family.Rule[mmaGemm]{Name: "a lane copies at most 16 vectors a step", Holds: func(t family.Target, p mmaGemm) bool {
			return p.stageBytes(t.Problem) <= p.warps()*32*16*plan.MaxAlign
		}},
	),
	Starts: mmaStarts,
	Plan: func(d kernels.Device, r plan.Request, p mmaGemm) (plan.Plan, error) {
		call := realigned(r)
		async, err := p.asyncSource(call.Request, p.WarpM, p.WarpN, p.Stages)
		if err != nil {
			return plan.Plan{}, err
		}
		s := mmaSource{asyncSource: async, StepK: p.StepK, Prefetch: p.Prefetch == 1, Split: r.Math == kernels.SplitTF32}
		return p.plan(d, call, family.Source(templates, "mma.cl", s), s.tileSource), nil
	},
})

func mmaStarts(t family.Target) []mmaGemm {
	design := func(m, n, k, warpM, warpN, step, stages, wave int) mmaGemm {
		p := mmaGemm{tiling: tiling{TileM: m, TileN: n, TileK: k, Wave: wave}, WarpM: warpM, WarpN: warpN, StepK: step, Stages: stages}
		// Large f64 products take long enough to hide the reads by themselves.
		if !inF64(t) || warpM*warpN < 32*32 {
			p.Prefetch = 1
		}
		return p
	}
	designs := []mmaGemm{
		design(32, 32, 32, 16, 16, 8, 3, 4), design(16, 16, 32, 16, 8, 8, 3, 4),
		design(16, 128, 16, 16, 32, 8, 4, 4), design(128, 16, 16, 32, 16, 8, 4, 4),
	}
	switch {
	case t.Precision == kernels.F16:
		designs = []mmaGemm{design(128, 128, 64, 64, 64, 16, 3, 2), design(64, 64, 64, 32, 32, 16, 4, 3)}
	case t.Math == kernels.SplitTF32:
		designs = append(designs, design(128, 64, 32, 64, 32, 16, 3, 2), design(64, 64, 16, 32, 32, 16, 4, 3))
	case t.Precision.IsComplex():
		designs = append(designs, design(64, 64, 16, 32, 32, 8, 3, 2), design(64, 32, 16, 32, 16, 4, 3, 3))
	default:
		designs = append(designs, design(128, 128, 16, 64, 32, 8, 4, 1), design(128, 64, 16, 64, 32, 8, 3, 2),
			design(64, 64, 16, 32, 32, 8, 3, 4), design(64, 64, 32, 32, 16, 8, 3, 2))
	}
	return scheduled(t, designs, func(p *mmaGemm) *tiling { return &p.tiling })
}

type mmaSource struct {
	asyncSource
	StepK           int
	Prefetch, Split bool
}

// PartsOfA and PartsOfB count a lane's operands of an f64 mma; B's start at AfterA.
func (s mmaSource) PartsOfA() int { return s.StepK / 2 }
func (s mmaSource) PartsOfB() int { return s.StepK / 4 }
func (s mmaSource) AfterA() int   { return 4 + s.PartsOfA() }
