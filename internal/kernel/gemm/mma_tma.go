package gemm

import (
	"github.com/blastune/blastune/internal/kernel/family"
	"github.com/blastune/blastune/internal/kernel/plan"
	"github.com/blastune/blastune/kernels"
)

// mmaTMAGemm is f32 and f64 gemm on Hopper's f64 tensor cores, for large products. It multiplies as
// [mmaGemm] does, but producer warps load by TMA, so the other warps neither copy nor wait for each other.
type mmaTMAGemm struct {
	TileM int `values:"64,128"`
	TileN int `values:"64,128"`
	scheduling
	// WarpM is the number of rows that a warp sums. Its columns follow from accumulatorsPerWarp.
	WarpM int `values:"32,64"`
	// StepK and Prefetch are as in [mmaGemm].
	StepK    int `values:"4,8,16"`
	Stages   int `values:"3,4,5,6"`
	Prefetch int `values:"0,1"`
}

// accumulatorsPerWarp gives each lane 64 doubles, which take 128 registers.
const accumulatorsPerWarp = 64 * 32

func (p mmaTMAGemm) warpN() int { return accumulatorsPerWarp / p.WarpM }

func (p mmaTMAGemm) consumerWarps() int { return p.TileM * p.TileN / accumulatorsPerWarp }

func (p mmaTMAGemm) traits(t family.Target) traits {
	cost := &f32TMACost
	if t.Precision == kernels.F64 {
		cost = &f64TMACost
	}
	return traits{
		tile: tile{p.TileM, p.TileN, swizzledRowBytes / t.Precision.Size()}, scheduling: p.scheduling,
		threads: (p.consumerWarps() + warpgroupWarps) * warpSize, stages: p.Stages, persistent: true, realigns: [2]bool{true, true}, triesStreamK: true,
		localBytes: stagingFor(t.Precision, p.consumerWarps(), p.warpN()).Bytes + ringBytes(p.Stages, p.TileM+p.TileN),
		registers:  registersFor(p.consumerWarps()).AtLaunch,
		mainloop:   cost, productCost: 1, rereads: [2]int{p.TileN / p.warpN(), p.TileM / p.WarpM},
	}
}

func mmaTMADefaults(t family.Target) []mmaTMAGemm {
	if t.Precision == kernels.F32 {
		return []mmaTMAGemm{{TileM: 128, TileN: 128, WarpM: 64, StepK: 8, Stages: 5}}
	}
	return []mmaTMAGemm{{TileM: 128, TileN: 128, WarpM: 64, StepK: 16, Stages: 5}, {TileM: 128, TileN: 64, WarpM: 64, StepK: 8, Stages: 4}}
}

// hasMMATMA reports whether the device has TMA, and would multiply the problem's elements in f64. Triangles are
// left out: persistent work-groups take their tiles in turn, and so get unequal shares of one.
func hasMMATMA(t family.Target) bool {
	inRealF64 := (t.Precision == kernels.F32 || t.Precision == kernels.F64) && !splitsTF32(t)
	return t.Device.PTX == 90 && t.Device.FastFP64 && inRealF64 && !t.Form.Has(kernels.Upper|kernels.Lower)
}

func mmaTMAFit(t family.Target) family.Fit {
	if !hasMMATMA(t) {
		return family.Unable
	}
	return fitBesideMMA(t, mmaTMADefaults(t))
}

// MMATMA is the family of [mmaTMAGemm].
var MMATMA = family.Define(family.Spec[mmaTMAGemm]{
	Name: "gemm-mma-tma", Version: 2, Op: kernels.Gemm, Supports: family.Fused,
	Fit: mmaTMAFit,
	Needs: []family.Rule[mmaTMAGemm]{
		schedulingNeed[mmaTMAGemm](),
		{Name: "the consumers are whole warpgroups", Holds: func(_ family.Target, p mmaTMAGemm) bool { return p.consumerWarps() >= warpgroupWarps }},
		{Name: "the stages fit local memory", Holds: func(t family.Target, p mmaTMAGemm) bool { return p.traits(t).localBytes < t.Device.LocalMemory }},
	},
	Wants: schedulingWants[mmaTMAGemm](),
	Starts: func(t family.Target) []mmaTMAGemm {
		return byCost(t, mmaTMADefaults(t), func(p *mmaTMAGemm) *scheduling { return &p.scheduling })
	},
	Estimate: estimate[mmaTMAGemm],
	Plan: func(device kernels.Device, r plan.Request, p mmaTMAGemm) (plan.Plan, error) {
		c, err := callOf(r).alignedForTMA()
		if err != nil {
			return plan.Plan{}, err
		}
		d := p.traits(c.on(device))
		s := mmaTMASource{
			tmaSource: tmaSource{tensorCoreSource: d.tensorCoreSource(device, c, p.WarpM, p.warpN(), p.Stages), Terms: 1},
			mmaStep:   mmaStep{StepK: p.StepK, Prefetch: p.Prefetch == 1, Serpentine: true},
		}
		s.Registers = registersFor(p.consumerWarps())
		return c.launch(device, d, sm90aProgram{Source: family.Source(templates, "mma_tma.cl", s), registers: s.Registers.AtLaunch}, s.kernelSource), nil
	},
})

// mmaTMASource is the data of mma_tma.cl.
type mmaTMASource struct {
	tmaSource
	mmaStep
}
