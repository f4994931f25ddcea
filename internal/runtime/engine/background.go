package engine

import (
	"context"
	"errors"
	"maps"
	"slices"
	"sync"
	"time"

	"github.com/blastune/blastune/internal/kernel/plan"
)

// Compile is [Engine.Choose] that also does the compiling that a CPU driver leaves
// to a kernel's first launch. It enqueues nothing on the engine's queue.
func (e *Engine) Compile(r plan.Request) (*Prepared, error) {
	if p := e.lookup(&r); p != nil {
		return p, nil
	}
	p, err := e.prepare(r, func() (*builtPlan, error) { return e.builder(compileMissing).chooseAndWarmUp(r) })
	if err != nil {
		return nil, err
	}
	return e.remember(p), nil
}

func (b builder) chooseAndWarmUp(r plan.Request) (*builtPlan, error) {
	p, err := b.choose(r)
	if err == nil && !b.startsAtOnce(p) {
		err = b.warmUp(r, p)
	}
	return p, err
}

// warmUp launches a plan's kernels once, on zeros and at the smallest size that needs them all.
func (b builder) warmUp(r plan.Request, p *builtPlan) error {
	b.mode = failIfMissing
	for _, period := range shrinkPeriods {
		small := shrink(r, period)
		if similar, err := b.buildVariant(b.device, small, p.variant); err == nil && launchesAll(similar, p) {
			r, p = small, similar
			break
		}
	}
	return b.runPrivately(r, p, hostCall{scalars: [plan.MaxScalars]complex128{1}})
}

// launchesAll reports whether p launches every kernel that other does, with the same work-groups.
func launchesAll(p, other *builtPlan) bool {
	return !slices.ContainsFunc(other.launches, func(wanted builtLaunch) bool {
		return !slices.ContainsFunc(p.launches, func(l builtLaunch) bool {
			return l.program == wanted.program && l.name == wanted.name && l.size.Local == wanted.size.Local
		})
	})
}

// Compiled is the outcome of one request of [Engine.CompileAll].
type Compiled struct {
	// Index is the request's place in the list.
	Index    int
	Prepared *Prepared
	Err      error
	Took     time.Duration
}

// CompileAll compiles for several requests, in parallel where the driver allows, and reports
// each outcome, one at a time. It fails only if ctx ends or the engine is closed, and waits for
// the compiles that have begun even then.
func (e *Engine) CompileAll(ctx context.Context, requests []plan.Request, report func(Compiled)) error {
	var running sync.WaitGroup
	defer running.Wait()
	var reporting sync.Mutex
	for i, r := range requests {
		if err := e.acquireCompiler(ctx); err != nil {
			return err
		}
		running.Go(func() {
			defer e.releaseCompiler()
			start := time.Now()
			p, err := e.Compile(r)
			outcome := Compiled{Index: i, Prepared: p, Err: err, Took: time.Since(start)}
			reporting.Lock()
			defer reporting.Unlock()
			report(outcome)
		})
	}
	return nil
}

// acquireCompiler waits until the library runs fewer compiles than is worthwhile.
func (e *Engine) acquireCompiler(ctx context.Context) error {
	if err := context.Cause(ctx); err != nil {
		return err
	}
	select {
	case e.library.compilers <- struct{}{}:
		if isClosed(e.closing) {
			e.releaseCompiler()
			return ErrClosed
		}
		return nil
	case <-ctx.Done():
		return context.Cause(ctx)
	case <-e.closing:
		return ErrClosed
	}
}

func (e *Engine) releaseCompiler() { <-e.library.compilers }

// job is a compile in the background. The engine's lock guards it.
type job struct {
	// standIn serves the request meanwhile, once one is found.
	standIn *Prepared
	// failed is set when the compile has ended without a plan.
	failed bool
}

// maxJobs bounds the requests that wait for a compile. Later ones get their turn when
// they come again; most of them need the same few programs.
const maxJobs = 64

// ChooseIfReady is [Engine.Choose] that waits for no compile. If the plan needs one, it
// starts that in the background and returns nil.
func (e *Engine) ChooseIfReady(r plan.Request) (*Prepared, error) {
	if p := e.lookup(&r); p != nil {
		return p, nil
	}
	e.mu.Lock()
	j := e.jobs[r]
	failed := j != nil && j.failed
	if failed {
		delete(e.jobs, r)
	}
	e.mu.Unlock()
	switch {
	case failed:
		return e.Choose(r) // for the error
	case j != nil:
		return nil, nil
	}
	p, err := e.prepare(r, func() (*builtPlan, error) {
		b := e.builder(failIfMissing)
		built, err := b.choose(r)
		if err == nil && !b.startsAtOnce(built) {
			err = errNotBuilt
		}
		return built, err
	})
	switch {
	case errors.Is(err, errNotBuilt):
		e.startJob(r)
		return nil, nil
	case err != nil:
		return nil, err
	}
	return e.remember(p), nil
}

func (e *Engine) startJob(r plan.Request) {
	e.mu.Lock()
	defer e.mu.Unlock()
	if len(e.jobs) >= maxJobs {
		maps.DeleteFunc(e.jobs, func(_ plan.Request, j *job) bool { return j.failed })
	}
	if e.closed || e.jobs[r] != nil || len(e.jobs) >= maxJobs {
		return
	}
	j := new(job)
	e.jobs[r] = j
	// The job has its own reference to the library, so that Close need not wait for it.
	b := e.builder(compileMissing)
	b.retain()
	go func() {
		defer b.release() //nolint:errcheck // nobody is left to tell
		err := e.acquireCompiler(context.Background())
		if err == nil {
			_, err = b.chooseAndWarmUp(r)
			e.releaseCompiler()
		}
		e.mu.Lock()
		defer e.mu.Unlock()
		if j.failed = err != nil; !j.failed {
			delete(e.jobs, r)
		}
	}()
}

// ChooseOrStandIn is [Engine.ChooseIfReady] that gives another variant's plan while the
// request's own compiles. If no variant is ready either, it waits.
func (e *Engine) ChooseOrStandIn(r plan.Request) (*Prepared, error) {
	p, err := e.ChooseIfReady(r)
	if p != nil || err != nil {
		return p, err
	}
	e.mu.Lock()
	j := e.jobs[r]
	if j != nil {
		p = j.standIn
	}
	e.mu.Unlock()
	if p != nil {
		return p, nil
	}
	if p, err = e.prepare(r, func() (*builtPlan, error) { return e.builder(skipIfMissing).choose(r) }); err != nil {
		return e.Choose(r)
	}
	if j != nil {
		e.mu.Lock()
		defer e.mu.Unlock()
		j.standIn = p
	}
	return p, nil
}

// CompileBlocksKernels reports whether a compile in the background may now hold up kernels
// that are ready. PoCL starts no kernel while it makes machine code for another.
func (e *Engine) CompileBlocksKernels() bool { return e.device.CPU && len(e.library.compilers) > 0 }
