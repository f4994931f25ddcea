package band

import (
	"slices"

	"github.com/blastune/blastune/internal/kernel/family"
	"github.com/blastune/blastune/internal/kernel/level2"
	"github.com/blastune/blastune/internal/kernel/plan"
	"github.com/blastune/blastune/kernels"
)

type rowPanelsParams struct {
	// Rows is the height of a panel.
	Rows        int `values:"2,4,8"`
	VectorWidth int `values:"1,2,4,8,16"`
	// GroupsPerUnit is the number of work-groups per compute unit.
	GroupsPerUnit int `values:"1,2,4,8,16" was:"Waves"`
	// Split gives each work-item whole rows and its own sums for the columns, which a
	// second pass adds. So a symmetric matrix is read once.
	Split int `values:"0,1"`
}

// RowPanels multiplies by a band or a triangle on a CPU.
var RowPanels = family.Define(family.Spec[rowPanelsParams]{
	Name: "band-row-panels", FormerName: "band-strips", Version: 3, Op: kernels.Gbmv, Also: bandProducts, Fit: family.ForCPUs,
	Needs: []family.Rule[rowPanelsParams]{family.VectorRule(func(p rowPanelsParams) int { return p.VectorWidth })},
	Wants: []family.Rule[rowPanelsParams]{
		family.WidthRule(func(p rowPanelsParams) int { return p.VectorWidth }),
		{Name: "there are long columns to split", Holds: func(t family.Target, p rowPanelsParams) bool {
			return p.Split == 0 || sidesOf(t.Problem)&downColumns != 0 && WidthOf(t.Problem) >= 16*p.GroupsPerUnit*t.Device.ComputeUnits
		}},
	},
	Starts: func(t family.Target) []rowPanelsParams {
		w := family.WidestVector(t)
		return []rowPanelsParams{
			{Rows: 4, VectorWidth: w, GroupsPerUnit: 4, Split: 1},
			{Rows: 4, VectorWidth: w, GroupsPerUnit: 4, Split: 0},
			{Rows: 8, VectorWidth: w, GroupsPerUnit: 2, Split: 1},
			{Rows: 8, VectorWidth: w, GroupsPerUnit: 2, Split: 0},
			{Rows: 4, VectorWidth: w, GroupsPerUnit: 16, Split: 0},
		}
	},
	Plan: func(d kernels.Device, r plan.Request, p rowPanelsParams) (plan.Plan, error) {
		k := RowPanelsKernels(d, r, p.Rows, p.VectorWidth, p.GroupsPerUnit)
		if out, ok := splitPanels(d, r, k, p.GroupsPerUnit); ok && p.Split == 1 {
			return out, nil
		}
		return k.product(d, r), nil
	},
})

type rowPanelsSource struct {
	Arith  family.Arith
	Rows   int
	Kernel string
}

// RowPanelsKernels gives the kernels of row_panels.cl, for panels of the given rows and vector width.
func RowPanelsKernels(d kernels.Device, r plan.Request, rows, width, groupsPerUnit int) Kernels {
	return Kernels{
		group: 1,
		source: func(kernel string) plan.Source {
			return family.Source(templates, "row_panels.cl", rowPanelsSource{Arith: family.Arith{Precision: r.Precision, Width: width}, Rows: rows, Kernel: kernel})
		},
		block: func(outputs, depth int) int {
			const unit = 16 // whole panels and whole vectors
			return unit * family.CeilDiv(outputs, unit*family.GroupsFor(d, outputs*depth, r.Precision.Size(), groupsPerUnit))
		},
	}
}

// splitPanels plans a product by whole rows, if there are several work-items and
// room for their sums.
func splitPanels(d kernels.Device, r plan.Request, k Kernels, groupsPerUnit int) (out plan.Plan, ok bool) {
	b, size := MatrixOf(r), r.Precision.Size()
	rows := min(b.Rows, b.Cols+b.below)
	count := family.PartialsWithin(r, family.GroupsFor(d, rows*b.width(), size, groupsPerUnit), b.Cols*size)
	if count == 1 || sidesOf(r.Problem)&downColumns == 0 {
		return out, false
	}
	block := 8 * family.CeilDiv(rows, 8*count)
	count = family.CeilDiv(rows, block)
	partials := out.Reserve(count*b.Cols, size)
	out.Launch(k.source("split"), "split", count, 1, slices.Concat(operatorArgs(r, diagonalOf(r.Problem)),
		[]plan.Arg{plan.Int(rows), plan.Int(b.Cols), plan.Int(block), partials}, family.VectorArgs(r, 1))...)
	level2.AddPartials(&out, d, r.Problem, b.Cols, count, append([]plan.Arg{partials}, outputArgs(r)...))
	return out, true
}
