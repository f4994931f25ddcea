package families

import (
	"slices"

	"github.com/blastune/blastune/internal/plan"
	"github.com/blastune/blastune/kernels"
)

// The routines that the band families serve.
var (
	bandProducts = []kernels.Op{
		kernels.Symv, kernels.Sbmv, kernels.Spmv, kernels.Hemv, kernels.Hbmv, kernels.Hpmv, kernels.Trmv, kernels.Tbmv, kernels.Tpmv,
	}
	bandSolves = []kernels.Op{kernels.Tbsv, kernels.Tpsv}
)

// bandKernels plans with one design of the kernels that band.cl describes.
type bandKernels struct {
	// source gives the program of the kernel "product", "multiply" or "solve".
	source func(kernel string) plan.Source
	group  int
	// block gives the outputs for each work-group of a product.
	block func(outputs, depth int) int
}

// interval holds the indices from one up to another.
type interval struct{ from, to int }

func (i interval) size() int { return i.to - i.from }

// launchProduct adds a product; rest holds its arguments from x on.
func (k bandKernels) launchProduct(out *plan.Plan, r plan.Request, diagonal int, outputs, inputs interval, rest ...[]plan.Arg) {
	if outputs.size() <= 0 {
		return
	}
	block := k.block(outputs.size(), min(inputs.size(), widthOf(r.Problem)))
	bounds := []plan.Arg{plan.Int(outputs.from), plan.Int(outputs.to), plan.Int(block), plan.Int(inputs.from), plan.Int(inputs.to)}
	args := slices.Concat(operatorArgs(r, diagonal), bounds, slices.Concat(rest...))
	out.Launch(k.source("product"), "product", ceilDiv(outputs.size(), block), k.group, args...)
}

func (k bandKernels) launchInPlace(out *plan.Plan, r plan.Request, kernel string, part interval) {
	out.Launch(k.source(kernel), kernel, 1, k.group, inPlaceArgs(r, kernel, part)...)
}

// inPlaceArgs gives the arguments that IN_PLACE declares.
func inPlaceArgs(r plan.Request, kernel string, part interval) []plan.Arg {
	bounds := []plan.Arg{plan.Int(part.from), plan.Int(part.to), flag(actsAsLower(r.Form) == (kernel == "solve"))}
	return slices.Concat(operatorArgs(r, diagonalOf(r.Problem)), bounds, vectorArgs(r, 1))
}

// actsAsLower reports whether a triangle is the lower one after any transposition.
func actsAsLower(f kernels.Form) bool { return f.Has(kernels.Lower) != f.Has(kernels.TransA) }

// outputArgs gives a product's alpha, beta and y.
func outputArgs(r plan.Request) []plan.Arg {
	if triangular(r.Op) {
		return append([]plan.Arg{r.Constant(1), r.Constant(0)}, vectorArgs(r, 1)...)
	}
	return append([]plan.Arg{r.Scalar(0), r.Scalar(1)}, vectorArgs(r, 2)...)
}

// fewElements is the size of a triangle that one work-group multiplies sooner than
// a second launch starts.
const fewElements = 128 * 128

// product plans a product in which each work-group owns its outputs.
func (k bandKernels) product(d kernels.Device, r plan.Request) (out plan.Plan) {
	operands, size := r.Operands(), r.Precision.Size()
	inputs, outputs := interval{0, operands[1].Rows}, interval{0, operands[len(operands)-1].Rows}
	switch n := inputs.size(); {
	case !triangular(r.Op):
		k.launchProduct(&out, r, diagonalOf(r.Problem), outputs, inputs, vectorArgs(r, 1), outputArgs(r))
	case n*widthOf(r.Problem) <= fewElements || plan.ScratchFor(n, size) > r.Scratch:
		k.launchInPlace(&out, r, "multiply", inputs)
	default:
		// Other groups still read x, so the result waits in scratch memory.
		sums := out.Reserve(n, size)
		k.launchProduct(&out, r, diagonalOf(r.Problem), outputs, inputs, vectorArgs(r, 1), []plan.Arg{r.Constant(1), r.Constant(0), sums, plan.Long(1)})
		addSlices(&out, d, r.Precision, n, 1, append([]plan.Arg{sums}, outputArgs(r)...))
	}
	return out
}

// maxSolveSteps bounds the launches of a solve.
const maxSolveSteps = 256

// solve plans a blocked solve: one work-group solves with a block on the diagonal,
// and a product takes that part of x out of the rest. An eager solve does so at once
// for all the rest; the other gathers what a block needs just before it.
func (k bandKernels) solve(r plan.Request, block int, eager bool) (out plan.Plan) {
	n, reach, forward := r.Operands()[1].Rows, widthOf(r.Problem)-1, actsAsLower(r.Form)
	if block = max(block, ceilDiv(n, maxSolveSteps)); reach < block {
		block = n
	}
	x, scalars := vectorArgs(r, 1), []plan.Arg{r.Constant(-1), r.Constant(1)}
	for step, steps := 0, ceilDiv(n, block); step < steps; step++ {
		from := step * block
		if !forward {
			from = (steps - 1 - step) * block
		}
		part := interval{from, min(from+block, n)}
		solved, rest := interval{max(from-reach, 0), from}, interval{part.to, min(part.to+reach, n)}
		if !forward {
			solved, rest = rest, solved
		}
		if !eager && solved.size() > 0 {
			k.launchProduct(&out, r, noDiagonal, part, solved, x, scalars, x)
		}
		k.launchInPlace(&out, r, "solve", part)
		if eager {
			k.launchProduct(&out, r, noDiagonal, rest, part, x, scalars, x)
		}
	}
	return out
}
