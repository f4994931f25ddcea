package search

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"
)

const (
	// maxRows bounds the cost of a proposal. Past it, the model starts again from
	// keptRows of the trials.
	maxRows, keptRows = 288, 208
	// fitRows bounds the cost of fitting the kernel.
	fitRows = 112
	// opening is how many random trials come before the model has a say.
	opening = 5
	// firstFit is how many trials it takes to fit the kernel.
	firstFit = 8
)

// model proposes the candidate with the largest expected improvement under a
// Gaussian process. The candidates are a small pool that lives from one proposal
// to the next: the least promising make way for random points and for
// variations on the best trials and candidates. So no space is ever listed.
type model struct {
	process
	pool     []*candidate
	pooled   map[string]bool
	key      []byte
	absorbed int // how many of the history's trials the process has seen
	nextFit  int
	turn     int
}

func (m *model) propose(h *history) point {
	// A starting point is a better first guess than a random one.
	if len(h.trials) < opening && !h.guided {
		return h.sample()
	}
	m.update(h)
	leaders := h.ranked()
	if len(leaders) == 0 {
		leaders = slices.DeleteFunc(slices.Clone(h.trials), func(t *trial) bool { return t.done })
	}
	m.turn++
	if m.turn%2 == 1 {
		m.spread *= doubt(h)
	}
	if len(leaders) > 0 && m.refining(h) {
		if p := m.refine(h, leaders[0].at); p != nil {
			return p
		}
	}
	m.refreshPool(h, leaders)
	if len(m.pool) == 0 {
		return h.sample()
	}
	return m.pool[0].at
}

func (m *model) update(h *history) {
	if m.kernel == nil {
		m.kernel, m.pooled, m.nextFit = newKernel(&h.grid), map[string]bool{}, firstFit
	}
	if len(h.done) >= m.nextFit || len(m.rows)+len(h.trials)-m.absorbed > maxRows {
		m.rebuild(h)
		m.nextFit = len(h.done)*13/10 + 2
	} else {
		for _, t := range h.trials[m.absorbed:] {
			m.add(t)
		}
	}
	m.absorbed = len(h.trials)
	m.condition()
}

// rebuild fits the kernel again and starts a new factor.
func (m *model) rebuild(h *history) {
	m.rows = m.rows[:0]
	for _, t := range digest(h, h.done, fitRows) {
		m.rows = append(m.rows, row{trial: t})
	}
	if points, y := m.scores(); len(y) > 1 {
		floats.AddConst(-stat.Mean(y, nil), y)
		m.kernel.fit(points, y)
	}
	m.rows = m.rows[:0]
	for _, t := range digest(h, h.done, keptRows) {
		m.add(t)
	}
	const recent = 32
	for _, t := range h.trials[max(0, len(h.trials)-recent):] {
		if !t.done {
			m.add(t)
		}
	}
	for _, c := range m.pool {
		c.solved, c.explained = c.solved[:0], 0
	}
}

// digest picks at most n trials: the fastest, and a random sample of the rest.
func digest(h *history, trials []*trial, n int) []*trial {
	if len(trials) <= n {
		return trials
	}
	sorted := slices.SortedStableFunc(slices.Values(trials), byCost)
	rest := sorted[n/2:]
	h.rng.Shuffle(len(rest), func(i, j int) { rest[i], rest[j] = rest[j], rest[i] })
	return sorted[:n]
}

// doubt is a factor on the model's uncertainty that grows while nothing improves.
// A model that is sure of a false optimum would never look elsewhere.
func doubt(h *history) float64 {
	const patience, most = 15.0, 5.0
	if len(h.done) == 0 {
		return 1
	}
	since := len(h.done) - slices.Index(h.done, slices.MinFunc(h.done, byCost))
	return min(max(1, float64(since)/patience), most)
}

// refining gives the last tenth of the trials to local refinement. If any trial
// may be the last, it gives it every fourth.
func (m *model) refining(h *history) bool {
	if h.budget > 0 {
		return 10*len(h.trials) >= 9*h.budget
	}
	return m.turn%4 == 0
}

// refine returns the most promising untried change of one parameter in p, or nil.
func (m *model) refine(h *history, p point) point {
	best := &candidate{gain: math.Inf(-1)}
	for q := range h.neighbours(p, nearby) {
		if h.open(q) {
			c := m.candidate(slices.Clone(q))
			if m.rate(c); c.gain > best.gain {
				best = c
			}
		}
	}
	return best.at
}
