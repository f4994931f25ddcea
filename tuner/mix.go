package tuner

import (
	"cmp"
	"context"
	"math"
	"slices"

	"github.com/blastune/blastune/internal/tuning/sampling"
	"github.com/blastune/blastune/internal/tuning/worker"
	"github.com/blastune/blastune/results"
)

// mixRuns is the least number of times that measuring the mix calls each problem.
const mixRuns = 14

func (r *run) mixBudget() float64 {
	const share = 0.03
	return min(share*r.budget.Seconds(), longestRound)
}

// measureMix runs a workload's calls in turn, with the defaults and with the winners. That
// shows what the shapes' own gains leave out: operands that evict each other, and the cost of
// launches. It returns nil if there is nothing to compare or no time.
//
// A pass with every call in proportion could take minutes. So problems of like frequency
// are mixed with each other, and the mixes add up by their frequencies.
func (r *run) measureMix(ctx context.Context) *results.Mix {
	defer r.account(inMix)()
	const widestRatio = 16
	var mixable []results.Outcome
	total := &results.Run{}
	for _, o := range r.journal.Run().Outcomes {
		if o.Weight > 0 && o.Default.Time.Median > 0 && worker.Mixable(r.device.Device, o.Problem) {
			mixable = append(mixable, o)
		} else {
			total.Outcomes = append(total.Outcomes, o)
		}
	}
	if !slices.ContainsFunc(mixable, func(o results.Outcome) bool { return changed(r.serving(o)) }) {
		return nil
	}
	slices.SortStableFunc(mixable, func(a, b results.Outcome) int { return cmp.Compare(b.Weight, a.Weight) })
	whole := sweptSeconds(mixable)
	for len(mixable) > 0 {
		n := slices.IndexFunc(mixable, func(o results.Outcome) bool { return widestRatio*o.Weight < mixable[0].Weight })
		if n < 0 {
			n = len(mixable)
		}
		o, ok := r.measureTier(ctx, mixable[:n], r.mixBudget()*sweptSeconds(mixable[:n])/whole)
		if !ok {
			return nil
		}
		total.Outcomes, mixable = append(total.Outcomes, o), mixable[n:]
	}
	byDefault, tuned, gain := total.Workload()
	return &results.Mix{Default: byDefault, Tuned: tuned, Gain: gain}
}

// serving gives the outcome that decides how most of a problem's calls run from now on: its
// own, or that of a problem that wrapped it and has found a faster way.
func (r *run) serving(o results.Outcome) results.Outcome {
	for _, outer := range r.journal.Run().Outcomes {
		if s := r.byProblem[outer.Problem]; s != nil && s.wraps == o.Problem && 2*s.calls > o.Weight && changed(outer) {
			return outer
		}
	}
	return o
}

func changed(o results.Outcome) bool {
	return o.Tuned.Variant.Family != "" && o.Tuned.Variant.String() != o.Default.Variant.String()
}

// sweptSeconds is the default time of all calls, if each problem is timed alone.
func sweptSeconds(outcomes []results.Outcome) (seconds float64) {
	for _, o := range outcomes {
		seconds += o.Weight * o.Default.Time.Median
	}
	return seconds
}

// measureTier times one mix, whose outcomes are sorted by weight. It sums them up as one
// outcome, whose calls are passes.
func (r *run) measureTier(ctx context.Context, tier []results.Outcome, seconds float64) (_ results.Outcome, ok bool) {
	var jobs []worker.Job
	for _, o := range tier {
		job := worker.Job{Problem: o.Problem, Variant: o.Default.Variant, Best: o.Default.Time.Median}
		jobs = append(jobs, job, job)
		if o := r.serving(o); changed(o) {
			jobs[len(jobs)-1] = worker.Job{Problem: o.Problem, Variant: o.Tuned.Variant, Best: o.Tuned.Time.Median}
		}
	}
	// A pass lasts long enough that waiting for its end does not count.
	const shortestPass = 0.002
	passes := min(tier[len(tier)-1].Weight, sweptSeconds(tier)/shortestPass)
	turns := int(math.Round(tier[0].Weight / passes))
	var byDefault, tuned []int
	passSeconds := 0.0
	for turn := range turns {
		for i, o := range tier {
			// Each problem's calls are spread evenly over the pass.
			if calls := int(math.Round(o.Weight / passes)); (turn+1)*calls/turns > turn*calls/turns {
				byDefault, tuned, passSeconds = append(byDefault, 2*i), append(tuned, 2*i+1), passSeconds+o.Default.Time.Median
			}
		}
	}
	limited, cancel := context.WithTimeout(ctx, r.left()+r.grace)
	defer cancel()
	timed, err := r.machine.Mix(limited, jobs, [][]int{byDefault, tuned}, duration(seconds))
	if err != nil || len(timed) < 2 {
		return results.Outcome{}, false
	}
	// The gain is taken round by round, not as a ratio of medians: on a device that alternates between two
	// speeds, each median may fall on either. The tuned time is derived from this gain, so the two still agree.
	gain := sampling.Gain(timed[0].Samples, timed[1].Samples)
	return results.Outcome{
		Weight: sweptSeconds(tier) / passSeconds, Default: results.Measured{Time: results.Timing{Median: timed[0].Seconds}},
		Gain: results.Gain{Ratio: gain.Value, Low: gain.Low, High: gain.High},
	}, true
}
