package tuner

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/blastune/blastune/kernels"
)

// proposals holds a group's sources of programs to compile.
type proposals struct {
	// wanted holds the builds that trials are waiting for.
	wanted []*build
	// anchors holds the shapes that have explorers.
	anchors []*shape
	// seeds are the anchors' hints and their families' starting points.
	seeds           []*trial
	specializations []specialization
	// turn and proposed count, so that the sources take turns.
	turn, proposed int
}

// A specialization is a variant that did well, at a shape where it generates another program:
// one for unaligned rows, say.
type specialization struct {
	from *build
	to   *trial
}

// tasksPerCompiler keeps one compile waiting behind each that runs, so that no compiler idles
// while the run plans.
const tasksPerCompiler = 2

// propose keeps the compilers busy, until stop says so. It reports whether it found
// anything to compile or to time.
func (r *run) propose(stop func() bool) (found bool, err error) {
	// Proposals whose programs are compiled already must be timed before many more are made.
	const mostDue = 4
	depth := tasksPerCompiler * r.machine.Compilers()
	if !r.mayCompile() && r.anyChallenged() {
		return false, nil
	}
	if r.left() <= 0 {
		depth = r.machine.Compilers()
	}
	for more := true; more && len(r.compiles) < depth && !stop(); found = found || more {
		more = false
		for _, g := range r.byFairShare(r.compileUsage) {
			more, err = r.proposeFor(g, len(g.due) < mostDue)
			if more || err != nil {
				break
			}
		}
		if err != nil {
			return false, err
		}
	}
	return found, nil
}

// compileUsage is the time that a group has had for compiles. It is urgent if
// its default waits for a challenger, and none is compiling.
func (r *run) compileUsage(g *group) (seconds float64, urgent bool) {
	if !g.needsChallenger() || len(g.builds) > 1 {
		return g.compiled, false
	}
	for _, c := range r.compiles {
		if c.shape.group == g {
			return g.compiled, false
		}
	}
	return g.compiled, len(g.due) == 0
}

// proposeFor starts one compile, or asks for one trial. The incumbents of named shapes
// come first. Those of training shapes are many, and take turns with new programs while there
// is time for both.
func (r *run) proposeFor(g *group, newTrials bool) (bool, error) {
	const turnsOfTraining = 3
	g.turn++
	b := g.mostWanted()
	if b == nil || !b.urgent() && g.turn%turnsOfTraining == 0 && !r.hasCompileBacklog(g) {
		t, err := r.nextProposal(g, newTrials)
		if err != nil {
			return false, err
		}
		if t != nil {
			if err := r.require(t); err != nil || t.status != "" || t.build.state != uncompiled {
				return true, err
			}
			b = t.build
		}
	}
	if b != nil {
		r.compile(g, b)
	}
	return b != nil, nil
}

// hasCompileBacklog reports whether a group's queued compiles would take all its remaining compile
// time. They then go before new programs: most are incumbents, without whose times no selector is stored.
func (r *run) hasCompileBacklog(g *group) bool {
	// A CPU device spends half of the search on sweeps.
	secondsLeft := r.cpuOrGPU(0.5, 1) * g.share * r.searchLeft.Seconds()
	return float64(len(g.wanted))*r.compileCost.mean() > secondsLeft*float64(r.machine.Compilers())
}

func (b *build) urgent() bool {
	return slices.ContainsFunc(b.waiting, func(t *trial) bool { return !t.shape.training })
}

// mostWanted is the uncompiled build whose waiting shapes weigh most, or nil.
func (g *group) mostWanted() (most *build) {
	const namedBonus = 1e3
	g.wanted = slices.DeleteFunc(g.wanted, func(b *build) bool {
		b.waiting = slices.DeleteFunc(b.waiting, func(t *trial) bool { return t.shape.settled || t.status != "" })
		return b.state != uncompiled || len(b.waiting) == 0
	})
	heaviest := 0.0
	for _, b := range g.wanted {
		weight := 0.0
		for _, t := range b.waiting {
			weight += t.shape.weight
		}
		if b.urgent() {
			weight *= namedBonus
		}
		if weight > heaviest {
			most, heaviest = b, weight
		}
	}
	return most
}

// nextProposal drafts a trial of a variant that the group has not tried, or returns nil.
// New ground takes turns with what has done well elsewhere, and with the portfolio's neighbours.
func (r *run) nextProposal(g *group, allowed bool) (*trial, error) {
	if !allowed {
		return nil, nil
	}
	if err := r.addAnchor(g); err != nil {
		return nil, err
	}
	turns := [][]func(*group) *trial{{(*group).nextSeed, r.explore}, {(*group).nextSpecialization, r.borrow}, {r.mutate}}
	first := g.proposed % len(turns)
	g.proposed++
	sources := slices.Concat(append(turns[first:], turns[:first]...)...)
	for _, source := range sources {
		t := source(g)
		if t != nil {
			return t, nil
		}
	}
	return nil, nil
}

func (g *group) nextSeed() *trial {
	for len(g.seeds) > 0 {
		t := shift(&g.seeds)
		if !t.shape.settled && t.shape.byName[t.name] == nil && t.shape.novel(t) {
			return t
		}
	}
	return nil
}

// nextSpecialization takes one that comes from a build in the portfolio.
func (g *group) nextSpecialization() *trial {
	g.specializations = slices.DeleteFunc(g.specializations, func(p specialization) bool {
		return p.to.build.state != uncompiled || !p.to.shape.novel(p.to) || p.to.shape.settled
	})
	if i := slices.IndexFunc(g.specializations, func(p specialization) bool { return p.from.chosen }); i >= 0 {
		return g.specializations[i].to
	}
	return nil
}

// borrow takes a variant that serves well in another form or precision of the same routine.
func (r *run) borrow(g *group) *trial {
	lenders := slices.DeleteFunc(slices.Clone(r.groups), func(o *group) bool { return o == g || o.class.Op != g.class.Op })
	var best *trial
	most := 0.0
	for _, lender := range lenders {
		// A gain is worth less in a precision of another size, and most if it holds at many shapes.
		worth := 1.0
		if lender.class.Precision.Size() != g.class.Precision.Size() {
			worth = 0.2
		}
		gains := map[*build]float64{}
		for _, s := range lender.shapes {
			t := s.portfolioBest
			if t == nil || !s.defaultTrial.timed() || t.build == s.defaultTrial.build || t.build.lentTo[g] {
				continue
			}
			gains[t.build] += worth * s.weight * math.Log(s.defaultTrial.seconds/t.seconds)
			if gains[t.build] > most {
				best, most = t, gains[t.build]
			}
		}
	}
	const leastGain = 0.002
	if most < leastGain {
		return nil
	}
	if best.build.lentTo == nil {
		best.build.lentTo = map[*group]bool{}
	}
	best.build.lentTo[g] = true
	if s := g.nearestTo(best.shape.key.Problem, func(s *shape) bool { return s.spaceOf(best.variant) != nil }); s != nil {
		if t := s.trialOf(best.variant); s.novel(t) {
			return t
		}
	}
	return r.borrow(g)
}

// explore asks the explorer with the highest priority.
func (r *run) explore(g *group) *trial {
	for {
		var next *explorer
		most := -1.0
		for _, s := range g.anchors {
			for _, e := range s.explorers {
				if s.settled || s.best == nil && s.pending > 0 || e.exhausted || e.pending >= tasksPerCompiler*r.machine.Compilers() || !r.WholeBudget && e.stagnation() == 1 {
					continue
				}
				if priority := e.priority() * r.anchorWorth(s); priority > most {
					next, most = e, priority
				}
			}
		}
		if next == nil {
			return nil
		}
		t := next.ask()
		if t != nil {
			return t
		}
	}
}

func (r *run) anchorWorth(s *shape) float64 {
	if s.best == nil {
		return s.weight
	}
	return s.weight * r.headroom(s)
}

// addAnchor adds one, if few are exploring: the shape with the most to gain that lies far
// from the others.
func (r *run) addAnchor(g *group) error {
	const mostExploring, mostInAll, far = 6, 16, 4.0
	exploring := 0
	for _, s := range g.anchors {
		if s.exploring() {
			exploring++
		}
	}
	if exploring >= mostExploring || len(g.anchors) >= mostInAll && !r.WholeBudget {
		return nil
	}
	var next *shape
	most := 0.0
	for _, s := range g.shapes {
		// Only the first anchor is picked before it has a time, so that the compilers can start.
		if s.settled || slices.Contains(g.anchors, s) || s.best == nil && s.pending > 0 && len(g.anchors) > 0 {
			continue
		}
		distance := far
		for _, anchor := range g.anchors {
			distance = min(distance, g.distance(s, anchor)+0.01)
		}
		if priority := r.anchorWorth(s) * distance; priority > most {
			next, most = s, priority
		}
	}
	if next == nil {
		return nil
	}
	return r.makeAnchor(next)
}

func (r *run) makeAnchor(s *shape) error {
	g := s.group
	g.anchors = append(g.anchors, s)
	// The families take turns at their starting points, after the hints.
	type seed struct {
		kernels.Variant
		rank int
	}
	var seeds []seed
	for _, v := range s.hints {
		if space := s.spaceOf(v); space != nil && space.Check(v.Config) == nil {
			seeds = append(seeds, seed{v, -1})
		}
	}
	for i := range s.spaces {
		e, err := r.newExplorer(s, &s.spaces[i])
		if err != nil {
			return fmt.Errorf("%s: %w", s.key.Problem, err)
		}
		s.explorers = append(s.explorers, e)
		for rank, c := range e.starts() {
			seeds = append(seeds, seed{e.variant(c), rank})
		}
	}
	slices.SortStableFunc(seeds, func(a, b seed) int { return cmp.Compare(a.rank, b.rank) })
	for _, v := range seeds {
		g.seeds = append(g.seeds, s.trialOf(v.Variant))
	}
	return nil
}
