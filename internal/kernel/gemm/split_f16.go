package gemm

import (
	"fmt"
	"slices"

	"github.com/blastune/blastune/internal/kernel/family"
	"github.com/blastune/blastune/internal/kernel/plan"
	"github.com/blastune/blastune/kernels"
)

// splitF16Gemm is f32 gemm as three f16 products on wgmma (Ootomo and Yokota, 2022).
// With a = a_high + a_low, and b likewise, it leaves out only a_low·b_low. A call is:
//
//	clear, find_maxima   the scale of each row and column, and whether all are finite
//	split, gemm          for each block that fits the scratch memory; gemm runs only if they are
//	gemm in strict f32   if they are not
//
// The kernels read the decision themselves, so the host waits for nothing.
type splitF16Gemm struct {
	TileM int `values:"64,128"`
	TileN int `values:"64,128"`
	scheduling
	Stages int `values:"2,3,4,6"`
}

func (p splitF16Gemm) mainloop() wgmmaGemm {
	return wgmmaGemm{TileM: p.TileM, TileN: p.TileN, TileK: 64, scheduling: p.scheduling, Stages: p.Stages}
}

func (p splitF16Gemm) traits(t family.Target) traits {
	d := p.mainloop().traitsOf(t, 2)
	d.realigns = [2]bool{} // splitting aligns the rows
	return d
}

var splitF16Defaults = []splitF16Gemm{{TileM: 128, TileN: 128, Stages: 3}, {TileM: 64, TileN: 64, Stages: 6}}

// SplitF16 is the family of [splitF16Gemm].
var SplitF16 = family.Define(family.Spec[splitF16Gemm]{
	Name: "gemm-split-f16", Version: 6, Op: kernels.Gemm, Supports: family.SplitF16 | family.Fused,
	Fit: func(t family.Target) family.Fit {
		if t.Math != kernels.SplitF16 || t.Device.PTX != 90 || !t.Device.FastF16 {
			return family.Unable
		}
		_, strict := strictGemm(t)
		if hasMMATMA(t) {
			strict = min(strict, cheapest(t, mmaTMADefaults(t)))
		}
		if withPasses(t, cheapest(t, splitF16Defaults)) > strict {
			return family.Good
		}
		return family.Best
	},
	Needs: []family.Rule[splitF16Gemm]{
		schedulingNeed[splitF16Gemm](),
		{Name: "the stages fit local memory", Holds: func(t family.Target, p splitF16Gemm) bool { return p.traits(t).localBytes < t.Device.LocalMemory }},
	},
	Wants: schedulingWants[splitF16Gemm](),
	Starts: func(t family.Target) []splitF16Gemm {
		return byCost(t, splitF16Defaults, func(p *splitF16Gemm) *scheduling { return &p.scheduling })
	},
	Estimate: func(t family.Target, p splitF16Gemm) float64 {
		_, products := p.traits(t).schedule(t)
		return withPasses(t, products)
	},
	Plan: func(device kernels.Device, r plan.Request, p splitF16Gemm) (plan.Plan, error) {
		return p.plan(device, callOf(r))
	},
})

// withPasses adds the cost of the passes to that of the products.
func withPasses(t family.Target, products float64) float64 {
	// The operands are read twice and written once.
	// The launches have so many arguments that each costs the host half as much again.
	const launches, passes, dearer = 5, 3, 1.5
	bytes := float64(t.Shape.M()+t.Shape.N()) * float64(t.Shape.K()) * 4 * float64(max(t.Batch, 1))
	device := products + passes*bytes*common.perMemoryByte/float64(t.Device.ComputeUnits) + (launches-1)*common.gap
	return max(device, launches*dearer*common.enqueue)
}

// strictGemm gives the kernel for the problem in strict f32 that can run under a guard, and its cost.
func strictGemm(t family.Target) (launch func(kernels.Device, call) plan.Plan, cost float64) {
	t.Math = kernels.Strict
	if mmaIsFast(t) {
		p := firstSuited(t, mmaStarts(t))
		return p.launch, p.traits(t).defaultCost(t)
	}
	p := firstSuited(t, tiledStarts(t))
	return p.launch, p.traits(t).defaultCost(t)
}

func firstSuited[P variant](t family.Target, starts []P) P {
	return starts[slices.IndexFunc(starts, func(p P) bool { return p.traits(t).suits(t.Shape) })]
}

// A block counts matrices, rows, columns and steps along K. It gives the size of a piece of a
// batched product, or as `at` its origin.
type block struct{ matrices, m, n, k int }

// partsPitch is the distance in halves between the rows of a split operand, which start on cache lines.
func partsPitch(cols int) int { return family.RoundUp(cols, 64) }

// partsBytes bounds the scratch memory of the block's split operands, however they are stored.
func (b block) partsBytes() float64 {
	return float64(b.matrices) * float64(partsPitch(b.m)+partsPitch(b.n)) * float64(partsPitch(b.k)) * 4
}

// within cuts the block into equal ones that fit the scratch memory. It cuts K before M and N, as
// that splits no element twice, until the further passes over C would cost more.
func (b block) within(bytes int, triangle bool) (block, bool) {
	// Under these sizes the passes and the launches take longer than strict f32.
	const deepK, leastK, leastEdge, tileEdge = 2048, 256, 1024, 128
	cut, piecesM, piecesN, piecesK := b, 1, 1, 1
	divide := func(size int, pieces *int) int {
		*pieces += 1 + *pieces/8
		return family.RoundUp(family.CeilDiv(size, *pieces), tileEdge)
	}
	for cut.partsBytes() > float64(bytes) {
		switch {
		case cut.matrices > 1:
			cut.matrices = family.CeilDiv(cut.matrices, 2)
		case cut.k > deepK:
			cut.k = divide(b.k, &piecesK)
		// The kernel finds the diagonal of a triangle from the first row and column.
		case !triangle && cut.m > leastEdge && cut.m >= cut.n:
			cut.m = divide(b.m, &piecesM)
		case !triangle && cut.n > leastEdge:
			cut.n = divide(b.n, &piecesN)
		case cut.k > leastK:
			cut.k = divide(b.k, &piecesK)
		default:
			return cut, false
		}
	}
	return cut, true
}

// splitF16Source is the data of split_f16.cl.
type splitF16Source struct {
	Names                         [2]string
	Threads, GroupRows, GroupCols int
}

var splitPasses = splitF16Source{Names: [2]string{"a", "b"}, Threads: 256, GroupRows: 32, GroupCols: 256}

// A splitCall is a call in split-f16, with the maxima of its rows and columns.
type splitCall struct {
	call
	// maxima holds, for each matrix, M rows' and then N columns'. nonfinite is one word.
	maxima, nonfinite plan.Ref
}

func (p splitF16Gemm) plan(device kernels.Device, whole call) (plan.Plan, error) {
	c, all := splitCall{call: whole}, block{max(whole.Batch, 1), whole.Shape.M(), whole.Shape.N(), whole.Shape.K()}
	words := 1 + all.matrices*(all.m+all.n)
	c.nonfinite = c.steps.Reserve(words, 4)
	c.maxima = c.nonfinite.At(1)
	d := p.traits(c.on(device))
	mapBytes := plan.ScratchFor(d.wave(c.on(device)), 2*tensorMapBytes)
	size, fits := all.within(c.scratchLeft()-mapBytes, c.Form.Has(kernels.Upper|kernels.Lower))
	if !fits {
		return plan.Plan{}, fmt.Errorf("%w: blocks of the split operands that fit the scratch memory would be too small", plan.ErrUnsuited)
	}
	passes := family.Source(templates, "split_f16.cl", splitPasses)
	c.steps.Launch(passes, "clear", family.CeilDiv(words, splitPasses.Threads), splitPasses.Threads, c.nonfinite, plan.Long(words))
	groups, args := c.passArgs(block{}, all)
	c.steps.Launch(passes, "find_maxima", groups, splitPasses.Threads, args...)

	// The blocks run one after another, so each takes the same scratch memory.
	reserved, most := c.steps.Scratch, 0
	finish := func(steps plan.Plan) { most, c.steps, c.steps.Scratch = max(most, steps.Scratch), steps, reserved }
	for matrix := 0; matrix < all.matrices; matrix += size.matrices {
		for row := 0; row < all.m; row += size.m {
			for col := 0; col < all.n; col += size.n {
				for k := 0; k < all.k; k += size.k {
					at := block{matrix, row, col, k}
					blockCall := c.splitBlock(passes, at, block{min(size.matrices, all.matrices-matrix), min(size.m, all.m-row), min(size.n, all.n-col), min(size.k, all.k-k)})
					finish(p.mainloop().launch(device, blockCall, 2))
				}
			}
		}
	}
	strict := c.call
	strict.Math, strict.guard = kernels.Strict, guard{runs: ifNonfinite, nonfinite: c.nonfinite}
	launch, _ := strictGemm(c.on(device))
	finish(launch(device, strict))
	c.steps.Scratch = most
	return c.steps, nil
}

// stored places the block of the given size at `at` in A (0) or B (1), as that is stored.
func (c splitCall) stored(i int, at, size block) (first plan.Ref, rows, cols int, kMajor bool) {
	a, b := tile{size.m, size.n, size.k}.operandsOf(c.Problem)
	o, row, col := [...]operandSource{a, b}[i], at.k, [...]int{at.m, at.n}[i]
	if o.KMajor {
		row, col = col, row
	}
	return c.operands[i].At(at.matrices*c.Layouts[i].BatchStride + row*c.Layouts[i].Stride + col), o.Rows, o.Cols, o.KMajor
}

// passArgs gives the work-groups and the "block parameters" of a pass over a block of A and B.
func (c splitCall) passArgs(at, size block) (allGroups int, args []plan.Arg) {
	perMatrix := c.Shape.M() + c.Shape.N()
	for i, firstMaximum := range [...]int{at.m, c.Shape.M() + at.n} {
		first, rows, cols, kMajor := c.stored(i, at, size)
		groups := size.matrices * family.CeilDiv(rows, splitPasses.GroupRows) * family.CeilDiv(cols, splitPasses.GroupCols)
		allGroups += groups
		args = append(args, plan.Int(groups), plan.Int(rows), plan.Int(cols), family.Flag(kMajor), family.Flag(c.aligned(i)),
			first, plan.Long(c.Layouts[i].Stride), plan.Long(c.Layouts[i].BatchStride), plan.Long(firstMaximum))
	}
	return allGroups, append(args, c.maxima.At(at.matrices*perMatrix), plan.Long(perMatrix), c.nonfinite)
}

// splitBlock splits a block of A and B, and returns the call that adds their product to C.
func (c splitCall) splitBlock(passes plan.Source, at, size block) call {
	blockCall := c.call
	blockCall.Precision, _ = kernels.Mixed(kernels.F16, kernels.F16)
	blockCall.Math, blockCall.Shape, blockCall.Batch = kernels.Strict, kernels.MNK(size.m, size.n, size.k), size.matrices
	groups, args := c.passArgs(at, size)
	for i := range 2 {
		_, rows, cols, _ := c.stored(i, at, size)
		pitch := partsPitch(cols)
		blockCall.operands[i] = blockCall.steps.Reserve(2*size.matrices*rows*pitch, 2)
		blockCall.Layouts[i] = plan.Layout{Stride: pitch, BatchStride: rows * pitch, Align: plan.MaxAlign}
		fours := blockCall.operands[i]
		fours.Size *= 4
		args = append(args, fours, plan.Long(pitch/4))
	}
	blockCall.steps.Launch(passes, "split", groups, splitPasses.Threads, args...)

	blockCall.operands[2] = c.operands[2].At(at.matrices*c.Layouts[2].BatchStride + at.m*c.Layouts[2].Stride + at.n)
	if c.Form.Has(kernels.BiasPerRow) {
		blockCall.bias = c.bias.At(at.m * c.Layouts[family.BiasOperand].Stride)
	} else {
		blockCall.bias = c.bias.At(at.n * c.Layouts[family.BiasOperand].Stride)
	}
	// C holds the sum of the earlier blocks along K, and only the last has the whole sum to activate.
	if at.k > 0 {
		blockCall.beta = c.Constant(1)
	}
	if at.k+size.k < c.Shape.K() {
		blockCall.Form &^= kernels.Epilogue
	}
	perMatrix := c.Shape.M() + c.Shape.N()
	maxima := c.maxima.At(at.matrices * perMatrix)
	blockCall.guard = guard{runs: ifFinite, nonfinite: c.nonfinite, rowMaxima: maxima.At(at.m), colMaxima: maxima.At(c.Shape.M() + at.n), maximaStride: perMatrix}
	return blockCall
}

// A guard makes a gemm one of the two alternatives of a split-f16 call. The zero guard does nothing.
type guard struct {
	runs      condition
	nonfinite plan.Ref
	// The product of the parts takes the scales out again.
	rowMaxima, colMaxima plan.Ref
	maximaStride         int
}

// A condition says for which operands a kernel runs.
type condition string

const (
	ifFinite    condition = "finite"
	ifNonfinite condition = "nonfinite"
)

func (g guard) args() []plan.Arg {
	switch g.runs {
	case ifFinite:
		return []plan.Arg{g.nonfinite, g.rowMaxima, g.colMaxima}
	case ifNonfinite:
		return []plan.Arg{g.nonfinite}
	}
	return nil
}
