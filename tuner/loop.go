package tuner

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/blastune/blastune/results"
)

func (r *run) loop(ctx context.Context) error {
	for r.fill(); len(r.queue) > 0; r.fill() {
		if err := ctx.Err(); err != nil {
			return err
		}
		s := r.pop(ctx)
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
	if s.attempt != nil {
		defer func() { s.task.pending-- }()
	}
	if s.task.stage == settled {
		return nil
	}
	start, end := r.limits(s)
	if start <= 0 {
		return sessionError{context.DeadlineExceeded}
	}
	ctx, cancel := context.WithTimeout(ctx, end)
	defer cancel()
	if s.attempt == nil {
		return r.settle(ctx, s.task)
	}
	if err := r.try(ctx, s); err != nil {
		return err
	}
	return r.control(ctx, s.task)
}

// limits says how soon a step must start and end, so that trials leave the final
// rounds their time. Until one task is tuned, a short budget stretches.
func (r *run) limits(s step) (start, end time.Duration) {
	end = r.left() + r.grace
	stretched := max(end, r.stretch-time.Since(r.start))
	tuned := func(o results.Outcome) bool { return o.Failure == "" }
	switch {
	case s.attempt == nil && slices.ContainsFunc(r.journal.Run().Outcomes, tuned):
		return end, end
	case s.attempt == nil:
		return stretched, stretched
	case !s.firstTry:
		end -= duration(r.owed()) + r.grace/2
		return end - r.grace/4, end
	case s.task == r.tasks[0]:
		end = stretched
	case s.task.best() == nil:
		end -= duration(r.owed())
	}
	// A final round takes longer than a first try, so what is this slow would only starve the others.
	if s.task.best() == nil && len(r.tasks) > 1 {
		return end, min(end, stretched/2)
	}
	return end, end
}
