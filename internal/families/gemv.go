package families

import (
	"slices"

	"github.com/blastune/blastune/internal/plan"
	"github.com/blastune/blastune/kernels"
)

// gemvPass is a gemv kernel that splits the output into blocks and the sums into slices.
type gemvPass struct {
	source        plan.Source
	group, blocks int
	// depth is the length of the sums, and a slice is a multiple of grain long.
	depth, grain int
	// groups is the number of work-groups to aim for.
	groups int
	// block is the number of outputs in a block.
	block int
}

// plan launches the kernel, and after it the pass that adds the slices if there are several.
func (g gemvPass) plan(d kernels.Device, r plan.Request) (out plan.Plan) {
	outputs, size := r.Operands()[2].Rows, r.Precision.Size()
	count := slicesWithin(r, g.groups/g.blocks, outputs*size)
	// A GPU's work-group reads this many bytes in the time that a second pass would add.
	const secondPass = 512 << 10
	if !d.CPU && g.depth*g.block*size <= secondPass {
		count = 1
	}
	span := ceilDiv(ceilDiv(g.depth, count), g.grain) * g.grain
	count = ceilDiv(g.depth, span)
	partials := r.Operand(2) // a lone slice writes none
	if count > 1 {
		partials = out.Reserve(count*outputs, size)
	}
	result := append([]plan.Arg{partials, r.Scalar(0), r.Scalar(1)}, vectorArgs(r, 2)...)
	sizes := []plan.Arg{
		plan.Int(r.Shape.M()), plan.Int(r.Shape.N()), plan.Int(g.block), plan.Int(g.blocks), plan.Int(min(span, g.depth)),
		flag(r.Form.Has(kernels.ConjA)),
	}
	out.Launch(g.source, "gemv", g.blocks*count, g.group, slices.Concat(sizes, vectorArgs(r, 0), vectorArgs(r, 1), result)...)
	if count > 1 {
		addSlices(&out, d, r.Precision, outputs, count, result)
	}
	return out
}

// gemvGroups is the number of work-groups that a gemv aims for.
func gemvGroups(d kernels.Device, r plan.Request, waves int) int {
	return groupsFor(d, r.Shape.M()*r.Shape.N(), r.Precision.Size(), waves)
}

func transposed(t Target, fit Fit) Fit {
	if t.Form.Has(kernels.TransA) {
		return fit
	}
	return Unable
}
