package tuner

import (
	"cmp"
	"math"
	"slices"
	"time"

	"github.com/blastune/blastune/kernels"
)

// A step is a trial or, if it has no attempt, a task's final round.
type step struct {
	task    *task
	attempt *attempt
	// firstTry marks the default and the profile's choice, which a final round needs.
	firstTry bool
}

// schedule holds the steps to come, whose variants compile meanwhile, and what
// is known of their costs.
type schedule struct {
	queue    []step
	underWay bool
	// focus gets the next streak of trials, since a change of problem takes time.
	focus  *task
	streak int
	// trialOverhead and finalOverhead are the seconds that those steps take beyond
	// their timed launches. Those of final rounds are kept by routine.
	trialOverhead average
	finalOverhead map[kernels.Op]*average
}

// depth is how many steps to plan ahead, so that no compiler idles.
func (r *run) depth() int { return 2 * r.session.Compilers() }

// fill plans ahead. On a CPU device nothing compiles during a timing, so there
// whole batches are compiled, then timed.
func (r *run) fill() {
	if r.device.CPU && len(r.queue) > 0 {
		return
	}
	for more := true; more && len(r.queue) < r.depth(); {
		more = r.plan()
	}
}

// plan reports false if there is nothing to add before some planned step has ended.
func (r *run) plan() bool {
	switch {
	case r.planFirstTry():
		return true
	case r.left().Seconds() <= r.reserve():
		return r.planLateFinal()
	}
	return (len(r.queue) == 0 || r.spare() > 0) && r.planSearch()
}

func (r *run) push(s step) {
	r.queue = append(r.queue, s)
	if s.attempt == nil {
		r.compileCases(s.task)
		return
	}
	s.task.pending++
	// The measuring worker is up before any compiler, so it builds the very first
	// variant itself, and sets its data up while the compilers start.
	if r.device.CPU || r.underWay {
		r.session.Compile(s.task.job(s.attempt.variant))
	}
	r.underWay = true
}

func (r *run) compileCases(t *task) {
	if a := t.favourite(); t.needsVetting(a) {
		r.session.CompileCases(t.job(a.variant))
	}
}

// planFirstTry starts the next waiting task, while there is time to settle it.
func (r *run) planFirstTry() bool {
	i := slices.IndexFunc(r.tasks, func(t *task) bool { return t.stage == waiting })
	if i < 0 {
		return false
	}
	t := r.tasks[i]
	if i > 0 && len(t.attempts) == 0 && r.spare()+r.grace.Seconds()/2 < r.trialCost(t)+r.finalCost(t) {
		return false
	}
	t.stage = searching
	for _, v := range append(slices.Clone(t.defaults[:min(len(t.defaults), 1)]), t.previous) {
		if a := t.begin(v); a != nil {
			r.push(step{t, a, true})
		}
	}
	return true
}

// planLateFinal closes the least promising task, when the time left is needed for
// final rounds. It closes few at once, so that the others can go on if those rounds
// turn out cheaper than was feared.
func (r *run) planLateFinal() bool {
	const atOnce = 4
	open, closed := r.byPromise(), 0
	for _, s := range r.queue {
		if s.attempt == nil {
			closed++
		}
	}
	if len(open) == 0 || closed >= min(atOnce, r.session.Compilers()) {
		return false
	}
	slices.Reverse(open)
	if (r.left() + r.grace/4).Seconds() < r.reserve() {
		// The search is over, and not all may get their round: save the largest gains first.
		slices.SortStableFunc(open, func(a, b *task) int { return cmp.Compare(b.atStake(), a.atStake()) })
	}
	r.planFinal(open[0])
	if !r.device.CPU {
		for _, t := range open[1:min(len(open), r.session.Compilers())] {
			r.compileCases(t)
		}
	}
	return true
}

func (r *run) planFinal(t *task) {
	t.stage = closing
	r.push(step{task: t})
}

// planSearch adds a trial of the most promising task, or closes one that has
// nothing more to try.
func (r *run) planSearch() bool {
	if r.streak > 0 && r.focus.stage == searching && r.planTrial(r.focus) {
		return true
	}
	open := r.byPromise()
	for _, t := range open {
		share := r.spare() / float64(len(open)) / r.trialCost(t)
		r.focus, r.streak = t, max(min(int(share/3), r.depth()), 2)
		if t.borrow(r.tasks); r.planTrial(t) {
			return true
		}
		if r.streak = 0; t.pending == 0 && !r.awaitsLeader(t) {
			r.planFinal(t)
			return true
		}
	}
	return false
}

// awaitsLeader reports whether trials are under way whose winners t may borrow.
func (r *run) awaitsLeader(t *task) bool {
	return slices.ContainsFunc(r.tasks, func(o *task) bool { return o.key.Op == t.key.Op && o.pending > 0 })
}

func (r *run) planTrial(t *task) bool {
	a := t.next()
	if a != nil {
		r.streak--
		r.push(step{task: t, attempt: a})
	}
	return a != nil
}

// byPromise lists the searching tasks, the one with the most to gain first.
func (r *run) byPromise() []*task {
	promise := map[*task]float64{}
	var open []*task
	for _, t := range r.tasks {
		if t.stage == searching {
			open, promise[t] = append(open, t), t.worth()*t.hope()/(r.trialCost(t)*float64(len(t.attempts)+1))
		}
	}
	slices.SortStableFunc(open, func(a, b *task) int { return cmp.Compare(promise[b], promise[a]) })
	return open
}

// worth is a task's time in a workload. Without one, larger problems count a
// little more, because launch costs hide most gains in small ones.
func (t *task) worth() float64 {
	if t.calls > 0 {
		return t.calls * t.seconds()
	}
	return math.Pow(t.seconds(), 0.25)
}

// atStake is the worth of the gain that a final round may confirm.
func (t *task) atStake() float64 {
	gain := 1.0
	if holder := t.holder(); holder != nil {
		gain = holder.seconds() / t.bestSeconds()
	}
	return t.worth() * (gain - 1 + margin)
}

func (t *task) hope() (hope float64) {
	for _, b := range t.branches {
		if !b.exhausted {
			hope = max(hope, b.hope(t.bestSeconds()))
		}
	}
	return hope
}

// seconds is the best time so far, or a guess at it.
func (t *task) seconds() float64 { return cmp.Or(t.bestSeconds(), roughSeconds(t.key.Problem)) }

func duration(seconds float64) time.Duration { return time.Duration(seconds * float64(time.Second)) }
