package gemv

import (
	"github.com/blastune/blastune/internal/kernel/family"
	"github.com/blastune/blastune/internal/kernel/plan"
	"github.com/blastune/blastune/kernels"
)

type columnsParams struct {
	WorkGroup int `values:"32,64,128,256,512,1024"`
	// ThreadsPerRow work-items lie side by side along a row; the group's others take other rows.
	ThreadsPerRow int `values:"1,2,4,8,16,32,64,128,256" was:"Lanes"`
	// ConstantThreads is as in [rowsParams].
	ConstantThreads int `values:"0,1" absent:"1"`
	VectorWidth     int `values:"1,2,4,8"`
	Unroll          int `values:"2,4,8,16"`
	// GroupsPerUnit is the number of work-groups per compute unit that splitting the rows aims for.
	GroupsPerUnit int `values:"1,2,3,4,6,8,16,32" was:"Waves"`
}

// Columns adds the stored rows, each scaled by its element of x, on a GPU.
var Columns = family.Define(family.Spec[columnsParams]{
	Name: "gemv-columns", Version: 4, Op: kernels.Gemv, Supports: features,
	Fit: func(t family.Target) family.Fit { return ifTransposed(t, family.ForGPUs(t)) },
	Needs: []family.Rule[columnsParams]{
		family.GroupRule(func(p columnsParams) (int, int) { return p.WorkGroup, p.WorkGroup * p.VectorWidth }),
		{Name: "a row's threads fit the work-group", Holds: func(_ family.Target, p columnsParams) bool { return p.ThreadsPerRow <= p.WorkGroup }},
		family.VectorRule(func(p columnsParams) int { return p.VectorWidth }),
		{Name: "the loads in flight fit the registers", Holds: func(_ family.Target, p columnsParams) bool { return p.WorkGroup*p.Unroll <= 4096 }},
	},
	Wants: []family.Rule[columnsParams]{
		family.WavefrontRule(func(p columnsParams) int { return p.WorkGroup }),
		{Name: "a work-item loads at least 8 bytes", Holds: func(t family.Target, p columnsParams) bool { return p.VectorWidth*matrixSize(t.Problem) >= 8 }},
		family.OccupancyRule(func(p columnsParams) (int, int) { return p.WorkGroup, p.GroupsPerUnit }),
		{Name: "a row's threads suit its length", Holds: func(t family.Target, p columnsParams) bool {
			vectors := family.CeilDiv(t.Shape.N(), p.VectorWidth)
			return p.ThreadsPerRow <= max(1, 2*vectors) && p.ThreadsPerRow >= min(vectors/2, 4)
		}},
	},
	Starts: columnsStarts,
	Plan:   planColumns,
})

func columnsStarts(t family.Target) []columnsParams {
	w := max(1, plan.MaxAlign/matrixSize(t.Problem))
	threads := func(most int) int { return family.PowerOfTwo(t.Shape.N()/w, 1, most) }
	small := family.GroupSize(t.Device, 256)
	// Short columns leave nothing for the work-items of other rows.
	wide := family.PowerOfTwo(256*8/max(t.Shape.M(), 1), min(32, small), small)
	const narrow = 8
	best := columnsParams{WorkGroup: small, ThreadsPerRow: threads(wide), VectorWidth: w, Unroll: 8, GroupsPerUnit: groupsToFillUnit(small)}
	next := columnsParams{WorkGroup: 512, ThreadsPerRow: threads(narrow), ConstantThreads: 1, VectorWidth: w, Unroll: 8, GroupsPerUnit: 2}
	// If narrow blocks are short, or give most compute units a group, a second pass is seldom needed.
	if t.Shape.M() >= 512 && (t.Shape.M() <= 4096 || 4*t.Shape.N()/(narrow*w) >= 3*t.Device.ComputeUnits) {
		// Only the usual matrices get a program of their own, so that there are at most 8.
		if hasAlignedRows(t) && next.ThreadsPerRow == narrow && next.WorkGroup <= t.Device.MaxWorkGroup {
			best, next = next, best
		} else {
			best.ThreadsPerRow = threads(narrow)
		}
	}
	return []columnsParams{
		best,
		next,
		{WorkGroup: 1024, ThreadsPerRow: threads(16), VectorWidth: w, Unroll: 4, GroupsPerUnit: 1},
		{WorkGroup: 256, ThreadsPerRow: threads(64), VectorWidth: w, Unroll: 4, GroupsPerUnit: 8},
		{WorkGroup: 128, ThreadsPerRow: threads(128), VectorWidth: w, Unroll: 8, GroupsPerUnit: 8},
		{WorkGroup: 256, ThreadsPerRow: threads(32), VectorWidth: w, Unroll: 4, GroupsPerUnit: 32},
		{WorkGroup: family.SmallestGroup(t), ThreadsPerRow: threads(16), VectorWidth: w, Unroll: 4, GroupsPerUnit: 16},
	}
}

type columnsSource struct {
	Arith             family.Arith
	Epilogue          family.Epilogue
	WorkGroup, Unroll int
	// ThreadsPerRow is 0 if the kernel takes it from its arguments.
	ThreadsPerRow int
}

func planColumns(d kernels.Device, r plan.Request, p columnsParams) (plan.Plan, error) {
	a := arithFor(d, r, p.VectorWidth)
	// Narrower vectors take more threads, so that a row's piece stays as long.
	threads := min(p.ThreadsPerRow*p.VectorWidth/a.Width, p.WorkGroup)
	s := columnsSource{
		Arith: a, Epilogue: family.EpilogueOf(d, r.Problem),
		WorkGroup: p.WorkGroup, Unroll: family.UnrollFor(p.Unroll, p.VectorWidth, a.Width),
	}
	if p.ConstantThreads == 1 {
		s.ThreadsPerRow = threads
	}
	t := tiling{
		source: family.Source(templates, "columns.cl", s), workGroup: p.WorkGroup, groups: groupsFor(d, r, p.GroupsPerUnit),
		step: p.WorkGroup / threads * s.Unroll, block: threads * a.Width,
	}
	return t.plan(d, r), nil
}
