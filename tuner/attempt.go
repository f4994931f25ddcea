package tuner

import (
	"github.com/montanaflynn/stats"

	"github.com/blastune/blastune/kernels"
	"github.com/blastune/blastune/results"
	"github.com/blastune/blastune/search"
)

// An attempt is a variant that a task has asked for. It has a trial on each queue,
// unless one finds it slow or faulty.
type attempt struct {
	variant kernels.Variant
	// branch is nil for a variant outside the spaces that are searched.
	branch *branch
	times  []float64
	// status is empty until the last trial has ended.
	status  results.Status
	message string
}

// ok reports whether the variant could win. The attempt may be nil.
func (a *attempt) ok() bool { return a != nil && a.status == results.OK }

// seconds is the mean time over the queues, or search.Failed.
func (a *attempt) seconds() float64 {
	mean, err := stats.Mean(a.times)
	if err != nil {
		return search.Failed
	}
	return mean
}

func (a *attempt) add(trial results.Trial, queues int) {
	if seconds := secondsOf(trial); seconds > 0 {
		a.times = append(a.times, seconds)
	} else {
		a.times = nil
	}
	if trial.Status != results.OK || len(a.times) >= queues {
		a.status, a.message = trial.Status, trial.Message
	}
}

func secondsOf(trial results.Trial) float64 {
	if (trial.Status == results.OK || trial.Status == results.Slow) && trial.Time.Median > 0 {
		return trial.Time.Median
	}
	return search.Failed
}
