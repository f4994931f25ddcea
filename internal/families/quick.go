package families

import (
	"slices"

	"github.com/blastune/blastune/internal/plan"
	"github.com/blastune/blastune/kernels"
)

// quickReturn plans the calls that have nothing to multiply: a size is 0, or alpha
// is. Inputs are left unread, and an output that accumulates is scaled by beta. So
// no Plan above level 1 ever sees such a call.
func quickReturn(d kernels.Device, r plan.Request) (p plan.Plan, ok bool) {
	empty := slices.ContainsFunc(r.Operands(), func(o kernels.Operand) bool { return o.Rows == 0 || o.Cols == 0 })
	// Level 1 kernels take empty vectors, of which each reduction has its own answer.
	if !r.ZeroAlpha && (!empty || r.Op.Level() == 1) {
		return p, false
	}
	if r.Op.Level() == 3 && r.Op != kernels.Gemm {
		return quickLevel3(d, r), true
	}
	for i, o := range r.Operands() {
		switch {
		case o.Rows == 0 || o.Cols == 0:
		// Reference BLAS leaves y alone when a level 2 matrix is empty.
		case o.Access == kernels.Accumulate && (r.Op.Level() == 3 || !empty):
			scale(&p, d, r, i, r.Scalar(1))
		}
	}
	return p, true
}

// quickLevel3 plans a call with a square matrix and nothing to multiply.
func quickLevel3(d kernels.Device, r plan.Request) (steps plan.Plan) {
	out := len(r.Operands()) - 1
	switch o := r.Operands()[out]; {
	case o.Rows == 0 || o.Cols == 0:
	case o.Triangular:
		addToTriangle(&steps, d, r, storedBlock(r, out), 0)
	default:
		factor := r.Scalar(1)
		if o.Access == kernels.Update {
			factor = r.Constant(0)
		}
		r.Form = 0 // its triangle is A's
		scale(&steps, d, r, out, factor)
	}
	return steps
}

// triangle is the data of triangle.cl: which part of an output matrix is touched.
type triangle struct{ Upper, Lower bool }

func triangleOf(f kernels.Form) triangle { return triangle{f.Has(kernels.Upper), f.Has(kernels.Lower)} }

type scaleSource struct {
	Arith    arith
	Triangle triangle
}

// scale multiplies operand i by factor, and clears it if factor is 0.
func scale(p *plan.Plan, d kernels.Device, r plan.Request, i int, factor plan.Scalar) {
	o, layout := r.Operands()[i], r.Layouts[i]
	data := scaleSource{Arith: arith{Precision: r.Precision, Width: 1}}
	if o.IsMatrix {
		data.Triangle = triangleOf(r.Form)
	}
	rows, local := o.Rows*max(r.Batch, 1), helperGroup(d)
	across := groupOf(d, min(local, o.Cols))
	p.Launch(sourceOf("scale.cl", data), "scale", min(ceilDiv(rows*across, local), 16*d.ComputeUnits), local,
		plan.Long(o.Rows), plan.Long(o.Cols), plan.Long(rows), plan.Int(across), factor,
		r.Operand(i), plan.Long(layout.Stride), plan.Long(layout.BatchStride))
}
