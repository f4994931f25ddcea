package measure

import (
	"slices"
	"time"

	"github.com/blastune/blastune/internal/tuning/sampling"
)

// rounds times runs side by side, and leaves the outcome in their results.
func rounds(runs []*run, budget time.Duration) {
	timers := make([]*timer, len(runs))
	for i, r := range runs {
		r.try(func() (err error) {
			timers[i], err = r.enterRounds()
			return err
		})
		if r.result.spoilsWorker() || r.fatal != nil {
			return
		}
	}
	// A tight interval from a few milliseconds would hide the drift between them.
	rule := sampling.Rule{Min: sampling.Enough, Max: 1000, Spread: 0.0025, Budget: budget}
	start := time.Now()
	wantsMore := func(r *run) bool {
		n, elapsed := len(r.result.Samples), time.Since(start)
		return r.going() && (!rule.Done(r.result.Samples, elapsed) || n < rule.Max && elapsed < budget/8)
	}
	for round := 0; slices.ContainsFunc(runs, wantsMore); round++ {
		for turn := range runs {
			i := (turn + round) % len(runs)
			runs[i].try(func() error {
				seconds, err := timers[i].sampleAfterAnother(len(runs) > 1)
				runs[i].result.Samples = append(runs[i].result.Samples, seconds)
				return err
			})
		}
	}
	for _, r := range runs {
		r.result.setSamples(r.result.Samples)
	}
}

// enterRounds verifies the job, unless this worker has, and warms it up.
func (r *run) enterRounds() (*timer, error) {
	err := r.prepare()
	if err != nil {
		return nil, err
	}
	near, ok := r.trusted[r.key()]
	if !ok {
		if near, err = r.admit(0); err != nil {
			return nil, err
		}
	}
	return r.warmTimer(near)
}

// sampleAfterAnother runs a short plan twice if another has run since, because the
// first run finds neither its code nor its share of the data in the caches.
func (t *timer) sampleAfterAnother(another bool) (float64, error) {
	const short = 1e-3
	seconds, err := t.sample()
	if err != nil || !another || seconds > short {
		return seconds, err
	}
	return t.sample()
}
