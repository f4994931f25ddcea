package tuner

import (
	"cmp"
	"maps"
	"math/rand/v2"
	"slices"

	"github.com/blastune/blastune/kernels"
	"github.com/blastune/blastune/params"
)

// launchParams holds a family's launch parameters: those, such as a schedule or a block
// size, that can change without a change of the program. Trying them costs no compile.
type launchParams struct {
	params []params.Param
	// probed holds the builds at which they were sought.
	probed []*build
}

// launchParamsOf finds them by changing one parameter at a time. A change may be
// refused at one variant and not at another, so it does that at the first few builds.
func (g *group) launchParamsOf(t *trial) []params.Param {
	const mostBuilds, mostValues = 3, 3
	space := t.shape.spaceOf(t.variant)
	if space == nil {
		return nil
	}
	if g.launchParams[space.family] == nil {
		g.launchParams[space.family] = &launchParams{}
	}
	known := g.launchParams[space.family]
	if len(known.probed) == mostBuilds || slices.Contains(known.probed, t.build) {
		return known.params
	}
	known.probed = append(known.probed, t.build)
	for _, p := range space.Params {
		if slices.ContainsFunc(known.params, func(q params.Param) bool { return q.Name == p.Name }) {
			continue
		}
		changes := changesOf(p, t.variant.Config)
		if slices.ContainsFunc(changes[:min(len(changes), mostValues)], func(c change) bool {
			return t.shape.trialOf(c.applyTo(t.variant)).build == t.build
		}) {
			known.params = append(known.params, p)
		}
	}
	return known.params
}

// A change gives one parameter another value, some steps along its list.
type change struct {
	name         string
	value, steps int
}

// changesOf lists a parameter's other values, the nearest first.
func changesOf(p params.Param, c params.Config) (changes []change) {
	at := slices.Index(p.Values, c[p.Name])
	for i, value := range p.Values {
		if i != at {
			changes = append(changes, change{name: p.Name, value: value, steps: max(i-at, at-i)})
		}
	}
	slices.SortStableFunc(changes, bySteps)
	return changes
}

func bySteps(a, b change) int { return cmp.Compare(a.steps, b.steps) }

func (c change) applyTo(v kernels.Variant) kernels.Variant {
	v.Config = maps.Clone(v.Config)
	v.Config[c.name] = c.value
	return v
}

// graft gives a trial's variant the launch parameters of a donor of the same family.
func (g *group) graft(onto, donor *trial) (_ kernels.Variant, ok bool) {
	v := onto.variant
	if donor == nil || donor.variant.Family != v.Family {
		return v, false
	}
	v.Config = maps.Clone(v.Config)
	for _, p := range g.launchParamsOf(onto) {
		v.Config[p.Name] = donor.variant.Config[p.Name]
	}
	return v, true
}

// refinement is the local search over the launch parameters of a slot's best trial.
type refinement struct {
	// base is the trial whose neighbours are being tried, and changes leads to the rest of them.
	base    *trial
	changes []change
	// suggested holds variants that have done well nearby. They are tried first.
	suggested []kernels.Variant
	// misses counts the tries since the last real improvement.
	misses int
}

// spent reports whether the slot has no neighbour left to try.
func (at *slot) spent() bool { return at.base == at.best && len(at.changes)+len(at.suggested) == 0 }

// refine drafts the next neighbour of a slot's best trial, or returns nil.
func (g *group) refine(at *slot, random *rand.Rand) *trial {
	base, s := at.best, at.best.shape
	launch := g.launchParamsOf(base)
	if at.base != base {
		at.rebase(launch, random)
		if v, ok := g.graft(base, s.best); ok && len(launch) > 0 {
			at.suggested = append(at.suggested, v)
		}
	}
	usable := func(t *trial) bool { return t.build == base.build && s.novel(t) }
	for len(at.suggested) > 0 {
		t := s.trialOf(shift(&at.suggested))
		if usable(t) {
			return t
		}
	}
	for len(at.changes) > 0 {
		first := shift(&at.changes)
		single := first.applyTo(base.variant)
		// Parameters hang together: another schedule may need another number of work-groups.
		// If the change alone is pointless, a second one may give it a point.
		const secondChanges = 3
		for try, v := 0, single; try <= secondChanges; try++ {
			if s.asWanted(v, base.variant) {
				if t := s.trialOf(v); usable(t) {
					return t
				} else if t.status != "" && t != base {
					break
				}
			}
			p := launch[random.IntN(len(launch))]
			v = change{name: p.Name, value: p.Values[random.IntN(len(p.Values))]}.applyTo(single)
		}
	}
	return nil
}

func (at *slot) rebase(launch []params.Param, random *rand.Rand) {
	const improvement = 1.01
	if at.base == nil || at.base.seconds > improvement*at.best.seconds {
		at.misses = 0
	}
	at.base, at.changes = at.best, nil
	for _, p := range launch {
		at.changes = append(at.changes, changesOf(p, at.best.variant.Config)...)
	}
	random.Shuffle(len(at.changes), func(i, j int) { at.changes[i], at.changes[j] = at.changes[j], at.changes[i] })
	slices.SortStableFunc(at.changes, bySteps)
}

// asWanted reports whether a variant meets every constraint that its base meets. The base
// may break some, if it came from another shape.
func (s *shape) asWanted(v, base kernels.Variant) bool {
	return !slices.ContainsFunc(s.spaceOf(v).Constraints, func(k params.Constraint) bool { return !k.Holds(v.Config) && k.Holds(base.Config) })
}

// spread suggests a variant that has just become the portfolio's best to the shapes around it.
func (g *group) spread(t *trial) {
	const reach, mostSuggested = 5, 4
	for _, s := range g.neighbours(t.shape, reach) {
		if at := &t.build.slots[s.index]; at.best != nil && len(at.suggested) < mostSuggested && s.byName[t.name] == nil {
			at.suggested, at.misses = append(at.suggested, t.variant), at.misses/2
		}
	}
}

// shift removes and returns the first of a list.
func shift[T any](list *[]T) T {
	first := (*list)[0]
	*list = (*list)[1:]
	return first
}
