package gemv

import (
	"slices"

	"github.com/blastune/blastune/internal/kernel/family"
	"github.com/blastune/blastune/internal/kernel/level2"
	"github.com/blastune/blastune/internal/kernel/plan"
	"github.com/blastune/blastune/kernels"
)

// features is what every family of this package implements.
const features = family.Half | family.Mixed | family.Fused

// A tiling cuts a gemv's outputs into blocks, and their sums into slices; see gemv.cl.
type tiling struct {
	source    plan.Source
	workGroup int
	// block is the number of outputs in a block.
	block int
	// A slice's length is a multiple of step.
	step int
	// groups is the number of work-groups that slicing aims for.
	groups int
}

// secondLaunchBytes is what a GPU's work-group reads in the time that a second launch adds.
const secondLaunchBytes = 512 << 10

// plan launches the kernel and, if there are several slices, the pass that adds them.
func (t tiling) plan(d kernels.Device, r plan.Request) (out plan.Plan) {
	terms, outputs, sumSize := r.Operands()[1].Rows, r.Operands()[2].Rows, r.Precision.Scalar().Size()
	blocks := family.CeilDiv(outputs, t.block)
	count := family.PartialsWithin(r, t.groups/blocks, outputs*sumSize)
	if !d.CPU && terms*t.block*matrixSize(r.Problem) <= secondLaunchBytes {
		count = 1
	}
	sliceLength := family.RoundUp(family.CeilDiv(terms, count), t.step)
	count = family.CeilDiv(terms, sliceLength)
	partials := r.Operand(2) // a lone slice writes none
	if count > 1 {
		partials = out.Reserve(count*outputs, sumSize)
	}
	result := slices.Concat([]plan.Arg{partials, r.Scalar(0), r.Scalar(1)}, family.VectorArgs(r, 2), family.BiasArgs(r))
	sizes := []plan.Arg{
		plan.Int(r.Shape.M()), plan.Int(r.Shape.N()), plan.Int(t.block), plan.Int(blocks), plan.Int(min(sliceLength, terms)),
		family.Flag(r.Form.Has(kernels.ConjA)),
	}
	out.Launch(t.source, "gemv", blocks*count, t.workGroup, slices.Concat(sizes, family.VectorArgs(r, 0), family.VectorArgs(r, 1), result)...)
	if count > 1 {
		level2.AddPartials(&out, d, r.Problem, outputs, count, result)
	}
	return out
}

// matrixSize is the size of an element of A, in bytes.
func matrixSize(p kernels.Problem) int { return p.Precision.Input(0).Size() }

// arithFor narrows vectors to what the alignment of A's rows allows.
func arithFor(d kernels.Device, r plan.Request, width int) family.Arith {
	a := family.VectorsFor(d, r.Precision.Input(0), width, family.MatrixAlign(r.Layouts[0], matrixSize(r.Problem)))
	a.Precision = r.Precision
	return a
}

// hasAlignedRows reports whether A's rows take the widest loads, if there are no gaps between them.
func hasAlignedRows(t family.Target) bool {
	return t.Shape.N()*matrixSize(t.Problem)%plan.MaxAlign == 0
}

// groupsToFillUnit is the defaults' GroupsPerUnit, which is larger on a device with small work-groups.
func groupsToFillUnit(workGroup int) int { return min(max(4, 512/workGroup), 16) }

// groupsFor is the number of work-groups that a gemv aims for.
func groupsFor(d kernels.Device, r plan.Request, groupsPerUnit int) int {
	return family.GroupsFor(d, r.Shape.M()*r.Shape.N(), matrixSize(r.Problem), groupsPerUnit)
}

// ifTransposed is the fit of a family for Aᵀ·x.
func ifTransposed(t family.Target, fit family.Fit) family.Fit {
	if t.Form.Has(kernels.TransA) {
		return fit
	}
	return family.Unable
}
