package tuner

import (
	"math"
	"slices"
)

// trimPrograms removes programs after the final rounds, while the group needs more than the limit.
// That happens because the portfolio was chosen by the search's noisy times. An incumbent that seemed
// slow there may still win its final round, and then adds its programs to the portfolio's.
//
// Each step removes the program whose shapes lose the least time by taking substitutes.
// The programs that `elsewhere` lists serve shapes with no final round, so they stay.
func (g *group) trimPrograms(elsewhere func() []int) {
	// A program that saves this part of the group's time is kept even beyond the limit.
	const worthKeeping = 0.1
	for range g.servingPrograms() { // a step removes one of them
		fixed := elsewhere()
		programs := union(fixed, g.servingPrograms())
		if len(programs) <= g.limit() {
			return
		}
		var cheapest map[*shape]finalist
		leastLoss := worthKeeping
		for i := len(fixed); i < len(programs); i++ {
			if winners, loss := g.substitutesUsing(slices.Delete(slices.Clone(programs), i, i+1)); loss < leastLoss {
				cheapest, leastLoss = winners, loss
			}
		}
		if cheapest == nil {
			return
		}
		for s, winner := range cheapest {
			s.verdict.winner = winner
		}
	}
}

// programsElsewhere lists the programs that the group's other shapes need, whatever the named ones take.
func (r *run) programsElsewhere(g *group) []int {
	if g.selector != nil {
		return g.selector.programs
	}
	return r.programsOfUntuned(g, func(s *shape) *trial {
		if s.verdict == nil {
			return nil
		}
		return s.verdict.winner.trial
	})
}

// servingTrial is the trial that will serve a named shape after this run, or nil.
func (s *shape) servingTrial() *trial {
	switch {
	case s.training:
		return nil
	case s.verdict != nil && s.verdict.winner.timed():
		return s.verdict.winner.trial
	}
	return s.incumbent()
}

func (g *group) servingPrograms() (programs []int) {
	for _, s := range g.shapes {
		if t := s.servingTrial(); t != nil {
			programs = union(programs, t.build.programs)
		}
	}
	return programs
}

// substitutesUsing finds a substitute for each winner that needs other programs than these, and adds
// up what they lose. The loss is infinite if a shape has none.
func (g *group) substitutesUsing(programs []int) (winners map[*shape]finalist, loss float64) {
	allowed := portfolio{programs: programs}
	winners = map[*shape]finalist{}
	for _, s := range g.shapes {
		if t := s.servingTrial(); t == nil || allowed.covers(t.build) {
			continue
		}
		if s.settled || s.verdict == nil {
			return nil, math.Inf(1)
		}
		i := slices.IndexFunc(s.verdict.substitutes, func(f finalist) bool { return f.timed() && allowed.covers(f.build) })
		if i < 0 {
			return nil, math.Inf(1)
		}
		winners[s] = s.verdict.substitutes[i]
		loss += s.weight * math.Log(winners[s].time.Value/s.verdict.winner.time.Value)
	}
	return winners, loss
}
