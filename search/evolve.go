package search

import (
	"math"
	"slices"
)

// breedTries is how often a strategy varies a trial in vain before it takes a random point.
const breedTries = 256

// mutate returns p with one or more parameters changed, allowed or not. Changing
// several at once gets past constraints that tie them together.
func (h *history) mutate(p point) point {
	q := slices.Clone(p)
	for more := len(h.free) > 0; more; more = h.rng.IntN(2) == 0 {
		d := h.free[h.rng.IntN(len(h.free))]
		if h.rng.IntN(2) == 0 {
			q[d] = h.rng.IntN(h.levels(d))
		} else {
			q[d] = min(max(q[d]+2*h.rng.IntN(2)-1, 0), h.levels(d)-1)
		}
	}
	return q
}

// breed returns the first open point that vary gives, or a random one.
func (h *history) breed(vary func() point) point {
	for range breedTries {
		if p := vary(); h.open(p) {
			return p
		}
	}
	return h.sample()
}

// annealing walks from trial to trial. It accepts a slower one with a chance
// that falls as it cools, and heats up again after each cycle.
type annealing struct {
	current *trial
	judged  int
}

func (a *annealing) propose(h *history) point {
	// A temperature is the slowdown, in log time, that is accepted one time in e.
	const hot, cold, cycle = 0.3, 0.01, 100
	for ; a.judged < len(h.done); a.judged++ {
		t := h.done[a.judged]
		temperature := hot * math.Pow(cold/hot, float64(a.judged%cycle)/cycle)
		if t.succeeded() && (a.current == nil || t.cost < a.current.cost+temperature*h.rng.ExpFloat64()) {
			a.current = t
		}
	}
	if a.current == nil {
		return h.sample()
	}
	return h.breed(func() point { return h.mutate(a.current.at) })
}

// genetic is a steady-state genetic algorithm: the fastest trials are the
// population, so it needs no generation to finish before it proposes again.
type genetic struct{}

func (genetic) propose(h *history) point {
	const population = 12
	ranked := h.ranked()
	if len(h.trials) < population || len(ranked) == 0 {
		return h.sample()
	}
	n := min(len(ranked), population)
	tournament := func() point { return ranked[min(h.rng.IntN(n), h.rng.IntN(n))].at }
	return h.breed(func() point {
		child, other := slices.Clone(tournament()), tournament()
		for _, d := range h.free {
			if h.rng.IntN(2) == 0 {
				child[d] = other[d]
			}
		}
		if h.rng.IntN(3) == 0 {
			return h.mutate(child)
		}
		return child
	})
}
