package search

import (
	"encoding/binary"
	"iter"
	"slices"

	"github.com/blastune/blastune/params"
)

// A point is a configuration written as each parameter's index into its values.
type point []int

func (p point) appendKey(key []byte) []byte {
	for _, i := range p {
		key = binary.AppendUvarint(key, uint64(i))
	}
	return key
}

// grid is a space seen as points.
type grid struct {
	space params.Space
	// free lists the parameters that have more than one value.
	free []int
	// probe is the configuration of probed. Checks rewrite only the values that
	// differ, because writing to a map costs as much as the constraints do.
	probe  params.Config
	probed point
	// members, if not nil, holds the keys of the only points allowed, and among
	// lists those points.
	members map[string]bool
	among   []point
	key     []byte
}

func newGrid(space params.Space, among []params.Config) grid {
	g := grid{space: space, probed: make(point, len(space.Params))}
	g.probe = g.config(g.probed)
	for d := range space.Params {
		if g.levels(d) > 1 {
			g.free = append(g.free, d)
		}
	}
	if len(among) > 0 {
		g.members = make(map[string]bool, len(among))
	}
	for _, c := range among {
		if p := g.locate(c); p != nil {
			g.members[string(p.appendKey(nil))], g.among = true, append(g.among, p)
		}
	}
	return g
}

func (g *grid) levels(d int) int { return len(g.space.Params[d].Values) }

func (g *grid) config(p point) params.Config {
	c := make(params.Config, len(p))
	for d, param := range g.space.Params {
		c[param.Name] = param.Values[p[d]]
	}
	return c
}

// locate returns nil for a configuration outside the space.
func (g *grid) locate(c params.Config) point {
	p := make(point, len(g.space.Params))
	for d, param := range g.space.Params {
		v, given := c[param.Name]
		if p[d] = slices.Index(param.Values, v); !given || p[d] < 0 {
			return nil
		}
	}
	if len(c) > len(p) || !g.space.Allows(c) {
		return nil
	}
	return p
}

func (g *grid) allows(p point) bool {
	if g.members != nil {
		g.key = p.appendKey(g.key[:0])
		return g.members[string(g.key)]
	}
	return g.passed(p) == len(g.space.Constraints)
}

// passed counts the constraints that p meets before it breaks one. A constraint
// may rely on those before it, so none is asked after that.
func (g *grid) passed(p point) int {
	for d, i := range p {
		if g.probed[d] != i {
			param := &g.space.Params[d]
			g.probe[param.Name], g.probed[d] = param.Values[i], i
		}
	}
	for i, k := range g.space.Constraints {
		if !k.Holds(g.probe) {
			return i
		}
	}
	return len(g.space.Constraints)
}

// all yields every point that may be allowed. It reuses the point that it yields.
func (g *grid) all() iter.Seq[point] {
	if g.members != nil {
		return slices.Values(g.among)
	}
	return func(yield func(point) bool) {
		p := make(point, len(g.space.Params))
		for more := true; more; {
			more = yield(p) && g.advance(p)
		}
	}
}

// advance steps p like an odometer, and reports false when it wraps around.
func (g *grid) advance(p point) bool {
	for d := range slices.Backward(p) {
		if p[d]++; p[d] < g.levels(d) {
			return true
		}
		p[d] = 0
	}
	return false
}

// neighbours yields the points that differ from p in one parameter by at most
// reach steps, allowed or not. It reuses the point that it yields.
func (g *grid) neighbours(p point, reach int) iter.Seq[point] {
	return func(yield func(point) bool) {
		q := slices.Clone(p)
		for _, d := range g.free {
			for q[d] = max(0, p[d]-reach); q[d] < min(g.levels(d), p[d]+reach+1); q[d]++ {
				if q[d] != p[d] && !yield(q) {
					return
				}
			}
			q[d] = p[d]
		}
	}
}
