package level1

import (
	"github.com/blastune/blastune/internal/kernel/family"
	"github.com/blastune/blastune/internal/kernel/plan"
	"github.com/blastune/blastune/kernels"
)

type scaleSource struct {
	Arith    family.Arith
	Triangle family.Triangle
	Epilogue family.Epilogue
}

// Scale multiplies operand i by factor, and clears it if factor is 0. Then it applies
// the request's epilogue.
func Scale(p *plan.Plan, d kernels.Device, r plan.Request, i int, factor plan.Scalar) {
	o, layout := r.Operands()[i], r.Layouts[i]
	data := scaleSource{Arith: family.Arith{Precision: o.Precision, Width: 1}, Epilogue: family.EpilogueOf(d, r.Problem)}
	if o.IsMatrix {
		data.Triangle = family.TriangleOf(r.Form)
	}
	rows, local := o.Rows*max(r.Batch, 1), family.HelperGroupSize(d)
	threadsPerRow := family.GroupSize(d, min(local, o.Cols))
	groups := min(family.CeilDiv(rows*threadsPerRow, local), 16*d.ComputeUnits)
	args := []plan.Arg{
		plan.Long(o.Rows), plan.Long(o.Cols), plan.Long(rows), plan.Int(threadsPerRow), factor,
		r.Operand(i), plan.Long(layout.Stride), plan.Long(layout.BatchStride),
	}
	p.Launch(family.Source(templates, "scale.cl", data), "scale", groups, local, append(args, family.BiasArgs(r)...)...)
}
