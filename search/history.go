package search

import (
	"cmp"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/blastune/blastune/params"
)

// A trial is a point that was proposed or told.
type trial struct {
	at point
	// cost is the logarithm of the time, or +Inf for a failure or while pending.
	cost float64
	done bool
}

func (t *trial) succeeded() bool { return !math.IsInf(t.cost, 1) }

// history holds what every strategy knows: the space and the trials so far.
type history struct {
	grid
	rng    *rand.Rand
	trials []*trial // in the order first seen
	done   []*trial // in the order first told
	byKey  map[string]*trial
	budget int  // Options.Trials
	guided bool // there is a starting point
	// rest holds the untried points, shuffled, once listed is set.
	rest   []point
	listed bool
}

func newHistory(space params.Space, opts Options) *history {
	return &history{
		grid:   newGrid(space, opts.Among),
		rng:    rand.New(rand.NewPCG(opts.Seed, 0x5eed)),
		budget: opts.Trials,
		byKey:  map[string]*trial{},
	}
}

func (h *history) find(p point) *trial {
	h.key = p.appendKey(h.key[:0])
	return h.byKey[string(h.key)]
}

// open reports whether p may be proposed.
func (h *history) open(p point) bool { return h.find(p) == nil && h.allows(p) }

func (h *history) add(p point) *trial {
	t := &trial{at: p, cost: math.Inf(1)}
	h.trials = append(h.trials, t)
	h.byKey[string(p.appendKey(nil))] = t
	return t
}

func (h *history) record(p point, cost float64) {
	t := h.find(p)
	if t == nil {
		t = h.add(p)
	}
	if !t.done {
		h.done = append(h.done, t)
	}
	t.cost, t.done = cost, true
}

// ranked lists the successful trials, fastest first.
func (h *history) ranked() []*trial {
	good := slices.DeleteFunc(slices.Clone(h.done), func(t *trial) bool { return !t.succeeded() })
	slices.SortStableFunc(good, byCost)
	return good
}

func byCost(a, b *trial) int { return cmp.Compare(a.cost, b.cost) }
