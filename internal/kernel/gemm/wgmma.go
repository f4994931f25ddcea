package gemm

import (
	"bytes"
	"errors"

	"github.com/blastune/blastune/internal/kernel/family"
	"github.com/blastune/blastune/internal/kernel/plan"
	"github.com/blastune/blastune/kernels"
)

// wgmmaGemm is half-precision gemm by wgmma, in which four warps multiply 64 rows
// straight from local memory.
type wgmmaGemm struct {
	tiling
	Stages int `values:"3,4,5,6,7"`
	// Pending is the number of steps whose products may still run when the next starts.
	Pending int `values:"0,1"`
}

// atomBytes is the alignment that the swizzled layout needs.
const atomBytes = 1024

func (p wgmmaGemm) room(problem kernels.Problem) int {
	return p.Stages*p.stageBytes(problem) + atomBytes
}

func wgmmaFit(t family.Target) family.Fit {
	// The instruction exists on this one architecture.
	if t.Device.PTX == 90 && t.Precision == kernels.F16 {
		return family.Best
	}
	return family.Unable
}

var WGMMA = family.Define(family.Spec[wgmmaGemm]{
	Name: "gemm-wgmma", Version: 1, Op: kernels.Gemm, Supports: family.Half, Fit: wgmmaFit,
	Needs: []family.Rule[wgmmaGemm]{
		{Name: "the tensor cores have this step", Holds: func(_ family.Target, p wgmmaGemm) bool { return p.swizzles() }},
		{Name: "the stages fit local memory", Holds: func(t family.Target, p wgmmaGemm) bool { return p.room(t.Problem) <= t.Device.LocalMemory }},
		{Name: "the sums fit the registers", Holds: func(_ family.Target, p wgmmaGemm) bool { return p.TileM*p.TileN <= 128*256 }},
	},
	Wants: tilingWants[wgmmaGemm](),
	Starts: func(t family.Target) []wgmmaGemm {
		design := func(m, n, stages, wave int) wgmmaGemm {
			return wgmmaGemm{tiling: tiling{TileM: m, TileN: n, TileK: swizzleWidth, Wave: wave}, Stages: stages, Pending: 1}
		}
		designs := []wgmmaGemm{design(256, 128, 4, 1), design(128, 256, 4, 1), design(128, 128, 6, 1), design(64, 128, 4, 2), design(64, 64, 4, 3)}
		return scheduled(t, designs, func(p *wgmmaGemm) *tiling { return &p.tiling })
	},
	Plan: func(d kernels.Device, r plan.Request, p wgmmaGemm) (plan.Plan, error) {
		call := realigned(r)
		async, err := p.asyncSource(call.Request, 16, p.TileN, p.Stages)
		if err != nil {
			return plan.Plan{}, err
		}
		async.Room = p.room(r.Problem)
		program := wgmmaProgram{family.Source(templates, "wgmma.cl", wgmmaSource{async, p.Pending})}
		return p.plan(d, call, program, async.tileSource), nil
	},
})

type wgmmaSource struct {
	asyncSource
	Pending int
}

// Sums counts a lane's accumulators, which are a wgmma's first operands.
func (s wgmmaSource) Sums() int { return s.WarpN / 2 }

// SecondDescriptor is the index of the operand after the sums and A's descriptor.
func (s wgmmaSource) SecondDescriptor() int { return s.Sums() + 1 }

// wgmmaProgram holds its wgmma instructions as comments, because the OpenCL compiler
// targets sm_90 and they need sm_90a. The program's binary is PTX text.
type wgmmaProgram struct{ plan.Source }

// Patch changes the target and uncomments the instructions.
func (wgmmaProgram) Patch(ptx []byte) ([]byte, error) {
	target, mark := []byte(".target sm_90"), []byte("//sm_90a ")
	if !bytes.Contains(ptx, target) || !bytes.Contains(ptx, mark) {
		return nil, errors.New("the driver's binary is not PTX for sm_90 with its comments, so wgmma cannot be patched in")
	}
	ptx = bytes.Replace(ptx, target, []byte(".target sm_90a"), 1)
	return bytes.ReplaceAll(ptx, mark, nil), nil
}
