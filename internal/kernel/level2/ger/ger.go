package ger

import (
	"slices"

	"github.com/blastune/blastune/internal/kernel/family"
	"github.com/blastune/blastune/internal/kernel/level2/band"
	"github.com/blastune/blastune/internal/kernel/plan"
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

// Rows adds one or two outer products to a matrix on a CPU.
var Rows = family.Define(family.Spec[outerRowsParams]{
	Name: "outer-rows", Version: 1, Op: kernels.Ger, Also: symmetricUpdates, Fit: family.ForCPUs,
	Needs: []family.Rule[outerRowsParams]{family.VectorRule(func(p outerRowsParams) int { return p.VectorWidth })},
	Wants: []family.Rule[outerRowsParams]{family.WidthRule(func(p outerRowsParams) int { return p.VectorWidth })},
	Starts: func(t family.Target) []outerRowsParams {
		return []outerRowsParams{{family.WidestVector(t), 256}, {family.WidestVector(t), 4}}
	},
	Plan: func(d kernels.Device, r plan.Request, p outerRowsParams) (out plan.Plan, _ error) {
		b := band.MatrixOf(r)
		groups := family.GroupsFor(d, b.Rows*b.Cols, r.Precision.Size(), p.Waves)
		height := family.CeilDiv(b.Rows, groups)
		down := family.CeilDiv(b.Rows, height)
		width := family.CeilDiv(b.Cols, groups/down)
		source := family.Source(templates, "rows.cl", family.Arith{Precision: r.Precision, Width: p.VectorWidth})
		out.Launch(source, "outer", down*family.CeilDiv(b.Cols, width), 1, outerArgs(r, height, width)...)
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

// Tiles adds one or two outer products to a matrix on a GPU.
var Tiles = family.Define(family.Spec[outerTilesParams]{
	Name: "outer-tiles", Version: 1, Op: kernels.Ger, Also: symmetricUpdates, Fit: family.ForGPUs,
	Needs: []family.Rule[outerTilesParams]{
		family.GroupRule(func(p outerTilesParams) (int, int) { return p.WorkGroup, 0 }),
		{Name: "the lanes fit the work-group", Holds: func(_ family.Target, p outerTilesParams) bool { return p.Lanes <= p.WorkGroup }},
		{Name: "the loads in flight fit the registers", Holds: func(t family.Target, p outerTilesParams) bool { return p.Rows*p.Columns*t.Precision.Size() <= 128 }},
	},
	Wants: []family.Rule[outerTilesParams]{
		{Name: "the lanes suit the length of a row", Holds: func(t family.Target, p outerTilesParams) bool {
			return p.Lanes*p.Columns <= max(2*t.Shape.N(), 1) && p.Lanes >= min(t.Shape.N()/2, 32)
		}},
	},
	Starts: func(t family.Target) []outerTilesParams {
		lanes := func(most int) int { return family.PowerOfTwo(t.Shape.N(), 1, most) }
		return []outerTilesParams{{256, lanes(64), 2, 4}, {128, lanes(32), 4, 4}, {256, lanes(256), 8, 1}, {128, lanes(64), 2, 2}, {64, lanes(32), 4, 1}}
	},
	Plan: func(_ kernels.Device, r plan.Request, p outerTilesParams) (out plan.Plan, _ error) {
		b, height, width := band.MatrixOf(r), p.WorkGroup/p.Lanes*p.Rows, p.Lanes*p.Columns
		source := family.Source(templates, "tiles.cl", outerTilesSource{family.Arith{Precision: r.Precision, Width: 1}, p, addsTwo(r.Problem)})
		out.Launch(source, "outer", family.CeilDiv(b.Rows, height)*family.CeilDiv(b.Cols, width), p.WorkGroup, outerArgs(r, height, width)...)
		return out, nil
	},
})

type outerTilesSource struct {
	Arith  family.Arith
	Params outerTilesParams
	Two    bool
}

func addsTwo(p kernels.Problem) bool { return p.Op != kernels.Ger && len(p.Operands()) == 3 }

// outerArgs gives the arguments that OUTER declares.
func outerArgs(r plan.Request, height, width int) []plan.Arg {
	b, conjLeft := band.MatrixOf(r), r.Form.Has(kernels.ConjA)
	conjRight := conjLeft != band.Hermitian(r.Op)
	if r.Op == kernels.Ger {
		conjRight = r.Form.Has(kernels.ConjB)
	}
	return slices.Concat(b.Args(), []plan.Arg{
		plan.Int(b.Rows), plan.Int(b.Cols), plan.Int(height), plan.Int(width), plan.Int(family.CeilDiv(b.Cols, width)),
		family.Flag(addsTwo(r.Problem)), family.Flag(band.Hermitian(r.Op)), family.Flag(conjLeft), family.Flag(conjRight), r.Scalar(0),
	}, family.VectorArgs(r, 0), family.VectorArgs(r, len(r.Operands())-2))
}
