package worker

import "time"

const (
	compileLimit = 40 * time.Second
	// setUpLimit guards only against a wedged driver: no variant runs meanwhile.
	setUpLimit = 10 * time.Minute
	// No variant is waited for that is slower than all of these.
	slowestRatio     = 30
	slowestFlops     = 2e8
	slowestBandwidth = 5e7
)

// baseLimit is how long a launch may take that has next to nothing to do. A CPU's
// driver may first have to compile, and so may Mesa's for a GPU in the host's memory.
func (w *worker) baseLimit() time.Duration {
	if w.device.CPU || w.engines[0].Queue().Device().Info().UnifiedMemory {
		return 20 * time.Second
	}
	return 4 * time.Second
}

// launchLimit is how long a run at the job's shape may take, given a time in seconds
// that it should be near, or 0.
func (r *run) launchLimit(near float64) time.Duration {
	p := r.job.Problem
	seconds := slowestRatio * near
	if near == 0 {
		seconds = p.Flops()/slowestFlops + p.Bytes()/slowestBandwidth
		if !r.device.CPU {
			seconds /= 25
		}
	}
	const longest = 3600
	return r.baseLimit() + time.Duration(min(seconds, longest)*float64(time.Second))
}

// within applies Options.Timeout to a stage.
func (s stage) within(timeout time.Duration) stage {
	if timeout > 0 && (s.Doing == screening || s.Doing == launching || s.Doing == referring.Doing || timeout > s.Limit) {
		s.Limit = timeout + renewAfter
	}
	return s
}
