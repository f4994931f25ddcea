package families

import (
	"github.com/blastune/blastune/internal/plan"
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

// gemvRows takes the dot product of each stored row with x.
var gemvRows = Define(Spec[gemvRowsParams]{
	Name: "gemv-rows", Version: 1, Op: kernels.Gemv,
	Fit: func(t Target) Fit {
		if t.Form.Has(kernels.TransA) {
			return Unable
		}
		return Best
	},
	Needs: []Rule[gemvRowsParams]{
		groupRule(func(p gemvRowsParams) (int, int) { return p.WorkGroup, p.WorkGroup * p.Rows }),
		{"a team fits the work-group", func(_ Target, p gemvRowsParams) bool { return p.Lanes <= p.WorkGroup }},
		vectorRule(func(p gemvRowsParams) int { return p.VectorWidth }),
		{"the loads in flight fit the registers", func(_ Target, p gemvRowsParams) bool { return p.Rows*p.Unroll <= 16 }},
	},
	Wants: []Rule[gemvRowsParams]{
		kindRule(func(p gemvRowsParams) int { return p.WorkGroup }),
		widthRule(func(p gemvRowsParams) int { return p.VectorWidth }),
		wavesRule(func(p gemvRowsParams) (int, int) { return p.WorkGroup, p.Waves }),
		{"a team suits the length of a row", func(t Target, p gemvRowsParams) bool {
			vectors := ceilDiv(t.Shape.N(), p.VectorWidth)
			return p.Lanes <= max(1, 2*vectors) && p.Lanes >= min(vectors/16, 16, p.WorkGroup)
		}},
		{"several loads are in flight", func(_ Target, p gemvRowsParams) bool { return p.Rows*p.Unroll >= 2 }},
	},
	Starts: func(t Target) []gemvRowsParams {
		w := widest(t)
		if t.Device.CPU {
			return []gemvRowsParams{{1, 1, 8, w, 1, 4}, {1, 1, 4, w, 2, 4}, {1, 1, 4, w, 1, 1}, {1, 1, 2, w, 4, 4}}
		}
		// lanes leaves each work-item about that many vectors of a row.
		lanes := func(vectors, most int) int { return powerWithin(t.Shape.N()/w/vectors, 1, most) }
		small := smallestGroup(t)
		return []gemvRowsParams{
			{256, lanes(4, 256), 2, w, 4, 4}, {128, lanes(4, 128), 1, w, 4, 8}, {256, lanes(2, 256), 4, w, 2, 4},
			{128, lanes(4, 32), 1, w, 8, 8}, {128, lanes(2, 128), 2, w, 2, 16}, {small, lanes(4, small), 2, w, 2, 16},
		}
	},
	Plan: planGemvRows,
})

type gemvRowsSource struct {
	Arith                          arith
	WorkGroup, Lanes, Rows, Unroll int
	// Gather is set when x cannot be loaded as vectors.
	Gather bool
}

func planGemvRows(d kernels.Device, r plan.Request, p gemvRowsParams) (plan.Plan, error) {
	a, x := vectorsFor(d, r.Precision, p.VectorWidth, matrixAlign(r.Layouts[0], r.Precision.Size())), r.Layouts[1]
	s := gemvRowsSource{
		Arith: a, WorkGroup: p.WorkGroup, Lanes: p.Lanes, Rows: p.Rows, Unroll: min(unrollFor(p.Unroll, p.VectorWidth, a.Width), 16/p.Rows),
		Gather: x.Stride != 1 || a.Aligned && x.Align < a.Width*r.Precision.Size(),
	}
	g := gemvPass{
		source: sourceOf("gemvrows.cl", s), group: p.WorkGroup, groups: gemvGroups(d, r, p.Waves),
		depth: r.Shape.N(), grain: p.Lanes * s.Unroll * a.Width, block: p.WorkGroup / p.Lanes * p.Rows,
	}
	if p.WorkGroup == 1 {
		g.block *= ceilDiv(r.Shape.M(), g.block*g.groups)
		g.block = min(g.block, 1<<15)
	}
	g.blocks = ceilDiv(r.Shape.M(), g.block)
	return g.plan(d, r), nil
}
