package search

import "slices"

// exhaustive walks the space in the order of [params.Space.All], or of Options.Among.
// A stretch of refused points could take hours to cross, so there it samples.
type exhaustive struct {
	cursor  point
	wrapped bool
	next    int
}

func (e *exhaustive) propose(h *history) point {
	if h.members != nil {
		for ; e.next < len(h.among); e.next++ {
			if h.open(h.among[e.next]) {
				return h.among[e.next]
			}
		}
		return nil
	}
	if e.cursor == nil {
		e.cursor = make(point, len(h.space.Params))
	}
	for misses := 0; !e.wrapped; e.wrapped = !h.advance(e.cursor) {
		if h.open(e.cursor) {
			return slices.Clone(e.cursor)
		}
		if misses++; misses > listLimit {
			return h.sample()
		}
	}
	return nil
}

// random draws without replacement.
type random struct{}

func (random) propose(h *history) point { return h.sample() }

// local changes one parameter of the fastest trial that still has an untried
// neighbour, small steps first. Going on from the runners-up gets it out of a
// local optimum.
type local struct{}

func (local) propose(h *history) point {
	const runnersUp = 16
	ranked := h.ranked()
	for _, t := range ranked[:min(len(ranked), runnersUp)] {
		for _, reach := range []int{1, anyReach} {
			if p := h.openNeighbour(t.at, reach); p != nil {
				return p
			}
		}
	}
	return h.sample()
}
