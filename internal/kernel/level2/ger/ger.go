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

type rowsParams struct {
	VectorWidth int `values:"1,2,4,8,16"`
	// GroupsPerUnit is the number of work-groups per compute unit.
	GroupsPerUnit int `values:"1,2,4,8,16,64,256" was:"Waves"`
}

// Rows adds one or two outer products to a matrix on a CPU.
var Rows = family.Define(family.Spec[rowsParams]{
	Name: "ger-rows", FormerName: "outer-rows", Version: 2, Op: kernels.Ger, Also: symmetricUpdates, Fit: family.ForCPUs,
	Needs: []family.Rule[rowsParams]{family.VectorRule(func(p rowsParams) int { return p.VectorWidth })},
	Wants: []family.Rule[rowsParams]{family.WidthRule(func(p rowsParams) int { return p.VectorWidth })},
	Starts: func(t family.Target) []rowsParams {
		return []rowsParams{
			{VectorWidth: family.WidestVector(t), GroupsPerUnit: 256},
			{VectorWidth: family.WidestVector(t), GroupsPerUnit: 4},
		}
	},
	Plan: func(d kernels.Device, r plan.Request, p rowsParams) (out plan.Plan, _ error) {
		b := band.MatrixOf(r)
		groups := family.GroupsFor(d, b.Rows*b.Cols, r.Precision.Size(), p.GroupsPerUnit)
		height := family.CeilDiv(b.Rows, groups)
		down := family.CeilDiv(b.Rows, height)
		width := family.CeilDiv(b.Cols, groups/down)
		source := family.Source(templates, "rows.cl", family.Arith{Precision: r.Precision, Width: p.VectorWidth})
		out.Launch(source, "ger", down*family.CeilDiv(b.Cols, width), 1, updateArgs(r, height, width)...)
		return out, nil
	},
})

type tilesParams struct {
	WorkGroup int `values:"32,64,128,256,512"`
	// ThreadsPerRow work-items lie along a row. Each updates Rows×Columns elements.
	ThreadsPerRow int `values:"1,2,4,8,16,32,64,128,256" was:"Lanes"`
	Rows          int `values:"1,2,4,8"`
	Columns       int `values:"1,2,4,8"`
}

// Tiles adds one or two outer products to a matrix on a GPU.
var Tiles = family.Define(family.Spec[tilesParams]{
	Name: "ger-tiles", FormerName: "outer-tiles", Version: 2, Op: kernels.Ger, Also: symmetricUpdates, Fit: family.ForGPUs,
	Needs: []family.Rule[tilesParams]{
		family.GroupRule(func(p tilesParams) (int, int) { return p.WorkGroup, 0 }),
		{Name: "a row's threads fit the work-group", Holds: func(_ family.Target, p tilesParams) bool { return p.ThreadsPerRow <= p.WorkGroup }},
		{Name: "the loads in flight fit the registers", Holds: func(t family.Target, p tilesParams) bool { return p.Rows*p.Columns*t.Precision.Size() <= 128 }},
	},
	Wants: []family.Rule[tilesParams]{
		family.WavefrontRule(func(p tilesParams) int { return p.WorkGroup }),
		{Name: "a row's threads suit its length", Holds: func(t family.Target, p tilesParams) bool {
			return p.ThreadsPerRow*p.Columns <= max(2*t.Shape.N(), 1) && p.ThreadsPerRow >= min(t.Shape.N()/2, 32)
		}},
	},
	Starts: func(t family.Target) []tilesParams {
		threads := func(most int) int { return family.PowerOfTwo(t.Shape.N(), 1, most) }
		return []tilesParams{
			{WorkGroup: 256, ThreadsPerRow: threads(64), Rows: 2, Columns: 4},
			{WorkGroup: 128, ThreadsPerRow: threads(32), Rows: 4, Columns: 4},
			{WorkGroup: 256, ThreadsPerRow: threads(256), Rows: 8, Columns: 1},
			{WorkGroup: 128, ThreadsPerRow: threads(64), Rows: 2, Columns: 2},
			{WorkGroup: family.SmallestGroup(t), ThreadsPerRow: threads(32), Rows: 4, Columns: 1},
		}
	},
	Plan: func(_ kernels.Device, r plan.Request, p tilesParams) (out plan.Plan, _ error) {
		b, height, width := band.MatrixOf(r), p.WorkGroup/p.ThreadsPerRow*p.Rows, p.ThreadsPerRow*p.Columns
		source := family.Source(templates, "tiles.cl", tilesSource{Arith: family.Arith{Precision: r.Precision, Width: 1}, Params: p, Rank2: isRank2(r.Problem)})
		out.Launch(source, "ger", family.CeilDiv(b.Rows, height)*family.CeilDiv(b.Cols, width), p.WorkGroup, updateArgs(r, height, width)...)
		return out, nil
	},
})

type tilesSource struct {
	Arith  family.Arith
	Params tilesParams
	Rank2  bool
}

func isRank2(p kernels.Problem) bool { return p.Op != kernels.Ger && len(p.Operands()) == 3 }

// updateArgs gives the arguments of the template "ger-params".
func updateArgs(r plan.Request, height, width int) []plan.Arg {
	b, conjLeft := band.MatrixOf(r), r.Form.Has(kernels.ConjA)
	conjRight := conjLeft != band.Hermitian(r.Op)
	if r.Op == kernels.Ger {
		conjRight = r.Form.Has(kernels.ConjB)
	}
	return slices.Concat(b.Args(), []plan.Arg{
		plan.Int(b.Rows), plan.Int(b.Cols), plan.Int(height), plan.Int(width), plan.Int(family.CeilDiv(b.Cols, width)),
		family.Flag(isRank2(r.Problem)), family.Flag(band.Hermitian(r.Op)), family.Flag(conjLeft), family.Flag(conjRight), r.Scalar(0),
	}, family.VectorArgs(r, 0), family.VectorArgs(r, len(r.Operands())-2))
}
