package gemv

import (
	"slices"

	"github.com/blastune/blastune/internal/kernel/family"
	"github.com/blastune/blastune/internal/kernel/level2"
	"github.com/blastune/blastune/internal/kernel/plan"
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
	count := family.PartialsWithin(r, g.groups/g.blocks, outputs*size)
	// A GPU's work-group reads this many bytes in the time that a second pass would add.
	const secondPass = 512 << 10
	if !d.CPU && g.depth*g.block*size <= secondPass {
		count = 1
	}
	span := family.CeilDiv(family.CeilDiv(g.depth, count), g.grain) * g.grain
	count = family.CeilDiv(g.depth, span)
	partials := r.Operand(2) // a lone slice writes none
	if count > 1 {
		partials = out.Reserve(count*outputs, size)
	}
	result := append([]plan.Arg{partials, r.Scalar(0), r.Scalar(1)}, family.VectorArgs(r, 2)...)
	sizes := []plan.Arg{
		plan.Int(r.Shape.M()), plan.Int(r.Shape.N()), plan.Int(g.block), plan.Int(g.blocks), plan.Int(min(span, g.depth)),
		family.Flag(r.Form.Has(kernels.ConjA)),
	}
	out.Launch(g.source, "gemv", g.blocks*count, g.group, slices.Concat(sizes, family.VectorArgs(r, 0), family.VectorArgs(r, 1), result)...)
	if count > 1 {
		level2.AddPartials(&out, d, r.Precision, outputs, count, result)
	}
	return out
}

// gemvGroups is the number of work-groups that a gemv aims for.
func gemvGroups(d kernels.Device, r plan.Request, groupsPerUnit int) int {
	return family.GroupsFor(d, r.Shape.M()*r.Shape.N(), r.Precision.Size(), groupsPerUnit)
}

func transposed(t family.Target, fit family.Fit) family.Fit {
	if t.Form.Has(kernels.TransA) {
		return fit
	}
	return family.Unable
}
