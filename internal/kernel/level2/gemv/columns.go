package gemv

import (
	"github.com/blastune/blastune/internal/kernel/family"
	"github.com/blastune/blastune/internal/kernel/plan"
	"github.com/blastune/blastune/kernels"
)

type gemvColumnsParams struct {
	WorkGroup int `values:"64,128,256,512,1024"`
	// Lanes work-items lie side by side along a row; the group's others take other rows.
	Lanes       int `values:"1,2,4,8,16,32,64,128,256"`
	VectorWidth int `values:"1,2,4"`
	Unroll      int `values:"2,4,8,16"`
	// Waves is the number of work-groups for each compute unit that splitting the rows aims for.
	Waves int `values:"1,2,3,4,6,8,16,32"`
}

// Columns adds the stored rows, each scaled by its element of x, on a GPU.
var Columns = family.Define(family.Spec[gemvColumnsParams]{
	Name: "gemv-columns", Version: 1, Op: kernels.Gemv,
	Fit: func(t family.Target) family.Fit { return transposed(t, family.ForGPUs(t)) },
	Needs: []family.Rule[gemvColumnsParams]{
		family.GroupRule(func(p gemvColumnsParams) (int, int) { return p.WorkGroup, p.WorkGroup * p.VectorWidth }),
		{Name: "the lanes fit the work-group", Holds: func(_ family.Target, p gemvColumnsParams) bool { return p.Lanes <= p.WorkGroup }},
		family.VectorRule(func(p gemvColumnsParams) int { return p.VectorWidth }),
		{Name: "the loads in flight fit the registers", Holds: func(_ family.Target, p gemvColumnsParams) bool { return p.WorkGroup*p.Unroll <= 4096 }},
	},
	Wants: []family.Rule[gemvColumnsParams]{
		{Name: "a work-item loads at least 8 bytes", Holds: func(t family.Target, p gemvColumnsParams) bool { return p.VectorWidth*t.Precision.Size() >= 8 }},
		family.WavesRule(func(p gemvColumnsParams) (int, int) { return p.WorkGroup, p.Waves }),
		{Name: "the lanes suit the length of a row", Holds: func(t family.Target, p gemvColumnsParams) bool {
			vectors := family.CeilDiv(t.Shape.N(), p.VectorWidth)
			return p.Lanes <= max(1, 2*vectors) && p.Lanes >= min(vectors/2, 4)
		}},
	},
	Starts: func(t family.Target) []gemvColumnsParams {
		w := max(1, plan.MaxAlign/t.Precision.Size())
		lanes := func(most int) int { return family.PowerOfTwo(t.Shape.N()/w, 1, most) }
		// Short columns leave nothing for the work-items of other rows.
		wide := family.PowerOfTwo(256*8/max(t.Shape.M(), 1), 32, 256)
		best, next := gemvColumnsParams{256, lanes(wide), w, 8, 4}, gemvColumnsParams{512, lanes(8), w, 8, 2}
		// If narrow blocks are short, or give most compute units a group, no second pass is needed.
		if t.Shape.M() >= 512 && (t.Shape.M() <= 4096 || 4*t.Shape.N()/(8*w) >= 3*t.Device.ComputeUnits) {
			best, next = next, best
			best.Waves = 1
		}
		return []gemvColumnsParams{
			best, next, {1024, lanes(16), w, 4, 1}, {256, lanes(64), w, 4, 8},
			{128, lanes(128), w, 8, 8}, {256, lanes(32), w, 4, 32}, {64, lanes(16), w, 4, 16},
		}
	},
	Plan: planGemvColumns,
})

type gemvColumnsSource struct {
	Arith                    family.Arith
	WorkGroup, Lanes, Unroll int
}

func planGemvColumns(d kernels.Device, r plan.Request, p gemvColumnsParams) (plan.Plan, error) {
	a := family.VectorsFor(d, r.Precision, p.VectorWidth, family.MatrixAlign(r.Layouts[0], r.Precision.Size()))
	// Narrower vectors take more lanes, so that a row's piece stays as long.
	lanes := min(p.Lanes*p.VectorWidth/a.Width, p.WorkGroup)
	s := gemvColumnsSource{a, p.WorkGroup, lanes, family.UnrollFor(p.Unroll, p.VectorWidth, a.Width)}
	g := gemvPass{
		source: family.Source(templates, "columns.cl", s), group: p.WorkGroup, groups: gemvGroups(d, r, p.Waves),
		depth: r.Shape.M(), grain: p.WorkGroup / lanes * s.Unroll, block: lanes * a.Width,
	}
	g.blocks = family.CeilDiv(r.Shape.N(), g.block)
	return g.plan(d, r), nil
}
