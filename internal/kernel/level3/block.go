package level3

import (
	"github.com/blastune/blastune/internal/kernel/family"
	"github.com/blastune/blastune/internal/kernel/plan"
	"github.com/blastune/blastune/kernels"
)

// block is a matrix as a plan hands it to gemm.
type block struct {
	plan.View
	trans, conj bool
}

// storedBlock is operand i as it is stored.
func storedBlock(r plan.Request, i int) block {
	return block{View: plan.View{Ref: r.Operand(i), Stride: r.Layouts[i].Stride}}
}

// inputBlock is the first or second input, as the form says to read it.
func inputBlock(r plan.Request, i int) block {
	b := storedBlock(r, i)
	b.trans = r.Form.Has([]kernels.Form{kernels.TransA, kernels.TransB}[i])
	b.conj = r.Form.Has([]kernels.Form{kernels.ConjA, kernels.ConjB}[i])
	return b
}

// scratchBlock reserves a matrix with aligned rows, if that fits the request's limit.
func scratchBlock(steps *plan.Plan, r plan.Request, rows, cols int) (block, bool) {
	size := r.Precision.Size()
	stride := family.RoundUp(cols, plan.MaxAlign/size)
	if plan.ScratchFor(rows*stride, size) > r.Scratch-steps.Scratch {
		return block{}, false
	}
	return block{View: plan.View{Ref: steps.Reserve(rows*stride, size), Stride: stride}}, true
}

// strides gives the distances from one row to the next, and from one column to the next.
func (b block) strides() (row, col int) {
	if b.trans {
		return 1, b.Stride
	}
	return b.Stride, 1
}

// at is the block whose first element is (i, j).
func (b block) at(i, j int) block {
	row, col := b.strides()
	b.Ref = b.Ref.At(i*row + j*col)
	return b
}

// batched is the batch of blocks that lie i rows and j columns apart.
func (b block) batched(i, j int) block {
	row, col := b.strides()
	b.BatchStride = i*row + j*col
	return b
}

// transposed is the transpose, conjugated if asked.
func (b block) transposed(conj bool) block {
	b.trans, b.conj = !b.trans, b.conj != conj
	return b
}

func (b block) form(trans, conj kernels.Form) (f kernels.Form) {
	if b.trans {
		f |= trans
	}
	if b.conj {
		f |= conj
	}
	return f
}

// strided gives the arguments of STRIDED in level3.cl.
func (b block) strided() []plan.Arg {
	row, col := b.strides()
	return []plan.Arg{b.Ref, plan.Long(row), plan.Long(col)}
}

// blockProduct is c = alpha·a·b + beta·c for an m×k a and a k×n b.
type blockProduct struct {
	m, n, k     int
	a, b, c     block
	alpha, beta plan.Scalar
	// count is the length of a batch, and triangle the only part of c that is touched.
	count    int
	triangle kernels.Form
}

// addTo leaves the product to gemm, in the precision and math mode of the request.
func (g blockProduct) addTo(steps *plan.Plan, r plan.Request) {
	if g.c.trans {
		g.m, g.n, g.a, g.b = g.n, g.m, g.b.transposed(false), g.a.transposed(false)
	}
	if g.count <= 1 {
		g.count, g.a.BatchStride, g.b.BatchStride, g.c.BatchStride = 0, 0, 0, 0
	}
	steps.Steps = append(steps.Steps, plan.SubCall{
		Problem: kernels.Problem{
			Op: kernels.Gemm, Precision: r.Precision, Math: r.Math, Shape: kernels.MNK(g.m, g.n, g.k), Batch: g.count,
			Form: g.a.form(kernels.TransA, kernels.ConjA) | g.b.form(kernels.TransB, kernels.ConjB) | g.triangle,
		},
		Operands: []plan.View{g.a.View, g.b.View, g.c.View},
		Scalars:  []plan.Scalar{g.alpha, g.beta},
	})
}

// orderAndCount gives the order of a routine's square matrix, and the other size of its result.
func orderAndCount(p kernels.Problem) (order, count int) {
	if p.Form.Has(kernels.Right) {
		return p.Shape.N(), p.Shape.M()
	}
	return p.Shape.M(), p.Shape.N()
}

// onLeft transposes the matrices of a product whose square matrix is on the right,
// so that plans know only the left side.
func onLeft(f kernels.Form, b block) block {
	if f.Has(kernels.Right) {
		return b.transposed(false)
	}
	return b
}

// splitPoint cuts a size, which exceeds unit, near its middle at a multiple of unit. Where it can, it also
// keeps gemm's largest tiles whole.
func splitPoint(size, unit int) int {
	const tile = 128
	if size > 2*tile {
		unit = max(unit, tile)
	}
	return family.RoundUp(size/2, unit)
}

// elementGroups is the launch of an untuned pass in which each work-item takes elements
// that lie a whole launch apart.
func elementGroups(d kernels.Device, elements int) (groups, local int) {
	const perGroup = 256
	return min(family.CeilDiv(elements, perGroup), 16*d.ComputeUnits), family.HelperGroupSize(d)
}
