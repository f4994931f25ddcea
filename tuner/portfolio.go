package tuner

import (
	"cmp"
	"math"
	"slices"

	"github.com/blastune/blastune/kernels"
)

// maxPrograms is the most that an application should have to compile for one routine,
// precision and form.
const maxPrograms = 8

// portfolio is the set of programs that a group's winners come from.
type portfolio struct {
	// members lists the builds that were picked, the most valuable first.
	members  []*build
	programs []int
	// These count the timings before and since the portfolio was last chosen.
	timingsAtChoice, timingsSinceChoice int
}

func (g *group) limit() int {
	if g.class.SourceHash != "" {
		return math.MaxInt // an application compiles a user's kernel for each shape anyway
	}
	return maxPrograms
}

func (p *portfolio) covers(b *build) bool {
	return len(union(p.programs, b.programs)) == len(p.programs)
}

// admits reports whether the portfolio has, or has room for, these programs.
func (g *group) admits(programs []int) bool {
	return len(union(g.programs, programs)) <= max(g.limit(), len(g.programs))
}

// defaultPrograms lists those that the defaults need at the group's shapes.
func (g *group) defaultPrograms() (programs []int) {
	for _, s := range g.shapes {
		if t := s.defaultTrial; t != nil && t.build != nil {
			programs = union(programs, t.build.programs)
		}
	}
	return programs
}

// fittingBesideDefaults keeps the table's variants, the most valuable first, for whose programs there is room
// beside the defaults'. An application compiles both if a partial selector serves.
func (g *group) fittingBesideDefaults(t *timeTable) (kept []kernels.Variant) {
	held := g.defaultPrograms()
	for _, v := range t.variants {
		programs := held
		_, builds, _ := columnsOf(t.shapes, v)
		for _, b := range builds {
			programs = union(programs, b.programs)
		}
		if len(programs) <= max(g.limit(), len(held)) {
			kept, held = append(kept, v), programs
		}
	}
	return kept
}

func union(a, b []int) []int {
	a = slices.Clip(a)
	for _, n := range b {
		if !slices.Contains(a, n) {
			a = append(a, n)
		}
	}
	return a
}

// loss is what a time at the shape costs: the weighted logarithm, so that the sum over all
// shapes stands for a geometric mean.
func (s *shape) loss(seconds float64) float64 {
	if t := faster(s.defaultTrial, s.previousTrial); t != nil {
		return s.weight * penalized(seconds, t.seconds)
	}
	return s.weight * math.Log(seconds)
}

// penalized is the logarithm of a time, with a penalty for falling behind the incumbent's.
func penalized(seconds, incumbent float64) float64 {
	const tolerated, penalty = 1.03, 4
	return math.Log(seconds) + penalty*max(math.Log(seconds/(tolerated*incumbent)), 0)
}

// uncoveredLosses gives each shape's loss if nothing of a set has a time there.
func (g *group) uncoveredLosses() []float64 {
	const slowdown = 2
	losses := make([]float64, len(g.shapes))
	for i, s := range g.shapes {
		if s.best != nil {
			losses[i] = s.loss(slowdown * cmp.Or(s.incumbent(), s.best).seconds)
		}
	}
	return losses
}

// choosePortfolio picks the builds that together have the least loss.
func (g *group) choosePortfolio() {
	// leastGain is the part of the group's time that a further program must save.
	const leastGain = 0.0005
	problem := cover{uncovered: g.uncoveredLosses(), limit: g.limit(), given: g.reserved, leastGain: leastGain}
	for _, b := range g.builds {
		o := option{programs: b.programs}
		for i := range b.slots {
			if t := b.slots[i].best; t.eligible() {
				o.losses = append(o.losses, lossAt{i, g.shapes[i].loss(t.seconds)})
			}
		}
		problem.options = append(problem.options, o)
	}
	g.portfolio = portfolio{programs: g.reserved, timingsAtChoice: g.timingsAtChoice + g.timingsSinceChoice}
	for _, i := range problem.solve() {
		g.members, g.programs = append(g.members, g.builds[i]), union(g.programs, g.builds[i].programs)
	}
	for _, s := range g.shapes {
		s.portfolioBest = nil
	}
	for _, b := range g.builds {
		b.chosen = g.covers(b)
		if !b.chosen {
			continue
		}
		for i, s := range g.shapes {
			if t := b.slots[i].best; t.eligible() {
				s.portfolioBest = faster(s.portfolioBest, t)
			}
		}
	}
}

// stale reports whether enough has been timed since the last choice to repeat it.
func (p *portfolio) stale() bool {
	const fraction, most = 20, 500
	return p.timingsSinceChoice > min(p.timingsAtChoice/fraction, most)
}
