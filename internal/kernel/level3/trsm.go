package level3

import (
	"slices"

	"github.com/blastune/blastune/internal/kernel/family"
	"github.com/blastune/blastune/internal/kernel/plan"
	"github.com/blastune/blastune/kernels"
)

// trsmParams computes trsm and trmm by halving A down to leaves on its diagonal. Gemm does
// the rest. A leaf is solved by substitution, and its zeros are never multiplied.
type trsmParams struct {
	// A work-group holds a Leaf×BlockCols block of B in local memory, and applies A's leaf
	// to it in panels of Step columns.
	Leaf        int `values:"16,32,64,128,256"`
	BlockCols   int `values:"8,16,32,64,128,256" was:"Strip"`
	Step        int `values:"4,8,16"`
	VectorWidth int `values:"1,2,4,8,16"`
	WorkGroup   int `values:"1,32,64,128,256,512"`
	// Batched makes trmm keep a copy of B, so that all blocks of one size are one batch.
	Batched int `values:"0,1"`
}

// panelPad keeps the rows of A's panel aligned, and in different banks.
func panelPad(p kernels.Precision) int { return plan.MaxAlign / p.Size() }

func (p trsmParams) localBytes(precision kernels.Precision) int {
	return p.Leaf * (p.BlockCols + p.VectorWidth + p.Step + panelPad(precision)) * precision.Size()
}

// words counts the 32-bit registers of a work-item's rows of B and its share of the next panel.
func (p trsmParams) words(precision kernels.Precision) int {
	return (p.Step*p.VectorWidth + p.Leaf*p.Step/p.WorkGroup) * precision.Size() / 4
}

// Trsm serves trsm and trmm.
var Trsm = family.Define(family.Spec[trsmParams]{
	Name: "trsm", Version: 2, Op: kernels.Trsm, Also: []kernels.Op{kernels.Trmm}, Fit: family.ForAll,
	Supports: family.SplitF16,
	Needs: []family.Rule[trsmParams]{
		{Name: "the work-group fits the device", Holds: func(t family.Target, p trsmParams) bool { return p.WorkGroup <= t.Device.MaxWorkGroup }},
		{Name: "a block's row is made of vectors", Holds: func(t family.Target, p trsmParams) bool {
			return p.VectorWidth <= p.BlockCols && p.VectorWidth*family.RealsPer(t.Precision) <= 16
		}},
		{Name: "the block and the panel fit local memory", Holds: func(t family.Target, p trsmParams) bool { return p.localBytes(t.Precision) <= t.Device.LocalMemory }},
		{Name: "every work-item has a share of the panel and of the block", Holds: func(_ family.Target, p trsmParams) bool {
			return p.WorkGroup <= p.Leaf*min(p.Step, p.BlockCols)
		}},
		{Name: "a work-item's share fits the registers", Holds: func(t family.Target, p trsmParams) bool {
			return p.WorkGroup == 1 || p.words(t.Precision) <= 96 && p.Leaf*p.BlockCols <= 64*p.WorkGroup
		}},
		{Name: "only a product is batched", Holds: func(t family.Target, p trsmParams) bool { return p.Batched == 0 || t.Op == kernels.Trmm }},
	},
	Wants: []family.Rule[trsmParams]{
		family.DeviceKindRule(func(p trsmParams) int { return p.WorkGroup }),
		{Name: "vectors suit the device", Holds: func(t family.Target, p trsmParams) bool {
			if t.Device.CPU {
				return 2*p.VectorWidth >= family.WidestVector(t) && p.Step*p.VectorWidth <= family.VectorRegisters(t.Device)*family.WidestVector(t)
			}
			return p.VectorWidth <= family.WidestVector(t) && p.BlockCols <= 64*p.VectorWidth
		}},
	},
	Starts: trsmStarts,
	Plan:   planTrsm,
})

func trsmStarts(t family.Target) []trsmParams {
	w, batched := family.WidestVector(t), int(family.Flag(t.Op == kernels.Trmm))
	if t.Device.CPU {
		step := 8 / family.RealsPer(t.Precision)
		return []trsmParams{
			{Leaf: 64, BlockCols: 128, Step: step, VectorWidth: w, WorkGroup: 1, Batched: 0},
			{Leaf: 128, BlockCols: 128, Step: step, VectorWidth: w, WorkGroup: 1, Batched: 0},
			{Leaf: 32, BlockCols: 128, Step: step, VectorWidth: w, WorkGroup: 1, Batched: batched},
			{Leaf: 16, BlockCols: 16, Step: 4, VectorWidth: w, WorkGroup: 1, Batched: 0},
		}
	}
	step := 16 / family.RealsPer(t.Precision)
	starts := []trsmParams{
		{Leaf: 128, BlockCols: 32, Step: step, VectorWidth: 1, WorkGroup: 256, Batched: batched},
		{Leaf: 256, BlockCols: 16, Step: step, VectorWidth: 1, WorkGroup: 256, Batched: batched},
		{Leaf: 64, BlockCols: 32, Step: step, VectorWidth: 1, WorkGroup: 256, Batched: batched},
		{Leaf: 32, BlockCols: 16, Step: 8, VectorWidth: 1, WorkGroup: family.SmallestGroup(t), Batched: batched},
		{Leaf: 16, BlockCols: 8, Step: 8, VectorWidth: 1, WorkGroup: family.SmallestGroup(t), Batched: batched},
	}
	if order, _ := orderAndCount(t.Problem); order <= 32 {
		return append([]trsmParams{{Leaf: family.Shrink(32, order, 16), BlockCols: 64, Step: 8, VectorWidth: 1, WorkGroup: 64, Batched: 0}}, starts...)
	}
	if t.Op == kernels.Trmm {
		// All leaves run at once, so throughput counts, and not the time that one takes.
		w = min(w, 2)
		if t.Precision == kernels.C128 && t.Device.PTX == 0 {
			step /= 2 // AMD's compiler spills registers otherwise
		}
		return append([]trsmParams{
			{Leaf: 64, BlockCols: 32 * w, Step: step, VectorWidth: w, WorkGroup: 128, Batched: 1},
			{Leaf: 32, BlockCols: 32 * w, Step: step, VectorWidth: w, WorkGroup: 128, Batched: 1},
			{Leaf: 128, BlockCols: 32 * w, Step: step, VectorWidth: w, WorkGroup: 256, Batched: 1},
		}, starts...)
	}
	return starts
}

type trsmSource struct {
	Arith                                 family.Arith
	Leaf, BlockCols, Step, WorkGroup, Pad int
}

type trsmPlan struct {
	plan.Plan
	trsmParams
	r      plan.Request
	source plan.Source
	count  int
	a, b   block
	lower  bool
	// copyOfB has room for copyRows rows of B, or copyRows is 0.
	copyOfB  block
	copyRows int
}

func planTrsm(_ kernels.Device, r plan.Request, p trsmParams) (plan.Plan, error) {
	order, count := orderAndCount(r.Problem)
	t := trsmPlan{
		trsmParams: p, r: r, count: count, a: onLeft(r.Form, inputBlock(r, 0)), b: onLeft(r.Form, storedBlock(r, 1)),
		source: family.Source(templates, "trsm.cl", trsmSource{
			Arith: family.Arith{Precision: r.Precision, Width: p.VectorWidth}, Leaf: p.Leaf, BlockCols: p.BlockCols, Step: p.Step, WorkGroup: p.WorkGroup, Pad: panelPad(r.Precision),
		}),
	}
	t.lower = r.Form.Has(kernels.Lower) != t.a.trans
	for size := order; p.Batched == 1 && size > p.Leaf && t.copyRows == 0; size = splitPoint(size, p.Leaf) {
		rows, cols := size, count
		if t.b.trans {
			rows, cols = cols, rows
		}
		if copyOfB, ok := scratchBlock(&t.Plan, r, rows, cols); ok {
			t.copyOfB, t.copyRows = onLeft(r.Form, copyOfB), size
		}
	}
	t.apply(rowRange{row0: 0, size: order}, r.Scalar(0))
	return t.Plan, nil
}

// rowRange is a range of B's rows, and so a block on A's diagonal.
type rowRange struct{ row0, size int }

// dependency orders two adjacent ranges so that A's block between them updates the second from the first.
func (t *trsmPlan) dependency(row0, first, second int) (from, to rowRange) {
	from, to = rowRange{row0: row0, size: first}, rowRange{row0: row0 + first, size: second}
	if t.lower {
		return from, to
	}
	return to, from
}

// update is the product that adds A's block times rows of source to rows of B.
func (t *trsmPlan) update(source block, from, to rowRange, alpha, beta plan.Scalar) blockProduct {
	return blockProduct{
		m: to.size, n: t.count, k: from.size, alpha: alpha, beta: beta,
		a: t.a.at(to.row0, from.row0), b: source.at(from.row0, 0), c: t.b.at(to.row0, 0),
	}
}

// apply multiplies or solves with a diagonal block.
func (t *trsmPlan) apply(rows rowRange, alpha plan.Scalar) {
	switch {
	case rows.size <= t.Leaf:
		t.leaves(rows, alpha, block{View: plan.View{Ref: t.b.Ref}})
		return
	case rows.size <= t.copyRows:
		t.multiplyInBatches(rows, alpha)
		return
	}
	first, one := splitPoint(rows.size, t.Leaf), t.r.Constant(1)
	from, to := t.dependency(rows.row0, first, rows.size-first)
	if t.r.Op == kernels.Trsm {
		t.apply(from, alpha)
		t.update(t.b, from, to, t.r.Constant(-1), alpha).addTo(&t.Plan, t.r)
		t.apply(to, one)
		return
	}
	t.apply(to, alpha)
	t.update(t.b, from, to, alpha, one).addTo(&t.Plan, t.r)
	t.apply(from, alpha)
}

// multiplyInBatches multiplies all leaves, which also copies alpha·B, and then adds the
// blocks off the diagonal by size.
func (t *trsmPlan) multiplyInBatches(rows rowRange, alpha plan.Scalar) {
	t.leaves(rows, alpha, t.copyOfB)
	copyOfB, one := t.copyOfB.at(-rows.row0, 0), t.r.Constant(1)
	for size := t.Leaf; size < rows.size; size *= 2 {
		pair := 2 * size
		if pairs := rows.size / pair; pairs > 0 {
			from, to := t.dependency(rows.row0, size, size)
			batch := t.update(copyOfB, from, to, one, one)
			batch.count, batch.a, batch.b, batch.c = pairs, batch.a.batched(pair, pair), batch.b.batched(pair, 0), batch.c.batched(pair, 0)
			batch.addTo(&t.Plan, t.r)
		}
		if rest := rows.size % pair; rest > size {
			from, to := t.dependency(rows.row0+rows.size-rest, size, rest-size)
			t.update(copyOfB, from, to, one, one).addTo(&t.Plan, t.r)
		}
	}
}

// leaves launches the leaves of a diagonal block. They copy alpha·B to copyOfB, if that has a stride.
func (t *trsmPlan) leaves(rows rowRange, alpha plan.Scalar, copyOfB block) {
	t.Launch(t.source, string(t.r.Op), family.CeilDiv(rows.size, t.Leaf)*family.CeilDiv(t.count, t.BlockCols), t.WorkGroup, slices.Concat(
		t.a.at(rows.row0, rows.row0).strided(), t.b.at(rows.row0, 0).strided(), copyOfB.strided(),
		[]plan.Arg{plan.Int(rows.size), plan.Int(t.count), alpha, family.Flag(t.lower), family.Flag(t.r.Form.Has(kernels.Unit)), family.Flag(t.a.conj)},
	)...)
}
