package tuner

import (
	"cmp"
	"slices"

	"github.com/blastune/blastune/internal/tuning/worker"
	"github.com/blastune/blastune/kernels"
	"github.com/blastune/blastune/results"
	"github.com/blastune/blastune/search"
)

// A trial is a variant at a shape: a cell of the group's table.
type trial struct {
	shape   *shape
	variant kernels.Variant
	name    string
	// build is nil if the variant cannot be planned.
	build     *build
	signature uint64

	// times has an element for each queue that it has run on, and seconds is their mean.
	times   []float64
	seconds float64
	// status is empty until the trial has ended. A later check can change it.
	status  results.Status
	message string
	// retries counts the crashes, time-outs and errors in a row that have not counted.
	retries int
	// proposer is the explorer that asked for it, if any.
	proposer *explorer
	// checked is set once it has been verified at its own shape.
	checked bool
}

// timed reports whether the trial has a time and has not failed since. The trial may be nil.
func (t *trial) timed() bool { return t != nil && (t.status == results.OK || t.status == results.Slow) }

// eligible reports whether the trial could win. The trial may be nil.
func (t *trial) eligible() bool { return t.timed() && (t.incumbent() || !t.build.excluded()) }

// score is what a strategy is told.
func (t *trial) score() float64 {
	if !t.timed() {
		return search.Failed
	}
	return t.seconds
}

func (t *trial) incumbent() bool { return t == t.shape.defaultTrial || t == t.shape.previousTrial }

func bySeconds(a, b *trial) int { return cmp.Compare(a.seconds, b.seconds) }

// faster returns the faster of two trials, of which either may be nil or have no time.
func faster(a, b *trial) *trial {
	switch {
	case b.timed() && (!a.timed() || b.seconds < a.seconds):
		return b
	case a.timed():
		return a
	}
	return nil
}

// require enters a draft, and sees to it that it is compiled and timed.
func (r *run) require(t *trial) error {
	if !t.shape.enter(t) {
		return nil
	}
	return r.queue(t)
}

// queue puts a trial where it waits for its build or for the device.
func (r *run) queue(t *trial) error {
	g, b := t.shape.group, t.build
	switch faulty := g.faulty[t.name]; {
	case b == nil:
		return r.fail(t, worker.Result{Status: worker.Invalid, Message: t.message})
	case b.failure != nil:
		return r.fail(t, worker.Result{Status: worker.BuildFailed, Message: b.failure.message})
	case faulty != nil && !t.incumbent():
		return r.fail(t, worker.Result{Status: worker.Status(faulty.status), Message: faulty.message})
	case b.state == ready:
		g.due = append(g.due, t)
	default:
		b.waiting = append(b.waiting, t)
		if !slices.Contains(g.wanted, b) {
			g.wanted = append(g.wanted, b)
		}
	}
	return nil
}

func (t *trial) end(record results.Trial) {
	if t.status == "" {
		t.shape.ended, t.shape.pending = t.shape.ended+1, t.shape.pending-1
	}
	t.status, t.message = record.Status, record.Message
}
