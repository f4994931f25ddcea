package gemm

import (
	"fmt"

	"github.com/blastune/blastune/internal/kernel/family"
	"github.com/blastune/blastune/internal/kernel/plan"
	"github.com/blastune/blastune/kernels"
)

// tiledGemm is the portable GPU gemm: tiles pass through local memory, and each
// work-item keeps ItemM×ItemN sums in registers.
type tiledGemm struct {
	TileM int `values:"4,8,16,32,64,128,256"`
	TileN int `values:"4,8,16,32,64,128,256"`
	TileK int `values:"4,8,16,32,64,128"`
	scheduling
	ItemM int `values:"1,2,4,8,16"`
	ItemN int `values:"1,2,4,8,16"`
	// Slices is the number of work-items that share each sum along K.
	Slices int `values:"1,2,4,8,16,32" absent:"1"`
	Stages int `values:"1,2"`
	// Unroll is the number of steps along K in the body of the inner loop.
	Unroll int `values:"4,8,16,32"`
	// Prefetch reads the next step's operands while the present ones are multiplied.
	Prefetch int `values:"0,1" absent:"0"`
	// Registers caps a work-item's registers, so that more work-groups run at once; 0 leaves
	// that to the compiler. Only NVIDIA's takes the option.
	Registers int `values:"0,128,168"`
}

// accThreads is the number of work-items in a slice.
func (p tiledGemm) accThreads() int { return max(1, p.TileM/p.ItemM*(p.TileN/p.ItemN)) }

func (p tiledGemm) threads() int { return p.accThreads() * p.Slices }

// localBytes holds the stages, whose rows are padded by a vector against bank conflicts.
// Half of the slices' sums pass through the same memory at the end.
func (p tiledGemm) localBytes(precision kernels.Precision) int {
	size := precision.Scalar().Size()
	return max(p.Stages*p.TileK*((p.TileM+p.TileN)*size+2*plan.MaxAlign), p.Slices/2*p.TileM*p.TileN*size)
}

// dataRegisters counts the 32-bit registers of a work-item's sums and of its share of the next iteration.
func (p tiledGemm) dataRegisters(precision kernels.Precision) int {
	return (p.ItemM*p.ItemN + family.CeilDiv((p.TileM+p.TileN)*p.TileK, p.threads())) * precision.Scalar().Size() / 4
}

func (p tiledGemm) traits(t family.Target) traits {
	// A GPU's plain cores take twice as long for f64, at best.
	productCost := family.RealProducts(t.Precision) * t.Precision.Scalar().Real().Size() / 4
	return traits{
		tile: tile{p.TileM, p.TileN, p.TileK}, scheduling: p.scheduling, threads: p.threads(), stages: p.Stages,
		localBytes: p.localBytes(t.Precision), registers: p.dataRegisters(t.Precision) + otherRegisters,
		mainloop: &tiledCost, productCost: float64(productCost), rereads: [2]int{p.TileN / p.ItemN, p.TileM / p.ItemM},
	}
}

// Tiled is the family of [tiledGemm].
var Tiled = family.Define(family.Spec[tiledGemm]{
	Name: "gemm-tiled", Version: 4, Op: kernels.Gemm, Supports: family.Half | family.Mixed | family.Fused,
	Fit: func(t family.Target) family.Fit {
		switch {
		case !mmaIsFast(t):
			return family.ForGPUs(t)
		// Tensor cores are at least twice as fast at these.
		case t.Precision.Real() == kernels.F64, halfInputs(t.Precision):
			return family.Fallback
		}
		return family.Good
	},
	Needs: []family.Rule[tiledGemm]{
		schedulingNeed[tiledGemm](),
		{Name: "a work-item's part lies inside the tile", Holds: func(_ family.Target, p tiledGemm) bool {
			return p.ItemM <= p.TileM && p.ItemN <= p.TileN && p.Slices <= p.TileK
		}},
		{Name: "the work-group fits the device", Holds: func(t family.Target, p tiledGemm) bool { return p.threads() <= min(t.Device.MaxWorkGroup, 1024) }},
		{Name: "the stages fit local memory", Holds: func(t family.Target, p tiledGemm) bool { return p.localBytes(t.Precision) <= t.Device.LocalMemory }},
		{Name: "sums and copies fit the registers", Holds: func(t family.Target, p tiledGemm) bool {
			return p.dataRegisters(t.Precision)+otherRegisters <= registersPerThread && p.dataRegisters(t.Precision)*p.threads() <= registersPerUnit*3/4
		}},
		{Name: "the compiler can cap the registers", Holds: func(t family.Target, p tiledGemm) bool {
			return p.Registers == 0 || t.Device.PTX > 0 && p.Registers*p.threads() <= registersPerUnit
		}},
		{Name: "the loop is unrolled at most TileK times", Holds: func(_ family.Target, p tiledGemm) bool { return p.Unroll <= p.TileK }},
		{Name: "prefetching has two stages and a wholly unrolled loop", Holds: func(_ family.Target, p tiledGemm) bool {
			return p.Prefetch == 0 || p.Stages == 2 && p.Unroll >= p.TileK/p.Slices
		}},
	},
	Wants: append([]family.Rule[tiledGemm]{
		{Name: "the work-group has 32 to 512 items", Holds: func(t family.Target, p tiledGemm) bool {
			return p.threads() >= min(32, t.Device.MaxWorkGroup) && p.threads() <= 512
		}},
		{Name: "a work-item's part of the tile is nearly square", Holds: func(_ family.Target, p tiledGemm) bool {
			return p.ItemM <= 4*p.ItemN && p.ItemN <= 4*p.ItemM
		}},
		{Name: "the cap on registers is a little above the need", Holds: func(t family.Target, p tiledGemm) bool {
			return p.Registers == 0 || p.dataRegisters(t.Precision) >= 64 && p.dataRegisters(t.Precision)+otherRegisters <= p.Registers
		}},
		{Name: "the unrolled loop is no longer than a slice", Holds: func(_ family.Target, p tiledGemm) bool { return p.Unroll <= max(4, p.TileK/p.Slices) }},
		{Name: "the loop fits the instruction cache", Holds: func(t family.Target, p tiledGemm) bool {
			const instructions = 2048
			return p.Unroll*p.ItemM*p.ItemN*family.RealProducts(t.Precision) <= instructions
		}},
	}, schedulingWants[tiledGemm]()...),
	Starts:   tiledStarts,
	Estimate: estimate[tiledGemm],
	Plan: func(device kernels.Device, r plan.Request, p tiledGemm) (plan.Plan, error) {
		return p.launch(device, callOf(r)), nil
	},
})

func (p tiledGemm) launch(device kernels.Device, c call) plan.Plan {
	d, width := p.traits(c.on(device)), vectorWidth(c.Precision)
	s := tiledSource{
		kernelSource: d.source(device, c, p.accThreads(), min(p.ItemN, width)),
		registerTile: p.registerTile(c.Precision), Stages: p.Stages, Unroll: p.Unroll, Prefetch: p.Prefetch == 1,
	}
	s.CopyA, s.CopyB = tiledCopyOf(s.A, d.threads, width), tiledCopyOf(s.B, d.threads, width)
	s.Capped = p.Registers > 0
	program := family.Source(templates, "tiled.cl", s)
	if s.Capped {
		program = cappedProgram{program, p.Registers}
	}
	return c.launch(device, d, program, s.kernelSource)
}

// tiledDefaults are the defaults for f32, from large products to a few rows or columns.
var tiledDefaults = []tiledGemm{
	// With Prefetch this one is faster on NVIDIA's GPUs, but spills registers on Intel's.
	{TileM: 64, TileN: 128, TileK: 16, ItemM: 8, ItemN: 8, Slices: 1, Stages: 2},
	{TileM: 64, TileN: 64, TileK: 16, ItemM: 8, ItemN: 4, Slices: 1, Stages: 2, Prefetch: 1},
	slowInF64,
	{TileM: 32, TileN: 32, TileK: 32, ItemM: 4, ItemN: 4, Slices: 4, Stages: 2},
	{TileM: 16, TileN: 32, TileK: 128, ItemM: 8, ItemN: 4, Slices: 16, Stages: 1},
	{TileM: 16, TileN: 16, TileK: 128, ItemM: 4, ItemN: 4, Slices: 16, Stages: 2},
	{TileM: 4, TileN: 64, TileK: 64, ItemM: 4, ItemN: 4, Slices: 16, Stages: 2},
	{TileM: 64, TileN: 4, TileK: 64, ItemM: 4, ItemN: 4, Slices: 16, Stages: 2},
}

// slowInF64 is the one of tiledDefaults that comes last in f64. Where the cost model would pick it, its second
// choice is 9% faster on average. That also leaves the tuner room for [pipelinedGemm] within the limit of 8 programs.
var slowInF64 = tiledGemm{TileM: 32, TileN: 64, TileK: 32, ItemM: 8, ItemN: 4, Slices: 4, Stages: 2}

func tiledStarts(t family.Target) []tiledGemm {
	var starts, lastResort []tiledGemm
	for _, p := range tiledDefaults {
		if p == slowInF64 && t.Precision == kernels.F64 {
			lastResort = append(lastResort, p.shrunkFor(t))
		} else {
			starts = append(starts, p.shrunkFor(t))
		}
	}
	schedulingOf := func(p *tiledGemm) *scheduling { return &p.scheduling }
	return append(byCost(t, starts, schedulingOf), byCost(t, lastResort, schedulingOf)...)
}

// shrunkFor adapts a default for f32 to wider elements, and to the device's limits.
func (p tiledGemm) shrunkFor(t family.Target) tiledGemm {
	const leastTileK = 4
	widening := t.Precision.Scalar().Size() / 4
	p.TileK = max(p.TileK/widening, leastTileK)
	if widening > 1 {
		// Wider sums leave no registers for a second step's operands.
		p.Prefetch = 0
	}
	if t.Precision.IsComplex() && p.ItemM > 4 {
		p.ItemM /= 2
	}
	for p.threads() > t.Device.MaxWorkGroup && p.threads() > 1 {
		switch {
		case p.Slices > 1:
			p.Slices, p.TileK = p.Slices/2, max(p.TileK/2, leastTileK)
		case p.TileM/p.ItemM > p.TileN/p.ItemN:
			p.TileM /= 2
		default:
			p.TileN /= 2
		}
	}
	for p.localBytes(t.Precision) > t.Device.LocalMemory && p.TileK > leastTileK {
		p.Slices, p.TileK = max(p.Slices/2, 1), p.TileK/2
	}
	p.Slices = min(p.Slices, p.TileK)
	p.Unroll = max(4, min(p.TileK/p.Slices, 16))
	return p
}

// cappedProgram is built with a cap on registers.
type cappedProgram struct {
	plan.Source
	registers int
}

// Options gives the cap to the compiler.
func (c cappedProgram) Options() string {
	return fmt.Sprintf("-cl-nv-maxrregcount=%d", c.registers)
}

// tiledSource is the data of tiled.cl.
type tiledSource struct {
	kernelSource
	registerTile
	CopyA, CopyB   tiledCopy
	Stages, Unroll int
	Prefetch       bool
}

// registerTile is the data of register_tile.cl.
type registerTile struct {
	ItemM, ItemN, Slices int
	// Column is the vector in which a work-item reads adjacent rows of op(A).
	Column family.Arith
	// Neighbouring work-items form a LanesM×LanesN block, so that a warp's reads are broadcasts.
	LanesM, LanesN int
}

func (p tiledGemm) registerTile(precision kernels.Precision) registerTile {
	lanesN := min(8, p.TileN/p.ItemN)
	return registerTile{
		ItemM: p.ItemM, ItemN: p.ItemN, Slices: p.Slices, LanesM: min(warpSize/lanesN, p.TileM/p.ItemM), LanesN: lanesN,
		Column: family.Arith{Precision: precision, Width: min(p.ItemM, vectorWidth(precision))},
	}
}

// tiledCopy says how a work-group copies one iteration of an operand. Across neighbouring
// work-items take adjacent vectors of a row, and a pass covers Down rows of ColsPerPass.
type tiledCopy struct {
	operandSource
	Pitch, Across, Down, ColsPerPass, PassesDown, PassesAcross int
}

func tiledCopyOf(o operandSource, threads, width int) tiledCopy {
	c := tiledCopy{operandSource: o, Pitch: o.Extent + width, Across: min(o.Cols/width, threads)}
	if o.KMajor {
		// The copy transposes such an operand, so more vectors of a row would meet in the same banks.
		c.Across = min(c.Across, 4)
	}
	c.Down = min(o.Rows, threads/c.Across)
	c.ColsPerPass = threads / c.Down * width
	c.PassesDown, c.PassesAcross = o.Rows/c.Down, family.CeilDiv(o.Cols, c.ColsPerPass)
	return c
}
