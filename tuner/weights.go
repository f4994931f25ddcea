package tuner

import (
	"cmp"
	"math"
	"slices"

	"github.com/blastune/blastune/kernels"
)

// reweigh sets the groups' shares, which add up to 1, and the shapes' weights, which add up
// to 1 in each group.
func (r *run) reweigh() {
	if r.target.Calls != nil {
		r.weighWorkload()
	}
	total := 0.0
	for _, g := range r.groups {
		sum := 0.0
		for _, s := range g.shapes {
			if r.target.Calls == nil {
				s.weight = s.plainWeight()
			}
			sum += s.weight
		}
		for _, s := range g.shapes {
			s.weight /= sum
		}
		g.share = sum
		if r.target.Calls == nil {
			g.share = g.plainShare()
		}
		total += g.share
	}
	for _, g := range r.groups {
		g.share /= total
	}
}

// weighWorkload weighs shapes mostly by their part of the workload's time. A table in which
// all are called equally often is a list of shapes that each matter, so there they weigh
// mostly alike.
func (r *run) weighWorkload() {
	// Most of a composite routine's gain comes from its parts.
	const compositeWeight = 0.3
	byTime := 0.85
	if !r.counted {
		byTime = 0.25
	}
	total := 0.0
	for _, s := range r.named {
		s.weight = cmp.Or(s.calls, 1) * r.seconds(s)
		if t := s.incumbent(); t != nil {
			s.weight = cmp.Or(s.calls, 1) * t.seconds
		}
		total += s.weight
	}
	for _, s := range r.named {
		s.weight = byTime*s.weight/total + (1-byTime)/float64(len(r.named))
		if s.composite {
			s.weight *= compositeWeight
		}
	}
}

func (s *shape) plainWeight() float64 {
	if s.training {
		return 1
	}
	return 3
}

// plainShare follows what tuning gains: much for gemm and users' kernels, whose spaces are
// large, and little for routines that the memory's bandwidth limits.
func (g *group) plainShare() float64 {
	share := [...]float64{1: 1, 2: 2.5, 3: 4}[min(g.class.Op.Level(), 3)]
	if g.class.Op == kernels.Gemm || g.class.SourceHash != "" {
		share = 16
	}
	named := len(g.shapes)
	if i := slices.IndexFunc(g.shapes, func(s *shape) bool { return s.training }); i >= 0 {
		named = i
	}
	return share * math.Sqrt(float64(named))
}
