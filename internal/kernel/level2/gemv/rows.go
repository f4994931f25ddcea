package gemv

import (
	"github.com/blastune/blastune/internal/kernel/family"
	"github.com/blastune/blastune/internal/kernel/plan"
	"github.com/blastune/blastune/kernels"
)

type gemvRowsParams struct {
	WorkGroup int `values:"1,64,128,256,512"`
	// Lanes work-items form a team, which takes Rows rows at once.
	Lanes       int `values:"1,2,4,8,16,32,64,128,256,512"`
	Rows        int `values:"1,2,4,8"`
	VectorWidth int `values:"1,2,4,8,16"`
	Unroll      int `values:"1,2,4,8"`
	// Waves is the number of work-groups for each compute unit that splitting long rows aims for.
	Waves int `values:"1,2,4,8,16"`
}

// Rows takes the dot product of each stored row with x.
var Rows = family.Define(family.Spec[gemvRowsParams]{
	Name: "gemv-rows", Version: 1, Op: kernels.Gemv,
	Fit: func(t family.Target) family.Fit {
		if t.Form.Has(kernels.TransA) {
			return family.Unable
		}
		return family.Best
	},
	Needs: []family.Rule[gemvRowsParams]{
		family.GroupRule(func(p gemvRowsParams) (int, int) { return p.WorkGroup, p.WorkGroup * p.Rows }),
		{Name: "a team fits the work-group", Holds: func(_ family.Target, p gemvRowsParams) bool { return p.Lanes <= p.WorkGroup }},
		family.VectorRule(func(p gemvRowsParams) int { return p.VectorWidth }),
		{Name: "the loads in flight fit the registers", Holds: func(_ family.Target, p gemvRowsParams) bool { return p.Rows*p.Unroll <= 16 }},
	},
	Wants: []family.Rule[gemvRowsParams]{
		family.KindRule(func(p gemvRowsParams) int { return p.WorkGroup }),
		family.WidthRule(func(p gemvRowsParams) int { return p.VectorWidth }),
		family.WavesRule(func(p gemvRowsParams) (int, int) { return p.WorkGroup, p.Waves }),
		{Name: "a team suits the length of a row", Holds: func(t family.Target, p gemvRowsParams) bool {
			vectors := family.CeilDiv(t.Shape.N(), p.VectorWidth)
			return p.Lanes <= max(1, 2*vectors) && p.Lanes >= min(vectors/16, 16, p.WorkGroup)
		}},
		{Name: "several loads are in flight", Holds: func(_ family.Target, p gemvRowsParams) bool { return p.Rows*p.Unroll >= 2 }},
	},
	Starts: func(t family.Target) []gemvRowsParams {
		w := family.WidestVector(t)
		if t.Device.CPU {
			return []gemvRowsParams{{1, 1, 8, w, 1, 4}, {1, 1, 4, w, 2, 4}, {1, 1, 4, w, 1, 1}, {1, 1, 2, w, 4, 4}}
		}
		// lanes leaves each work-item about that many vectors of a row.
		lanes := func(vectors, most int) int { return family.PowerOfTwo(t.Shape.N()/w/vectors, 1, most) }
		small := family.SmallestGroup(t)
		return []gemvRowsParams{
			{256, lanes(4, 256), 2, w, 4, 4}, {128, lanes(4, 128), 1, w, 4, 8}, {256, lanes(2, 256), 4, w, 2, 4},
			{128, lanes(4, 32), 1, w, 8, 8}, {128, lanes(2, 128), 2, w, 2, 16}, {small, lanes(4, small), 2, w, 2, 16},
		}
	},
	Plan: planGemvRows,
})

type gemvRowsSource struct {
	Arith                          family.Arith
	WorkGroup, Lanes, Rows, Unroll int
	// Gather is set when x cannot be loaded as vectors.
	Gather bool
}

func planGemvRows(d kernels.Device, r plan.Request, p gemvRowsParams) (plan.Plan, error) {
	a, x := family.VectorsFor(d, r.Precision, p.VectorWidth, family.MatrixAlign(r.Layouts[0], r.Precision.Size())), r.Layouts[1]
	s := gemvRowsSource{
		Arith: a, WorkGroup: p.WorkGroup, Lanes: p.Lanes, Rows: p.Rows, Unroll: min(family.UnrollFor(p.Unroll, p.VectorWidth, a.Width), 16/p.Rows),
		Gather: x.Stride != 1 || a.Aligned && x.Align < a.Width*r.Precision.Size(),
	}
	g := gemvPass{
		source: family.Source(templates, "rows.cl", s), group: p.WorkGroup, groups: gemvGroups(d, r, p.Waves),
		depth: r.Shape.N(), grain: p.Lanes * s.Unroll * a.Width, block: p.WorkGroup / p.Lanes * p.Rows,
	}
	if p.WorkGroup == 1 {
		g.block *= family.CeilDiv(r.Shape.M(), g.block*g.groups)
		g.block = min(g.block, 1<<15)
	}
	g.blocks = family.CeilDiv(r.Shape.M(), g.block)
	return g.plan(d, r), nil
}
