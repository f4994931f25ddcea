package band

import (
	"slices"

	"github.com/blastune/blastune/internal/kernel/family"
	"github.com/blastune/blastune/internal/kernel/level2"
	"github.com/blastune/blastune/internal/kernel/plan"
	"github.com/blastune/blastune/kernels"
)

type symvTilesParams struct {
	WorkGroup int `values:"64,128,256,512"`
	Tile      int `values:"32,64,128,256"`
	// Rows is the number of rows that a work-item loads at once.
	Rows int `values:"1,2,4,8"`
}

// symvThreadsPerRow is THREADS_PER_ROW in symv_tiles.cl.
const symvThreadsPerRow = 32

// SymvTiles multiplies by a symmetric or Hermitian matrix on a GPU, and reads each
// stored element once.
var SymvTiles = family.Define(family.Spec[symvTilesParams]{
	Name: "symv-tiles", FormerName: "mirror-tiles", Version: 2, Op: kernels.Symv, Also: []kernels.Op{kernels.Spmv, kernels.Hemv, kernels.Hpmv},
	Fit: func(t family.Target) family.Fit {
		// Under this size, the second pass costs more than a second reading.
		if t.Bytes() < 8<<20 {
			return family.OnCPU(t, family.Fallback, family.Good)
		}
		return family.ForGPUs(t)
	},
	Needs: []family.Rule[symvTilesParams]{
		family.GroupRule(func(p symvTilesParams) (int, int) {
			return p.WorkGroup, p.Tile * (symvThreadsPerRow + 1 + p.WorkGroup/symvThreadsPerRow)
		}),
		{Name: "the rows divide the tile", Holds: func(_ family.Target, p symvTilesParams) bool { return p.WorkGroup/symvThreadsPerRow*p.Rows <= p.Tile }},
		{Name: "the loads in flight fit the registers", Holds: func(t family.Target, p symvTilesParams) bool {
			return p.Tile/symvThreadsPerRow*p.Rows*t.Precision.Size() <= 128
		}},
	},
	Wants: []family.Rule[symvTilesParams]{
		{Name: "several loads are in flight", Holds: func(_ family.Target, p symvTilesParams) bool { return p.Tile/symvThreadsPerRow*p.Rows >= 4 }},
	},
	Starts: func(family.Target) []symvTilesParams {
		return []symvTilesParams{
			{WorkGroup: 256, Tile: 128, Rows: 4},
			{WorkGroup: 256, Tile: 64, Rows: 4},
			{WorkGroup: 128, Tile: 64, Rows: 8},
			{WorkGroup: 512, Tile: 128, Rows: 2},
			{WorkGroup: 128, Tile: 64, Rows: 2},
			{WorkGroup: 64, Tile: 32, Rows: 4},
		}
	},
	Plan: planSymvTiles,
})

type symvTilesSource struct {
	Arith  family.Arith
	Params symvTilesParams
}

// Columns is the number of a tile's columns that a work-item takes.
func (s symvTilesSource) Columns() int { return s.Params.Tile / symvThreadsPerRow }

func planSymvTiles(d kernels.Device, r plan.Request, p symvTilesParams) (out plan.Plan, _ error) {
	n := r.Shape.N()
	tiles := family.CeilDiv(n, p.Tile)
	partials := out.Reserve(tiles*n, r.Precision.Size())
	args := slices.Concat(operatorArgs(r, diagonalOf(r.Problem)), []plan.Arg{plan.Int(n), plan.Int(tiles), partials}, family.VectorArgs(r, 1))
	out.Launch(family.Source(templates, "symv_tiles.cl", symvTilesSource{Arith: family.Arith{Precision: r.Precision, Width: 1}, Params: p}), "symv", tiles*(tiles+1)/2, p.WorkGroup, args...)
	level2.AddPartials(&out, d, r.Problem, n, tiles, append([]plan.Arg{partials}, outputArgs(r)...))
	return out, nil
}
