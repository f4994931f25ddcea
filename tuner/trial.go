package tuner

import (
	"context"
	"slices"
	"sync"
	"time"

	"github.com/blastune/blastune/measure"
	"github.com/blastune/blastune/results"
)

// try times a variant on each queue that it has yet to run on.
func (r *run) try(ctx context.Context, s step) error {
	t, a, began := s.task, s.attempt, time.Now()
	// A problem's first trial also sets up its data. On a CPU device, compiling outweighs that.
	typical := r.device.CPU || t.best() != nil
	for a.status == "" {
		job, best := t.job(a.variant), t.bestSeconds()*max(r.drift, 1)
		job.Queue = len(a.times)
		if s.firstTry {
			best = 0
		}
		var result measure.Result
		var err error
		r.planWhile(func() { result, err = r.session.Trial(ctx, job, best) })
		if err == nil && result.Status == measure.Crashed {
			err = stopping(ctx)
		}
		if err != nil {
			return sessionError{err}
		}
		if err := r.recordTrial(t, a, job.Queue, result); err != nil {
			return err
		}
	}
	if typical {
		r.trialOverhead.add(time.Since(began).Seconds() - t.launchCost())
	}
	return nil
}

// stopping gives ctx a moment to end. A cluster's scheduler signals all of a job's
// processes at once, and a worker that dies of that has not crashed.
func stopping(ctx context.Context) error {
	select {
	case <-ctx.Done():
	case <-time.After(50 * time.Millisecond):
	}
	return ctx.Err()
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
