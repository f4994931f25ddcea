package worker

import (
	"context"
	"errors"
	"time"

	"github.com/blastune/blastune/internal/kernel/plan"
	"github.com/blastune/blastune/internal/runtime/engine"
	"github.com/blastune/blastune/internal/tuning/timing"
	"github.com/blastune/blastune/kernels"
)

// mix does the work of [Session.Mix]. If a job fails, its result is the only one.
func (w *worker) mix(runs []*run, passes [][]int, budget time.Duration) ([]Result, error) {
	routines := make([]*routine, len(runs))
	calls := map[kernels.Problem]*engine.Call{}
	var requests []plan.Request
	for i, r := range runs {
		var ok bool
		if routines[i], ok = r.subject.(*routine); !ok || !w.pool.suits(r.job.Problem) {
			return nil, errors.New(r.job.Problem.String() + " cannot be part of a mix")
		}
		if r.try(r.screen); !r.going() {
			return []Result{r.result}, r.fatal
		}
		if calls[r.job.Problem] == nil {
			calls[r.job.Problem], requests = &engine.Call{}, append(requests, routines[i].request())
		}
	}
	if err := runs[0].reserve(requests...); err != nil {
		return nil, err
	}
	w.pool.rewind()
	for _, request := range requests {
		*calls[request.Problem] = w.pool.view(request)
	}
	series := make([]*timing.Series, len(passes))
	for i, pass := range passes {
		limit := w.baseLimit()
		for _, job := range pass {
			limit += runs[job].launchLimit(runs[job].job.Best) - w.baseLimit()
		}
		series[i] = &timing.Series{Sample: func() (seconds float64, err error) {
			w.renew(launching, limit)
			start := time.Now()
			for n := 0; n < len(pass) && err == nil; n++ {
				r := routines[pass[n]]
				err = r.engine.Run(r.prepared, calls[r.job.Problem], engine.Sync{})
			}
			err = errors.Join(err, w.engines[0].Queue().Finish())
			return time.Since(start).Seconds(), err
		}}
	}
	err := timing.Interleave(context.Background(), series, budget)
	results := make([]Result, len(passes))
	for i, s := range series {
		results[i].Status, err = OK, errors.Join(err, s.Err)
		results[i].setSamples(s.Rounds)
	}
	return results, err
}
