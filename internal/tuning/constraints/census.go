// Package constraints counts what each of a space's constraints rules out.
package constraints

import (
	"maps"
	"math/rand/v2"
	"slices"

	"github.com/blastune/blastune/params"
	"github.com/blastune/blastune/results"
)

// Census covers some combinations of a space's values.
type Census struct {
	Examined, Valid int
	// Rejections has an element for each constraint, in order.
	Rejections []results.Rejection
}

// Take examines every combination if there are at most listed, and else so many
// sampled ones, which are always the same.
func Take(s params.Space, listed, sampled int) Census {
	c := Census{Examined: sampled, Rejections: make([]results.Rejection, len(s.Constraints))}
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

func (c *Census) add(s params.Space, config params.Config) {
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
