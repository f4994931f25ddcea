package tuner

import (
	"github.com/blastune/blastune/kernels"
)

// launchesPerTiming is about how often a trial or a round launches a variant, at least.
const launchesPerTiming = 8

// An average follows a quantity that may change, from a first guess.
type average struct {
	sum, weight float64
}

func (a *average) add(value float64) {
	const fading = 0.95
	a.sum, a.weight = fading*a.sum+max(value, 0), fading*a.weight+1
}

func (a *average) or(guess float64) float64 {
	const trust = 0.5
	return (a.sum + trust*guess) / (a.weight + trust)
}

// guess picks a first estimate by the class of the device.
func (r *run) guess(cpu, gpu float64) float64 {
	if r.device.CPU {
		return cpu
	}
	return gpu
}

func (t *task) launchCost() float64 { return launchesPerTiming * t.seconds() * float64(t.queues) }

// trialCost is the expected wall time of one more attempt, in seconds.
func (r *run) trialCost(t *task) float64 {
	return r.trialOverhead.or(r.guess(0.7, 0.1)) + t.launchCost()
}

// finalCost is the expected wall time of a task's final round and verification.
func (r *run) finalCost(t *task) float64 {
	overhead := r.overheadOf(t.key.Op).or(r.overheadOf("").or(r.guess(1, 0.5)))
	if !r.device.CPU {
		// The smallest problems are settled first, and say little of the largest, whose
		// results the host must read back and check.
		const perByte, perFlop = 5e-10, 8e-12
		overhead = max(overhead, 0.3+min(perByte*t.key.Bytes()+perFlop*t.key.Flops(), 2))
	}
	return overhead + r.roundCost(t)
}

// roundCost is the time that a task's finalists and its default get to be timed in.
func (r *run) roundCost(t *task) float64 {
	least := 3 * t.launchCost()
	if standard := t.standard(); standard.ok() {
		least += launchesPerTiming * standard.seconds() * float64(t.queues)
	}
	return max(r.roundBudget(), least)
}

// longestRound is in seconds. Tests shorten it.
var longestRound = 3.0

// roundBudget gives the final rounds a small part of the budget, and more on a noisy device.
func (r *run) roundBudget() float64 {
	const share, least = 0.05, 0.1
	seconds := min(max(share*r.budget.Seconds()/float64(len(r.tasks)), least), longestRound)
	if r.noisy {
		return 2 * seconds
	}
	return seconds
}

// overheadOf gives the average for a routine's final rounds, or for all if op is empty.
func (s *schedule) overheadOf(op kernels.Op) *average {
	if s.finalOverhead == nil {
		s.finalOverhead = map[kernels.Op]*average{}
	}
	if s.finalOverhead[op] == nil {
		s.finalOverhead[op] = &average{}
	}
	return s.finalOverhead[op]
}

// reserve is the time that the started tasks need to be settled.
func (r *run) reserve() (seconds float64) {
	for _, t := range r.tasks {
		if t.stage == searching || t.stage == closing {
			seconds += r.finalCost(t)
		}
	}
	return seconds
}

// owed is the part of the reserve that tasks with a result need.
func (r *run) owed() (seconds float64) {
	for _, t := range r.tasks {
		if t.stage != settled && t.best() != nil {
			seconds += r.finalCost(t)
		}
	}
	return seconds
}

// spare is the time that no planned step and no final round has a claim on.
func (r *run) spare() float64 {
	seconds := r.left().Seconds() - r.reserve()
	for _, t := range r.tasks {
		seconds -= float64(t.pending) * r.trialCost(t)
	}
	return seconds
}
