package search

import (
	"cmp"
	"slices"
)

const (
	poolSize = 300
	// newcomers is how many random points, and how many variations on the leaders,
	// are offered to the pool before each proposal.
	newcomers = 30
	// nearby is how many steps a parameter moves at most in a neighbour.
	nearby = 32
)

// refreshPool leaves the pool sorted, most promising first.
func (m *model) refreshPool(h *history, leaders []*trial) {
	const triesPerDraw, parents = 64, 8
	m.pool = slices.DeleteFunc(m.pool, func(c *candidate) bool { return h.find(c.at) != nil })
	for _, c := range m.pool {
		m.rate(c)
	}
	for range max(newcomers, poolSize-len(m.pool)) {
		if p := h.draw(triesPerDraw); p != nil {
			m.offer(h, p)
		}
	}
	if len(leaders) > 0 {
		m.offerNeighbours(h, leaders[0].at)
		for range newcomers {
			m.offer(h, h.mutate(leaders[h.rng.IntN(min(len(leaders), parents))].at))
		}
	}
	m.climb(h)
	keep := min(len(m.pool), poolSize)
	for _, c := range m.pool[keep:] {
		delete(m.pooled, string(c.at.appendKey(nil)))
	}
	m.pool = m.pool[:keep]
}

// climb takes a few steps uphill from the most promising candidate.
func (m *model) climb(h *history) {
	const steps = 3
	var top *candidate
	for step := 0; ; step++ {
		slices.SortFunc(m.pool, func(a, b *candidate) int { return cmp.Compare(b.gain, a.gain) })
		if step == steps || len(m.pool) == 0 || m.pool[0] == top {
			return
		}
		top = m.pool[0]
		m.offerNeighbours(h, top.at)
	}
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
	m.rate(c)
	m.pool = append(m.pool, c)
}
