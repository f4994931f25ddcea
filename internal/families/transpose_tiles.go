package families

import (
	"github.com/blastune/blastune/internal/plan"
	"github.com/blastune/blastune/kernels"
)

// tileTranspose turns square tiles in local memory, so that both sides are coalesced.
type tileTranspose struct {
	Tile      int `values:"8,16,32,64,128"`
	WorkGroup int `values:"1,32,64,128,256,512,1024"`
}

func (p tileTranspose) fits(t Target) bool {
	return p.Tile*(p.Tile+1)*t.Precision.Size() <= t.Device.LocalMemory
}

func (p tileTranspose) each() int { return p.Tile * p.Tile / p.WorkGroup }

var tileTransposeFamily = Define(Spec[tileTranspose]{
	Name: "transpose-tiles", Version: 1, Op: kernels.Transpose,
	Fit: forGPUs,
	Needs: []Rule[tileTranspose]{
		{"the work-group fits the device", func(t Target, p tileTranspose) bool { return p.WorkGroup <= t.Device.MaxWorkGroup }},
		{"the tile fits local memory", func(t Target, p tileTranspose) bool { return p.fits(t) }},
		{"an item moves 1 to 64 elements", func(_ Target, p tileTranspose) bool { return p.each() >= 1 && p.each() <= 64 }},
	},
	Wants: []Rule[tileTranspose]{
		{"the work-group holds whole wavefronts", func(t Target, p tileTranspose) bool { return p.WorkGroup >= smallestGroup(t) }},
	},
	Starts: tileTransposeStarts,
	Plan: func(d kernels.Device, r plan.Request, p tileTranspose) (steps plan.Plan, _ error) {
		p.add(&steps, Target{d, r.Problem}, transposeMove(r))
		return steps, nil
	},
})

func tileTransposeStarts(t Target) (starts []tileTranspose) {
	designs := []tileTranspose{{64, 256}, {64, 512}, {32, 128}, {32, 256}, {16, 64}}
	if t.Precision.Size() > 4 {
		designs = designs[2:]
	}
	for _, p := range designs {
		if p.WorkGroup <= t.Device.MaxWorkGroup && p.fits(t) {
			starts = append(starts, p)
		}
	}
	return append(starts, tileTranspose{8, smallestGroup(t)})
}

type tileTransposeSource struct {
	Arith           arith
	Tile, WorkGroup int
}

func (p tileTranspose) add(steps *plan.Plan, t Target, m move) {
	source := sourceOf("transpose_tiles.cl", tileTransposeSource{arith{Precision: t.Precision, Width: 1}, p.Tile, p.WorkGroup})
	steps.Launch(source, "transpose", ceilDiv(m.rows, p.Tile)*ceilDiv(m.cols, p.Tile), p.WorkGroup, m.args()...)
}
