package tuner

import (
	"slices"

	"github.com/blastune/blastune/internal/tuning/constraints"
	"github.com/blastune/blastune/kernels"
	"github.com/blastune/blastune/results"
)

const censusSize = 1000

// census describes the space for the journal, and estimates how many variants are valid.
func (s space) census(p kernels.Problem) (record results.Space, valid float64) {
	c := constraints.Take(s.Space, censusSize, censusSize)
	return results.Space{
		Problem: p, Family: s.family, Version: s.version, Params: s.Params, Examined: c.Examined,
		Rejections: slices.DeleteFunc(c.Rejections, func(r results.Rejection) bool { return r.Count == 0 }),
	}, float64(max(c.Valid, 1)) * s.Size() / float64(c.Examined)
}
