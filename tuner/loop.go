package tuner

import (
	"context"
	"errors"
	"slices"
	"time"
)

// search compiles and sweeps until nothing promises a gain, or the rest of the budget is
// needed to confirm the winners.
func (r *run) search(ctx context.Context) error {
	step := r.stepInParallel
	if r.device.CPU {
		step = r.stepInTurns
	}
	defer r.discardCompiles()
	for more := true; more && r.maySearch(); {
		var err error
		more, err = step(ctx)
		if err == nil {
			err = errors.Join(ctx.Err(), r.control(ctx))
		}
		if err == nil && more {
			err = r.calibrateChecks(ctx)
		}
		if err != nil {
			return err
		}
	}
	r.cutShort = !r.maySearch() || !r.mayCompile()
	return nil
}

// stepInParallel serves a GPU: the host's cores compile and plan while the device times.
// It reports whether there is more to do.
func (r *run) stepInParallel(ctx context.Context) (more bool, err error) {
	if err := r.collect(ctx, 0); err != nil {
		return false, err
	}
	batch := r.nextBatch(worthwhile)
	// mostTrials keeps an idle device from filling the journal with timings of little promise.
	const mostTrials = 30_000
	if len(batch) == 0 && len(r.compiles) > 0 && len(r.journal.Run().Trials) < mostTrials {
		batch = r.nextBatch(whileIdle)
	}
	if len(batch) > 0 {
		defer r.report(batch[0].shape.group)
		return true, r.sweep(ctx, batch, r.proposeWhileMeasuring)
	}
	more, err = r.propose(never)
	if err != nil || len(r.compiles) == 0 || r.anyDue() {
		return more, err
	}
	defer r.account(inCompiles)()
	return true, r.collect(ctx, pollInterval)
}

// proposeWhileMeasuring proposes programs until a batch has been measured, and one at least.
func (r *run) proposeWhileMeasuring(measured func() bool) error {
	asked := 0
	_, err := r.propose(func() bool {
		asked++
		return asked > 1 && measured()
	})
	return err
}

// stepInTurns serves a CPU device, whose cores cannot compile during a timing. It compiles
// a batch of programs, and then sweeps for at most as long as that took.
func (r *run) stepInTurns(ctx context.Context) (more bool, err error) {
	sweep := func() (bool, error) {
		batch, began := r.nextBatch(worthwhile), r.machine.Now()
		if len(batch) == 0 {
			return false, nil
		}
		defer r.report(batch[0].shape.group)
		defer func() { r.sweepCredit -= r.machine.Now().Sub(began) }()
		return true, r.sweep(ctx, batch, idle)
	}
	if r.sweepCredit > 0 {
		more, err = sweep()
		if more || err != nil {
			return more, err
		}
	}
	more, err = r.propose(never)
	if err != nil {
		return false, err
	}
	if len(r.compiles) == 0 {
		swept, err := sweep()
		return more || swept, err
	}
	began := r.machine.Now()
	err = r.awaitCompiles(ctx, r.maySearch)
	r.sweepCredit = r.machine.Now().Sub(began)
	return true, err
}

// pollInterval is how often a run that waits for compilers looks at its budget.
const pollInterval = 100 * time.Millisecond

// never lets propose go on to its end.
func never() bool { return false }

// idle is what the host does during a sweep that it must not disturb.
func idle(func() bool) error { return nil }

func (r *run) anyDue() bool {
	return slices.ContainsFunc(r.groups, func(g *group) bool { return len(g.due) > 0 })
}

// drain times the trials of a group that were required after the search, while inTime says so.
func (r *run) drain(ctx context.Context, g *group, inTime func() bool) (err error) {
	for err == nil && inTime() {
		batch := r.dueBatch(g)
		if len(batch) > 0 {
			err = r.sweep(ctx, batch, idle)
			continue
		}
		b := g.mostWanted()
		if b == nil {
			break
		}
		r.compile(g, b)
		err = r.awaitCompiles(ctx, inTime)
	}
	return err
}

// dropPending abandons the trials that the search did not get to. Those of incumbents stay
// where a challenger has a time, since a final round needs them.
func (g *group) dropPending() {
	dropped := func(t *trial) bool {
		return t.status == "" && (t.shape.training || !t.incumbent() || t.shape.best == nil)
	}
	g.due = slices.DeleteFunc(g.due, dropped)
	for _, b := range g.wanted {
		b.waiting = slices.DeleteFunc(b.waiting, dropped)
	}
	for _, s := range g.shapes {
		s.trials = slices.DeleteFunc(s.trials, func(t *trial) bool {
			if !dropped(t) {
				return false
			}
			delete(s.byName, t.name)
			if s.bySignature[t.signature] == t {
				delete(s.bySignature, t.signature)
			}
			s.pending--
			return true
		})
	}
}

// conclude turns what the search has found into entries and selectors. Whatever fails its
// verification is struck out, and the next best gets its turn.
func (r *run) conclude(ctx context.Context) error {
	r.concluding = true
	for _, g := range r.groups {
		g.dropPending()
	}
	r.reweigh()
	for _, g := range r.groups {
		g.choosePortfolio()
		r.reserveForUntuned(g)
	}
	groups := r.evaluableFirst()
	for progress := true; progress && r.inTime(); {
		trials := len(r.journal.Run().Trials)
		for i, g := range groups {
			err := errors.Join(r.drain(ctx, g, r.inTime), r.catchUp(ctx, g))
			if err == nil {
				err = r.fitSelector(ctx, g, r.selectorAllowance(groups[i:]))
			}
			if err != nil {
				return err
			}
		}
		if err := r.confirmAll(ctx); err != nil {
			return err
		}
		var err error
		progress, err = r.verifyAll(ctx)
		if err != nil {
			return err
		}
		// A failure may have left a fallback to time, or a settled shape open again.
		progress = progress || len(r.journal.Run().Trials) > trials
	}
	return nil
}
