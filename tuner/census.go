package tuner

import (
	"maps"
	"math/rand/v2"
	"slices"

	"github.com/blastune/blastune/kernels"
	"github.com/blastune/blastune/params"
	"github.com/blastune/blastune/results"
)

const censusSize = 1000

// census counts what each constraint rules out, in all of a small space or a
// sample of a large one. It also estimates how many variants are left.
func (s space) census(p kernels.Problem) (record results.Space, valid float64) {
	record = results.Space{Problem: p, Family: s.family, Version: s.version, Params: s.Params, Examined: int(min(s.Size(), censusSize))}
	rejections := make([]results.Rejection, len(s.Constraints))
	random, c := rand.New(rand.NewPCG(1, 1)), params.Config{}
	for i := range record.Examined {
		for _, param := range s.Params {
			n := len(param.Values)
			if s.Size() > censusSize {
				i = random.IntN(n)
			}
			c[param.Name], i = param.Values[i%n], i/n
		}
		k := slices.IndexFunc(s.Constraints, func(k params.Constraint) bool { return !k.Holds(c) })
		if k < 0 {
			valid++
			continue
		}
		if rejections[k].Count == 0 {
			rejections[k] = results.Rejection{Constraint: s.Constraints[k].Name, Example: maps.Clone(c)}
		}
		rejections[k].Count++
	}
	record.Rejections = slices.DeleteFunc(rejections, func(r results.Rejection) bool { return r.Count == 0 })
	return record, max(valid, 1) * s.Size() / float64(record.Examined)
}
