package worker

import (
	"errors"
	"fmt"
	"time"

	"github.com/blastune/blastune/internal/runtime/engine"
	"github.com/blastune/blastune/internal/tuning/oracle"
	"github.com/blastune/blastune/internal/tuning/timing"
)

// run is a job in a worker.
type run struct {
	*worker
	subject
	job    Job
	engine *engine.Engine
	// shallow is set if the timing will not be preceded by checkOwnShape.
	shallow bool
	// firstUse is set if the worker has not run the job's programs before.
	firstUse bool
	// pooled is set once the job has a timer on the pool's operands.
	pooled bool
	result Result
	// fatal is an error that is not the variant's fault.
	fatal error
}

// failure is an error with the status that it earns. Without one, it is fatal.
type failure struct {
	status Status
	error
}

func (f failure) Unwrap() error { return f.error }

// newRun goes on from what a compiler has found.
func (w *worker) newRun(job Job, ahead Result) *run {
	ahead.Status, ahead.Variant = OK, job.Variant
	r := &run{worker: w, job: job, engine: w.engines[min(max(job.Queue, 0), len(w.engines)-1)], result: ahead}
	if job.Custom != nil {
		r.subject = kernel{r}
	} else {
		r.subject = &routine{run: r}
	}
	return r
}

// try does a step, unless an earlier one failed, and records how it ends.
func (r *run) try(step func() error) {
	if !r.going() {
		return
	}
	err := step()
	if err == nil {
		return
	}
	status := Crashed // the driver failed after it had accepted a launch
	if f, ok := errors.AsType[failure](err); ok {
		status = f.status
	} else if errors.Is(err, oracle.ErrWrong) {
		status = Wrong
	} else if errors.Is(err, timing.ErrNoTime) {
		status = LaunchFailed
	}
	if status == "" {
		r.fatal = err
	}
	r.result.Status, r.result.Message = status, shorten(err.Error())
	r.result.setSamples(nil)
}

func (r *run) going() bool { return r.result.Status == OK }

func (r *run) countCompile(start time.Time) { r.result.Compile += time.Since(start).Seconds() }

// refusal judges the error of an enqueue. The worker is sound if its queue still drains.
func (r *run) refusal(err error) error {
	if err == nil {
		return nil
	}
	if broken := r.engine.Queue().Finish(); broken != nil {
		return fmt.Errorf("%w, and then %w", err, broken)
	}
	return failure{LaunchFailed, err}
}
