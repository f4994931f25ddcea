package search

import (
	"slices"
)

const (
	// quickDraws random points find one in a thousand nearly always.
	quickDraws = 1 << 12
	// listLimit is the most points that one proposal checks, by listing a space
	// or by walking in it: about a second of constraint checks.
	listLimit = 1 << 20
	// anyReach lets a parameter move to each of its values.
	anyReach = 1 << 20
)

// draw returns a uniformly random open point, or nil if tries draws hit none.
func (h *history) draw(tries int) point {
	p := make(point, len(h.space.Params))
	for range tries {
		if len(h.among) > 0 {
			copy(p, h.among[h.rng.IntN(len(h.among))])
		} else {
			h.scatter(p)
		}
		if h.open(p) {
			return p
		}
	}
	return nil
}

// sample returns a random open point, or nil when the space is exhausted. That
// answer is exact for a space that can be listed. A larger one is exhausted
// when no trial has an open neighbour and listLimit steps miss.
func (h *history) sample() point {
	if !h.listed {
		if p := h.draw(quickDraws); p != nil {
			return p
		}
		if h.members == nil && h.space.Size() > listLimit {
			return h.sampleSparse()
		}
		h.list()
	}
	for len(h.rest) > 0 {
		p := h.rest[0]
		if h.rest = h.rest[1:]; h.find(p) == nil {
			return p
		}
	}
	return nil
}

// sampleSparse serves spaces in which draws rarely hit. Allowed points tend to
// lie next to each other, so if a walk finds none it looks beside the known ones.
func (h *history) sampleSparse() point {
	if p := h.walk(quickDraws); p != nil {
		return p
	}
	for _, i := range h.rng.Perm(len(h.trials)) {
		if p := h.openNeighbour(h.trials[i].at, anyReach); p != nil {
			return p
		}
	}
	for range listLimit / quickDraws {
		if p := h.walk(quickDraws); p != nil {
			return p
		}
	}
	return nil
}

// walk starts anywhere and takes every random step that gets it past no fewer
// constraints. It meets them one by one, where a draw must meet all at once.
func (h *history) walk(steps int) point {
	p := make(point, len(h.space.Params))
	h.scatter(p)
	passed := 0
	for range steps {
		q := h.mutate(p)
		if n := h.passed(q); n >= passed {
			p, passed = q, n
			if n == len(h.space.Constraints) && h.find(p) == nil {
				return p
			}
		}
	}
	return nil
}

func (h *history) scatter(p point) {
	for _, d := range h.free {
		p[d] = h.rng.IntN(h.levels(d))
	}
}

func (h *history) list() {
	for p := range h.all() {
		if h.open(p) {
			h.rest = append(h.rest, slices.Clone(p))
		}
	}
	h.rng.Shuffle(len(h.rest), func(i, j int) { h.rest[i], h.rest[j] = h.rest[j], h.rest[i] })
	h.listed = true
}

// openNeighbour picks one of p's open neighbours at random, or returns nil.
func (h *history) openNeighbour(p point, reach int) point {
	var pick point
	found := 0
	for q := range h.neighbours(p, reach) {
		if h.open(q) {
			if found++; h.rng.IntN(found) == 0 {
				pick = append(pick[:0], q...)
			}
		}
	}
	return pick
}
