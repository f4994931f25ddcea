package tuner

import (
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"math"
	"slices"

	"github.com/blastune/blastune/internal/kernel/registry"
	"github.com/blastune/blastune/internal/runtime/selector"
	"github.com/blastune/blastune/kernels"
	"github.com/blastune/blastune/profiles"
	"github.com/blastune/blastune/results"
)

// selectorState is a group's way to a selector.
type selectorState struct {
	// previous is the up-to-date selector that serves the group now, or nil. Its picks are then
	// the training shapes' incumbents, in place of the defaults.
	previous *profiles.Selector
	// retracted is set once a selector that served has had a wrong variant, so that it cannot stay.
	retracted bool
	// generation is that of the new selector.
	generation int
	// unrecorded holds the timings at training shapes since the journal's last record.
	unrecorded results.Sweep
	// fitted waits for the verification of its examples: a trial of each of its variants.
	fitted   *profiles.Selector
	examples []*trial
	picks    []results.Pick
	settled  bool
}

// open reports whether a selector is still to be made. The state may be nil.
func (s *selectorState) open() bool { return s != nil && !s.settled }

func (s *selectorState) unverified() int {
	if !s.open() {
		return 0
	}
	return len(s.examples)
}

// selectorVariants is the number of variants that a group can afford to time at all its shapes.
func (r *run) selectorVariants(g *group) int {
	const (
		shareOfTime, most = 0.15, 24
		// So many variants share a program, and so its compile for the awkward cases.
		variantsPerProgram = 4
		// A variant that serves fewer shapes than this would be fitted to noise.
		shapesPerVariant = 3
	)
	affordable := int(shareOfTime * g.share * r.budget.Seconds() / (r.fillCost(g) + r.awkwardCost(g, 1)/variantsPerProgram))
	return max(min(affordable, most, len(g.shapes)/shapesPerVariant), len(g.members))
}

// fillCost is the expected time of timing one variant wherever it has not been.
func (r *run) fillCost(g *group) (seconds float64) {
	const untimed = 0.5 // the search has timed it at the rest
	for _, s := range g.shapes {
		seconds += r.trialCost(s)
	}
	return untimed * seconds
}

// fitSelector picks variants of the portfolio, times each at all shapes, and fits a model.
func (r *run) fitSelector(ctx context.Context, g *group) error {
	state := g.selector
	if !state.open() || state.fitted != nil && !slices.ContainsFunc(state.examples, func(t *trial) bool { return !t.timed() || t.shape.settled && t.shape.training }) {
		return nil
	}
	variants := g.pickVariants(g.portfolioVariants(), r.selectorVariants(g))
	for _, v := range variants {
		if err := r.fill(g, v); err != nil {
			return err
		}
	}
	inTime := func() bool { return r.left()+r.partOfGrace(graceForTimings) > 0 }
	if err := r.drain(ctx, g, inTime); err != nil {
		return err
	}
	g.dropPending()
	defer r.account(inFitting)()
	state.fitted, state.examples = nil, nil
	return r.fit(g, g.pickVariants(variants, len(variants)))
}

// portfolioVariants lists the variants that are the best of the portfolio's builds at any shape.
func (g *group) portfolioVariants() (variants []kernels.Variant) {
	seen := map[string]bool{}
	for _, b := range g.builds {
		for i := range b.slots {
			if t := b.slots[i].best; b.chosen && !b.excluded() && t != nil && !seen[t.name] {
				seen[t.name], variants = true, append(variants, t.variant)
			}
		}
	}
	return variants
}

// timeOf finds the trial that tells a variant's time at a shape, if the portfolio has its
// programs. With plan set, that may be another variant's that makes the same launches.
func (s *shape) timeOf(v kernels.Variant, name string, plan bool) *trial {
	t := s.byName[name]
	if t == nil && plan && s.spaceOf(v) != nil && s.group.faulty[name] == nil {
		t = s.trialOf(v)
		if t.build != nil {
			t = s.bySignature[t.signature]
		}
	}
	if !t.timed() || !t.build.chosen {
		return nil
	}
	return t
}

// pickVariants keeps those, up to a number, that together have the least loss.
func (g *group) pickVariants(variants []kernels.Variant, most int) (picked []kernels.Variant) {
	const leastGain, fewEnoughToPlan = 0.0002, 64
	problem := cover{uncovered: g.uncoveredLosses(), limit: most, leastGain: leastGain}
	for n, v := range variants {
		o, name := option{programs: []int{n}}, v.String()
		for i, s := range g.shapes {
			if t := s.timeOf(v, name, len(variants) <= fewEnoughToPlan); t != nil {
				o.losses = append(o.losses, lossAt{i, s.loss(t.seconds)})
			}
		}
		problem.options = append(problem.options, o)
	}
	indexes, _ := problem.extend(nil)
	for _, n := range indexes {
		picked = append(picked, variants[n])
	}
	return picked
}

// fill asks for a variant at every shape where it needs only the portfolio's programs,
// unless it would take long there and lose by far.
func (r *run) fill(g *group, v kernels.Variant) error {
	// A timing takes long if it takes more than this part of a batch.
	const farBehind, long = 2.5, 0.1
	for _, s := range g.shapes {
		if s.best == nil || s.settled || s.spaceOf(v) == nil {
			continue
		}
		t := s.trialOf(v)
		if !s.novel(t) || !t.build.chosen {
			continue
		}
		at := &t.build.slots[s.index]
		if at.logSlowdownSum > math.Log(farBehind)*at.weightSum && r.trialCost(s) > long*r.batchSeconds() {
			continue
		}
		if err := r.require(t); err != nil {
			return err
		}
	}
	return nil
}

// fit makes the selector, or settles the group's if it would be no gain.
func (r *run) fit(g *group, variants []kernels.Variant) error {
	// A selector must not serve a kind of shape at which it was never compared with the default.
	const leastCompared = 0.8
	shapes := slices.DeleteFunc(slices.Clone(g.shapes), func(s *shape) bool { return s.best == nil })
	problems := make([]kernels.Problem, len(shapes))
	for i, s := range shapes {
		problems[i] = s.key.Problem
	}
	state := g.selector
	var columns []selector.Column
	var programs []int
	var kept []kernels.Variant
	for _, v := range variants {
		own, builds, example := columnsOf(shapes, v)
		if example == nil {
			continue
		}
		family, _ := registry.Lookup(v.Family)
		for i := range own {
			own[i].Variant, own[i].Estimate, programs = len(kept), family.Estimator(r.device.Device, v.Config), union(programs, builds[i].programs)
		}
		kept, columns, state.examples = append(kept, v), append(columns, own...), append(state.examples, example)
	}
	gain, compared := g.heldOutGain(shapes, selector.HeldOut(r.device.Device, problems, columns))
	// A selector also saves compiles, so one that ties with the defaults is worth having.
	// A mean over many shapes is steadier than one time, so half the margin replaces another.
	const leastGain, leastOverPrevious = 0.98, 1 + margin/2
	base := 1.0
	if state.previous != nil {
		base = state.previous.Gain
	}
	canStay := state.previous != nil && !state.retracted
	switch {
	case compared == 0 || float64(compared) < leastCompared*float64(g.comparableShapes()) || !slices.ContainsFunc(shapes, func(s *shape) bool { return s.training && s.challenged() }):
		return r.settleSelector(g, results.NotSearched)
	case canStay && gain < leastOverPrevious:
		state.fitted = state.previous
		return r.settleSelector(g, results.AsBefore)
	case base*gain < leastGain && r.hasSelector(g.class.Problem):
		return r.settleSelector(g, fmt.Sprintf("the earlier selector stays, as a new one reached only %.2f× the defaults' speed", base*gain))
	case base*gain < leastGain:
		return r.settleSelector(g, fmt.Sprintf("the defaults stay, as a selector reached only %.2f× their speed", base*gain))
	}
	fitted := selector.Fit(r.device.Device, problems, columns)
	state.picks = picksOf(fitted, shapes, kept)
	model, err := json.Marshal(fitted)
	state.fitted = &profiles.Selector{
		Problem: g.class.Problem, Variants: kept, Programs: len(programs), Gain: fiveDigits(base * gain), Shapes: compared,
		Cache: profiles.CacheModeOf(r.ColdCache), Generation: state.generation, Model: model,
	}
	for _, t := range state.examples {
		if !r.device.CPU {
			r.compileAwkward(t)
		}
	}
	return err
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

// comparableShapes counts the training shapes, except those whose incumbent is wrong:
// anything is a gain there.
func (g *group) comparableShapes() (count int) {
	for _, s := range g.shapes {
		if s.training && (s.defaultTrial == nil || s.defaultTrial.status != results.Wrong) {
			count++
		}
	}
	return count
}

// heldOutGain is the geometric mean of the gains over the training shapes' incumbents.
func (g *group) heldOutGain(shapes []*shape, picked []float64) (gain float64, compared int) {
	sum := 0.0
	for i, s := range shapes {
		if s.training && s.defaultTrial.timed() && picked[i] > 0 {
			sum, compared = sum+math.Log(s.defaultTrial.seconds/picked[i]), compared+1
		}
	}
	return math.Exp(sum / float64(max(compared, 1))), compared
}

func (r *run) selectorVerified(g *group) bool {
	return g.selector.open() && g.selector.fitted != nil && !slices.ContainsFunc(g.selector.examples, func(t *trial) bool { return !r.verified(t) })
}

// settleSelector records the outcome. A remark says why no new selector was stored.
func (r *run) settleSelector(g *group, remark string) error {
	g.selector.settled = true
	o := results.Selector{Problem: g.class.Problem, Remark: remark}
	if s := g.selector.fitted; s != nil && (remark == "" || remark == results.AsBefore) {
		o.Gain, o.Shapes, o.Programs, o.Variants = s.Gain, s.Shapes, s.Programs, len(s.Variants)
		if remark == "" {
			o.Portfolio, o.Picks, o.OverPrevious = s.Variants, g.selector.picks, g.selector.previous != nil
		}
	}
	return r.record(o)
}

// countTiming counts a timing at a training shape. The journal keeps those that a resumed
// run needs.
func (s *selectorState) countTiming(t *trial, improved bool) {
	const nearTheBest = 1.5
	record := &s.unrecorded
	record.Count++
	if !t.timed() || !t.incumbent() && (!improved || t.seconds > nearTheBest*t.shape.timeToBeat()) {
		return
	}
	n := slices.IndexFunc(record.Variants, func(v kernels.Variant) bool {
		return v.Family == t.variant.Family && maps.Equal(v.Config, t.variant.Config)
	})
	if n < 0 {
		n, record.Variants = len(record.Variants), append(record.Variants, t.variant)
	}
	record.Timings = append(record.Timings, results.SampleTiming{Shape: t.shape.key.Shape, Batch: t.shape.key.Batch, Variant: n, Seconds: fiveDigits(t.seconds)})
}

func (r *run) recordSweep(g *group) error {
	if g.selector == nil || g.selector.unrecorded.Count == 0 {
		return nil
	}
	record := g.selector.unrecorded
	g.selector.unrecorded, record.Problem, record.Elapsed = results.Sweep{}, g.class.Problem, fiveDigits(r.elapsed())
	r.trainingTimings += record.Count
	return r.record(record)
}
