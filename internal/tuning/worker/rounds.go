package worker

import (
	"context"
	"math"
	"time"

	"github.com/blastune/blastune/internal/tuning/timing"
)

// rounds times runs side by side, and leaves the outcome in their results.
func rounds(runs []*run, budget time.Duration) {
	// All checks come before all timers, since a check may evict the operands that a timer holds.
	for _, r := range runs {
		if r.try(r.enterRounds); r.result.spoilsWorker() || r.fatal != nil {
			return
		}
	}
	var all []*timing.Series
	series := map[*run]*timing.Series{}
	for _, r := range runs {
		r.try(func() error {
			t, err := r.timer(r.job.Best)
			if err == nil {
				err = r.backToBack(t, runs[0].job.Best)
			}
			if err == nil {
				series[r] = &timing.Series{Sample: t.Sample}
				all = append(all, series[r])
			}
			return err
		})
	}
	_ = timing.Interleave(context.Background(), all, budget) // it fails only when the context ends
	// Only the rounds that all have had can be compared.
	shared := math.MaxInt
	for _, s := range all {
		if s.Err == nil {
			shared = min(shared, len(s.Rounds))
		}
	}
	for r, s := range series {
		r.result.setSamples(s.Rounds[:min(len(s.Rounds), shared)])
		r.try(func() error { return s.Err })
	}
}

func (r *run) enterRounds() error {
	if err := r.screen(); err != nil || r.shallow {
		return err
	}
	seconds, err := r.checkOwnShape(0)
	r.job.Best = max(seconds, 1e-6)
	return err
}
