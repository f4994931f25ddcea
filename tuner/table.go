package tuner

import (
	"math"
	"slices"

	"github.com/blastune/blastune/internal/kernel/registry"
	"github.com/blastune/blastune/internal/runtime/selector"
	"github.com/blastune/blastune/kernels"
)

// A timeTable holds what a selector is fitted to: the times of a few variants at a group's shapes.
type timeTable struct {
	device kernels.Device
	// shapes and problems have an element for each row.
	shapes   []*shape
	problems []kernels.Problem
	// columns and builds have an element for each column.
	columns []selector.Column
	builds  []*build
	// examples has, for each of the variants, the trial at which to verify it.
	variants []kernels.Variant
	examples []*trial
	programs []int
	// heldOut has, for each row, the column that a model picks which was fitted without it, or -1.
	heldOut []int
	// isPartial is set if the model may leave shapes to the defaults.
	isPartial bool
}

func (r *run) tableOf(g *group, variants []kernels.Variant) *timeTable {
	defer r.account(inFitting)()
	t := &timeTable{device: r.device.Device, shapes: slices.DeleteFunc(slices.Clone(g.shapes), func(s *shape) bool { return s.best == nil })}
	for _, s := range t.shapes {
		t.problems = append(t.problems, s.key.Problem)
	}
	for _, v := range variants {
		columns, builds, example := columnsOf(t.shapes, v)
		if example == nil {
			continue
		}
		family, _ := registry.Lookup(v.Family)
		for i := range columns {
			columns[i].Variant, columns[i].Estimate = len(t.variants), family.Estimator(t.device, v.Config)
			t.programs = union(t.programs, builds[i].programs)
		}
		t.variants, t.examples = append(t.variants, v), append(t.examples, example)
		t.columns, t.builds = append(t.columns, columns...), append(t.builds, builds...)
	}
	t.heldOut = selector.HeldOut(t.device, t.problems, t.columns)
	return t
}

// cautiousPartial gives the same table with the defaults' times, for a model that picks a variant only
// where it beats them. It is the boldest one whose held-out picks are rarely much slower than the
// defaults, or else the most cautious one.
func (t *timeTable) cautiousPartial() *timeTable {
	p := *t
	p.columns, p.isPartial = slices.Clone(t.columns), true
	for i := range p.columns {
		p.columns[i].Defaults = t.baselinesOf(i)
	}
	for _, lossWeight := range []float64{1, 2, 4, 16} {
		for i := range p.columns {
			p.columns[i].LossWeight = lossWeight
		}
		p.heldOut = selector.HeldOut(p.device, p.problems, p.columns)
		if p.score().servesSomeShapes() {
			break
		}
	}
	return &p
}

// baselinesOf gives the baseline of each shape at which a column's variant generates the column's
// programs, whether or not it was timed there. The other elements are 0.
func (t *timeTable) baselinesOf(column int) []float64 {
	v, baselines := t.variants[t.columns[column].Variant], make([]float64, len(t.shapes))
	for i, s := range t.shapes {
		if s.spaceOf(v) == nil {
			continue
		}
		if b := s.trialOf(v).build; b != nil && slices.Equal(b.programs, t.builds[column].programs) {
			baselines[i] = s.baseline
		}
	}
	return baselines
}

// heldOutPick is the trial of a row's held-out pick, or nil.
func (t *timeTable) heldOutPick(row int) *trial {
	if t.heldOut[row] < 0 {
		return nil
	}
	v := t.variants[t.columns[t.heldOut[row]].Variant]
	return t.shapes[row].timeOf(v, v.String(), true)
}

// columnsOf gives a variant's times, in a column for each set of programs. The example is the trial at
// which to verify it: where it comes nearest to the best, at a shape that is quick to check.
func columnsOf(shapes []*shape, v kernels.Variant) (columns []selector.Column, builds []*build, example *trial) {
	// Operands of this size count as much against a shape as being twice as slow as the best.
	const slowToCheck = 40 << 20
	name, least := v.String(), math.Inf(1)
	for i, s := range shapes {
		t := s.timeOf(v, name, true)
		if t == nil {
			continue
		}
		n := slices.IndexFunc(builds, func(b *build) bool { return slices.Equal(b.programs, t.build.programs) })
		if n < 0 {
			n, builds, columns = len(builds), append(builds, t.build), append(columns, selector.Column{Seconds: make([]float64, len(shapes))})
		}
		columns[n].Seconds[i] = t.seconds
		if cost := t.seconds / s.timeToBeat() * (1 + s.key.Bytes()/slowToCheck); t.name == name && cost < least && !s.settled {
			example, least = t, cost
		}
	}
	return columns, builds, example
}
