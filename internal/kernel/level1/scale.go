package level1

import (
	"github.com/blastune/blastune/internal/kernel/family"
	"github.com/blastune/blastune/internal/kernel/plan"
	"github.com/blastune/blastune/kernels"
)

type scaleSource struct {
	Arith    family.Arith
	Triangle family.Triangle
}

// Scale multiplies operand i by factor, and clears it if factor is 0.
func Scale(p *plan.Plan, d kernels.Device, r plan.Request, i int, factor plan.Scalar) {
	o, layout := r.Operands()[i], r.Layouts[i]
	data := scaleSource{Arith: family.Arith{Precision: r.Precision, Width: 1}}
	if o.IsMatrix {
		data.Triangle = family.TriangleOf(r.Form)
	}
	rows, local := o.Rows*max(r.Batch, 1), family.HelperGroupSize(d)
	across := family.GroupSize(d, min(local, o.Cols))
	p.Launch(family.Source(templates, "scale.cl", data), "scale", min(family.CeilDiv(rows*across, local), 16*d.ComputeUnits), local,
		plan.Long(o.Rows), plan.Long(o.Cols), plan.Long(rows), plan.Int(across), factor,
		r.Operand(i), plan.Long(layout.Stride), plan.Long(layout.BatchStride))
}
