package level3

import (
	"github.com/blastune/blastune/internal/kernel/family"
	"github.com/blastune/blastune/internal/kernel/plan"
	"github.com/blastune/blastune/kernels"
)

// tileTranspose transposes square tiles in local memory, so that both sides are coalesced.
type tileTranspose struct {
	Tile      int `values:"8,16,32,64,128"`
	WorkGroup int `values:"1,32,64,128,256,512,1024"`
}

func (p tileTranspose) fits(t family.Target) bool {
	return p.Tile*(p.Tile+1)*t.Precision.Size() <= t.Device.LocalMemory
}

func (p tileTranspose) perThread() int { return p.Tile * p.Tile / p.WorkGroup }

// TransposeTiles is the transpose for GPUs.
var TransposeTiles = family.Define(family.Spec[tileTranspose]{
	Name: "transpose-tiles", Version: 2, Op: kernels.Transpose,
	Fit: family.ForGPUs,
	Needs: []family.Rule[tileTranspose]{
		{Name: "the work-group fits the device", Holds: func(t family.Target, p tileTranspose) bool { return p.WorkGroup <= t.Device.MaxWorkGroup }},
		{Name: "the tile fits local memory", Holds: func(t family.Target, p tileTranspose) bool { return p.fits(t) }},
		{Name: "a work-item moves 1 to 64 elements", Holds: func(_ family.Target, p tileTranspose) bool { return p.perThread() >= 1 && p.perThread() <= 64 }},
	},
	Wants: []family.Rule[tileTranspose]{
		family.WavefrontRule(func(p tileTranspose) int { return p.WorkGroup }),
	},
	Starts: tileTransposeStarts,
	Plan: func(d kernels.Device, r plan.Request, p tileTranspose) (steps plan.Plan, _ error) {
		p.add(&steps, family.Target{Device: d, Problem: r.Problem}, transposeCopy(r))
		return steps, nil
	},
})

func tileTransposeStarts(t family.Target) (starts []tileTranspose) {
	designs := []tileTranspose{
		{Tile: 64, WorkGroup: 256},
		{Tile: 64, WorkGroup: 512},
		{Tile: 32, WorkGroup: 128},
		{Tile: 32, WorkGroup: 256},
		{Tile: 16, WorkGroup: 64},
	}
	if t.Precision.Size() > 4 {
		designs = designs[2:]
	}
	for _, p := range designs {
		if p.WorkGroup <= t.Device.MaxWorkGroup && p.fits(t) {
			starts = append(starts, p)
		}
	}
	return append(starts, tileTranspose{Tile: 8, WorkGroup: family.SmallestGroup(t)})
}

type tileTransposeSource struct {
	Arith           family.Arith
	Tile, WorkGroup int
}

func (p tileTranspose) add(steps *plan.Plan, t family.Target, m matrixCopy) {
	source := family.Source(templates, "transpose_tiles.cl", tileTransposeSource{Arith: family.Arith{Precision: t.Precision, Width: 1}, Tile: p.Tile, WorkGroup: p.WorkGroup})
	steps.Launch(source, "transpose", family.CeilDiv(m.rows, p.Tile)*family.CeilDiv(m.cols, p.Tile), p.WorkGroup, m.args()...)
}
