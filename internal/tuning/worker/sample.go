package worker

import (
	"fmt"
	"slices"
	"time"

	"github.com/blastune/blastune/internal/tuning/sampling"
	"github.com/blastune/blastune/internal/tuning/timing"
	"github.com/blastune/blastune/kernels"
)

const (
	// A variant is dropped after one run that takes hopelessRatio times the best,
	// and cannot win once all its runs are above loserRatio times the best.
	hopelessRatio = 4
	loserRatio    = 1.25
	// A run of longRun seconds needs no warm-up, and one of veryLongRun no repeat.
	longRun, veryLongRun = 0.02, 0.5
)

// Calibration is what a worker has found out about timing on its device.
type Calibration struct {
	// LaunchCost is what one launch costs a caller that enqueues many, in seconds.
	// Profiling events do not show it.
	LaunchCost float64
	// Remark, if set, tells the user how a faulty timer was corrected.
	Remark string
}

func (w *worker) calibrate() error {
	if w.calibrated {
		return nil
	}
	w.calibrated = true
	w.begin(settingUp, setUpLimit)
	return w.clock.Calibrate(w.engines[0].Queue())
}

func (w *worker) calibration() (c Calibration, err error) {
	if err := w.calibrate(); err != nil {
		return c, err
	}
	w.begin(settingUp, setUpLimit)
	c.Remark = w.clock.Remark()
	c.LaunchCost, err = timing.LaunchCost(w.engines[0])
	return c, err
}

// sweep times one job after another, and sends each result as it ends.
func (w *worker) sweep(runs []*run, budget, patience time.Duration) error {
	start := time.Now()
	for _, r := range runs {
		if r.try(func() error { return r.probe(patience) }); r.fatal != nil {
			return r.fatal
		}
		r.result.Variant, r.result.Samples = kernels.Variant{}, nil // the session needs neither
		w.send(message{Result: &r.result})
		if r.result.spoilsWorker() || time.Since(start) > budget {
			break
		}
	}
	return nil
}

// probe is the timing of a sweep. Its first run is the warm-up.
func (r *run) probe(patience time.Duration) error {
	if err := r.screen(); err != nil {
		return err
	}
	t, err := r.timer(r.job.Best)
	if err != nil {
		return err
	}
	first, err := t.Once()
	if err == nil && (r.mayHaveCompiled(first) || r.mayHaveStalled(first)) {
		first, err = t.Once()
	}
	if err != nil || r.dropped(first) {
		return err
	}
	if err := r.backToBack(t, first); err != nil {
		return err
	}
	return r.sample(t, first, patience)
}

// mayHaveCompiled reports whether a CPU's first run may have been long only because the driver
// compiled between two launches of the plan.
func (r *run) mayHaveCompiled(seconds float64) bool {
	return (seconds > longRun || r.hopeless(seconds)) && r.device.CPU && r.firstUse && r.result.Launches > 1
}

// mayHaveStalled reports whether a GPU's first run may have been long only because the host was
// held up in its enqueue. A short call would then be timed as a long one is, and seem slower.
func (r *run) mayHaveStalled(seconds float64) bool {
	const shortestStall, longestStall = 30e-6, 2e-3
	return !r.device.CPU && seconds > max(shortestStall, 2*r.job.Best) && seconds < longestStall
}

// backToBack makes a timer enqueue short calls as an application does, several at once. On a GPU
// it gives the device's time for them, whatever the host's load. The tuner adds what launches cost the host.
func (r *run) backToBack(t *timing.Timer, seconds float64) (err error) {
	// In a call of longestBlocked seconds, the host's part is lost in the noise.
	const shortestSample, mostRuns, mostBlockedRuns, longestBlocked = 150e-6, 16, 8, 500e-6
	if !r.shallow || !r.pooled || seconds <= 0 {
		return nil
	}
	t.Runs = int(min(shortestSample/seconds, mostRuns))
	if r.device.CPU || seconds > longestBlocked {
		return nil
	}
	if r.blockers[r.engine] == nil {
		// Its compile must not count against the variant's time limit.
		timingStage := r.stage
		r.begin(settingUp, setUpLimit)
		if r.blockers[r.engine], err = timing.NewBlocker(r.engine, &r.clock); err != nil {
			return failure{error: err}
		}
		r.begin(timingStage.Doing, timingStage.Limit)
	}
	t.Runs, t.Blocker, t.Launches = min(t.Runs, mostBlockedRuns), r.blockers[r.engine], r.result.Launches
	return nil
}

// trial checks the job at its own shape, and times it at leisure.
func (r *run) trial() error {
	if err := r.screen(); err != nil {
		return err
	}
	first, err := r.checkOwnShape(r.job.Best)
	if err != nil || r.dropped(first) {
		return err
	}
	t, err := r.timer(max(first, 1e-6))
	if err == nil && first < longRun {
		err = t.WarmUp()
	}
	if err != nil {
		return err
	}
	patience := 20 * time.Millisecond
	if r.device.CPU {
		patience = 120 * time.Millisecond
	}
	return r.sample(t, 0, patience)
}

func (r *run) hopeless(seconds float64) bool {
	// hiccup is the delay that can hit any single run. Other programs share a CPU.
	hiccup := 0.001
	if r.device.CPU {
		hiccup = 0.02
	}
	return r.job.Best > 0 && seconds > hopelessRatio*r.job.Best+hiccup
}

// dropped ends the job if its first run was hopeless.
func (r *run) dropped(first float64) bool {
	if !r.hopeless(first) {
		return false
	}
	r.result.Status, r.result.Message = Slow, fmt.Sprintf("its first run took %.3g times the best time", first/r.job.Best)
	r.result.setSamples([]float64{first})
	return true
}

// sample times runs until their median is known well enough, or the job cannot win.
// First is the time of a run just before, or 0; it counts only if it is long.
func (r *run) sample(t *timing.Timer, first float64, patience time.Duration) error {
	rule := sampling.Rule{Min: 3, Max: 200, Spread: 0.005, Budget: patience}
	if r.device.CPU {
		rule.Spread = 0.02
	}
	var samples []float64
	if first > longRun {
		samples = append(samples, first)
	}
	if first > veryLongRun {
		rule.Min = 1
	}
	lost := func(seconds float64) bool { return r.job.Best > 0 && seconds > loserRatio*r.job.Best }
	for start := time.Now(); !rule.Done(samples, time.Since(start)); {
		seconds, err := t.Sample()
		if err != nil {
			return err
		}
		samples = append(samples, seconds)
		slowRuns := len(samples)
		if lost(first) && first <= longRun {
			slowRuns++
		}
		if lost(slices.Min(samples)) && slowRuns >= r.runsToLose(seconds) {
			break
		}
	}
	r.result.setSamples(samples)
	return nil
}

// runsToLose is the number of slow runs after which a job is given up. One may be bad luck,
// and on a CPU, which other programs share, so may a few short ones in a row.
func (r *run) runsToLose(seconds float64) int {
	const short = 0.002
	if r.device.CPU && seconds < short {
		return 4
	}
	return 2
}

// timer readies the job for timing. One run is expected to take about near seconds,
// which may be 0.
func (r *run) timer(near float64) (*timing.Timer, error) {
	call, err := r.repeatable()
	if err != nil {
		return nil, err
	}
	r.pooled = call.pooled
	flush := r.Cold && !call.pooled
	if flush && r.flusher == nil {
		r.begin(settingUp, setUpLimit)
		if r.flusher, err = timing.NewFlusher(r.engines[0], &r.clock); err != nil {
			return nil, failure{error: err}
		}
	}
	limit := r.launchLimit(near)
	r.engine.Settle()
	r.begin(launching, limit)
	return &timing.Timer{Clock: &r.clock, Enqueue: call.enqueue, Before: func() (err error) {
		r.renew(launching, limit)
		if call.refresh != nil {
			err = call.refresh()
		}
		if err == nil && flush {
			err = r.flusher.Flush()
		}
		return err
	}}, nil
}
