package gemm

import (
	"bytes"
	"errors"
	"fmt"

	"github.com/blastune/blastune/internal/kernel/family"
	"github.com/blastune/blastune/internal/kernel/plan"
	"github.com/blastune/blastune/kernels"
)

// wgmmaGemm is half-precision gemm on Hopper. A producer warp loads by TMA, and each
// warpgroup of four consumer warps multiplies 64 rows by wgmma, straight from local memory.
type wgmmaGemm struct {
	TileM int `values:"64,128,256"`
	TileN int `values:"64,128,192,256"`
	// TileK is one swizzled row of 128 bytes.
	TileK int `values:"64"`
	scheduling
	Stages int `values:"3,4,5,6,7,8"`
}

const (
	// wgmmaWarpM is the number of rows that a consumer warp sums.
	wgmmaWarpM = 16
	// tensorMapBytes is the size of a matrix's description for TMA.
	tensorMapBytes = 128
)

func (p wgmmaGemm) traits(t family.Target) traits { return p.traitsOf(t, 1) }

// traitsOf takes the number of terms of an element: 1, or 2 in split-f16, which has three products.
func (p wgmmaGemm) traitsOf(t family.Target, terms int) traits {
	const swizzleAlignment, mbarrierBytes, halfBytes = 1024, 8, 2
	consumers := p.TileM / wgmmaWarpM
	stageBytes := terms*(p.TileM+p.TileN)*p.TileK*halfBytes + 2*mbarrierBytes
	return traits{
		tile: tile{p.TileM, p.TileN, p.TileK}, scheduling: p.scheduling, threads: (consumers + 1) * warpSize, stages: p.Stages,
		persistent: true, realigns: true,
		localBytes: stagingFor(t.Precision, consumers, p.TileN).Bytes + swizzleAlignment + p.Stages*stageBytes + 2*tensorMapBytes,
		registers:  terms*p.TileN/2 + otherRegisters,
		mainloop:   &wgmmaCost, productCost: float64(2*terms - 1), rereads: [2]int{1, p.TileM / 64},
	}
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

// wgmmaFit leaves the default to mma where that is cheaper: it has smaller tiles, and
// needs no aligned rows.
func wgmmaFit(t family.Target) family.Fit {
	switch {
	case !hasWGMMA(t):
		return family.Unable
	case cheapest(t, mmaDefaults(t)) < cheapest(t, wgmmaDefaults):
		return family.Good
	}
	return family.Best
}

// WGMMA is the family of [wgmmaGemm].
var WGMMA = family.Define(family.Spec[wgmmaGemm]{
	Name: "gemm-wgmma", Version: 3, Op: kernels.Gemm, Supports: family.Half | family.Mixed | family.Fused,
	Fit: wgmmaFit, Retired: []string{"Pending"},
	Needs: []family.Rule[wgmmaGemm]{
		{Name: "the stages fit local memory", Holds: func(t family.Target, p wgmmaGemm) bool { return p.traits(t).localBytes < t.Device.LocalMemory }},
		{Name: "the sums take at most half of the registers", Holds: func(_ family.Target, p wgmmaGemm) bool { return p.TileM*p.TileN <= registersPerUnit/2 }},
	},
	Wants: schedulingWants[wgmmaGemm](),
	Starts: func(t family.Target) []wgmmaGemm {
		return byCost(t, wgmmaDefaults, func(p *wgmmaGemm) *scheduling { return &p.scheduling })
	},
	Estimate: estimate[wgmmaGemm],
	Plan: func(device kernels.Device, r plan.Request, p wgmmaGemm) (plan.Plan, error) {
		c, ok := callOf(r).realigned()
		if !ok {
			return plan.Plan{}, fmt.Errorf("%w: TMA needs aligned rows, and copies of the operands do not fit the scratch memory", plan.ErrUnsuited)
		}
		return p.launch(device, c, 1), nil
	},
})

// launch takes a call whose operands are aligned, and have the given number of terms.
func (p wgmmaGemm) launch(device kernels.Device, c call, terms int) plan.Plan {
	d := p.traitsOf(c.on(device), terms)
	s := wgmmaSource{d.tensorCoreSource(device, c, wgmmaWarpM, p.TileN, p.Stages), terms}
	return c.launch(device, d, sm90aProgram{family.Source(templates, "wgmma.cl", s)}, s.kernelSource)
}

// wgmmaSource is the data of wgmma.cl.
type wgmmaSource struct {
	tensorCoreSource
	Terms int
}

// Sums counts a lane's accumulators, which are a wgmma's first operands.
func (s wgmmaSource) Sums() int { return s.WarpN / 2 }

// SecondDescriptor and AddOperand are the indices of the operands after the sums and A's descriptor.
func (s wgmmaSource) SecondDescriptor() int { return s.Sums() + 1 }
func (s wgmmaSource) AddOperand() int       { return s.Sums() + 2 }

// sm90aProgram holds some instructions as comments, because the OpenCL compiler
// targets sm_90 and they need sm_90a. The program's binary is PTX text.
type sm90aProgram struct{ plan.Source }

// Patch changes the target and uncomments the instructions.
func (sm90aProgram) Patch(ptx []byte) ([]byte, error) {
	target, mark := []byte(".target sm_90"), []byte("//sm_90a ")
	if !bytes.Contains(ptx, target) || !bytes.Contains(ptx, mark) {
		return nil, errors.New("the driver's binary is not PTX for sm_90 with its comments, so wgmma cannot be patched in")
	}
	ptx = bytes.Replace(ptx, target, []byte(".target sm_90a"), 1)
	return bytes.ReplaceAll(ptx, mark, nil), nil
}
