package selector

import (
	"math"

	"github.com/blastune/blastune/kernels"
)

// dims restates a problem as a batch of m×n outputs that each sum k terms.
type dims struct {
	m, n, k, batch int
	// estimate is the family's own for a variant, or 0.
	estimate float64
}

// Estimate is a family's rough time of one variant, in any unit. It may be nil.
type Estimate func(kernels.Problem) float64

func (e Estimate) dimsOf(p kernels.Problem) dims {
	d := dimsOf(p)
	if e != nil {
		d.estimate = e(p)
	}
	return d
}

func dimsOf(p kernels.Problem) dims {
	m, n, k, batch := max(p.Shape.M(), 1), max(p.Shape.N(), 1), max(p.Shape.K(), 1), max(p.Batch, 1)
	switch {
	case p.Shape.Rank() == 3:
		return dims{m: m, n: n, k: k, batch: batch}
	case p.Shape.Rank() == 2 && !p.Form.Has(kernels.TransA):
		return dims{m: m, n: 1, k: n, batch: batch}
	}
	return dims{m: n, n: 1, k: m, batch: batch}
}

// Tiling is how a variant seems to divide its outputs. It is zero if the family's estimate
// accounts for that.
type Tiling struct {
	// M×N outputs make a tile, and the device works on Wave tiles at once.
	M    int `json:"m"`
	N    int `json:"n"`
	Wave int `json:"wave"`
}

// A cost is linear in numTerms quantities, of which the family's estimate is one.
const numTerms, estimateTerm = 10, 1

func (t Tiling) terms(d dims) [numTerms]float64 {
	m, n, k, batch := float64(d.m), float64(d.n), float64(d.k), float64(d.batch)
	var tiles, waves, depth float64
	if t != (Tiling{}) {
		tiles = math.Ceil(m/float64(t.M)) * math.Ceil(n/float64(t.N)) * batch
		waves, depth = math.Ceil(tiles/float64(t.Wave)), k
	}
	return [numTerms]float64{
		1, // the launches
		d.estimate,
		waves * k, // the mainloop, if each tile has one work-group
		tiles * k, // the mainloop, if K is split to fill the device
		waves,     // prologues and epilogues
		tiles,
		depth,         // the latency of a lone tile
		batch * m * k, // reading or packing the inputs
		batch * n * k,
		batch * m * n, // writing the output
	}
}

// Cost is a model of a variant's time.
type Cost struct {
	Tiling Tiling `json:"tiling,omitzero"`
	// Weights holds the seconds for each unit of each term.
	Weights [numTerms]float32 `json:"weights"`
	// Least is the shortest time that the variant took.
	Least float32 `json:"least"`
}

func (c *Cost) seconds(d dims) (sum float64) {
	for i, term := range c.Tiling.terms(d) {
		sum += term * float64(c.Weights[i])
	}
	return max(sum, float64(c.Least))
}
