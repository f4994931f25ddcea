package gemv

import (
	"github.com/blastune/blastune/internal/kernel/family"
	"github.com/blastune/blastune/internal/kernel/plan"
	"github.com/blastune/blastune/kernels"
)

type rowsParams struct {
	WorkGroup int `values:"1,32,64,128,256,512"`
	// ThreadsPerRow work-items form a team, which takes Rows rows at once.
	ThreadsPerRow int `values:"1,2,4,8,16,32,64,128,256,512" was:"Lanes"`
	Rows          int `values:"1,2,4,8"`
	VectorWidth   int `values:"1,2,4,8,16"`
	Unroll        int `values:"1,2,4,8"`
	// GroupsPerUnit is the number of work-groups per compute unit that splitting long rows aims for.
	GroupsPerUnit int `values:"1,2,4,8,16" was:"Waves"`
}

// Rows takes the dot product of each stored row with x.
var Rows = family.Define(family.Spec[rowsParams]{
	Name: "gemv-rows", Version: 1, Op: kernels.Gemv,
	Fit: func(t family.Target) family.Fit {
		if t.Form.Has(kernels.TransA) {
			return family.Unable
		}
		return family.Best
	},
	Needs: []family.Rule[rowsParams]{
		family.GroupRule(func(p rowsParams) (int, int) { return p.WorkGroup, p.WorkGroup * p.Rows }),
		{Name: "a team fits the work-group", Holds: func(_ family.Target, p rowsParams) bool { return p.ThreadsPerRow <= p.WorkGroup }},
		family.VectorRule(func(p rowsParams) int { return p.VectorWidth }),
		{Name: "the loads in flight fit the registers", Holds: func(_ family.Target, p rowsParams) bool { return p.Rows*p.Unroll <= 16 }},
	},
	Wants: []family.Rule[rowsParams]{
		family.DeviceKindRule(func(p rowsParams) int { return p.WorkGroup }),
		family.WidthRule(func(p rowsParams) int { return p.VectorWidth }),
		family.OccupancyRule(func(p rowsParams) (int, int) { return p.WorkGroup, p.GroupsPerUnit }),
		{Name: "a team suits the length of a row", Holds: func(t family.Target, p rowsParams) bool {
			vectors := family.CeilDiv(t.Shape.N(), p.VectorWidth)
			return p.ThreadsPerRow <= max(1, 2*vectors) && p.ThreadsPerRow >= min(vectors/16, 16, p.WorkGroup)
		}},
		{Name: "several loads are in flight", Holds: func(_ family.Target, p rowsParams) bool { return p.Rows*p.Unroll >= 2 }},
	},
	Starts: func(t family.Target) []rowsParams {
		w := family.WidestVector(t)
		if t.Device.CPU {
			return []rowsParams{
				{WorkGroup: 1, ThreadsPerRow: 1, Rows: 8, VectorWidth: w, Unroll: 1, GroupsPerUnit: 4},
				{WorkGroup: 1, ThreadsPerRow: 1, Rows: 4, VectorWidth: w, Unroll: 2, GroupsPerUnit: 4},
				{WorkGroup: 1, ThreadsPerRow: 1, Rows: 4, VectorWidth: w, Unroll: 1, GroupsPerUnit: 1},
				{WorkGroup: 1, ThreadsPerRow: 1, Rows: 2, VectorWidth: w, Unroll: 4, GroupsPerUnit: 4},
			}
		}
		// lanes leaves each work-item about that many vectors of a row.
		threads := func(vectors, most int) int { return family.PowerOfTwo(t.Shape.N()/w/vectors, 1, most) }
		small := family.SmallestGroup(t)
		return []rowsParams{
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
	WorkGroup, ThreadsPerRow, Rows, Unroll int
	// Gather is set when x cannot be loaded as vectors.
	Gather bool
}

func planRows(d kernels.Device, r plan.Request, p rowsParams) (plan.Plan, error) {
	a, x := family.VectorsFor(d, r.Precision, p.VectorWidth, family.MatrixAlign(r.Layouts[0], r.Precision.Size())), r.Layouts[1]
	s := rowsSource{
		Arith: a, WorkGroup: p.WorkGroup, ThreadsPerRow: p.ThreadsPerRow, Rows: p.Rows, Unroll: min(family.UnrollFor(p.Unroll, p.VectorWidth, a.Width), 16/p.Rows),
		Gather: x.Stride != 1 || a.Aligned && x.Align < a.Width*r.Precision.Size(),
	}
	g := gemvPass{
		source: family.Source(templates, "rows.cl", s), group: p.WorkGroup, groups: gemvGroups(d, r, p.GroupsPerUnit),
		depth: r.Shape.N(), grain: p.ThreadsPerRow * s.Unroll * a.Width, block: p.WorkGroup / p.ThreadsPerRow * p.Rows,
	}
	if p.WorkGroup == 1 {
		g.block *= family.CeilDiv(r.Shape.M(), g.block*g.groups)
		g.block = min(g.block, 1<<15)
	}
	g.blocks = family.CeilDiv(r.Shape.M(), g.block)
	return g.plan(d, r), nil
}
