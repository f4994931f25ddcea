package tuner

import (
	"context"
	"fmt"
	"math"
	"slices"
	"time"

	"github.com/montanaflynn/stats"

	"github.com/blastune/blastune/internal/tuning/worker"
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

// control times the first default again, now and then.
func (r *run) control(ctx context.Context) error {
	const perRun, mostOfTime = 15, 0.02
	i := slices.IndexFunc(r.named, func(s *shape) bool { return s.defaultTrial.timed() })
	if i < 0 || r.machine.Now().Sub(r.lastControl) < max(r.budget/perRun, duration(r.trialCost(r.named[i])/mostOfTime)) || len(r.compiles) > 0 && r.device.CPU {
		return nil
	}
	defer r.account(inSweeps)()
	s := r.named[i]
	limited, cancel := context.WithTimeout(ctx, r.sweepLimit())
	defer cancel()
	// A control that fails says nothing of the device's speed, and the final round will show more.
	timed, _ := r.machine.Sweep(limited, []worker.Job{s.job(s.defaultTrial.variant)}, 0, r.samplingLimit(s.group))
	r.lastControl = r.machine.Now()
	if len(timed) == 0 || timed[0].Failed() {
		return ctx.Err()
	}
	return r.recordControl(s, r.toCaller(timed[0].Seconds, timed[0]))
}

// recordControl takes a new time of a shape's default.
func (r *run) recordControl(s *shape, seconds float64) error {
	err := r.record(results.Control{Problem: s.key.Problem, Time: seconds, Drift: seconds / s.defaultTrial.seconds, Elapsed: r.elapsed()})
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
			"so the final rounds took more samples; close other programs and run again to detect smaller gains", 100*s.noise))
	}
	if s.drift > 0 && math.Abs(s.drift-1) > driftLimit+s.noise {
		warnings = append(warnings, fmt.Sprintf("the device's speed drifted: variants ended up taking %.2f times their first time "+
			"(heat, or other load); the final rounds are interleaved, so their gains hold", s.drift))
	}
	return warnings
}
