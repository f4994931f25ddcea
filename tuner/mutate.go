package tuner

import (
	"cmp"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/blastune/blastune/params"
)

// A mutation changes one parameter that needs a compile, from one value to another.
type mutation struct {
	family string
	from   int
	change
}

// mutations is the local search around a portfolio's builds. A strategy improves on the best
// at its anchor, but a build may serve many shapes and no anchor.
type mutations struct {
	// mutants holds the trials of each mutation, beside those that they came from.
	mutants map[mutation][][2]*trial
	// tried counts each build's mutants.
	tried map[*build]int
}

// mutate drafts a neighbour of the build that serves the most for the tries that it has had.
func (r *run) mutate(g *group) *trial {
	// Without Options.WholeBudget, a build gets so many tries.
	const mostTries = 8
	if len(g.anchors) == len(g.shapes) {
		return nil
	}
	if g.tried == nil {
		g.mutations = mutations{mutants: map[mutation][][2]*trial{}, tried: map[*build]int{}}
	}
	// A build is judged at a shape that it serves, where its launch hides the least.
	served, typical := map[*build]float64{}, map[*build]*trial{}
	for _, s := range g.shapes {
		if t := s.portfolioBest; t != nil && !s.settled && s.spaceOf(t.variant) != nil {
			served[t.build] += r.anchorWorth(s)
			if other := typical[t.build]; other == nil || r.anchorWorth(s) > r.anchorWorth(other.shape) {
				typical[t.build] = t
			}
		}
	}
	priority := func(b *build) float64 { return served[b] / float64(2+g.tried[b]) }
	for _, b := range slices.SortedStableFunc(slices.Values(g.members), func(a, b *build) int { return cmp.Compare(priority(b), priority(a)) }) {
		if typical[b] == nil || g.tried[b] >= mostTries && !r.WholeBudget {
			continue
		}
		g.tried[b]++
		t := g.bestMutant(typical[b], r.random)
		if t != nil {
			return t
		}
	}
	return nil
}

// bestMutant tries first the mutations that have helped other builds, and then small steps.
func (g *group) bestMutant(base *trial, random *rand.Rand) *trial {
	const perStep, jitter = 0.03, 0.02
	s, launch := base.shape, g.launchParamsOf(base)
	var all []mutation
	promise := map[mutation]float64{}
	for _, p := range s.spaceOf(base.variant).Params {
		if slices.ContainsFunc(launch, func(q params.Param) bool { return q.Name == p.Name }) {
			continue
		}
		for _, c := range changesOf(p, base.variant.Config) {
			m := mutation{family: base.variant.Family, from: base.variant.Config[p.Name], change: c}
			all, promise[m] = append(all, m), g.effectOf(m)-perStep*float64(c.steps)+jitter*random.Float64()
		}
	}
	slices.SortFunc(all, func(a, b mutation) int { return cmp.Compare(promise[b], promise[a]) })
	for _, m := range all {
		if v := m.applyTo(base.variant); s.asWanted(v, base.variant) {
			if t := s.trialOf(v); s.novel(t) && t.build.state == uncompiled {
				g.mutants[m] = append(g.mutants[m], [2]*trial{base, t})
				return t
			}
		}
	}
	return nil
}

// effectOf is the mean logarithm of a mutation's gains so far. A loss counts only up to a
// tenth, since the same step may suit another build.
func (g *group) effectOf(m mutation) (mean float64) {
	const worst = -0.1
	for _, pair := range g.mutants[m] {
		gain := worst / 4 // for one that has failed, or is under way
		if pair[0].timed() && pair[1].timed() {
			gain = max(math.Log(pair[0].seconds/pair[1].seconds), worst)
		}
		mean += gain / float64(len(g.mutants[m]))
	}
	return mean
}
