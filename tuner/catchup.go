package tuner

import (
	"context"
	"slices"
)

// The search may end before a group's incumbents have been timed at enough training shapes to judge
// a selector. No time is reserved for such a group. But the reserve for the others is a cautious
// estimate, so it gets what they leave.

// evaluableFirst lists the groups, with those last that have to catch up.
func (r *run) evaluableFirst() []*group {
	return slices.Concat(
		slices.DeleteFunc(slices.Clone(r.groups), (*group).lagsBehind),
		slices.DeleteFunc(slices.Clone(r.groups), func(g *group) bool { return !g.lagsBehind() }),
	)
}

// lagsBehind reports whether only its incumbents' times keep a group from having its selector judged.
func (g *group) lagsBehind() bool {
	return g.selector.open() && len(g.members) > 0 && !g.canEvaluateSelector()
}

// catchUp times the incumbents that a group lacks, if the budget has room for them and for judging a selector.
func (r *run) catchUp(ctx context.Context, g *group) error {
	if !g.lagsBehind() {
		return nil
	}
	var missing []*trial
	uncompiledBuilds, forTimings := map[*build]bool{}, 0.0
	for _, s := range g.shapes {
		if t := s.defaultTrial; s.training && !s.settled && t != nil && t.status == "" && t.build != nil {
			missing, forTimings = append(missing, t), forTimings+r.trialCost(s)*g.sweepSlowdown()
			if t.build.state != ready {
				uncompiledBuilds[t.build] = true
			}
		}
	}
	forSelector := r.pairingCost(g) + r.fillCost(g) + r.awkwardCost(g, len(g.members))
	forEntries, forOtherSelectors := r.reserve()
	spare := func() float64 {
		return (r.left() + r.partOfGrace(graceForTimings)).Seconds() - forEntries - forOtherSelectors - forSelector
	}
	if forTimings+float64(len(uncompiledBuilds))*r.compileCost.mean() > spare() {
		return nil
	}
	for _, t := range missing {
		if err := r.require(t); err != nil {
			return err
		}
	}
	err := r.drain(ctx, g, func() bool { return spare() > 0 })
	g.dropPending()
	g.choosePortfolio()
	return err
}
