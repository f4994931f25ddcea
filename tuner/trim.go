package tuner

import (
	"math"
	"slices"
)

// trimPrograms brings the number of the winners' programs down towards the limit, after the final
// rounds. It can be over, because the portfolio was chosen by the search's noisy times: an incumbent
// that seemed slow then keeps its shape now, and adds its programs to the portfolio's.
//
// The program that is missed least goes first, and its shapes get other finalists.
func (g *group) trimPrograms() {
	// A program is worth its compile if it saves this part of the group's time.
	const worthKeeping = 0.01
	if g.selector != nil {
		return // [run.fit] has left the named shapes only the room that there is
	}
	for programs := g.servingPrograms(); len(programs) > g.limit(); programs = g.servingPrograms() {
		var cheapest map[*shape]finalist
		leastLoss := worthKeeping
		for i := range programs {
			if winners, loss := g.winnersWithin(slices.Delete(slices.Clone(programs), i, i+1)); loss < leastLoss {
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

// serving is the trial that will serve the shape after this run, or nil.
func (s *shape) serving() *trial {
	if s.verdict != nil && s.verdict.winner.timed() {
		return s.verdict.winner.trial
	}
	return s.incumbent()
}

func (g *group) servingPrograms() (programs []int) {
	for _, s := range g.shapes {
		if t := s.serving(); t != nil {
			programs = union(programs, t.build.programs)
		}
	}
	return programs
}

// winnersWithin finds a substitute for each winner that needs other programs than these, and adds
// up what they lose. The loss is infinite if a shape has none.
func (g *group) winnersWithin(programs []int) (winners map[*shape]finalist, loss float64) {
	allowed := portfolio{programs: programs}
	winners = map[*shape]finalist{}
	for _, s := range g.shapes {
		if t := s.serving(); t == nil || allowed.covers(t.build) {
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
