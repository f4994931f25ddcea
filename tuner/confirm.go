package tuner

import (
	"cmp"
	"context"
	"errors"
	"math"
	"slices"

	"github.com/blastune/blastune/internal/tuning/sampling"
	"github.com/blastune/blastune/internal/tuning/worker"
)

// margin is the least gain for which the profile changes.
const margin = 0.01

// firstRoundShare is the part of a shape's time for rounds that each gets, if many
// challengers need a round of their own before the final one.
const firstRoundShare = 0.5

// A finalist is a trial with its times in interleaved rounds.
type finalist struct {
	*trial
	time    sampling.Estimate
	samples []float64
}

// A verdict is the result of a shape's final round. A finalist that had no part in it is zero.
type verdict struct {
	winner, byDefault, previous finalist
	// substitutes lists the finalists that may serve in the winner's place to save a program, fastest first.
	substitutes []finalist
}

// confirmAll holds the final rounds, the shapes with the most to gain first. It stops
// while there is still time to verify their winners.
func (r *run) confirmAll(ctx context.Context) error {
	defer r.account(inRounds)()
	open := slices.DeleteFunc(slices.Clone(r.named), func(s *shape) bool {
		return s.settled || !s.challenged() || s.pending > 0 || s.verdict != nil && s.verdict.winner.timed()
	})
	slices.SortStableFunc(open, func(a, b *shape) int { return cmp.Compare(b.weightedGain(), a.weightedGain()) })
	// Shapes often have the same winner, which passes the awkward cases only once.
	const distinctWinners = 0.5
	toVerify := 0.0
	for _, g := range r.groups {
		toVerify += r.awkwardCost(g, g.selector.unverified())
	}
	for i, s := range open {
		toVerify += r.ownShapeCost(s) + distinctWinners*r.awkwardCost(s.group, 1)
		if i > 0 && (r.left()+r.grace).Seconds() < toVerify+r.confirmCost(s) {
			break
		}
		if err := r.confirm(ctx, s); err != nil {
			return err
		}
	}
	for _, g := range r.groups {
		g.trimPrograms(func() []int { return r.programsElsewhere(g) })
	}
	return nil
}

// weightedGain is the gain that a final round may confirm, weighted by the shape's part of the run.
func (s *shape) weightedGain() float64 {
	gain := 2.0 // for an incumbent that has failed
	if t := s.incumbent(); t != nil {
		gain = t.seconds / s.timeToBeat()
	}
	return s.group.share * s.weight * (math.Log(max(gain, 1)) + margin)
}

// confirm times the best challengers beside the default and the profiles' choice. The
// fastest of many is lucky in any one round, so many first run a round of their own.
func (r *run) confirm(ctx context.Context, s *shape) (err error) {
	const mostInFinal = 2
	var finalists []finalist
	s.verdict = nil
	// If all finalists fail, the next best get their turn. A round in which none ran is the last.
	for before := math.MaxInt; len(finalists) == 0 && s.best != nil && !s.settled && len(s.ranked()) < before; {
		before = len(s.ranked())
		challengers, seconds := r.challengers(s), r.roundBudget(s)
		if len(challengers) > mostInFinal {
			seconds *= firstRoundShare
			finalists, err = r.round(ctx, challengers, seconds)
			if err != nil {
				return err
			}
			challengers = nil
			for _, f := range finalists[:min(len(finalists), mostInFinal)] {
				challengers = append(challengers, f.trial)
			}
		}
		finalists, err = r.round(ctx, slices.Concat(slices.Compact([]*trial{s.defaultTrial, s.previousTrial}), challengers), seconds)
		if err != nil {
			return err
		}
	}
	if len(finalists) == 0 {
		return nil
	}
	s.verdict = &verdict{
		winner: s.pickWinner(finalists, r.marginAt(s)), substitutes: s.substitutesAmong(finalists),
		byDefault: finalistOf(finalists, s.defaultTrial), previous: finalistOf(finalists, s.previousTrial),
	}
	winner := s.verdict.winner
	// An incumbent may win outside a full portfolio. Its programs are then left for [group.trimPrograms].
	if programs := r.programsOfEntry(winner.trial); s.group.admits(programs) {
		s.group.programs = union(s.group.programs, programs)
	}
	if !r.device.CPU && s.needsChecks(winner.trial) {
		r.compileAwkward(winner.trial)
	}
	return nil
}

// challengers lists the trials that may really be the portfolio's fastest, as many as
// there is time for.
func (r *run) challengers(s *shape) (challengers []*trial) {
	const (
		fewest, most, mostOfABuild = 2, 10, 4
		// A time from the search may be off by so much, and by so many times the device's noise.
		reach, noises = 1.15, 3
	)
	count := min(max(int(firstRoundShare*r.roundBudget(s)/r.roundCost(s)), fewest), most)
	ofBuild, fastest := map[*build]int{}, 0.0
	for _, t := range s.ranked() {
		if !s.group.admits(r.programsOfEntry(t)) && s.incumbent() != nil || t.build.excluded() {
			continue
		}
		fastest = cmp.Or(fastest, t.seconds)
		if len(challengers) == count || t.seconds > fastest*(reach+noises*r.noise) {
			break
		}
		ofBuild[t.build]++
		if !t.incumbent() && ofBuild[t.build] <= mostOfABuild {
			challengers = append(challengers, t)
		}
	}
	return challengers
}

// round times those trials that have not failed, interleaved and on all queues. It returns
// the ones that ran right, fastest first.
func (r *run) round(ctx context.Context, trials []*trial, seconds float64) ([]finalist, error) {
	trials = slices.DeleteFunc(trials, func(t *trial) bool { return !t.timed() || t.shape.settled })
	var jobs []worker.Job
	for _, t := range trials {
		job := t.shape.job(t.variant)
		for job.Queue, job.Best = 0, t.seconds; job.Queue < r.Queues; job.Queue++ {
			jobs = append(jobs, job)
		}
	}
	if len(jobs) == 0 {
		return nil, nil
	}
	limited, cancel := context.WithTimeout(ctx, r.untilDeadline())
	defer cancel()
	timed, err := r.machine.Rounds(limited, jobs, duration(seconds), true)
	switch first := trials[0]; {
	case ctx.Err() != nil:
		return nil, ctx.Err()
	case errors.Is(err, context.DeadlineExceeded):
		return nil, r.giveUp(first.shape, errUnconfirmed)
	case err != nil:
		if err := r.handleError(first, err); err != nil {
			return nil, err
		}
		return r.round(ctx, trials, seconds)
	}
	finalists, again := make([]finalist, len(trials)), false
	for i, t := range trials {
		var failure worker.Result
		finalists[i], failure = r.joinQueues(t, timed[i*r.Queues:][:r.Queues])
		switch {
		case !failure.Failed():
			t.retries = 0
		case t.retry(failure):
			again = true
		default:
			err = errors.Join(err, r.fail(t, failure))
		}
	}
	if again && err == nil {
		return r.round(ctx, trials, seconds)
	}
	finalists = slices.DeleteFunc(finalists, func(f finalist) bool { return !f.timed() })
	slices.SortStableFunc(finalists, func(a, b finalist) int { return cmp.Compare(a.time.Value, b.time.Value) })
	return finalists, err
}

// joinQueues pools a trial's samples on all queues. The failure is its gravest one, or zero.
func (r *run) joinQueues(t *trial, onQueues []worker.Result) (f finalist, failure worker.Result) {
	f.trial = t
	for _, result := range onQueues {
		for _, sample := range result.Samples {
			f.samples = append(f.samples, fiveDigits(r.toCaller(sample, result)))
		}
		if result.Failed() && failure.Status != worker.Wrong {
			failure = result
		}
	}
	f.time = sampling.Median(f.samples)
	return f, failure
}

func finalistOf(finalists []finalist, t *trial) finalist {
	if i := slices.IndexFunc(finalists, func(f finalist) bool { return f.trial == t }); i >= 0 {
		return finalists[i]
	}
	return finalist{}
}

// marginAt is the least gain by which a challenger wins. A default that wraps another
// problem is timed as that was before the run, and will gain what that gains.
func (r *run) marginAt(s *shape) float64 {
	if part := r.byProblem[s.wraps]; part != nil && part.incumbent() != nil && s.incumbent() == s.defaultTrial {
		return max(part.incumbent().seconds/part.timeToBeat(), 1)*(1+margin) - 1
	}
	return margin
}

// toleratedSlowdown is the factor by which a shape's time may exceed its incumbent's to save a program.
const toleratedSlowdown = 1.08

// substitutesAmong keeps the finalists that are nearly as fast as the incumbent, and no slower
// than a stored entry.
func (s *shape) substitutesAmong(finalists []finalist) []finalist {
	incumbent := finalistOf(finalists, s.incumbent())
	if incumbent.trial == nil {
		return finalists
	}
	limit := incumbent.time.Value
	if !s.stored {
		limit *= toleratedSlowdown
	}
	return slices.DeleteFunc(slices.Clone(finalists), func(f finalist) bool { return f.time.Value > limit })
}

// pickWinner keeps the incumbent unless another finalist is significantly faster.
func (s *shape) pickWinner(finalists []finalist, margin float64) finalist {
	incumbent := finalistOf(finalists, s.incumbent())
	if incumbent.trial == nil {
		return finalists[0]
	}
	for _, f := range finalists {
		if sampling.FasterInRounds(f.samples, incumbent.samples, margin) && f.time.Value < incumbent.time.Value {
			return f
		}
	}
	return incumbent
}
