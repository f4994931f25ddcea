package band

import (
	"slices"

	"github.com/blastune/blastune/internal/kernel/family"
	"github.com/blastune/blastune/internal/kernel/level2"
	"github.com/blastune/blastune/internal/kernel/plan"
	"github.com/blastune/blastune/kernels"
)

// The routines that the band families serve.
var (
	bandProducts = []kernels.Op{
		kernels.Symv, kernels.Sbmv, kernels.Spmv, kernels.Hemv, kernels.Hbmv, kernels.Hpmv, kernels.Trmv, kernels.Tbmv, kernels.Tpmv,
	}
)

// Kernels launches the products and solves of either row_threads.cl or row_panels.cl.
type Kernels struct {
	// source gives the program of the kernel "product", "multiply" or "solve".
	source func(kernel string) plan.Source
	group  int
	// block gives the outputs for each work-group of a product.
	block func(outputs, depth int) int
}

// Interval holds the indices from one up to another.
type Interval struct{ From, To int }

// Size is the number of indices.
func (i Interval) Size() int { return i.To - i.From }

// LaunchProduct adds a product; rest holds its arguments from x on.
func (k Kernels) LaunchProduct(out *plan.Plan, r plan.Request, diagonal int, outputs, inputs Interval, rest ...[]plan.Arg) {
	if outputs.Size() <= 0 {
		return
	}
	block := k.block(outputs.Size(), min(inputs.Size(), WidthOf(r.Problem)))
	bounds := []plan.Arg{plan.Int(outputs.From), plan.Int(outputs.To), plan.Int(block), plan.Int(inputs.From), plan.Int(inputs.To)}
	args := slices.Concat(operatorArgs(r, diagonal), bounds, slices.Concat(rest...))
	out.Launch(k.source("product"), "product", family.CeilDiv(outputs.Size(), block), k.group, args...)
}

// LaunchInPlace adds the kernel "multiply" or "solve", in one work-group, for a block on the diagonal.
func (k Kernels) LaunchInPlace(out *plan.Plan, r plan.Request, kernel string, part Interval) {
	out.Launch(k.source(kernel), kernel, 1, k.group, InPlaceArgs(r, kernel, part)...)
}

// InPlaceArgs gives the arguments of the template "in-place-params".
func InPlaceArgs(r plan.Request, kernel string, part Interval) []plan.Arg {
	bounds := []plan.Arg{plan.Int(part.From), plan.Int(part.To), family.Flag(ActsAsLower(r.Form) == (kernel == "solve"))}
	return slices.Concat(operatorArgs(r, diagonalOf(r.Problem)), bounds, family.VectorArgs(r, 1))
}

// ActsAsLower reports whether a triangle is the lower one after any transposition.
func ActsAsLower(f kernels.Form) bool { return f.Has(kernels.Lower) != f.Has(kernels.TransA) }

// outputArgs gives a product's alpha, beta and y.
func outputArgs(r plan.Request) []plan.Arg {
	if triangular(r.Op) {
		return append([]plan.Arg{r.Constant(1), r.Constant(0)}, family.VectorArgs(r, 1)...)
	}
	return append([]plan.Arg{r.Scalar(0), r.Scalar(1)}, family.VectorArgs(r, 2)...)
}

// fewElements is the size of a triangle that one work-group multiplies sooner than
// a second launch starts.
const fewElements = 128 * 128

// product plans a product in which each work-group owns its outputs.
func (k Kernels) product(d kernels.Device, r plan.Request) (out plan.Plan) {
	operands, size := r.Operands(), r.Precision.Size()
	inputs, outputs := Interval{From: 0, To: operands[1].Rows}, Interval{From: 0, To: operands[len(operands)-1].Rows}
	switch n := inputs.Size(); {
	case !triangular(r.Op):
		k.LaunchProduct(&out, r, diagonalOf(r.Problem), outputs, inputs, family.VectorArgs(r, 1), outputArgs(r))
	case n*WidthOf(r.Problem) <= fewElements || plan.ScratchFor(n, size) > r.Scratch:
		k.LaunchInPlace(&out, r, "multiply", inputs)
	default:
		// Other groups still read x, so the result waits in scratch memory.
		sums := out.Reserve(n, size)
		k.LaunchProduct(&out, r, diagonalOf(r.Problem), outputs, inputs, family.VectorArgs(r, 1), []plan.Arg{r.Constant(1), r.Constant(0), sums, plan.Long(1)})
		level2.AddPartials(&out, d, r.Problem, n, 1, append([]plan.Arg{sums}, outputArgs(r)...))
	}
	return out
}
