package tuner

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"runtime"
	"slices"
	"sync"
	"time"

	"github.com/blastune/blastune/cl"
	"github.com/blastune/blastune/internal/runtime/engine"
	"github.com/blastune/blastune/params"
	"github.com/blastune/blastune/results"
	"github.com/blastune/blastune/search"
)

// Result is what a run recorded on one device.
type Result struct {
	// Run's End is nil if the run was interrupted.
	*results.Run
	// Journal is the path of the run's journal.
	Journal string
}

// Tune tunes the targets, or device 0 if there are none, and writes the winners to
// their devices' profiles. GPUs tune at the same time, and
// then CPU devices one by one, since they share their cores with all else.
//
// It gives a result for each device whose run began, even with an error. If ctx
// ends or the process dies, the same call later goes on where this one stopped.
func Tune(ctx context.Context, o Options, targets ...Target) ([]Result, error) {
	if err := o.Validate(); err != nil {
		return nil, err
	}
	runs, err := newRuns(o.complete(), targets)
	if err != nil {
		return nil, err
	}
	turns := takeTurns(runs)
	for _, turn := range turns {
		var together sync.WaitGroup
		for _, r := range turn {
			turns := time.Duration(len(turns))
			r.budget, r.grace, r.stretch = r.budget/turns, r.grace/turns, r.stretch/turns
			if len(turn) > 1 {
				r.compilers = max(runtime.GOMAXPROCS(0)/len(turn)-1, 1)
			}
			together.Go(func() { r.err = r.tune(ctx) })
		}
		together.Wait()
	}
	return collect(ctx, runs)
}

// complete fills in the defaults, and makes Progress safe to call.
func (o Options) complete() Options {
	o.Budget, o.Queues = cmp.Or(o.Budget, DefaultBudget), max(o.Queues, 1)
	if o.NewStrategy != nil {
		o.Strategy = cmp.Or(o.Strategy, "custom")
	} else {
		name := cmp.Or(o.Strategy, search.Default)
		o.Strategy, o.NewStrategy = name, func(s params.Space, o search.Options) (search.Strategy, error) { return search.New(name, s, o) }
	}
	o.WholeBudget = o.WholeBudget || o.Strategy == "exhaustive"
	var mu sync.Mutex
	show := o.Progress
	o.Progress = func(p Progress) {
		mu.Lock()
		defer mu.Unlock()
		if show != nil {
			show(p)
		}
	}
	return o
}

// newRuns checks all targets, so that none is tuned if a later one would be refused.
func newRuns(o Options, targets []Target) ([]*run, error) {
	if len(targets) == 0 {
		targets = []Target{{}}
	}
	runs := make([]*run, len(targets))
	for i, target := range targets {
		device, err := cl.DeviceByIndex(target.Device)
		if err != nil {
			return nil, err
		}
		r, err := newRun(o, target, engine.Describe(device), openRealMachine)
		if err != nil {
			return nil, err
		}
		runs[i] = r
	}
	return runs, nil
}

// takeTurns groups the runs that may time at once.
func takeTurns(runs []*run) [][]*run {
	turns := [][]*run{nil}
	for _, r := range runs {
		if r.device.CPU {
			turns = append(turns, []*run{r})
		} else {
			turns[0] = append(turns[0], r)
		}
	}
	return slices.DeleteFunc(turns, func(turn []*run) bool { return len(turn) == 0 })
}

func collect(ctx context.Context, runs []*run) (all []Result, err error) {
	for _, r := range runs {
		if r.journal != nil {
			all = append(all, Result{r.journal.Run(), r.journal.Path()})
		}
		if r.err != nil {
			err = errors.Join(err, fmt.Errorf("device %d: %w", r.device.Index, r.err))
		}
	}
	if err != nil && ctx.Err() != nil {
		err = ctx.Err()
	}
	return all, err
}
