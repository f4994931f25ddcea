package gemm

import (
	"github.com/blastune/blastune/internal/kernel/family"
	"github.com/blastune/blastune/internal/kernel/plan"
	"github.com/blastune/blastune/kernels"
)

// mmaGemm is gemm on NVIDIA's tensor cores by mma.sync. Halves are summed in f32, and
// the split-TF32 mode has products of its own. Everything else, f32 included, is
// multiplied and summed in f64, on devices that do that as fast as plain f32. Only
// split-K's partial sums are kept in the problem's own precision.
type mmaGemm struct {
	TileM int `values:"16,32,64,128,256"`
	TileN int `values:"8,16,32,64,128,256"`
	TileK int `values:"8,16,32,64,128,256"`
	scheduling
	WarpM int `values:"16,32,64"`
	WarpN int `values:"8,16,32,64"`
	// StepK is the depth of the operands that a warp holds in registers at a time.
	StepK  int `values:"4,8,16"`
	Stages int `values:"2,3,4,5,6"`
	// Prefetch reads the next step's operands while the present ones are multiplied.
	Prefetch int `values:"0,1"`
}

func (p mmaGemm) warps() int { return (p.TileM / p.WarpM) * (p.TileN / p.WarpN) }

// accumulatorRegisters counts the 32-bit registers of a lane's sums.
func (p mmaGemm) accumulatorRegisters(t family.Target) int {
	if inF64(t) {
		return p.WarpM * p.WarpN / warpSize * 2 * family.RealsPer(t.Precision)
	}
	return p.WarpM * p.WarpN / warpSize
}

func (p mmaGemm) traits(t family.Target) traits {
	d := traits{
		tile: tile{p.TileM, p.TileN, p.TileK}, scheduling: p.scheduling, threads: max(1, p.warps()) * warpSize, stages: p.Stages,
		realigns: operandsToRealign(t), triesAnyWave: mmaCost(t) == &f32MMACost,
		// Stream-K is another program, so only the tile for large products, whose last wave wastes most, may take it.
		triesStreamK: splitsTF32(t) && p.TileM >= splitTF32Defaults[0].TileM,
		mainloop:     mmaCost(t), productCost: float64(family.RealProducts(t.Precision)), rereads: [2]int{p.TileN / p.WarpN, p.TileM / p.WarpM},
	}
	a, b := d.operandsOf(t.Problem)
	d.localBytes = max(p.Stages*(a.Rows*a.stagePitch()+b.Rows*b.stagePitch()), stagingFor(t.Precision, p.warps(), p.WarpN).Bytes)
	operandRegisters := (p.WarpM*a.Precision.Size() + p.WarpN*b.Precision.Size()) * p.StepK / warpSize / 4
	d.registers = p.accumulatorRegisters(t) + operandRegisters*(1+p.Prefetch) + otherRegisters
	return d
}

func mmaCost(t family.Target) *mainloopCost {
	switch {
	case halfInputs(t.Precision):
		return &halfMMACost
	case splitsTF32(t), t.Precision.IsComplex():
		return &otherMMACost
	case t.Precision == kernels.F64:
		return &f64MMACost
	}
	return &f32MMACost
}

func inF64(t family.Target) bool { return !halfInputs(t.Precision) && !splitsTF32(t) }

// splitsTF32 reports whether the problem allows three TF32 products, and the device gains by them.
func splitsTF32(t family.Target) bool { return t.Math == kernels.SplitTF32 && t.Device.FastTF32 }

func mmaIsFast(t family.Target) bool { return t.Device.PTX > 0 && (!inF64(t) || t.Device.FastFP64) }

// MMA is the family of [mmaGemm].
var MMA = family.Define(family.Spec[mmaGemm]{
	Name: "gemm-mma", Version: 7, Op: kernels.Gemm, Supports: family.Half | family.Mixed | family.Fused,
	Fit: func(t family.Target) family.Fit {
		switch {
		case !mmaIsFast(t):
			return family.Unable
		case wgmmaFit(t) == family.Best:
			return family.Good
		}
		return family.Best
	},
	Needs: []family.Rule[mmaGemm]{
		schedulingNeed[mmaGemm](),
		{Name: "the tile has 1 to 16 warps", Holds: func(_ family.Target, p mmaGemm) bool { return p.warps() >= 1 && p.warps() <= 16 }},
		{Name: "the tensor cores have this step", Holds: func(t family.Target, p mmaGemm) bool {
			if halfInputs(t.Precision) {
				return p.StepK == 16 && p.TileK >= 16 && p.WarpN >= 16
			}
			return p.StepK <= p.TileK && (inF64(t) || p.StepK >= 8)
		}},
		{Name: "the stages fit local memory", Holds: func(t family.Target, p mmaGemm) bool { return p.traits(t).localBytes < t.Device.LocalMemory }},
		{Name: "the sums take at most half of the registers", Holds: func(t family.Target, p mmaGemm) bool {
			return p.accumulatorRegisters(t) <= registersPerThread/2 && p.accumulatorRegisters(t)*p.warps()*warpSize <= registersPerUnit/2
		}},
	},
	Wants: append([]family.Rule[mmaGemm]{
		{Name: "the operands fit the registers", Holds: func(t family.Target, p mmaGemm) bool {
			return p.traits(t).registers <= min(registersPerThread, registersPerUnit/(p.warps()*warpSize))
		}},
		{Name: "a lane copies 1 to 16 vectors an iteration", Holds: func(t family.Target, p mmaGemm) bool {
			vectors := (p.TileM*t.Precision.Input(0).Size() + p.TileN*t.Precision.Input(1).Size()) * p.TileK / plan.MaxAlign / (p.warps() * warpSize)
			return vectors >= 1 && vectors <= 16
		}},
	}, schedulingWants[mmaGemm]()...),
	Starts:   mmaStarts,
	Estimate: estimate[mmaGemm],
	Plan: func(device kernels.Device, r plan.Request, p mmaGemm) (plan.Plan, error) {
		return p.launch(device, callOf(r)), nil
	},
})

func (p mmaGemm) launch(device kernels.Device, c call) plan.Plan {
	t := c.on(device)
	d := p.traits(t)
	if c.mayRealign() {
		c, _ = c.realigned(d.realigns)
	}
	s := mmaSource{
		tensorCoreSource: d.tensorCoreSource(device, c, p.WarpM, p.WarpN, p.Stages),
		mmaStep:          mmaStep{StepK: p.StepK, Prefetch: p.Prefetch == 1}, HalfInputs: halfInputs(c.Precision), SplitTF32: splitsTF32(t),
	}
	bothAligned := c.aligned(0) && c.aligned(1)
	s.CopyA, s.CopyB = p.asyncCopyOf(t, s.A, bothAligned), p.asyncCopyOf(t, s.B, bothAligned)
	// On an H200, serpentine order gains 1% in large tiles, but loses up to 3% in their program for aligned f32.
	s.Serpentine = !bothAligned || !p.repaysLdmatrix(t)
	return c.launch(device, d, family.Source(templates, "mma.cl", s), s.kernelSource)
}

// operandsToRealign says which of A and B a product uses so often that copying it, if it is unaligned, takes less
// time than reading it from local memory with its rows shifted: halves then cannot use ldmatrix, and wider types meet
// in the same banks. A complex product does four times the arithmetic for each read, which hides that.
func operandsToRealign(t family.Target) [2]bool {
	const leastSize, manyUses = 1024, 8192
	switch {
	case t.Precision.IsComplex(), min(t.Shape.M(), t.Shape.N(), t.Shape.K()) < leastSize:
		return [2]bool{}
	case t.Precision == kernels.F32 && inF64(t):
		// Shifted rows cost an M-major A or an N-major B so little here that only a far larger product repays its copy.
		return [2]bool{!t.Form.Has(kernels.TransA) || t.Shape.N() >= manyUses, t.Form.Has(kernels.TransB) || t.Shape.M() >= manyUses}
	}
	return [2]bool{true, true}
}

// mmaSource is the data of mma.cl.
type mmaSource struct {
	tensorCoreSource
	mmaStep
	CopyA, CopyB          asyncCopy
	HalfInputs, SplitTF32 bool
}

// mmaStep says how a warp takes the operands of mma.sync from local memory.
type mmaStep struct {
	StepK    int
	Prefetch bool
	// Serpentine takes every other row of a warp's f64 products backwards.
	Serpentine bool
}

// RegistersOfA and RegistersOfB count a lane's operands of an f64 mma. FirstOfB is the index
// of B's in the asm statement, after the four sums and A's.
func (s mmaStep) RegistersOfA() int { return s.StepK / 2 }
func (s mmaStep) RegistersOfB() int { return s.StepK / 4 }
func (s mmaStep) FirstOfB() int     { return 4 + s.RegistersOfA() }
