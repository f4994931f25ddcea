package tuner

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/blastune/blastune/internal/tuning/worker"
	"github.com/blastune/blastune/results"
)

// awkwardKey names what one pass of the awkward cases proves: a variant, in a group's
// batched or plain calls. A user's kernel has other cases at each of its shapes.
type awkwardKey struct {
	group   *group
	shape   *shape
	variant string
	batched bool
}

func awkwardKeyOf(t *trial) awkwardKey {
	key := awkwardKey{group: t.shape.group, variant: t.name, batched: t.shape.key.Batch > 0}
	if t.shape.key.SourceHash != "" {
		key.shape = t.shape
	}
	return key
}

// needsChecks is false for what is in the profile already.
func (s *shape) needsChecks(t *trial) bool { return !s.stored || t != s.previousTrial }

// verified reports whether a trial may be stored. One whose variant is faulty at another
// shape has lost its time: see [run.enterFailure].
func (r *run) verified(t *trial) bool {
	return t.timed() && (!t.shape.needsChecks(t) || t.checked && r.passedAwkward[awkwardKeyOf(t)])
}

// compileAwkward lets the compilers prepare a verification while the device is still timing.
func (r *run) compileAwkward(t *trial) {
	if key := awkwardKeyOf(t); !r.compiledAwkward[t.build] && !r.passedAwkward[key] {
		r.compiledAwkward[t.build] = true
		r.machine.Submit(&worker.Task{Step: worker.CompileAwkward, Job: t.shape.job(t.variant)})
	}
}

// verification is the state of the checks that run side by side in all workers.
type verification struct {
	*run
	tasks   map[*worker.Task]*trial
	awkward map[awkwardKey]bool
}

// verifyAll checks the winners and the selectors' variants, and stores each as soon as it has
// passed. It reports whether there was anything to check or to store.
func (r *run) verifyAll(ctx context.Context) (progress bool, err error) {
	defer r.account(inVerifying)()
	defer r.machine.Discard()
	v := r.newVerification()
	for _, g := range r.groups {
		if g.selector.open() {
			for _, t := range g.selector.examples {
				v.request(t)
			}
		}
	}
	open := slices.DeleteFunc(slices.Clone(r.named), func(s *shape) bool { return s.settled || s.verdict == nil || !s.verdict.winner.timed() })
	slices.SortStableFunc(open, func(a, b *shape) int { return cmp.Compare(b.weightedGain(), a.weightedGain()) })
	for _, s := range open {
		v.request(s.verdict.winner.trial)
	}
	progress = len(open)+len(v.tasks) > 0
	// Rewriting the profile takes a while, so winners are stored a second's worth at a time.
	for storedAt := r.machine.Now(); len(v.tasks) > 0 && r.inTime() && err == nil; {
		err = v.collect(ctx)
		if r.machine.Now().Sub(storedAt) > time.Second && err == nil {
			storedAt, err = r.machine.Now(), r.commit()
		}
	}
	if err != nil {
		return false, err
	}
	return progress, r.commit()
}

// calibrateChecks measures, once, how much longer checks at a winner's own shape take than
// was guessed. The guess knows nothing of the host's speed, and in a long list of large
// shapes the checks take much of the budget. It gives each worker one likely winner to check.
func (r *run) calibrateChecks(ctx context.Context) error {
	const (
		// It acts while checks that are so many times slower than guessed would still fit.
		worstSlowdown = 5
		// It takes at most this part of all checks, and is not worth while if those take next to no time.
		mostOfChecks, leastOfBudget = 0.25, 0.02
		fewest                      = 4
	)
	// Giving every named shape a challenger comes first.
	if r.checksCalibrated || slices.ContainsFunc(r.named, (*shape).awaitsChallenger) {
		return nil
	}
	shapes := slices.DeleteFunc(slices.Clone(r.named), func(s *shape) bool {
		return s.settled || !s.challenged() || s.portfolioBest == nil || !s.needsChecks(s.portfolioBest)
	})
	total := r.ownShapeCosts(shapes)
	if total < leastOfBudget*r.budget.Seconds() || worstSlowdown*total < r.searchLeft.Seconds() {
		return nil
	}
	// Checks of like cost keep all workers busy until the end.
	slices.SortStableFunc(shapes, func(a, b *shape) int { return cmp.Compare(r.ownShapeCost(a), r.ownShapeCost(b)) })
	end, count := 0, max(r.machine.Compilers(), fewest)
	for allowance := mostOfChecks * total; allowance >= r.ownShapeCost(shapes[end]); end++ {
		allowance -= r.ownShapeCost(shapes[end])
	}
	if end < count {
		return nil
	}
	shapes, r.checksCalibrated = shapes[end-count:end], true
	if err := r.awaitCompiles(ctx, r.maySearch); err != nil || !r.maySearch() {
		return err
	}
	defer r.account(inVerifying)()
	defer r.machine.Discard()
	v, began, guess := r.newVerification(), r.machine.Now(), r.ownShapeCosts(shapes)
	for _, s := range shapes {
		if s.portfolioBest != nil {
			v.submit(worker.CheckOwnShape, s.portfolioBest)
		}
	}
	var err error
	for len(v.tasks) > 0 && r.maySearch() && err == nil {
		err = v.collect(ctx)
		r.checkSlowdown = max(r.machine.Now().Sub(began).Seconds()/guess, 1)
	}
	return err
}

func (r *run) newVerification() verification {
	return verification{run: r, tasks: map[*worker.Task]*trial{}, awkward: map[awkwardKey]bool{}}
}

// collect takes in the checks that have ended. It waits a short while for one.
func (v verification) collect(ctx context.Context) (err error) {
	for _, task := range v.machine.Collect(ctx, pollInterval) {
		err = errors.Join(err, v.take(task))
	}
	return errors.Join(err, ctx.Err())
}

func (v verification) request(t *trial) {
	if v.verified(t) {
		return
	}
	if key := awkwardKeyOf(t); !v.passedAwkward[key] && !v.awkward[key] {
		v.awkward[key] = true
		v.submit(worker.CheckAwkward, t)
	}
	if !t.checked {
		v.submit(worker.CheckOwnShape, t)
	}
}

func (v verification) submit(step worker.Step, t *trial) {
	task := &worker.Task{Step: step, Job: t.shape.job(t.variant)}
	v.tasks[task] = t
	v.machine.Submit(task)
}

func (v verification) take(task *worker.Task) error {
	t := v.tasks[task]
	delete(v.tasks, task)
	switch {
	case t == nil:
	case task.Err == nil && task.Result.Status == worker.Wrong && t.status != results.Wrong:
		return v.fail(t, task.Result)
	case !t.timed():
	case task.Err != nil:
		t.retries++
		if t.retries > 1 {
			return v.giveUp(t.shape, fmt.Errorf("its winner could not be verified: %w", task.Err))
		}
		v.submit(task.Step, t)
	case task.Result.Failed() && t.retry(task.Result):
		v.submit(task.Step, t)
	case task.Result.Failed() && task.Step == worker.CheckAwkward && t.shape.key.SourceHash == "":
		// Whatever the cause, the variant would fail again for each of the group's other shapes.
		g := t.shape.group
		err := v.fail(t, task.Result)
		g.faulty[t.name] = t
		for _, same := range g.elsewhere(t, false) {
			err = errors.Join(err, v.fail(same, task.Result))
		}
		return err
	case task.Result.Failed():
		return v.fail(t, task.Result)
	case task.Step == worker.CheckAwkward:
		v.passedAwkward[awkwardKeyOf(t)] = true
	default:
		t.checked = true
	}
	return nil
}
