package gemm

import (
	"slices"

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
		realigns: repaysRealigning(t.Problem),
		mainloop: mmaCost(t), productCost: float64(realProducts(t.Precision)), rereads: [2]int{p.TileN / p.WarpN, p.TileM / p.WarpM},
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

// stagePitch is the distance in bytes between an operand's rows in a stage of mma_copy.cl. The padding
// holds a row's overhang, and puts the rows that a warp reads together in different banks.
func (o operandSource) stagePitch() int {
	size := o.Precision.Size()
	switch {
	case isHalf(o.Precision):
		return o.Cols*size + plan.MaxAlign
	case o.KMajor:
		return (o.Cols + 4) * size
	}
	return o.Cols*size + 2*plan.MaxAlign
}

func inF64(t family.Target) bool { return !halfInputs(t.Precision) && !splitsTF32(t) }

// splitsTF32 reports whether the problem allows three TF32 products, and the device gains by them.
func splitsTF32(t family.Target) bool { return t.Math == kernels.SplitTF32 && t.Device.FastTF32 }

func mmaIsFast(t family.Target) bool { return t.Device.PTX > 0 && (!inF64(t) || t.Device.FastFP64) }

// MMA is the family of [mmaGemm].
var MMA = family.Define(family.Spec[mmaGemm]{
	Name: "gemm-mma", Version: 3, Op: kernels.Gemm, Supports: family.Half | family.Mixed | family.Fused,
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
	// The copy has no guard, so it would also cost a split-f16 call that does not fall back.
	if repaysRealigning(c.Problem) && c.guard.runs != ifNonfinite {
		c, _ = c.realigned()
	}
	d := p.traits(t)
	s := mmaSource{
		tensorCoreSource: d.tensorCoreSource(device, c, p.WarpM, p.WarpN, p.Stages),
		StepK:            p.StepK, Prefetch: p.Prefetch == 1, HalfInputs: halfInputs(c.Precision), SplitTF32: splitsTF32(t),
	}
	// A program of its own for aligned operands is worth a compile only where the tile is
	// so large that the arithmetic bounds it. A chunk of 16 bytes holds a whole c128.
	alwaysAligned := d.M*d.N >= 128*64 && c.aligned(0) && c.aligned(1) || c.Precision.Size() == plan.MaxAlign
	s.CopyA, s.CopyB = asyncCopyOf(s.A, d.threads, alwaysAligned), asyncCopyOf(s.B, d.threads, alwaysAligned)
	return c.launch(device, d, family.Source(templates, "mma.cl", s), s.kernelSource)
}

// repaysRealigning reports whether a product uses each element so often that copying
// unaligned operands takes less time than reading them from local memory with their rows shifted:
// halves then cannot use ldmatrix, and wider types meet in the same banks. A complex product does
// four times the arithmetic for each read, which hides that.
func repaysRealigning(p kernels.Problem) bool {
	return !p.Precision.IsComplex() && min(p.Shape.M(), p.Shape.N(), p.Shape.K()) >= 1024
}

// The defaults, each from large products to a few rows or columns.
var (
	// largeHalfDefaults serve where there is no wgmma.
	largeHalfDefaults = []mmaGemm{{TileM: 128, TileN: 128, TileK: 32, WarpM: 64, WarpN: 64, StepK: 16, Stages: 4, Prefetch: 1}}
	// shallowHalfDefaults serve beside wgmma, for large unaligned products with a small K.
	shallowHalfDefaults = []mmaGemm{{TileM: 128, TileN: 128, TileK: 32, WarpM: 64, WarpN: 32, StepK: 16, Stages: 4}}
	halfDefaults        = []mmaGemm{
		{TileM: 64, TileN: 64, TileK: 64, WarpM: 32, WarpN: 16, StepK: 16, Stages: 3},
		{TileM: 32, TileN: 128, TileK: 64, WarpM: 32, WarpN: 32, StepK: 16, Stages: 4, Prefetch: 1},
		{TileM: 16, TileN: 128, TileK: 64, WarpM: 16, WarpN: 32, StepK: 16, Stages: 4, Prefetch: 1},
		{TileM: 64, TileN: 16, TileK: 64, WarpM: 16, WarpN: 16, StepK: 16, Stages: 4, Prefetch: 1},
	}
	splitTF32Defaults = []mmaGemm{
		{TileM: 128, TileN: 64, TileK: 32, WarpM: 64, WarpN: 32, StepK: 16, Stages: 3, Prefetch: 1},
		{TileM: 64, TileN: 64, TileK: 16, WarpM: 32, WarpN: 32, StepK: 16, Stages: 4, Prefetch: 1},
	}
	// These two lists came nearest to the best of 45 variants at 440 random shapes on an H200,
	// among those that make at most 8 programs.
	f32Defaults = []mmaGemm{
		{TileM: 64, TileN: 64, TileK: 32, WarpM: 32, WarpN: 32, StepK: 8, Stages: 3, Prefetch: 1},
		{TileM: 64, TileN: 64, TileK: 16, WarpM: 32, WarpN: 32, StepK: 8, Stages: 3},
		{TileM: 32, TileN: 128, TileK: 32, WarpM: 32, WarpN: 32, StepK: 8, Stages: 2},
		{TileM: 64, TileN: 32, TileK: 32, WarpM: 32, WarpN: 16, StepK: 8, Stages: 2},
		{TileM: 32, TileN: 32, TileK: 64, WarpM: 16, WarpN: 16, StepK: 8, Stages: 2},
		{TileM: 16, TileN: 64, TileK: 64, WarpM: 16, WarpN: 16, StepK: 8, Stages: 3},
		{TileM: 64, TileN: 16, TileK: 64, WarpM: 16, WarpN: 16, StepK: 8, Stages: 3},
	}
	f64Defaults = []mmaGemm{
		{TileM: 128, TileN: 64, TileK: 16, WarpM: 64, WarpN: 32, StepK: 4, Stages: 3, Prefetch: 1},
		{TileM: 64, TileN: 64, TileK: 16, WarpM: 32, WarpN: 32, StepK: 4, Stages: 3},
		{TileM: 128, TileN: 32, TileK: 16, WarpM: 32, WarpN: 32, StepK: 8, Stages: 3},
		{TileM: 32, TileN: 64, TileK: 16, WarpM: 32, WarpN: 16, StepK: 8, Stages: 4},
		{TileM: 32, TileN: 32, TileK: 32, WarpM: 16, WarpN: 16, StepK: 4, Stages: 3, Prefetch: 1},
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

func mmaDefaults(t family.Target) []mmaGemm {
	switch {
	case hasWGMMA(t):
		return slices.Concat(shallowHalfDefaults, halfDefaults)
	case halfInputs(t.Precision):
		return slices.Concat(largeHalfDefaults, halfDefaults)
	case splitsTF32(t):
		return slices.Concat(splitTF32Defaults, smallDefaults)
	case t.Precision.IsComplex():
		return slices.Concat(complexDefaults, smallDefaults)
	case t.Precision == kernels.F64:
		return f64Defaults
	}
	return f32Defaults
}

// mmaSource is the data of mma.cl.
type mmaSource struct {
	tensorCoreSource
	CopyA, CopyB                    asyncCopy
	StepK                           int
	Prefetch, HalfInputs, SplitTF32 bool
}

// RegistersOfA and RegistersOfB count a lane's operands of an f64 mma. FirstOfB is the index
// of B's in the asm statement, after the four sums and A's.
func (s mmaSource) RegistersOfA() int { return s.StepK / 2 }
func (s mmaSource) RegistersOfB() int { return s.StepK / 4 }
func (s mmaSource) FirstOfB() int     { return 4 + s.RegistersOfA() }

// asyncCopy says how a work-group copies one iteration of an operand by cp.async: each pass
// covers Down rows of Across chunks. Pitch is in bytes.
type asyncCopy struct {
	operandSource
	Pitch, Down, Across int
	AlwaysAligned       bool
}

func asyncCopyOf(o operandSource, threads int, alwaysAligned bool) asyncCopy {
	// Down must be a multiple of the elements in a chunk, so that a work-item's rows all have one shift.
	perChunk := plan.MaxAlign / o.Precision.Size()
	across := min(o.Cols/perChunk, threads/perChunk)
	return asyncCopy{operandSource: o, Pitch: o.stagePitch(), Down: threads / across, Across: across, AlwaysAligned: alwaysAligned}
}
