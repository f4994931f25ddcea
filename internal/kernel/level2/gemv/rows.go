package gemv

import (
	"github.com/blastune/blastune/internal/kernel/family"
	"github.com/blastune/blastune/internal/kernel/plan"
	"github.com/blastune/blastune/kernels"
)

type rowsParams struct {
	WorkGroup int `values:"1,32,64,128,256,512"`
	// ThreadsPerRow work-items share the dot products of Rows rows.
	ThreadsPerRow int `values:"1,2,4,8,16,32,64,128,256,512" was:"Lanes"`
	Rows          int `values:"1,2,4,8"`
	VectorWidth   int `values:"1,2,4,8,16"`
	Unroll        int `values:"1,2,4,8"`
	// GroupsPerUnit is the number of work-groups per compute unit that splitting long rows aims for.
	GroupsPerUnit int `values:"1,2,4,8,16" was:"Waves"`
}

// Rows takes the dot product of each stored row with x.
var Rows = family.Define(family.Spec[rowsParams]{
	Name: "gemv-rows", Version: 4, Op: kernels.Gemv, Supports: features,
	Fit: func(t family.Target) family.Fit {
		if t.Form.Has(kernels.TransA) {
			return family.Unable
		}
		return family.Best
	},
	Needs: []family.Rule[rowsParams]{
		family.GroupRule(func(p rowsParams) (int, int) { return p.WorkGroup, p.WorkGroup * p.Rows }),
		{Name: "a row's threads fit the work-group", Holds: func(_ family.Target, p rowsParams) bool { return p.ThreadsPerRow <= p.WorkGroup }},
		family.VectorRule(func(p rowsParams) int { return p.VectorWidth }),
		{Name: "the loads in flight fit the registers", Holds: func(_ family.Target, p rowsParams) bool { return p.Rows*p.Unroll <= 16 }},
	},
	Wants: []family.Rule[rowsParams]{
		family.DeviceKindRule(func(p rowsParams) int { return p.WorkGroup }),
		family.WidthRule(func(p rowsParams) int { return p.VectorWidth }),
		family.OccupancyRule(func(p rowsParams) (int, int) { return p.WorkGroup, p.GroupsPerUnit }),
		{Name: "a row's threads suit its length", Holds: func(t family.Target, p rowsParams) bool {
			vectors := family.CeilDiv(t.Shape.N(), p.VectorWidth)
			return p.ThreadsPerRow <= max(1, 2*vectors) && p.ThreadsPerRow >= min(vectors/16, 16, p.WorkGroup)
		}},
		{Name: "several loads are in flight", Holds: func(_ family.Target, p rowsParams) bool { return p.Rows*p.Unroll >= 2 }},
	},
	Starts: func(t family.Target) []rowsParams {
		w := family.WidestLoad(t)
		if t.Device.CPU {
			return []rowsParams{
				{WorkGroup: 1, ThreadsPerRow: 1, Rows: 8, VectorWidth: w, Unroll: 1, GroupsPerUnit: 4},
				{WorkGroup: 1, ThreadsPerRow: 1, Rows: 4, VectorWidth: w, Unroll: 2, GroupsPerUnit: 4},
				{WorkGroup: 1, ThreadsPerRow: 1, Rows: 4, VectorWidth: w, Unroll: 1, GroupsPerUnit: 1},
				{WorkGroup: 1, ThreadsPerRow: 1, Rows: 2, VectorWidth: w, Unroll: 4, GroupsPerUnit: 4},
			}
		}
		// threads leaves each work-item about that many vectors of a row.
		threads := func(vectors, most int) int { return family.PowerOfTwo(t.Shape.N()/w/vectors, 1, most) }
		small := family.SmallestGroup(t)
		// The fewer threads share a row, the less time goes into adding their sums. So the default
		// takes one warp, and more only to fill the device or to keep a thread's part of the row short.
		const warp, rows, threadsToFillUnit, mostVectors = 32, 2, 768, 16
		perRowToFillDevice := rows * threadsToFillUnit * t.Device.ComputeUnits / max(t.Shape.M(), 1)
		perRow := max(threads(4, family.PowerOfTwo(perRowToFillDevice, warp, 256)), threads(mostVectors, 256))
		return []rowsParams{
			{WorkGroup: max(perRow, 128), ThreadsPerRow: perRow, Rows: rows, VectorWidth: w, Unroll: 4, GroupsPerUnit: 4},
			{WorkGroup: 256, ThreadsPerRow: threads(4, 256), Rows: 2, VectorWidth: w, Unroll: 4, GroupsPerUnit: 4},
			{WorkGroup: 128, ThreadsPerRow: threads(4, 128), Rows: 1, VectorWidth: w, Unroll: 4, GroupsPerUnit: 8},
			{WorkGroup: 256, ThreadsPerRow: threads(2, 256), Rows: 4, VectorWidth: w, Unroll: 2, GroupsPerUnit: 4},
			{WorkGroup: 128, ThreadsPerRow: threads(4, 32), Rows: 1, VectorWidth: w, Unroll: 8, GroupsPerUnit: 8},
			{WorkGroup: 128, ThreadsPerRow: threads(2, 128), Rows: 2, VectorWidth: w, Unroll: 2, GroupsPerUnit: 16},
			{WorkGroup: small, ThreadsPerRow: threads(4, small), Rows: 2, VectorWidth: w, Unroll: 2, GroupsPerUnit: 16},
		}
	},
	Plan: planRows,
})

type rowsSource struct {
	Arith                                  family.Arith
	Epilogue                               family.Epilogue
	WorkGroup, ThreadsPerRow, Rows, Unroll int
	// Gather is set when x cannot be loaded as vectors.
	Gather bool
}

func planRows(d kernels.Device, r plan.Request, p rowsParams) (plan.Plan, error) {
	a, x := arithFor(d, r, p.VectorWidth), r.Layouts[1]
	s := rowsSource{
		Arith: a, Epilogue: family.EpilogueOf(d, r.Problem), WorkGroup: p.WorkGroup, ThreadsPerRow: p.ThreadsPerRow, Rows: p.Rows,
		Unroll: min(family.UnrollFor(p.Unroll, p.VectorWidth, a.Width), 16/p.Rows),
		Gather: x.Stride != 1 || a.Aligned && x.Align < min(a.Width*r.Precision.Input(1).Size(), plan.MaxAlign),
	}
	t := tiling{
		source: family.Source(templates, "rows.cl", s), workGroup: p.WorkGroup, groups: groupsFor(d, r, p.GroupsPerUnit),
		step: p.ThreadsPerRow * s.Unroll * a.Width, block: p.WorkGroup / p.ThreadsPerRow * p.Rows,
	}
	if p.WorkGroup == 1 {
		// A lone work-item loops over its block, which keeps row + block inside an int.
		const maxBlock = 1 << 15
		t.block = min(t.block*family.CeilDiv(r.Shape.M(), t.block*t.groups), maxBlock)
	}
	return t.plan(d, r), nil
}
