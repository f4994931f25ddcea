package trsv

import (
	"github.com/blastune/blastune/internal/kernel/family"
	"github.com/blastune/blastune/internal/kernel/level2/band"
	"github.com/blastune/blastune/internal/kernel/plan"
	"github.com/blastune/blastune/kernels"
)

type rowThreadsParams struct {
	WorkGroup int `values:"32,64,128,256,512,1024"`
	Outputs   int `values:"8,16,32,64"`
	// Block is the size of the triangles that one work-group solves with.
	Block int `values:"64,128,256,512,1024"`
}

// RowThreads solves with a triangle on a GPU.
var RowThreads = family.Define(family.Spec[rowThreadsParams]{
	Name: "trsv-row-threads", FormerName: "solve-teams", Version: 2, Op: kernels.Trsv, Also: bandSolves, Fit: family.ForGPUs,
	Needs: []family.Rule[rowThreadsParams]{
		family.GroupRule(func(p rowThreadsParams) (int, int) {
			return p.WorkGroup, band.RowThreadsMemory(p.WorkGroup, p.Outputs) + p.Outputs*(p.Outputs+2)
		}),
	},
	Wants: []family.Rule[rowThreadsParams]{
		family.WavefrontRule(func(p rowThreadsParams) int { return p.WorkGroup }),
		blockRule(func(p rowThreadsParams) int { return p.Block }, 256),
	},
	Starts: func(t family.Target) []rowThreadsParams {
		return []rowThreadsParams{
			{WorkGroup: 512, Outputs: 32, Block: 256},
			{WorkGroup: 256, Outputs: 32, Block: 128},
			{WorkGroup: 1024, Outputs: 64, Block: 512},
			{WorkGroup: 256, Outputs: 16, Block: 256},
			{WorkGroup: family.SmallestGroup(t), Outputs: 16, Block: 128},
		}
	},
	Plan: func(_ kernels.Device, r plan.Request, p rowThreadsParams) (plan.Plan, error) {
		return planBlocked(band.RowThreadsKernels(r, band.RowThreadsParams{WorkGroup: p.WorkGroup, Outputs: p.Outputs, Unroll: 8 / family.RealsPer(r.Precision)}), r, p.Block, true), nil
	},
})

type rowPanelsParams struct {
	Rows        int `values:"2,4,8"`
	VectorWidth int `values:"1,2,4,8,16"`
	// Block is the size of the triangles that one work-item solves with.
	Block int `values:"128,256,512,1024,2048"`
}

// RowPanels solves with a triangle on a CPU.
var RowPanels = family.Define(family.Spec[rowPanelsParams]{
	Name: "trsv-row-panels", FormerName: "solve-strips", Version: 3, Op: kernels.Trsv, Also: bandSolves, Fit: family.ForCPUs,
	Needs: []family.Rule[rowPanelsParams]{family.VectorRule(func(p rowPanelsParams) int { return p.VectorWidth })},
	Wants: []family.Rule[rowPanelsParams]{
		family.WidthRule(func(p rowPanelsParams) int { return p.VectorWidth }),
		blockRule(func(p rowPanelsParams) int { return p.Block }, 512),
	},
	Starts: func(t family.Target) []rowPanelsParams {
		w := family.WidestVector(t)
		return []rowPanelsParams{
			{Rows: 4, VectorWidth: w, Block: 512},
			{Rows: 8, VectorWidth: w, Block: 256},
			{Rows: 8, VectorWidth: w, Block: 1024},
		}
	},
	Plan: func(d kernels.Device, r plan.Request, p rowPanelsParams) (plan.Plan, error) {
		// Either way the products run along whole stored rows.
		return planBlocked(band.RowPanelsKernels(d, r, p.Rows, p.VectorWidth, 1), r, p.Block, r.Form.Has(kernels.TransA)), nil
	},
})

// blockRule leaves out the block sizes past usual that would all solve in one step.
func blockRule[P comparable](block func(P) int, usual int) family.Rule[P] {
	return family.Rule[P]{Name: "the triangle outgrows half a block", Holds: func(t family.Target, p P) bool {
		return block(p) <= usual || block(p)/2 < band.WidthOf(t.Problem)
	}}
}

var bandSolves = []kernels.Op{kernels.Tbsv, kernels.Tpsv}
