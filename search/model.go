package search

import (
	"cmp"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"
)

var K = map[string]float64{"bin": .3, "id": .08, "rank": .25, "align": .08, "pow": .08, "minlev": 3, "noise": .01,
	"step": .4, "iters": 5, "sigma": 1, "power": 1, "clip": 1, "failmax": .5, "pw": 1, "pm": .5, "sw": 1, "gls": 0, "explore": 1,
	"init": 8, "pool": 300, "draws": 30, "every": 0, "end": 0, "grow": 1.3}

const (
	// maxRows bounds the cost of a proposal. Past it, the model starts again from
	// keptRows of the trials.
	maxRows, keptRows = 288, 208
	// fitRows bounds the cost of fitting the kernel.
	fitRows = 112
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
	if len(h.trials) < int(K["init"]) && !h.guided {
		return h.sample()
	}
	m.update(h)
	leaders := h.ranked()
	if len(leaders) == 0 {
		leaders = slices.DeleteFunc(slices.Clone(h.trials), func(t *trial) bool { return t.done })
	}
	m.turn++
	if m.refining(h) {
		if p := m.refine(h, leaders); p != nil {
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
		m.kernel, m.pooled, m.nextFit = newKernel(&h.grid), map[string]bool{}, 8
	}
	if len(h.done) >= m.nextFit || len(m.rows)+len(h.trials)-m.absorbed > maxRows {
		m.rebuild(h)
		m.nextFit = int(float64(len(h.done))*K["grow"]) + 2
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
	if points, y := m.speeds(); len(y) > 1 {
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

func (m *model) refining(h *history) bool {
	if h.budget > 0 && float64(len(h.trials)) >= (1-K["end"])*float64(h.budget) {
		return true
	}
	return K["every"] > 0 && m.turn%int(K["every"]) == 0
}

// refine returns the most promising change of one parameter in the fastest
// trial that has any left.
func (m *model) refine(h *history, leaders []*trial) point {
	for _, t := range leaders[:min(len(leaders), int(K["lead"])+1)] {
		var best *candidate
		for q := range h.neighbours(t.at, nearby) {
			if h.open(q) {
				c := m.candidate(slices.Clone(q))
				if m.score(c); best == nil || c.gain > best.gain {
					best = c
				}
			}
		}
		if best != nil {
			return best.at
		}
	}
	return nil
}

const nearby = 32

// refreshPool leaves the pool sorted, most promising first.
func (m *model) refreshPool(h *history, leaders []*trial) {
	draws := int(K["draws"])
	if len(m.pool) == 0 {
		draws = int(K["pool"])
	}
	m.pool = slices.DeleteFunc(m.pool, func(c *candidate) bool { return h.find(c.at) != nil })
	for _, c := range m.pool {
		m.score(c)
	}
	for range draws {
		if p := h.draw(64); p != nil {
			m.offer(h, p)
		}
	}
	if len(leaders) > 0 {
		m.offerNeighbours(h, leaders[0].at)
		for range int(K["draws"]) {
			m.offer(h, h.mutate(leaders[h.rng.IntN(min(len(leaders), 8))].at))
		}
	}
	var top *candidate
	for range 3 {
		m.sortPool()
		if len(m.pool) == 0 || m.pool[0] == top {
			break
		}
		top = m.pool[0]
		m.offerNeighbours(h, top.at)
	}
	m.sortPool()
	keep := min(len(m.pool), int(K["pool"]))
	for _, c := range m.pool[keep:] {
		delete(m.pooled, string(c.at.appendKey(nil)))
	}
	m.pool = m.pool[:keep]
}

func (m *model) sortPool() {
	slices.SortFunc(m.pool, func(a, b *candidate) int { return cmp.Compare(b.gain, a.gain) })
}

func (m *model) offerNeighbours(h *history, p point) {
	for q := range h.neighbours(p, nearby) {
		m.offer(h, q)
	}
}

func (m *model) offer(h *history, p point) {
	if m.key = p.appendKey(m.key[:0]); m.pooled[string(m.key)] || !h.open(p) {
		return
	}
	m.pooled[string(m.key)] = true
	c := m.candidate(slices.Clone(p))
	m.score(c)
	m.pool = append(m.pool, c)
}
