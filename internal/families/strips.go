package families

import (
	"slices"

	"github.com/blastune/blastune/internal/plan"
	"github.com/blastune/blastune/kernels"
)

type stripsParams struct {
	// Rows is the height of a strip.
	Rows        int `values:"2,4,8"`
	VectorWidth int `values:"1,2,4,8,16"`
	// Waves is the number of work-items for each compute unit.
	Waves int `values:"1,2,4,8,16"`
	// Split gives each work-item whole rows and its own sums for the columns, which a
	// second pass adds. So a symmetric matrix is read once.
	Split int `values:"0,1"`
}

// bandStrips multiplies by a band or a triangle on a CPU.
var bandStrips = Define(Spec[stripsParams]{
	Name: "band-strips", Version: 1, Op: kernels.Gbmv, Also: bandProducts, Fit: forCPUs,
	Needs: []Rule[stripsParams]{vectorRule(func(p stripsParams) int { return p.VectorWidth })},
	Wants: []Rule[stripsParams]{
		widthRule(func(p stripsParams) int { return p.VectorWidth }),
		{"there are long columns to split", func(t Target, p stripsParams) bool {
			return p.Split == 0 || sidesOf(t.Problem)&downColumns != 0 && widthOf(t.Problem) >= 16*p.Waves*t.Device.ComputeUnits
		}},
	},
	Starts: func(t Target) []stripsParams {
		w := widest(t)
		return []stripsParams{{4, w, 4, 1}, {4, w, 4, 0}, {8, w, 2, 1}, {8, w, 2, 0}, {4, w, 16, 0}}
	},
	Plan: func(d kernels.Device, r plan.Request, p stripsParams) (plan.Plan, error) {
		k := stripsFor(d, r, p.Rows, p.VectorWidth, p.Waves)
		if out, ok := splitStrips(d, r, k, p.Waves); ok && p.Split == 1 {
			return out, nil
		}
		return k.product(d, r), nil
	},
})

type solveStripsParams struct {
	Rows        int `values:"2,4,8"`
	VectorWidth int `values:"1,2,4,8,16"`
	// Block is the size of the triangles that one work-item solves with.
	Block int `values:"128,256,512,1024,2048"`
}

// solveStrips solves with a triangle on a CPU.
var solveStrips = Define(Spec[solveStripsParams]{
	Name: "solve-strips", Version: 1, Op: kernels.Trsv, Also: bandSolves, Fit: forCPUs,
	Needs: []Rule[solveStripsParams]{vectorRule(func(p solveStripsParams) int { return p.VectorWidth })},
	Wants: []Rule[solveStripsParams]{
		widthRule(func(p solveStripsParams) int { return p.VectorWidth }),
		blockRule(func(p solveStripsParams) int { return p.Block }, 512),
	},
	Starts: func(t Target) []solveStripsParams {
		w := widest(t)
		return []solveStripsParams{{4, w, 512}, {8, w, 256}, {8, w, 1024}}
	},
	Plan: func(d kernels.Device, r plan.Request, p solveStripsParams) (plan.Plan, error) {
		// Either way the products run along whole stored rows.
		return stripsFor(d, r, p.Rows, p.VectorWidth, 1).solve(r, p.Block, r.Form.Has(kernels.TransA)), nil
	},
})

// blockRule leaves out the block sizes past usual that would all solve in one step.
func blockRule[P comparable](block func(P) int, usual int) Rule[P] {
	return Rule[P]{"the triangle outgrows half a block", func(t Target, p P) bool {
		return block(p) <= usual || block(p)/2 < widthOf(t.Problem)
	}}
}

type stripsSource struct {
	Arith  arith
	Rows   int
	Kernel string
}

func stripsFor(d kernels.Device, r plan.Request, rows, width, waves int) bandKernels {
	return bandKernels{
		group: 1,
		source: func(kernel string) plan.Source {
			return sourceOf("strips.cl", stripsSource{arith{Precision: r.Precision, Width: width}, rows, kernel})
		},
		block: func(outputs, depth int) int {
			const unit = 16 // whole strips and whole vectors
			return unit * ceilDiv(outputs, unit*groupsFor(d, outputs*depth, r.Precision.Size(), waves))
		},
	}
}

// splitStrips plans a product by whole rows, if there are several work-items and
// room for their sums.
func splitStrips(d kernels.Device, r plan.Request, k bandKernels, waves int) (out plan.Plan, ok bool) {
	b, size := bandOf(r), r.Precision.Size()
	rows := min(b.rows, b.cols+b.below)
	count := slicesWithin(r, groupsFor(d, rows*b.width(), size, waves), b.cols*size)
	if count == 1 || sidesOf(r.Problem)&downColumns == 0 {
		return out, false
	}
	block := 8 * ceilDiv(rows, 8*count)
	count = ceilDiv(rows, block)
	partials := out.Reserve(count*b.cols, size)
	out.Launch(k.source("split"), "split", count, 1, slices.Concat(operatorArgs(r, diagonalOf(r.Problem)),
		[]plan.Arg{plan.Int(rows), plan.Int(b.cols), plan.Int(block), partials}, vectorArgs(r, 1))...)
	addSlices(&out, d, r.Precision, b.cols, count, append([]plan.Arg{partials}, outputArgs(r)...))
	return out, true
}
