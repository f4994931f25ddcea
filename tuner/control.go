package tuner

import (
	"context"
	"fmt"
	"math"
	"time"

	"github.com/montanaflynn/stats"

	"github.com/blastune/blastune/measure"
	"github.com/blastune/blastune/results"
)

const (
	// A device is noisy, or has drifted, if its controls change by more than these fractions.
	noiseLimit, driftLimit = 0.05, 0.1
	// fewestControls are needed to tell either from one unlucky timing.
	fewestControls = 3
)

// steadiness is what the controls say of the device.
type steadiness struct {
	lastControl time.Time
	// noise is their typical change, and drift the latest ones' ratio to their first times.
	noise, drift float64
	noisy        bool
}

// control times the task's default again, now and then.
func (r *run) control(ctx context.Context, t *task) error {
	standard := t.standard()
	if !standard.ok() {
		return nil
	}
	const perRun, mostOfTime = 15, 0.05
	interval := max(r.budget/perRun, duration(launchesPerTiming*standard.seconds()/mostOfTime))
	if time.Since(r.lastControl) < interval {
		return nil
	}
	timed, err := r.session.Rounds(ctx, []measure.Job{t.job(standard.variant)}, 0)
	if err != nil {
		return sessionError{err}
	}
	r.lastControl = time.Now()
	if timed[0].Status != measure.OK {
		return r.recordTrial(t, standard, 0, timed[0])
	}
	return r.recordControl(t, timed[0].Seconds)
}

// recordControl takes a new time of the task's default.
func (r *run) recordControl(t *task, seconds float64) error {
	err := r.record(results.Control{Problem: t.key.Problem, Time: seconds, Drift: seconds / t.standard().seconds(), Elapsed: r.elapsed()})
	r.judge(r.journal.Run().Controls)
	return err
}

func (s *steadiness) judge(controls []results.Control) {
	var changes, drifts []float64
	for _, c := range controls {
		changes, drifts = append(changes, math.Abs(c.Drift-1)), append(drifts, c.Drift)
	}
	if len(controls) > 0 {
		s.noise, _ = stats.Median(changes) // it fails only without data
	}
	if len(controls) >= fewestControls {
		s.drift, _ = stats.Median(drifts[len(drifts)-fewestControls:])
		s.noisy = s.noise > noiseLimit
	}
}

func (s *steadiness) complaints() (warnings []string) {
	if s.noisy {
		warnings = append(warnings, fmt.Sprintf("the device is noisy: a variant's time changed by %.0f%% between timings, "+
			"so the final rounds took more samples; close other programs and run again for smaller gains to show", 100*s.noise))
	}
	if s.drift > 0 && math.Abs(s.drift-1) > driftLimit+s.noise {
		warnings = append(warnings, fmt.Sprintf("the device's speed drifted: variants ended up taking %.2f times their first time "+
			"(heat, or other load); the final rounds are interleaved, so their gains hold", s.drift))
	}
	return warnings
}
