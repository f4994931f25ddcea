// Package constraints counts what each of a space's constraints rules out.
package constraints

import (
	"maps"
	"math/rand/v2"
	"slices"

	"github.com/blastune/blastune/params"
	"github.com/blastune/blastune/results"
)

// Stats says how many of the examined combinations of values each constraint rules out.
type Stats struct {
	Examined, Valid int
	// Rejections has an element for each constraint, in order.
	Rejections []results.Rejection
}

// Count examines every combination if there are at most listed. Otherwise it examines
// sampled random ones, the same ones on every call.
func Count(s params.Space, listed, sampled int) Stats {
	c := Stats{Examined: sampled, Rejections: make([]results.Rejection, len(s.Constraints))}
	whole := s.Size() <= float64(listed)
	if whole {
		c.Examined = int(s.Size())
	}
	for i, k := range s.Constraints {
		c.Rejections[i].Constraint = k.Name
	}
	random, config := rand.New(rand.NewPCG(1, 1)), params.Config{}
	for i := range c.Examined {
		for _, p := range s.Params {
			n := len(p.Values)
			if !whole {
				i = random.IntN(n)
			}
			config[p.Name], i = p.Values[i%n], i/n
		}
		c.add(s, config)
	}
	return c
}

func (c *Stats) add(s params.Space, config params.Config) {
	broken := slices.IndexFunc(s.Constraints, func(k params.Constraint) bool { return !k.Holds(config) })
	if broken < 0 {
		c.Valid++
		return
	}
	r := &c.Rejections[broken]
	if r.Count++; r.Example == nil {
		r.Example = maps.Clone(config)
	}
}
