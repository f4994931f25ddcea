package tuner

import (
	"runtime"
	"slices"
	"time"

	"github.com/blastune/blastune/internal/tuning/worker"
	"github.com/blastune/blastune/kernels"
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
	case !r.anyRaced():
		r.searchLeft = r.untilDeadline() - r.grace/2
	case slices.ContainsFunc(r.named, (*shape).awaitsRival):
		// Searching every named shape comes before the selectors, and may take some of the grace.
		r.searchLeft = r.left() - duration(forEntries) + r.grace/5
	default:
		r.searchLeft = r.left() - duration(forEntries+forSelectors)
	}
	return r.searchLeft > 0
}

// awaitsRival is false for a shape whose spaces hold nothing more to try.
func (s *shape) awaitsRival() bool {
	return !s.settled && !s.raced() && (len(s.explorers) == 0 || s.pending > 0 || s.exploring())
}

// mayCompile reports whether a further compile would end in time to be swept. One that is
// abandoned costs its worker a restart.
func (r *run) mayCompile() bool {
	const queueAndSweep = 2.5
	return r.searchLeft > duration(queueAndSweep*r.compileCost.mean())
}

func (r *run) anyRaced() bool { return r.anyStored || slices.ContainsFunc(r.named, (*shape).raced) }

// sweepLimit is how long one batch may take. What is as slow as half of all the time
// could not be confirmed, and would only starve the other shapes.
func (r *run) sweepLimit() time.Duration {
	limit := r.untilDeadline()
	if len(r.named) > 1 {
		limit = min(limit, max(r.budget+r.grace, r.stretch)/2)
	}
	if !r.concluding && r.anyRaced() {
		limit = min(limit, r.searchLeft+r.grace/2)
	}
	return limit
}

// byClass picks a figure by the class of the device.
func (r *run) byClass(cpu, gpu float64) float64 {
	if r.device.CPU {
		return cpu
	}
	return gpu
}

// roughLaunch is the part of every guess that stands for the launch.
const roughLaunch = 5e-6

// roughSeconds guesses a problem's time, well enough to put problems in order.
func roughSeconds(d kernels.Device, p kernels.Problem) float64 {
	// These are for one compute unit, in f32.
	flops, bytes := 3e11, 2e10
	if d.CPU {
		flops, bytes = 5e10, 1e10
	}
	units := float64(max(d.ComputeUnits, 1))
	if !d.CPU && p.Precision.Size() == 2 {
		flops *= 8
	}
	if d.CPU { // a few cores use up the memory's bandwidth
		bytes = min(bytes, 6e10/units)
	}
	return max(p.Flops()/flops, p.Bytes()/bytes)/units + roughLaunch
}

// seconds is a shape's best time so far, or a guess at it.
func (r *run) seconds(s *shape) float64 {
	if s.best != nil {
		return s.bar()
	}
	return roughSeconds(r.device.Device, s.key.Problem)
}

// batchSeconds is the length of a batch: long enough that planning it costs little, and
// short enough that the next can learn from it.
func (r *run) batchSeconds() float64 { return r.byClass(0.15, 0.04) }

// patience is the time that a trial may take to narrow its interval. With few shapes the
// compiles take the time anyway.
func (r *run) patience(g *group) time.Duration {
	return duration(r.byClass(0.03, 0.008) / float64(len(g.shapes)))
}

// trialCost is the expected wall time of a trial at the shape.
func (r *run) trialCost(s *shape) float64 {
	const runs = 4
	return (r.byClass(5e-4, 2e-4) + runs*r.seconds(s)) * float64(r.Queues)
}

// roundCost is the least time that one finalist takes in the rounds at a shape.
func (r *run) roundCost(s *shape) float64 {
	const overhead, runs, runsIfLong, long = 5e-4, 12, 6, 0.02
	seconds := r.seconds(s)
	if seconds > long {
		return runsIfLong * seconds * float64(r.Queues)
	}
	return (overhead + runs*seconds) * float64(r.Queues)
}

// roundBudget gives the final rounds a small part of the budget, and more on a noisy device.
func (r *run) roundBudget(s *shape) float64 {
	const share = 0.05
	seconds := share * r.budget.Seconds() * max(s.weight*s.group.share, 0.5/float64(len(r.named)))
	if r.noisy {
		seconds *= 2
	}
	return min(max(seconds, r.byClass(0.05, 0.005)), longestRound)
}

// confirmCost is the expected time of a shape's final rounds.
func (r *run) confirmCost(s *shape) float64 {
	const leastFinalists = 4
	return max(r.roundBudget(s), leastFinalists*r.roundCost(s))
}

// ownShapeCost is the expected wall time of verifying a winner at its shape. The host
// makes and judges every element, on all cores.
func (r *run) ownShapeCost(s *shape) float64 {
	if s.hostCost == 0 {
		s.hostCost = r.hostCost(s.key.Problem)
	}
	return r.checkSlowdown * (s.hostCost + 2*r.seconds(s))
}

func (r *run) ownShapeCosts(shapes []*shape) (seconds float64) {
	for _, s := range shapes {
		seconds += r.ownShapeCost(s)
	}
	return seconds
}

func (r *run) hostCost(p kernels.Problem) float64 {
	// The oracle has quick loops for the real inputs of a product.
	const perElement, perQuickElement, fixed = 7e-8, 1.5e-8, 0.05
	seconds := 0.0
	for _, o := range p.Operands() {
		elements := float64(o.Rows) * float64(o.Cols) * float64(max(p.Batch, 1))
		if o.Access == kernels.Read && (p.Op == kernels.Gemm || p.Op == kernels.Gemv) && !p.Precision.IsComplex() {
			seconds += elements * perQuickElement
		} else {
			seconds += elements * perElement
		}
		if p.Bytes() <= worker.HugeBytes {
			seconds += elements * perElement
		}
	}
	return fixed/float64(r.machine.Compilers()) + seconds/float64(runtime.GOMAXPROCS(0))
}

// awkwardCost is the expected wall time of putting some of a group's variants through the
// awkward cases, which need about one more program for each that they have.
func (r *run) awkwardCost(g *group, variants int) float64 {
	const each = 0.15
	programs := min(variants, max(len(g.members), 1))
	return (each*float64(variants) + r.compileCost.mean()*float64(programs)) / float64(r.machine.Compilers())
}

// reserve is the time, in seconds, that concluding would take now, without and for the selectors.
// Incumbents that stay are
// verified last, and may use some of the grace.
func (r *run) reserve() (seconds, forSelectors float64) {
	forIncumbents := 0.0
	for _, g := range r.groups {
		winners := 0
		for _, s := range g.shapes {
			if s.sample || s.settled || !s.raced() {
				continue
			}
			if t := s.incumbent(); t == nil || t.seconds > (1+2*margin)*s.bar() {
				winners, seconds = winners+1, seconds+r.ownShapeCost(s)
			} else if s.needsChecks(t) {
				forIncumbents += r.ownShapeCost(s)
			}
			seconds += r.confirmCost(s)
			if s.calls > 0 {
				seconds += mixRuns * r.seconds(s)
			}
		}
		if g.selector.open() && len(g.members) > 0 {
			variants := r.selectorVariants(g)
			forSelectors += float64(variants)*r.fillCost(g) + r.awkwardCost(g, variants)
		}
		seconds += r.awkwardCost(g, max(winners, min(len(g.members), 1)))
	}
	seconds += max(forIncumbents-r.grace.Seconds()/4, 0)
	if r.target.Calls != nil {
		seconds += r.mixBudget()
	}
	return seconds, forSelectors
}

// An average follows a quantity that may change.
type average struct{ sum, weight float64 }

func (a *average) add(value float64) {
	const fading = 0.95
	a.sum, a.weight = fading*a.sum+value, fading*a.weight+1
}

func (a *average) mean() float64 { return a.sum / a.weight }

// The activities between which a run's wall time is divided, as the journal names them.
const (
	inStart     = "starting"
	inCompiles  = "waiting for compiles"
	inSweeps    = "sweeps"
	inFitting   = "fitting selectors"
	inRounds    = "final rounds"
	inVerifying = "verifying"
	inMix       = "workload mix"
	inPlanning  = "planning"
)

// account starts an activity. The function that it returns ends it.
func (r *run) account(activity string) func() {
	began := r.machine.Now()
	return func() { r.spent[activity] += r.machine.Now().Sub(began).Seconds() }
}
