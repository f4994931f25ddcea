package gemm

import (
	"cmp"
	"math"
	"slices"

	"github.com/blastune/blastune/internal/kernel/family"
	"github.com/blastune/blastune/internal/kernel/plan"
	"github.com/blastune/blastune/kernels"
)

// How the tiles that do not fill a last wave are computed: the values of Schedule.
const (
	// wholeTiles gives every tile one work-group.
	wholeTiles = iota
	// splitK gives each of those tiles an equal number of work-groups.
	splitK
	// streamK deals their steps evenly to a wave of work-groups, across tile borders.
	streamK
)

// tiling holds the parameters that all GPU gemm families share. A work-group
// computes a TileM×TileN tile of C, in steps of TileK.
type tiling struct {
	TileM    int `values:"16,32,64,128,256"`
	TileN    int `values:"16,32,64,128,256"`
	TileK    int `values:"4,8,16,32,64"`
	Schedule int `values:"0,1,2"`
	// Wave is the number of work-groups that a compute unit is taken to run at once.
	Wave int `values:"1,2,3,4,6,8"`
	// Band is the number of tile rows that run together, to share operands in the L2 cache.
	Band int `values:"1,4,8,16"`
}

func (p tiling) tiles() tiling { return p }

// stageBytes is the size of the operands of one step.
func (p tiling) stageBytes(problem kernels.Problem) int {
	return (p.TileM + p.TileN) * p.TileK * problem.Precision.Size()
}

// tiled is a parameter struct that embeds tiling.
type tiled interface {
	comparable
	tiles() tiling
}

// schedule says who computes what. The first `whole` tiles have a work-group each.
// The `rest` are laid end to end, `span` steps apart, and `sharers` work-groups take
// `share` steps each. They write partial sums that a second pass adds in a fixed order.
type schedule struct{ whole, rest, sharers, span, share int }

// slots counts the partial tiles. Sharer s keeps its part of tile t in slot s+t.
func (s schedule) slots() int { return s.sharers + s.rest }

// leastShare is the depth below which a share does not repay its partial sums.
const leastShare = 32

func (p tiling) schedule(t family.Target) schedule {
	all := schedule{whole: family.CeilDiv(t.Shape.M(), p.TileM) * family.CeilDiv(t.Shape.N(), p.TileN) * max(t.Batch, 1)}
	wave, steps := p.Wave*t.Device.ComputeUnits, family.CeilDiv(t.Shape.K(), p.TileK)
	s := schedule{rest: all.whole % wave, span: steps}
	// The tiles of a triangle do unequal work, which only the hardware can balance.
	if p.Schedule == wholeTiles || s.rest == 0 || s.rest*(steps+wave) > math.MaxInt32/2 || t.Form.Has(kernels.Upper|kernels.Lower) {
		return all
	}
	s.whole, s.share = all.whole-s.rest, family.CeilDiv(leastShare, p.TileK)
	if p.Schedule == splitK {
		s.share = max(s.share, family.CeilDiv(steps, wave/s.rest))
		s.span = family.RoundUp(steps, s.share)
	} else {
		s.share = max(s.share, family.CeilDiv(s.rest*steps, wave))
	}
	if s.share >= steps {
		return all
	}
	s.sharers = family.CeilDiv(s.rest*s.span, s.share)
	return s
}

// cost is a rough time, in multiply-adds of one compute unit, if that runs `resident`
// work-groups at once. It orders the starts.
func (p tiling) cost(t family.Target, resident int) float64 {
	const (
		// A work-group takes as long to start and end as to sum this depth.
		startAndEnd = 64
		// However small its tile, it waits this long for memory at each step.
		latency = 8e4
		// A second pass starts no sooner than the host can enqueue it, and moves bytes.
		enqueue, pass, perByte = 3e6, 1e6, 4
	)
	s, units, area := p.schedule(t), t.Device.ComputeUnits, float64(p.TileM*p.TileN)
	products := area * float64(family.RealsPer(t.Precision)*family.RealsPer(t.Precision))
	if t.Precision == kernels.F16 && t.Device.PTX > 0 {
		products /= 16
	}
	// Small tiles load more for each product, and a lone work-group idles at its barriers.
	perDepth := (products + float64(2*p.stageBytes(t.Problem)/p.TileK)) * (1 + 0.3/float64(resident))
	waves := func(groups, depth int) float64 {
		waiting := float64(family.CeilDiv(groups, units*resident)) * latency / float64(p.TileK)
		return float64(depth+startAndEnd) * max(float64(family.CeilDiv(groups, units))*perDepth, waiting)
	}
	cost := waves(s.whole, t.Shape.K())
	if s.sharers == 0 {
		return cost
	}
	moved := 2 * float64(s.sharers*t.Precision.Scalar().Size()) * area
	return max(cost+waves(s.sharers, s.share*p.TileK), enqueue) + pass + moved*perByte/float64(units)
}

// tilingWants lists the rules that leave out pointless tilings.
func tilingWants[P tiled]() []family.Rule[P] {
	return []family.Rule[P]{
		{Name: "a tile is less than twice the matrix", Holds: func(t family.Target, p P) bool {
			leastTile := 16
			if t.Precision == kernels.F16 {
				leastTile = swizzleWidth
			}
			return p.tiles().TileM <= max(leastTile, 2*t.Shape.M()-1) && p.tiles().TileN <= max(leastTile, 2*t.Shape.N()-1)
		}},
		{Name: "the schedule changes the work", Holds: func(t family.Target, p P) bool {
			if p.tiles().Schedule == wholeTiles {
				return p.tiles().Wave == 1
			}
			return p.tiles().schedule(t).sharers > 0
		}},
		{Name: "the band is less than twice the matrix", Holds: func(t family.Target, p P) bool {
			return p.tiles().Band == 1 || p.tiles().Band < 2*family.CeilDiv(t.Shape.M(), p.tiles().TileM)
		}},
	}
}

// scheduled gives each design its cheapest schedule, and sorts the designs by cost.
// A design's Wave says how many of its work-groups fit a compute unit.
func scheduled[P tiled](t family.Target, designs []P, tilingOf func(*P) *tiling) []P {
	costs := make(map[P]float64, len(designs))
	for i := range designs {
		p := tilingOf(&designs[i])
		p.Band = 1
		if t.Shape.M() > 4*p.TileM {
			p.Band = 8
		}
		split, resident := *p, p.Wave
		p.Wave, split.Schedule = 1, splitK
		if split.cost(t, resident) < p.cost(t, resident) {
			*p = split
		}
		costs[designs[i]] = p.cost(t, resident)
	}
	slices.SortStableFunc(designs, func(a, b P) int { return cmp.Compare(costs[a], costs[b]) })
	return designs
}

// operandTile says how a work-group's items copy one step of an operand. As stored,
// the step has Rows rows of Cols elements, and is copied Down rows at a time by
// Across items each.
type operandTile struct {
	Name string
	// Deep is set if a line's elements are adjacent in memory.
	Deep, Conj                      bool
	Lines, Rows, Cols, Down, Across int
	PassesDown, PassesAcross        int
}

// tileSource is the data of tiles.cl. Arith's vectors are what an item copies at once.
type tileSource struct {
	Arith               family.Arith
	Triangle            family.Triangle
	A, B                operandTile
	TileK, Threads, Run int
	Stream              bool
	// PTX is set in programs for NVIDIA's compiler alone.
	PTX bool
	// Capped leaves the work-group size undeclared, as it would override a cap on registers.
	Capped bool
}

// RunSuffix turns a scalar type or builtin into the one for a run of C.
func (s tileSource) RunSuffix() string {
	return family.Arith{Precision: s.Arith.Precision, Width: s.Run}.Suffix()
}

// copyAlign is the alignment, in bytes, of every row of A and B.
func copyAlign(r plan.Request) int {
	return min(family.MatrixAlign(r.Layouts[0], r.Precision.Size()), family.MatrixAlign(r.Layouts[1], r.Precision.Size()))
}

// source describes a kernel whose items each hold runs of adjacent elements of C.
func (p tiling) source(r plan.Request, copies family.Arith, threads, run int) tileSource {
	operand := func(name string, lines int, deep bool, conj kernels.Form) operandTile {
		o := operandTile{Name: name, Deep: deep, Conj: r.Form.Has(conj), Lines: lines, Rows: p.TileK, Cols: lines}
		if deep {
			o.Rows, o.Cols = lines, p.TileK
		}
		o.Across = min(threads, o.Cols/copies.Width)
		o.Down = threads / o.Across
		o.PassesDown, o.PassesAcross = family.CeilDiv(o.Rows, o.Down), o.Cols/copies.Width/o.Across
		return o
	}
	return tileSource{
		Arith: copies, Triangle: family.TriangleOf(r.Form), TileK: p.TileK, Threads: threads, Run: run, Stream: p.Schedule == streamK,
		A: operand("a", p.TileM, !r.Form.Has(kernels.TransA), kernels.ConjA),
		B: operand("b", p.TileN, r.Form.Has(kernels.TransB), kernels.ConjB),
	}
}

// gatherEach is the number of elements that an item of the second pass adds up.
const gatherEach = 4

func (tileSource) GatherEach() int { return gatherEach }

// plan launches a program that is built on tiles.cl.
func (p tiling) plan(d kernels.Device, c gemmCall, program plan.Source, tiles tileSource) plan.Plan {
	r, steps := c.Request, c.steps
	s, area, size := p.schedule(family.Target{Device: d, Problem: r.Problem}), p.TileM*p.TileN, r.Precision.Scalar().Size()
	partial := r.Operand(2) // never used
	if plan.ScratchFor(s.slots()*area, size) > r.Scratch-steps.Scratch {
		s = schedule{whole: s.whole + s.rest}
	} else if s.sharers > 0 {
		partial = steps.Reserve(s.slots()*area, size)
	}
	alignedRuns := family.Flag(family.MatrixAlign(r.Layouts[2], r.Precision.Size()) >= min(tiles.Run*r.Precision.Size(), plan.MaxAlign))
	args := append(c.args(), partial, plan.Int(min(p.Band, family.CeilDiv(r.Shape.M(), p.TileM))),
		plan.Int(s.whole), plan.Int(s.rest), plan.Int(s.span), plan.Int(s.share))
	steps.Launch(program, "gemm", s.whole+s.sharers, tiles.Threads, append(slices.Clip(args), alignedRuns)...)
	if s.sharers > 0 {
		// Where a tile has many parts, several items add up each element.
		group, lanes := family.GroupSize(d, 256), 1
		for lanes < group/8 && (8*lanes < s.sharers/s.rest || group/lanes*gatherEach > area) {
			lanes *= 2
		}
		steps.Launch(program, "gather", s.rest*area/(group/lanes*gatherEach), group, append(args, plan.Int(lanes))...)
	}
	return steps
}
