package tuner

import (
	"context"
	"errors"
	"slices"
	"sync"
	"time"

	"github.com/blastune/blastune/measure"
	"github.com/blastune/blastune/results"
)

func (r *run) loop(ctx context.Context) error {
	for r.fill(); len(r.queue) > 0; r.fill() {
		if err := ctx.Err(); err != nil {
			return err
		}
		s := r.pop(ctx)
		if s.task.stage == settled {
			continue
		}
		err := r.take(ctx, s)
		if failure, ok := errors.AsType[sessionError](err); ok && ctx.Err() == nil {
			err = r.recover(s, failure.error)
		}
		if err != nil {
			return err
		}
		r.report(s.task)
	}
	return nil
}

// sessionError marks the failure of a step, as against that of the whole run.
type sessionError struct{ error }

func (e sessionError) Unwrap() error { return e.error }

// recover goes on after a step that was cut off, or whose problem cannot run.
func (r *run) recover(s step, err error) error {
	if !errors.Is(err, context.DeadlineExceeded) {
		return r.giveUp(s.task, err)
	}
	if r.device.CPU {
		r.session.Discard() // the next timing would wait for a compile that hangs
	}
	if s.attempt == nil || s.firstTry {
		return r.giveUp(s.task, errOutOfTime)
	}
	return nil
}

// pop takes the next step. Where compiles go on during timings, a trial whose
// variant is ready overtakes those that are not.
func (r *run) pop(ctx context.Context) step {
	ready := func(s step) bool { return s.attempt != nil && r.session.Ready(s.task.job(s.attempt.variant)) }
	for !r.device.CPU && r.queue[0].attempt != nil && r.left().Seconds() > r.reserve() && ctx.Err() == nil {
		if i := slices.IndexFunc(r.queue, ready); i >= 0 {
			s := r.queue[i]
			r.queue = slices.Delete(r.queue, i, i+1)
			return s
		}
		time.Sleep(2 * time.Millisecond)
	}
	return shift(&r.queue)
}

// take carries out a step within the time that it may have.
func (r *run) take(ctx context.Context, s step) error {
	allowed := r.left() + r.grace
	if s.attempt != nil {
		defer func() { s.task.pending-- }()
	}
	if s.attempt != nil && !s.firstTry {
		// A search that runs late must leave the final rounds their time.
		if allowed -= duration(r.reserve()) + r.grace/2; allowed < r.grace/4 {
			return nil
		}
	}
	// However short the budget, one problem is tuned.
	if s.task != r.tasks[0] || s.attempt != nil && !s.firstTry {
		if allowed <= 0 {
			return sessionError{context.DeadlineExceeded}
		}
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeout(ctx, allowed)
		defer cancel()
	}
	if s.attempt == nil {
		return r.settle(ctx, s.task)
	}
	if err := r.try(ctx, s); err != nil {
		return err
	}
	return r.control(ctx, s.task)
}

// try times a variant on each queue that it has yet to run on.
func (r *run) try(ctx context.Context, s step) error {
	t, a, began := s.task, s.attempt, time.Now()
	for a.status == "" {
		job, best := t.job(a.variant), t.bestSeconds()*max(r.drift, 1)
		job.Queue = len(a.times)
		if s.firstTry {
			best = 0
		}
		var result measure.Result
		var err error
		r.planWhile(func() { result, err = r.session.Trial(ctx, job, best) })
		if err != nil {
			return sessionError{err}
		}
		if err := r.recordTrial(t, a, job.Queue, result); err != nil {
			return err
		}
	}
	r.trialOverhead.add(time.Since(began).Seconds() - t.launchCost())
	return nil
}

// planWhile lets the strategies think during a measurement, unless they would
// take the device's cores from it.
func (r *run) planWhile(measurement func()) {
	var measuring sync.WaitGroup
	measuring.Go(measurement)
	if !r.device.CPU {
		r.fill()
	}
	measuring.Wait()
}

func (r *run) recordTrial(t *task, a *attempt, queue int, result measure.Result) error {
	const keptSamples = 32
	trial := results.Trial{
		Problem: t.key.Problem, Variant: a.variant, Status: results.Status(result.Status), Message: result.Message, Queue: queue,
		Time:    results.Timing{Median: result.Seconds, Low: result.Low, High: result.High},
		Compile: result.Compile, Elapsed: r.elapsed(),
	}
	trial.Time.Samples = slices.Clone(result.Samples[:min(len(result.Samples), keptSamples)])
	if result.Status == measure.LaunchFailed {
		trial.Status = results.Crash
	}
	t.absorb(trial)
	return r.record(trial)
}
