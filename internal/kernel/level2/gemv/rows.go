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
	// ConstantThreads compiles ThreadsPerRow into the program, which is faster with several Rows. Otherwise
	// it is an argument, and one program serves rows of all lengths.
	ConstantThreads int `values:"0,1" absent:"1"`
	Rows            int `values:"1,2,4,8"`
	VectorWidth     int `values:"1,2,4,8,16"`
	Unroll          int `values:"1,2,4,8"`
	// GroupsPerUnit is the number of work-groups per compute unit that splitting long rows aims for.
	GroupsPerUnit int `values:"1,2,4,8,16" was:"Waves"`
	// Prefetch makes a CPU ask for each row's cache lines ahead of their loads.
	Prefetch int `values:"0,1" absent:"0"`
}

// Rows takes the dot product of each stored row with x.
var Rows = family.Define(family.Spec[rowsParams]{
	Name: "gemv-rows", Version: 6, Op: kernels.Gemv, Supports: features,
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
		{Name: "a work-group of 1 has ConstantThreads", Holds: func(_ family.Target, p rowsParams) bool { return p.WorkGroup > 1 || p.ConstantThreads == 1 }},
		family.WidthRule(func(p rowsParams) int { return p.VectorWidth }),
		prefetchRule(func(p rowsParams) int { return p.Prefetch }),
		family.OccupancyRule(func(p rowsParams) (int, int) { return p.WorkGroup, p.GroupsPerUnit }),
		{Name: "a row's threads suit its length", Holds: func(t family.Target, p rowsParams) bool {
			vectors := family.CeilDiv(t.Shape.N(), p.VectorWidth)
			return p.ThreadsPerRow <= max(1, 2*vectors) && p.ThreadsPerRow >= min(vectors/16, 16, p.WorkGroup)
		}},
		{Name: "several loads are in flight", Holds: func(_ family.Target, p rowsParams) bool { return p.Rows*p.Unroll >= 2 }},
	},
	Starts: rowsStarts,
	Plan:   planRows,
})

func rowsStarts(t family.Target) []rowsParams {
	w := family.WidestLoad(t)
	if t.Device.CPU {
		prefetch, other := prefetchChoices(t)
		return []rowsParams{
			{WorkGroup: 1, ThreadsPerRow: 1, ConstantThreads: 1, Rows: 8, VectorWidth: w, Unroll: 1, GroupsPerUnit: 4, Prefetch: prefetch},
			{WorkGroup: 1, ThreadsPerRow: 1, ConstantThreads: 1, Rows: 4, VectorWidth: w, Unroll: 2, GroupsPerUnit: 4, Prefetch: other},
			{WorkGroup: 1, ThreadsPerRow: 1, ConstantThreads: 1, Rows: 4, VectorWidth: w, Unroll: 1, GroupsPerUnit: 1},
			{WorkGroup: 1, ThreadsPerRow: 1, ConstantThreads: 1, Rows: 2, VectorWidth: w, Unroll: 4, GroupsPerUnit: 4},
		}
	}
	// threads leaves each work-item about that many vectors of a row.
	threads := func(vectors, most int) int { return family.PowerOfTwo(t.Shape.N()/w/vectors, 1, most) }
	small, large := family.GroupSize(t.Device, 128), family.GroupSize(t.Device, 256)
	// The fewer threads share a row, the less time goes into adding their sums. So the default
	// takes one warp, and more only to fill the device or to keep a thread's part of the row short.
	const warp, rows, threadsToFillUnit, mostVectors = 32, 2, 768, 16
	perRowToFillDevice := rows * threadsToFillUnit * t.Device.ComputeUnits / max(t.Shape.M(), 1)
	perRow := max(threads(4, family.PowerOfTwo(perRowToFillDevice, warp, large)), threads(mostVectors, small))
	// Each constant number of threads is another program, and so is each alignment. To keep to 8, aligned rows
	// get one of four constants. The others take it as an argument, which costs nothing with one row at a time.
	const fewest = 4
	best := rowsParams{WorkGroup: small, ThreadsPerRow: small, ConstantThreads: 1, Rows: rows, VectorWidth: w, Unroll: 4}
	switch {
	case !hasAlignedRows(t):
		best = rowsParams{WorkGroup: large, ThreadsPerRow: max(perRow, threads(1, fewest)), Rows: 1, VectorWidth: w, Unroll: 8}
	case t.Shape.N() <= w:
		// A row of one vector needs one thread. Narrower vectors let it share the program of unaligned rows.
		best = rowsParams{WorkGroup: large, ThreadsPerRow: 1, Rows: 1, VectorWidth: max(w/2, 1), Unroll: 8}
	case perRow < warp:
		best.ThreadsPerRow = fewest
	case perRow == warp:
		best.ThreadsPerRow = warp
	case perRow > small:
		best.WorkGroup, best.ThreadsPerRow = large, large
	}
	best.GroupsPerUnit = groupsToFillUnit(best.WorkGroup)
	smallest := family.SmallestGroup(t)
	return []rowsParams{
		best,
		{WorkGroup: 256, ThreadsPerRow: threads(4, 256), ConstantThreads: 1, Rows: 2, VectorWidth: w, Unroll: 4, GroupsPerUnit: 4},
		{WorkGroup: 128, ThreadsPerRow: threads(4, 128), Rows: 1, VectorWidth: w, Unroll: 4, GroupsPerUnit: 8},
		{WorkGroup: 256, ThreadsPerRow: threads(2, 256), Rows: 4, VectorWidth: w, Unroll: 2, GroupsPerUnit: 4},
		{WorkGroup: 128, ThreadsPerRow: threads(4, 32), ConstantThreads: 1, Rows: 1, VectorWidth: w, Unroll: 8, GroupsPerUnit: 8},
		{WorkGroup: 128, ThreadsPerRow: threads(2, 128), Rows: 2, VectorWidth: w, Unroll: 2, GroupsPerUnit: 16},
		{WorkGroup: smallest, ThreadsPerRow: threads(4, smallest), Rows: 2, VectorWidth: w, Unroll: 2, GroupsPerUnit: 16},
	}
}

type rowsSource struct {
	Arith                   family.Arith
	Epilogue                family.Epilogue
	WorkGroup, Rows, Unroll int
	// ThreadsPerRow is 0 if the kernel takes it from its arguments.
	ThreadsPerRow int
	// Gather is set when x cannot be loaded as vectors.
	Gather   bool
	Prefetch bool
}

func planRows(d kernels.Device, r plan.Request, p rowsParams) (plan.Plan, error) {
	a, x := arithFor(d, r, p.VectorWidth), r.Layouts[1]
	s := rowsSource{
		Arith: a, Epilogue: family.EpilogueOf(d, r.Problem), WorkGroup: p.WorkGroup, Rows: p.Rows, Prefetch: p.Prefetch == 1,
		Unroll: min(family.UnrollFor(p.Unroll, p.VectorWidth, a.Width), 16/p.Rows),
		Gather: x.Stride != 1 || a.Aligned && x.Align < min(a.Width*r.Precision.Input(1).Size(), plan.MaxAlign),
	}
	if p.ConstantThreads == 1 || p.WorkGroup == 1 {
		s.ThreadsPerRow = p.ThreadsPerRow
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
