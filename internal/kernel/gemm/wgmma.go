package gemm

import (
	"github.com/blastune/blastune/internal/kernel/family"
	"github.com/blastune/blastune/internal/kernel/plan"
	"github.com/blastune/blastune/kernels"
)

// wgmmaGemm is half-precision gemm on Hopper. A producer warp loads by TMA, and each
// warpgroup of four consumer warps multiplies 64 rows by wgmma, straight from local memory.
// Where [wgmmaGemm.defersStores], three idle warps join the producer to hand over registers.
type wgmmaGemm struct {
	TileM int `values:"64,128,256"`
	TileN int `values:"64,128,192,256"`
	// TileK is one swizzled row of 128 bytes.
	TileK int `values:"64"`
	scheduling
	Stages int `values:"3,4,5,6,7,8"`
}

// wgmmaWarpM is the number of rows that a consumer warp sums.
const wgmmaWarpM = 16

func (p wgmmaGemm) traits(t family.Target) traits { return p.traitsOf(t, 1) }

// traitsOf takes the number of terms of an element: 1, or 2 in split-f16, which has three products.
func (p wgmmaGemm) traitsOf(t family.Target, terms int) traits {
	consumers, producers := p.TileM/wgmmaWarpM, 1
	if p.defersStores(t.Problem) {
		producers = warpgroupWarps // only a whole warpgroup can give up its registers
	}
	return traits{
		tile: tile{p.TileM, p.TileN, p.TileK}, scheduling: p.scheduling, threads: (consumers + producers) * warpSize, stages: p.Stages,
		persistent: true, realigns: [2]bool{true, true},
		localBytes: stagingFor(t.Precision, consumers, p.TileN).Bytes + ringBytes(p.Stages, terms*(p.TileM+p.TileN)),
		registers:  terms*p.TileN/2 + otherRegisters,
		mainloop:   &wgmmaCost, productCost: float64(2*terms - 1), rereads: [2]int{1, p.TileM / 64},
	}
}

// defersStores reports whether a tile is stored during the next one's mainloop. That pays in the large products that
// the widest tile serves. A triangle skips mainloops, and an activation would double the code to compile.
func (p wgmmaGemm) defersStores(problem kernels.Problem) bool {
	return p.TileM == 128 && p.TileN == 256 && isHalf(problem.Precision) && !problem.Form.Has(kernels.Upper|kernels.Lower|kernels.Activation)
}

// hasWGMMA reports whether the device is of the one architecture that has the instruction.
func hasWGMMA(t family.Target) bool { return t.Device.PTX == 90 && halfInputs(t.Precision) }

var wgmmaDefaults = []wgmmaGemm{
	{TileM: 128, TileN: 256, TileK: 64, Stages: 4},
	{TileM: 128, TileN: 192, TileK: 64, Stages: 5},
	{TileM: 128, TileN: 128, TileK: 64, Stages: 6},
	{TileM: 64, TileN: 128, TileK: 64, Stages: 8},
	{TileM: 64, TileN: 64, TileK: 64, Stages: 8},
}

func wgmmaFit(t family.Target) family.Fit {
	if !hasWGMMA(t) {
		return family.Unable
	}
	return fitBesideMMA(t, wgmmaDefaults)
}

// WGMMA is the family of [wgmmaGemm].
var WGMMA = family.Define(family.Spec[wgmmaGemm]{
	Name: "gemm-wgmma", Version: 5, Op: kernels.Gemm, Supports: family.Half | family.Mixed | family.Fused,
	Fit: wgmmaFit, Retired: []string{"Pending"},
	Needs: []family.Rule[wgmmaGemm]{
		schedulingNeed[wgmmaGemm](),
		{Name: "the stages fit local memory", Holds: func(t family.Target, p wgmmaGemm) bool { return p.traits(t).localBytes < t.Device.LocalMemory }},
		{Name: "the sums take at most half of the registers", Holds: func(_ family.Target, p wgmmaGemm) bool { return p.TileM*p.TileN <= registersPerUnit/2 }},
	},
	Wants: schedulingWants[wgmmaGemm](),
	Starts: func(t family.Target) []wgmmaGemm {
		return byCost(t, wgmmaDefaults, func(p *wgmmaGemm) *scheduling { return &p.scheduling })
	},
	Estimate: estimate[wgmmaGemm],
	Plan: func(device kernels.Device, r plan.Request, p wgmmaGemm) (plan.Plan, error) {
		c, err := callOf(r).alignedForTMA()
		if err != nil {
			return plan.Plan{}, err
		}
		return p.launch(device, c, 1), nil
	},
})

// launch takes a call whose operands are aligned, and have the given number of terms.
func (p wgmmaGemm) launch(device kernels.Device, c call, terms int) plan.Plan {
	d := p.traitsOf(c.on(device), terms)
	s := wgmmaSource{tmaSource{d.tensorCoreSource(device, c, wgmmaWarpM, p.TileN, p.Stages), terms}}
	if p.defersStores(c.Problem) {
		s.DefersStores, s.Registers = true, registersFor(p.TileM/wgmmaWarpM)
	}
	return c.launch(device, d, sm90aProgram{Source: family.Source(templates, "wgmma.cl", s), registers: s.Registers.AtLaunch}, s.kernelSource)
}

// wgmmaSource is the data of wgmma.cl.
type wgmmaSource struct{ tmaSource }

// DeferredIterations is the number of iterations over which deferred_store.cl spreads a tile.
func (wgmmaSource) DeferredIterations() int { return 8 }

// Accumulators counts the sums of a lane, which are a wgmma's first operands.
func (s wgmmaSource) Accumulators() int { return s.WarpN / 2 }

// SecondDescriptor and AddOperand are the indices of the operands after the sums and A's descriptor.
func (s wgmmaSource) SecondDescriptor() int { return s.Accumulators() + 1 }
func (s wgmmaSource) AddOperand() int       { return s.Accumulators() + 2 }

// Producers is 1 even where a whole warpgroup is launched for it: more were slower beside wgmma.
func (wgmmaSource) Producers() int { return 1 }
