package registry

import (
	"slices"

	"github.com/blastune/blastune/internal/kernel/level1"
	"github.com/blastune/blastune/internal/kernel/level3"
	"github.com/blastune/blastune/internal/kernel/plan"
	"github.com/blastune/blastune/kernels"
)

// quickReturn plans the calls that have nothing to multiply: a size is 0, or alpha
// is. Inputs are left unread, and an output that accumulates is scaled by beta and
// given its epilogue. So no Plan above level 1 ever sees such a call.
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
		case o.Access == kernels.Accumulate && (r.Op.Level() == 3 || !empty || r.Form.Has(kernels.Epilogue)):
			level1.Scale(&p, d, r, i, r.Scalar(1))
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
		level3.ScaleTriangle(&steps, d, r)
	default:
		factor := r.Scalar(1)
		if o.Access == kernels.Update {
			factor = r.Constant(0)
		}
		r.Form = 0 // its triangle is A's
		level1.Scale(&steps, d, r, out, factor)
	}
	return steps
}
