package measure

import (
	"fmt"
	"slices"
	"time"

	"github.com/blastune/blastune/internal/runtime/engine"
	"github.com/blastune/blastune/internal/tuning/oracle"
	"github.com/blastune/blastune/internal/tuning/sampling"
)

const (
	// A variant is dropped after one run that takes hopelessRatio times the best,
	// and cannot win once all its runs are above loserRatio times the best.
	hopelessRatio = 4
	loserRatio    = 1.25
	// A run of longRun seconds needs no warm-up beyond its check.
	longRun = 0.1
)

// trialRule and hiccup, the delay in seconds that can hit any single run, are
// larger on a CPU, which other programs share.
func (w *worker) trialRule() (rule sampling.Rule, hiccup float64) {
	if w.device.CPU {
		return sampling.Rule{Min: 3, Max: 200, Spread: 0.02, Budget: 120 * time.Millisecond}, 0.02
	}
	return sampling.Rule{Min: 3, Max: 200, Spread: 0.005, Budget: 20 * time.Millisecond}, 0.001
}

func (r *run) trial(best float64) error {
	first, err := r.admit(best)
	if err != nil {
		return err
	}
	rule, hiccup := r.trialRule()
	if best > 0 && first > hopelessRatio*best+hiccup {
		r.result.Status, r.result.Message = Slow, fmt.Sprintf("its first run took %.3g times the best time", first/best)
		r.result.setSamples([]float64{first})
		return nil
	}
	t, err := r.warmTimer(first)
	if err != nil {
		return err
	}
	var samples []float64
	for start := time.Now(); !rule.Done(samples, time.Since(start)); {
		seconds, err := t.sample()
		if err != nil {
			return err
		}
		samples = append(samples, seconds)
		lost := best > 0 && min(first, slices.Min(samples)) > loserRatio*best
		if lost && (len(samples) >= sampling.Enough || time.Since(start) > rule.Budget/4) {
			break
		}
	}
	r.result.setSamples(samples)
	return nil
}

// admit does the checks that precede any timing, and returns the time of one run.
func (r *run) admit(best float64) (seconds float64, err error) {
	if r.job.Custom != nil {
		return r.admitCustom(best)
	}
	if err := r.prepareAndCheck(oracle.Screening(r.job.Problem)); err != nil {
		return 0, err
	}
	if seconds, err = r.checkResident(oracle.Integers, best); err == nil {
		r.trusted[r.key()] = seconds
	}
	return seconds, err
}

func (r *run) key() string { return fmt.Sprint(r.job.Problem, r.result.Variant) }

// repeatable gives a run of the job at its own shape, and what to do between samples.
func (r *run) repeatable() (enqueue func(engine.Sync) error, refresh func() error, err error) {
	if r.job.Custom != nil {
		resident, enqueue, err := r.readyCustom(r.job.Custom.Timed)
		return enqueue, resident.Refresh, err
	}
	resident, err := r.resident(timedData(r.job.Problem))
	if err != nil {
		return nil, nil, err
	}
	call := resident.Repeatable()
	return func(s engine.Sync) error { return r.launch(r.prepared, &call, s) }, resident.Refresh, nil
}

// warmTimer readies the job for timing. One run is known to take about near seconds.
func (r *run) warmTimer(near float64) (*timer, error) {
	enqueue, refresh, err := r.repeatable()
	if err != nil {
		return nil, err
	}
	flush, err := r.flush()
	if err != nil {
		return nil, failure{error: err}
	}
	limit := r.launchLimit(max(near, 1e-6))
	t := &timer{
		clock:   &r.clock,
		enqueue: enqueue,
		before: func() error {
			r.renew(launching, limit)
			if err := refresh(); err != nil {
				return err
			}
			return flush()
		},
	}
	r.engine.Settle()
	r.begin(launching, limit)
	if near > longRun {
		return t, nil
	}
	return t, t.warmUp()
}
