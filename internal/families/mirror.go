package families

import (
	"slices"

	"github.com/blastune/blastune/internal/plan"
	"github.com/blastune/blastune/kernels"
)

type mirrorParams struct {
	WorkGroup int `values:"64,128,256,512"`
	Tile      int `values:"32,64,128,256"`
	// Rows is the number of rows that a work-item loads at once.
	Rows int `values:"1,2,4,8"`
}

// mirrorLanes is the number of work-items along a row, LANES in mirror.cl.
const mirrorLanes = 32

// mirrorTiles multiplies by a symmetric or Hermitian matrix on a GPU, and reads each
// stored element once.
var mirrorTiles = Define(Spec[mirrorParams]{
	Name: "mirror-tiles", Version: 1, Op: kernels.Symv, Also: []kernels.Op{kernels.Spmv, kernels.Hemv, kernels.Hpmv},
	Fit: func(t Target) Fit {
		// Under this size, the second pass costs more than a second reading.
		if t.Bytes() < 8<<20 {
			return onCPU(t, Fallback, Good)
		}
		return forGPUs(t)
	},
	Needs: []Rule[mirrorParams]{
		groupRule(func(p mirrorParams) (int, int) {
			return p.WorkGroup, p.Tile * (mirrorLanes + 1 + p.WorkGroup/mirrorLanes)
		}),
		{"the rows divide the tile", func(_ Target, p mirrorParams) bool { return p.WorkGroup/mirrorLanes*p.Rows <= p.Tile }},
		{"the loads in flight fit the registers", func(t Target, p mirrorParams) bool {
			return p.Tile/mirrorLanes*p.Rows*t.Precision.Size() <= 128
		}},
	},
	Wants: []Rule[mirrorParams]{
		{"several loads are in flight", func(_ Target, p mirrorParams) bool { return p.Tile/mirrorLanes*p.Rows >= 4 }},
	},
	Starts: func(Target) []mirrorParams {
		return []mirrorParams{{256, 128, 4}, {256, 64, 4}, {128, 64, 8}, {512, 128, 2}, {128, 64, 2}, {64, 32, 4}}
	},
	Plan: planMirror,
})

type mirrorSource struct {
	Arith  arith
	Params mirrorParams
}

func (s mirrorSource) Columns() int { return s.Params.Tile / mirrorLanes }

func planMirror(d kernels.Device, r plan.Request, p mirrorParams) (out plan.Plan, _ error) {
	n := r.Shape.N()
	tiles := ceilDiv(n, p.Tile)
	partials := out.Reserve(tiles*n, r.Precision.Size())
	args := slices.Concat(operatorArgs(r, diagonalOf(r.Problem)), []plan.Arg{plan.Int(n), plan.Int(tiles), partials}, vectorArgs(r, 1))
	out.Launch(sourceOf("mirror.cl", mirrorSource{arith{Precision: r.Precision, Width: 1}, p}), "mirror", tiles*(tiles+1)/2, p.WorkGroup, args...)
	addSlices(&out, d, r.Precision, n, tiles, append([]plan.Arg{partials}, outputArgs(r)...))
	return out, nil
}
