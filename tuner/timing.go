package tuner

import (
	"context"
	"errors"
	"slices"

	"github.com/blastune/blastune/internal/tuning/worker"
	"github.com/blastune/blastune/results"
)

// sweep times a batch of one group's trials. While it does, meanwhile may plan.
func (r *run) sweep(ctx context.Context, batch []*trial, meanwhile func(measured func() bool) error) (err error) {
	var jobs []worker.Job
	var owners []*trial
	for _, t := range batch {
		job := t.shape.job(t.variant)
		if !t.incumbent() {
			job.Best = t.shape.timeToBeat() * max(r.drift, 1)
		}
		for job.Queue = len(t.times); job.Queue < r.Queues; job.Queue++ {
			jobs, owners = append(jobs, job), append(owners, t)
		}
	}
	g := batch[0].shape.group
	limited, cancel := context.WithTimeout(ctx, r.sweepLimit())
	defer cancel()
	// The trials' costs are guesses. What has not run after this many batches' time waits for the next.
	const mostBatches = 4
	budget, samplingLimit, began := duration(mostBatches*r.batchSeconds()), r.samplingLimit(g), r.machine.Now()
	var timed []worker.Result
	var failure error
	var took float64
	r.machine.Overlap(func() {
		timed, failure = r.machine.Sweep(limited, jobs, budget, samplingLimit)
		took = r.machine.Now().Sub(began).Seconds()
	}, func(measured func() bool) { err = meanwhile(measured) })
	r.spent[inSweeps] += took
	g.swept += took
	for _, t := range owners[:len(timed)] {
		g.guessed += r.trialCost(t.shape) / float64(r.Queues)
	}
	switch {
	case batch[0].incumbent():
		g.incumbentTimings += took
	case slices.ContainsFunc(batch, func(t *trial) bool { return t.build.slots == nil }):
		g.firstTimings += took
	}
	err = errors.Join(err, r.takeResults(owners, timed))
	if failure != nil && ctx.Err() == nil && len(timed) < len(owners) {
		err = errors.Join(err, r.handleError(owners[len(timed)], failure))
	}
	g.due = append(slices.DeleteFunc(batch, func(t *trial) bool { return t.status != "" || t.shape.settled }), g.due...)
	return errors.Join(err, r.recordSweep(g), ctx.Err())
}

// takeResults takes a sweep's results. A trial that is to be tried again goes on at the queue
// that failed, so its results on later queues are dropped. A wrong result always counts.
func (r *run) takeResults(owners []*trial, timed []worker.Result) (err error) {
	var retried *trial
	for i, result := range timed {
		switch t := owners[i]; {
		case result.Status == worker.Wrong && t.status != results.Wrong:
			err = errors.Join(err, r.fail(t, result))
		case t.status != "" || t == retried:
		case result.Failed() && t.retry(result):
			retried = t
		default:
			err = errors.Join(err, r.takeResult(t, result))
		}
	}
	return err
}

// takeResult journals a result on one queue, and enters it into the table.
func (r *run) takeResult(t *trial, result worker.Result) error {
	if result.Failed() {
		return r.fail(t, result)
	}
	result.Seconds, result.Low, result.High = r.toCaller(result.Seconds, result), r.toCaller(result.Low, result), r.toCaller(result.High, result)
	record := r.recordOf(t, result)
	improved := r.enterTime(t, record)
	if t.shape.training {
		t.shape.group.selector.countTiming(t, improved)
	} else if err := r.record(record); err != nil {
		return err
	}
	return r.fallBack(t.shape) // its build may have been excluded while it waited
}

// toCaller is what a time by profiling events costs a caller, who cannot enqueue the
// launches any faster than the driver takes them.
//
// For a launch-bound call it blends the launch overhead with the kernel time, so that the faster kernel
// still wins. If such variants tied, the slowest might be chosen, and would lose wherever the overhead is
// lower than was measured, or the caller waits for each result.
func (r *run) toCaller(seconds float64, result worker.Result) float64 {
	const weightOfKernel = 0.25
	overhead := float64(result.Launches) * r.launchCost
	return max(seconds, (1-weightOfKernel)*overhead+weightOfKernel*seconds)
}

// enterTime takes a time on one queue, as it ends or from the journal. It reports whether
// that has ended the trial as the best of its slot.
func (r *run) enterTime(t *trial, record results.Trial) (improved bool) {
	t.times, t.retries = append(t.times, record.Time.Median), 0
	t.seconds += (record.Time.Median - t.seconds) / float64(len(t.times))
	if record.Status == results.OK && len(t.times) < r.Queues {
		return false
	}
	s, g := t.shape, t.shape.group
	t.end(record)
	t.build.state = ready
	improved = g.addTiming(t)
	if t == s.portfolioBest && !t.incumbent() {
		g.spread(t)
	}
	// A strategy learns little from all the launch arguments that did not help.
	for _, e := range s.explorers {
		if improved || t.proposer == e {
			e.tell(t)
		}
	}
	return improved
}
