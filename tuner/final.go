package tuner

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/blastune/blastune/internal/tuning/sampling"
	"github.com/blastune/blastune/kernels"
	"github.com/blastune/blastune/measure"
)

// settle holds final rounds until one has a winner that passes the awkward cases.
func (r *run) settle(ctx context.Context, t *task) error {
	began := time.Now()
	for len(t.ranked) > 0 {
		f, err := r.finalRound(ctx, t)
		if err != nil {
			return err
		}
		winner := f.winner(t)
		if err := r.vet(ctx, t, winner.attempt); err != nil {
			return err
		}
		if winner.ok() {
			overhead := time.Since(began).Seconds() - r.roundCost(t)
			r.overheadOf(t.key.Op).add(overhead)
			r.overheadOf("").add(overhead)
			return r.crown(t, f, winner)
		}
	}
	if r.spare() > 0 && slices.ContainsFunc(t.defaults, func(v kernels.Variant) bool { return t.find(v) == nil }) {
		t.stage = searching // on to the fallbacks
		return nil
	}
	return r.giveUp(t, t.whyNone())
}

// needsVetting is false for what is in the profile already.
func (t *task) needsVetting(a *attempt) bool {
	return a != nil && (!t.stored || a != t.find(t.previous))
}

// vet puts a winner through the awkward cases.
func (r *run) vet(ctx context.Context, t *task, a *attempt) error {
	if !t.needsVetting(a) {
		return nil
	}
	result, err := r.session.Verify(ctx, t.job(a.variant))
	switch {
	case err != nil:
		return sessionError{err}
	case result.Status != measure.OK:
		return r.recordTrial(t, a, 0, result)
	}
	return nil
}

// finalRound times the best challengers beside the default and the present choice.
// The fastest of many is lucky in any one round, so many first run a heat.
func (r *run) finalRound(ctx context.Context, t *task) (field, error) {
	const finalists = 2
	holders := slices.Compact(slices.DeleteFunc([]*attempt{t.standard(), t.find(t.previous)}, func(a *attempt) bool { return !a.ok() }))
	challengers, seconds := r.challengers(t, holders), r.roundBudget()
	if len(challengers) > finalists {
		seconds /= 2
		heat, err := r.round(ctx, t, challengers, seconds)
		if err != nil {
			return nil, err
		}
		challengers = nil
		for _, f := range heat[:min(len(heat), finalists)] {
			challengers = append(challengers, f.attempt)
		}
	}
	return r.round(ctx, t, append(holders, challengers...), seconds)
}

// challengers lists the attempts that may really be the fastest, as many as there
// is time for.
func (r *run) challengers(t *task, holders []*attempt) (challengers []*attempt) {
	const fewest, most, reach = 2, 10, 1.15
	room := min(max(int(r.roundBudget()/2/t.launchCost()), fewest), most)
	for _, a := range t.ranked {
		if len(challengers) == room || a.seconds() > t.bestSeconds()*(reach+3*r.noise) {
			break
		}
		if !slices.Contains(holders, a) {
			challengers = append(challengers, a)
		}
	}
	return challengers
}

// round times attempts interleaved, on all queues, and records those that fail.
func (r *run) round(ctx context.Context, t *task, attempts []*attempt, seconds float64) (field, error) {
	var jobs []measure.Job
	for _, a := range attempts {
		job := t.job(a.variant)
		for job.Queue = 0; job.Queue < t.queues; job.Queue++ {
			jobs = append(jobs, job)
		}
	}
	if len(jobs) == 0 {
		return nil, nil
	}
	timed, err := r.session.Rounds(ctx, jobs, duration(seconds))
	if err != nil {
		return nil, sessionError{err}
	}
	f := make(field, len(attempts))
	for i, result := range timed {
		entrant := &f[i/t.queues]
		entrant.attempt, entrant.samples = attempts[i/t.queues], append(entrant.samples, result.Samples...)
		entrant.time = sampling.Median(entrant.samples)
		if result.Status != measure.OK && entrant.ok() {
			err = errors.Join(err, r.recordTrial(t, entrant.attempt, jobs[i].Queue, result))
		}
	}
	return f.ranked(), err
}

func (t *task) whyNone() error {
	if standard := t.standard(); standard != nil {
		return fmt.Errorf("no variant ran right; the default's failure was %q: %s", standard.status, standard.message)
	}
	return errors.New("no kernel can run it on this device")
}
