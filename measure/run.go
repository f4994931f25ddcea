package measure

import (
	"errors"
	"fmt"
	"time"

	"github.com/blastune/blastune/cl"
	"github.com/blastune/blastune/internal/kernel/plan"
	"github.com/blastune/blastune/internal/kernel/registry"
	"github.com/blastune/blastune/internal/runtime/engine"
	"github.com/blastune/blastune/internal/tuning/oracle"
)

// run is a job in a worker.
type run struct {
	*worker
	job    Job
	engine *engine.Engine
	// prepared is the plan for the job's own shape.
	prepared *engine.Prepared
	result   Result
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
	return &run{worker: w, job: job, engine: w.engines[min(max(job.Queue, 0), len(w.engines)-1)], result: ahead}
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
	}
	if status == "" {
		r.fatal = err
	}
	r.result.Status, r.result.Message = status, shorten(err.Error())
	r.result.setSamples(nil)
}

func (r *run) going() bool { return r.result.Status == OK }

// build compiles the variant, or the engine's own choice, for a request.
func (r *run) build(request plan.Request) (p *engine.Prepared, err error) {
	r.begin(compiling, compileLimit)
	defer r.countCompile(time.Now())
	if r.job.Variant.Family == "" {
		p, err = r.engine.Choose(request)
	} else if _, err = registry.Plan(r.device, request, r.job.Variant); err != nil {
		return nil, failure{Invalid, err}
	} else {
		p, err = r.engine.Prepare(request, r.job.Variant)
	}
	_, refused := errors.AsType[*cl.BuildError](err)
	_, byDriver := errors.AsType[cl.Status](err)
	switch {
	case err == nil:
		return p, nil
	case r.job.Variant.Family == "":
		// Every default was tried, so a case that none suits is not to be passed over.
		return nil, failure{BuildFailed, errors.New(err.Error())}
	case errors.Is(err, plan.ErrUnsuited):
		return nil, failure{Invalid, err}
	case byDriver && !refused:
		return nil, failure{LaunchFailed, err}
	}
	return nil, failure{BuildFailed, err}
}

func (r *run) countCompile(start time.Time) { r.result.Compile += time.Since(start).Seconds() }

// prepare compiles the plan for the job's own shape.
func (r *run) prepare() (err error) {
	if r.job.Custom != nil {
		_, err = r.buildCustom(r.job.Custom.Timed.Launch)
		return err
	}
	if r.prepared, err = r.build(oracle.Request(r.engine, oracle.Plain(r.job.Problem, oracle.Integers))); err != nil {
		return err
	}
	r.result.Variant = r.prepared.Variant
	return nil
}

// launch enqueues a plan.
func (r *run) launch(p *engine.Prepared, call *engine.Call, s engine.Sync) error {
	return r.refusal(r.engine.Run(p, call, s))
}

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
