package tuner

import (
	"context"
	"errors"

	"github.com/blastune/blastune/internal/tuning/worker"
	"github.com/blastune/blastune/results"
)

// retry reports whether a failure should not count yet. The worker may have been killed
// from outside, or the machine may have been busy or short of memory. Losing an incumbent
// makes the profile slower, so that takes three failures in a row.
func (t *trial) retry(result worker.Result) bool {
	allowed := 0
	switch {
	case result.Status != worker.Crashed && result.Status != worker.TimedOut && result.Status != worker.LaunchFailed:
	case t.incumbent():
		allowed = 2
	case result.Status == worker.Crashed:
		allowed = 1
	}
	t.retries++
	return t.retries <= allowed
}

// handleError goes on after a timing that was cut off, or after an error that is no variant's fault.
func (r *run) handleError(t *trial, failure error) error {
	late := errors.Is(failure, context.DeadlineExceeded)
	t.retries++
	switch {
	case late && (t.incumbent() || t.shape.best == nil):
		return r.giveUp(t.shape, errOutOfTime)
	case late:
		return r.fail(t, worker.Result{Status: worker.TimedOut, Message: "it was cut off by the budget"})
	case t.retries > 1:
		return r.giveUp(t.shape, failure)
	}
	return nil
}

// fail journals a failure, also of a trial that had a time. A wrong variant leaves the profile
// at once, and each shape that the failure leaves without a time tries its next default.
func (r *run) fail(t *trial, result worker.Result) (err error) {
	g, record := t.shape.group, r.recordOf(t, result)
	knownWrong := len(g.wrong)
	affected := r.enterFailure(t, record)
	if len(g.wrong) > knownWrong {
		err = r.retract(g)
	}
	err = errors.Join(err, r.record(record))
	for _, s := range affected {
		err = errors.Join(err, r.fallBack(s))
	}
	return err
}

// enterFailure takes a failure, as it happens or from the journal. A variant that is wrong
// at one shape is trusted at none, and one that crashes only where it serves already. It
// returns the shapes that have lost a trial.
func (r *run) enterFailure(t *trial, record results.Trial) (affected []*shape) {
	g, b := t.shape.group, t.build
	wasExcluded := b != nil && b.excluded()
	if record.Status == results.Build && b != nil && b.failure == nil && b.state != ready {
		b.failure = t
	}
	if _, known := g.wrong[t.name]; record.Status == results.Wrong && !known {
		g.wrong[t.name] = t.variant
		if b != nil {
			b.wrong++
		}
	}
	failed := []*trial{t}
	if record.Status == results.Wrong || record.Status == results.Crash {
		g.faulty[t.name] = t
		failed = append(failed, g.elsewhere(t, record.Status == results.Wrong)...)
	}
	lostTime := b != nil && b.slots != nil && b.excluded() != wasExcluded
	for _, t := range failed {
		lostTime, affected = lostTime || t.timed(), append(affected, t.shape)
		t.end(record)
		for _, e := range t.shape.explorers {
			e.tell(t)
		}
	}
	if !lostTime {
		return affected
	}
	for _, s := range g.shapes {
		if s.best != nil && !s.best.eligible() {
			affected = append(affected, s)
		}
	}
	g.dropFailed()
	return affected
}

// elsewhere lists a variant's trials at the group's other shapes that have a time or wait for one.
func (g *group) elsewhere(t *trial, incumbentsToo bool) (others []*trial) {
	for _, s := range g.shapes {
		same := s.byName[t.name]
		if same != nil && same != t && (same.timed() || same.status == "") && (incumbentsToo || !same.incumbent()) {
			others = append(others, same)
		}
	}
	return others
}

// fallBack asks for a shape's next default, if nothing has a time or is under way there.
func (r *run) fallBack(s *shape) error {
	if s.best != nil || s.pending > 0 || s.settled {
		return nil
	}
	for _, v := range s.defaults {
		if t := s.trialOf(v); s.byName[t.name] == nil {
			return r.require(t)
		}
	}
	return nil
}
