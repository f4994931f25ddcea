package blas

import (
	"context"
	"errors"
	"fmt"

	"github.com/blastune/blastune/internal/kernel/plan"
	"github.com/blastune/blastune/internal/runtime/engine"
	"github.com/blastune/blastune/internal/runtime/tuned"
	"github.com/blastune/blastune/kernels"
)

// Compile compiles the programs that serve the problems, so that the first calls need not
// wait for that. Without any problem, it takes what the handle's profiles have tuned. It compiles
// in parallel where the driver allows, and calls on the handle go on meanwhile. Every handle
// of the context and device gets the programs.
//
// A problem without a math mode takes the handle's. Its operands are taken to be aligned and
// without gaps; for others, see [CompileCalls]. One that fails does not stop the rest.
func Compile(ctx context.Context, h *Handle, problems ...kernels.Problem) error {
	if err := h.check(); err != nil {
		return within("compile", err)
	}
	var requests []plan.Request
	for _, p := range problems {
		if p.Math == kernels.Strict && h.tuning.math.AppliesTo(p.Op, p.Precision) {
			p.Math = h.tuning.math
		}
		if err := p.Validate(); err != nil {
			return within("compile", fmt.Errorf("%w: %w", ErrArgument, err))
		}
		requests = append(requests, h.engine.Dense(p))
	}
	if len(problems) == 0 {
		for _, p := range tuned.Problems(h.profiles, h.Device()) {
			requests = append(requests, h.engine.Dense(p))
		}
	}
	failures := make([]error, len(requests))
	err := h.engine.CompileAll(ctx, requests, func(c engine.Compiled) {
		if c.Err != nil {
			failures[c.Index] = fmt.Errorf("%s: %w", requests[c.Index].Problem, c.Err)
		}
	})
	return within("compile", errors.Join(append(failures, err)...))
}

// CompileCalls runs calls with a handle that checks routines and compiles their programs in
// place of enqueueing them. It is for one goroutine, until calls returns. Its routines leave
// their operands and events alone, and those that return a value return zero. Transfers happen
// as always.
//
// On a handle with [WithBackgroundCompile] it only starts the compiles, and ready says whether
// the calls could now run with no wait for any. On another, it waits, and ready is true.
func CompileCalls(h *Handle, calls func(*Handle) error) (ready bool, err error) {
	if err := h.checkDirect(); err != nil {
		return false, within("compile", err)
	}
	if calls == nil {
		return false, within("compile", fmt.Errorf("%w: calls is nil", ErrArgument))
	}
	run := &dryRun{ready: true}
	if err := calls(&Handle{session: h.session, dryRun: run}); err != nil {
		return false, err
	}
	return run.ready && (!h.background || !h.engine.CompileBlocksKernels()), nil
}

// dryRun is the state of the handle that CompileCalls lends.
type dryRun struct{ ready bool }

// compileOnly stands in for the enqueue of a call on such a handle.
func (h *Handle) compileOnly(request plan.Request) error {
	compile := h.engine.Compile
	if h.background {
		compile = h.engine.ChooseIfReady
	}
	prepared, err := compile(request)
	h.dryRun.ready = h.dryRun.ready && prepared != nil
	return err
}
