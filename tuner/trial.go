package tuner

import (
	"context"
	"errors"
	"slices"
	"strconv"
	"time"

	"github.com/blastune/blastune/internal/tuning/worker"
	"github.com/blastune/blastune/results"
)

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

// A compile is a build that a worker is at, for a trial.
type compile struct {
	*trial
	// charged is what its group was charged in advance.
	charged float64
}

func (r *run) compile(g *group, b *build) {
	t := b.waiting[0]
	task := &worker.Task{Step: worker.Compile, Job: t.shape.job(t.variant)}
	b.state, r.compiles[task] = compiling, compile{t, r.compileCost.mean()}
	g.compiled += r.compileCost.mean()
	r.machine.Submit(task)
}

// collect takes in the compiles that have ended. It waits at most limit for one.
func (r *run) collect(ctx context.Context, limit time.Duration) (err error) {
	for _, task := range r.machine.Collect(ctx, limit) {
		if c, ok := r.compiles[task]; ok {
			delete(r.compiles, task)
			err = errors.Join(err, r.compiled(c, task))
		}
	}
	return err
}

func (r *run) compiled(c compile, task *worker.Task) (err error) {
	t, b, result := c.trial, c.build, task.Result
	waiting := b.waiting
	b.state, b.waiting, b.seconds = ready, nil, result.Compile
	if result.Compile > 0 {
		t.shape.group.compiled += result.Compile - c.charged
		r.compileCost.add(result.Compile)
	}
	// After an error the measuring worker compiles, and reports its own. On a CPU the
	// compile includes a screening, whose failure may be the variant's and not the program's.
	if task.Err == nil && result.Failed() {
		b.state = uncompiled
		if !t.retry(result) {
			err = r.fail(t, result)
		}
	}
	for _, t := range waiting {
		if t.status == "" {
			err = errors.Join(err, r.queue(t))
		}
	}
	return err
}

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

// sweep times a batch of one group's trials. While it does, meanwhile may plan.
func (r *run) sweep(ctx context.Context, batch []*trial, meanwhile func(measured func() bool) error) (err error) {
	var jobs []worker.Job
	var owners []*trial
	for _, t := range batch {
		job := t.shape.job(t.variant)
		if !t.incumbent() {
			job.Best = t.shape.bar() * max(r.drift, 1)
		}
		for job.Queue = len(t.times); job.Queue < r.Queues; job.Queue++ {
			jobs, owners = append(jobs, job), append(owners, t)
		}
	}
	g := batch[0].shape.group
	limited, cancel := context.WithTimeout(ctx, r.sweepLimit())
	defer cancel()
	budget, patience, began := duration(4*r.batchSeconds()), r.patience(g), r.machine.Now()
	var timed []worker.Result
	var failure error
	var took float64
	r.machine.Overlap(func() {
		timed, failure = r.machine.Sweep(limited, jobs, budget, patience)
		took = r.machine.Now().Sub(began).Seconds()
	}, func(measured func() bool) { err = meanwhile(measured) })
	r.spent[inSweeps] += took
	g.swept += took
	if batch[0].incumbent() {
		g.baseline += took
	}
	err = errors.Join(err, r.absorbAll(owners, timed))
	if failure != nil && ctx.Err() == nil && len(timed) < len(owners) {
		err = errors.Join(err, r.recover(owners[len(timed)], failure))
	}
	g.due = append(slices.DeleteFunc(batch, func(t *trial) bool { return t.status != "" || t.shape.settled }), g.due...)
	return errors.Join(err, r.recordSamples(g), ctx.Err())
}

// absorbAll takes a sweep's results. A trial that is to be tried again goes on at the queue
// that failed, so its results on later queues are dropped. A wrong result always counts.
func (r *run) absorbAll(owners []*trial, timed []worker.Result) (err error) {
	var retried *trial
	for i, result := range timed {
		switch t := owners[i]; {
		case result.Status == worker.Wrong && t.status != results.Wrong:
			err = errors.Join(err, r.fail(t, result))
		case t.status != "" || t == retried:
		case result.Failed() && t.retry(result):
			retried = t
		default:
			err = errors.Join(err, r.absorb(t, result))
		}
	}
	return err
}

// recover goes on after a timing that was cut off, or after an error that is no variant's fault.
func (r *run) recover(t *trial, failure error) error {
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

// absorb journals a result on one queue, and enters it into the table.
func (r *run) absorb(t *trial, result worker.Result) error {
	if result.Failed() {
		return r.fail(t, result)
	}
	result.Seconds, result.Low, result.High = r.toCaller(result.Seconds, result), r.toCaller(result.Low, result), r.toCaller(result.High, result)
	record := r.recordOf(t, result)
	improved := r.enterTime(t, record)
	if t.shape.sample {
		t.shape.group.selector.noteTiming(t, improved)
	} else if err := r.record(record); err != nil {
		return err
	}
	return r.fallBack(t.shape) // its build may have been barred while it waited
}

// toCaller is what a time by profiling events costs a caller, who cannot enqueue the
// launches any faster than the driver takes them.
func (r *run) toCaller(seconds float64, result worker.Result) float64 {
	return max(seconds, float64(result.Launches)*r.launchCost)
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
	improved = g.note(t)
	if t == s.leader && !t.incumbent() {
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

func (t *trial) end(record results.Trial) {
	if t.status == "" {
		t.shape.ended, t.shape.pending = t.shape.ended+1, t.shape.pending-1
	}
	t.status, t.message = record.Status, record.Message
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
	wasBarred := b != nil && b.barred()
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
	lostTime := b != nil && b.slots != nil && b.barred() != wasBarred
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
	g.forget()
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

func (r *run) recordOf(t *trial, result worker.Result) results.Trial {
	record := results.Trial{
		Problem: t.shape.key.Problem, Variant: t.variant, Status: results.Status(result.Status), Message: result.Message,
		Time:  results.Timing{Median: short(result.Seconds), Low: short(result.Low), High: short(result.High)},
		Queue: min(len(t.times), r.Queues-1), Elapsed: short(r.elapsed()),
	}
	if result.Status == worker.LaunchFailed {
		record.Status = results.Crash
	}
	if t.build != nil { // the first trial of a build bears its compile
		record.Compile, t.build.seconds = short(t.build.seconds), 0
	}
	return record
}

// short keeps five digits, which halves a journal's numbers.
func short(x float64) float64 {
	x, _ = strconv.ParseFloat(strconv.FormatFloat(x, 'g', 5, 64), 64) // it parses what it has printed
	return x
}
