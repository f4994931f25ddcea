package tuner

import (
	"slices"
	"time"
)

// Tests shorten these.
var (
	// minGrace is the least time by which confirming the winners may overrun the budget.
	minGrace = 10 * time.Second
	// longestStretch is how long a shorter budget may last for one problem to be tuned.
	longestStretch = time.Minute + minGrace
	// longestRound bounds the final rounds at one shape, in seconds.
	longestRound = 3.0
)

// The grace is the time by which concluding may overrun the budget. Other work may use these
// parts of it, so that the rest is sure to be left for the final rounds and the verification.
const (
	// graceForTimings goes to timings without which nothing could be stored: the first
	// challenger's, a batch that is under way, and those that a selector is fitted to.
	graceForTimings = 0.5
	// graceForChallengers goes to giving every named shape a challenger.
	graceForChallengers = 0.2
	// graceForIncumbents goes to verifying incumbents that stay. They come last, and little is
	// lost if they are cut off.
	graceForIncumbents = 0.25
)

func (r *run) partOfGrace(part float64) time.Duration { return time.Duration(part * float64(r.grace)) }

func duration(seconds float64) time.Duration { return time.Duration(seconds * float64(time.Second)) }

func (r *run) elapsed() float64    { return r.machine.Now().Sub(r.start).Seconds() }
func (r *run) left() time.Duration { return r.budget - r.machine.Now().Sub(r.start) }

// untilDeadline is the time until all work is cut off. Until one problem is tuned, a
// short budget stretches.
func (r *run) untilDeadline() time.Duration {
	if r.anyStored {
		return r.left() + r.grace
	}
	return r.left() + max(r.grace, r.stretch-r.budget)
}

func (r *run) inTime() bool { return r.untilDeadline() > 0 }

// maySearch reports whether the search may go on, and sets how long for.
func (r *run) maySearch() bool {
	forEntries, forSelectors := r.reserve()
	switch {
	case !r.anyChallenged():
		r.searchLeft = r.untilDeadline() - r.partOfGrace(1-graceForTimings)
	case slices.ContainsFunc(r.named, (*shape).awaitsChallenger):
		// Searching every named shape comes before the selectors, and may take some of the grace.
		r.searchLeft = r.left() - duration(forEntries) + r.partOfGrace(graceForChallengers)
	default:
		// Selectors that would need more than this part of the budget make do with fewer timings.
		const mostForSelectors = 0.35
		r.searchLeft = r.left() - duration(forEntries+min(forSelectors, mostForSelectors*r.budget.Seconds()))
	}
	return r.searchLeft > 0
}

// awaitsChallenger is false for a shape whose spaces hold nothing more to try.
func (s *shape) awaitsChallenger() bool {
	return !s.settled && !s.challenged() && (len(s.explorers) == 0 || s.pending > 0 || s.exploring())
}

// mayCompile reports whether a further compile would end in time to be swept. One that is
// abandoned costs its worker a restart.
func (r *run) mayCompile() bool {
	const queueAndSweep = 2.5
	return r.searchLeft > duration(queueAndSweep*r.compileCost.mean())
}

func (r *run) anyChallenged() bool {
	return r.anyStored || slices.ContainsFunc(r.named, (*shape).challenged)
}

// sweepLimit is how long one batch may take.
func (r *run) sweepLimit() time.Duration {
	// What takes half of all the time could not be timed again to confirm it, and would only
	// starve the other shapes.
	const timingsOfAWinner = 2
	limit := r.untilDeadline()
	if len(r.named) > 1 {
		limit = min(limit, max(r.budget+r.grace, r.stretch)/timingsOfAWinner)
	}
	if !r.concluding && r.anyChallenged() {
		limit = min(limit, r.searchLeft+r.partOfGrace(graceForTimings))
	}
	return limit
}

// batchSeconds is the length of a batch: long enough that planning it costs little, and
// short enough that the next can learn from it.
func (r *run) batchSeconds() float64 { return r.cpuOrGPU(0.15, 0.04) }

// samplingLimit is the time that a trial may take to narrow its interval. With few shapes the
// compiles take the time anyway.
func (r *run) samplingLimit(g *group) time.Duration {
	return duration(r.cpuOrGPU(0.03, 0.008) / float64(len(g.shapes)))
}

// roundBudget gives the final rounds a small part of the budget, and more on a noisy device.
func (r *run) roundBudget(s *shape) float64 {
	// However light a shape is, it gets half of an equal part.
	const share, leastOfEqualPart = 0.05, 0.5
	seconds := share * r.budget.Seconds() * max(s.weight*s.group.share, leastOfEqualPart/float64(len(r.named)))
	if r.noisy {
		seconds *= 2
	}
	return min(max(seconds, r.cpuOrGPU(0.05, 0.005)), longestRound)
}

// reserve is the time, in seconds, that concluding would take now: for the entries, and for
// the selectors.
func (r *run) reserve() (seconds, forSelectors float64) {
	// A challenger's time in the search is lucky, so a win by the bare margin is not expected to hold.
	const likelyWin = 1 + 2*margin
	forIncumbents := 0.0
	for _, g := range r.groups {
		winners := 0
		for _, s := range g.shapes {
			if s.training || s.settled || !s.challenged() {
				continue
			}
			if t := s.incumbent(); t == nil || t.seconds > likelyWin*s.timeToBeat() {
				winners, seconds = winners+1, seconds+r.ownShapeCost(s)
			} else if s.needsChecks(t) {
				forIncumbents += r.ownShapeCost(s)
			}
			seconds += r.confirmCost(s)
			if s.calls > 0 {
				seconds += mixRuns * r.seconds(s)
			}
		}
		if g.canEvaluateSelector() {
			forSelectors += r.selectorCost(g) + r.awkwardCost(g, r.selectorVariants(g))
		}
		seconds += r.awkwardCost(g, max(winners, min(len(g.members), 1)))
	}
	seconds += max(forIncumbents-r.partOfGrace(graceForIncumbents).Seconds(), 0)
	if r.target.Calls != nil {
		seconds += r.mixBudget()
	}
	return seconds, forSelectors
}

// selectorAllowance is the time for the timings of the first group's selector. The groups share,
// by their expected costs, what the final rounds and the verification leave.
func (r *run) selectorAllowance(groups []*group) time.Duration {
	forEntries, forSelectors := r.reserve()
	forTimings := 0.0
	for _, g := range groups {
		forTimings += r.selectorCost(g)
	}
	spare := r.left() + r.partOfGrace(graceForTimings) - duration(forEntries+forSelectors-forTimings)
	if own := r.selectorCost(groups[0]); own > 0 {
		return duration(spare.Seconds() * own / forTimings)
	}
	return spare
}
