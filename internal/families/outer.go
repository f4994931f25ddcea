package families

import (
	"slices"

	"github.com/blastune/blastune/internal/plan"
	"github.com/blastune/blastune/kernels"
)

var symmetricUpdates = []kernels.Op{
	kernels.Syr, kernels.Spr, kernels.Her, kernels.Hpr, kernels.Syr2, kernels.Spr2, kernels.Her2, kernels.Hpr2,
}

type outerRowsParams struct {
	VectorWidth int `values:"1,2,4,8,16"`
	// Waves is the number of work-items for each compute unit.
	Waves int `values:"1,2,4,8,16,64,256"`
}

// outerRows adds one or two outer products to a matrix on a CPU.
var outerRows = Define(Spec[outerRowsParams]{
	Name: "outer-rows", Version: 1, Op: kernels.Ger, Also: symmetricUpdates, Fit: forCPUs,
	Needs:  []Rule[outerRowsParams]{vectorRule(func(p outerRowsParams) int { return p.VectorWidth })},
	Wants:  []Rule[outerRowsParams]{widthRule(func(p outerRowsParams) int { return p.VectorWidth })},
	Starts: func(t Target) []outerRowsParams { return []outerRowsParams{{widest(t), 256}, {widest(t), 4}} },
	Plan: func(d kernels.Device, r plan.Request, p outerRowsParams) (out plan.Plan, _ error) {
		b := bandOf(r)
		groups := groupsFor(d, b.rows*b.cols, r.Precision.Size(), p.Waves)
		height := ceilDiv(b.rows, groups)
		down := ceilDiv(b.rows, height)
		width := ceilDiv(b.cols, groups/down)
		source := sourceOf("outerrows.cl", arith{Precision: r.Precision, Width: p.VectorWidth})
		out.Launch(source, "outer", down*ceilDiv(b.cols, width), 1, outerArgs(r, height, width)...)
		return out, nil
	},
})

type outerTilesParams struct {
	WorkGroup int `values:"64,128,256,512"`
	// Lanes work-items lie along a row. Each updates Rows×Columns elements.
	Lanes   int `values:"1,2,4,8,16,32,64,128,256"`
	Rows    int `values:"1,2,4,8"`
	Columns int `values:"1,2,4,8"`
}

// outerTiles adds one or two outer products to a matrix on a GPU.
var outerTiles = Define(Spec[outerTilesParams]{
	Name: "outer-tiles", Version: 1, Op: kernels.Ger, Also: symmetricUpdates, Fit: forGPUs,
	Needs: []Rule[outerTilesParams]{
		groupRule(func(p outerTilesParams) (int, int) { return p.WorkGroup, 0 }),
		{"the lanes fit the work-group", func(_ Target, p outerTilesParams) bool { return p.Lanes <= p.WorkGroup }},
		{"the loads in flight fit the registers", func(t Target, p outerTilesParams) bool { return p.Rows*p.Columns*t.Precision.Size() <= 128 }},
	},
	Wants: []Rule[outerTilesParams]{
		{"the lanes suit the length of a row", func(t Target, p outerTilesParams) bool {
			return p.Lanes*p.Columns <= max(2*t.Shape.N(), 1) && p.Lanes >= min(t.Shape.N()/2, 32)
		}},
	},
	Starts: func(t Target) []outerTilesParams {
		lanes := func(most int) int { return powerWithin(t.Shape.N(), 1, most) }
		return []outerTilesParams{{256, lanes(64), 2, 4}, {128, lanes(32), 4, 4}, {256, lanes(256), 8, 1}, {128, lanes(64), 2, 2}, {64, lanes(32), 4, 1}}
	},
	Plan: func(_ kernels.Device, r plan.Request, p outerTilesParams) (out plan.Plan, _ error) {
		b, height, width := bandOf(r), p.WorkGroup/p.Lanes*p.Rows, p.Lanes*p.Columns
		source := sourceOf("outertiles.cl", outerTilesSource{arith{Precision: r.Precision, Width: 1}, p, addsTwo(r.Problem)})
		out.Launch(source, "outer", ceilDiv(b.rows, height)*ceilDiv(b.cols, width), p.WorkGroup, outerArgs(r, height, width)...)
		return out, nil
	},
})

type outerTilesSource struct {
	Arith  arith
	Params outerTilesParams
	Two    bool
}

func addsTwo(p kernels.Problem) bool { return p.Op != kernels.Ger && len(p.Operands()) == 3 }

// outerArgs gives the arguments that OUTER declares.
func outerArgs(r plan.Request, height, width int) []plan.Arg {
	b, conjLeft := bandOf(r), r.Form.Has(kernels.ConjA)
	conjRight := conjLeft != hermitian(r.Op)
	if r.Op == kernels.Ger {
		conjRight = r.Form.Has(kernels.ConjB)
	}
	return slices.Concat(b.args(), []plan.Arg{
		plan.Int(b.rows), plan.Int(b.cols), plan.Int(height), plan.Int(width), plan.Int(ceilDiv(b.cols, width)),
		flag(addsTwo(r.Problem)), flag(hermitian(r.Op)), flag(conjLeft), flag(conjRight), r.Scalar(0),
	}, vectorArgs(r, 0), vectorArgs(r, len(r.Operands())-2))
}
