package tuner

import (
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"math"
	"slices"
	"time"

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
	// gainToBeat is the gain of the up-to-date partial selector that serves now, or 0. Such a one
	// is not previous: it rests on the defaults, and so its successor is compared with those.
	gainToBeat float64
	// retracted is set once a selector that served has had a wrong variant, so that it cannot stay.
	retracted bool
	// generation is that of the new selector.
	generation int
	// unrecorded holds the timings at training shapes since the journal's last record.
	unrecorded results.Sweep
	// fitted waits for the verification of its examples: a trial of each of its variants.
	fitted   *profiles.Selector
	examples []*trial
	// programs are those that will serve the shapes with no entry: its own, the defaults', or both.
	// If the previous selector stays, those of the new portfolio stand for its.
	programs []int
	// defaultsServe is set if the group will have no selector, or only a partial one.
	defaultsServe bool
	picks         []results.Pick
	settled       bool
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
		shareOfTime, most = 0.25, 24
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
	const untimed = 0.6 // the search has timed it at the rest
	for _, s := range g.shapes {
		seconds += r.trialCost(s)
	}
	return untimed * seconds * g.sweepSlowdown()
}

// selectorCost is the expected time of the timings that a group's selector still needs.
func (r *run) selectorCost(g *group) float64 {
	if !g.canEvaluateSelector() || g.selector.fitted != nil {
		return 0
	}
	return float64(r.selectorVariants(g))*r.fillCost(g) + r.pairingCost(g)
}

// fitSelector picks variants of the portfolio, times each at all shapes, and fits a model.
// The timings should end within the allowance. If they cannot, the least valuable variants lose some.
func (r *run) fitSelector(ctx context.Context, g *group, allowance time.Duration) error {
	state := g.selector
	if !state.open() || state.fitted != nil && !slices.ContainsFunc(state.examples, func(t *trial) bool { return !t.timed() || t.shape.settled && t.shape.training }) {
		return nil
	}
	defer r.report(g)
	// With no variants nothing is timed, and the selector ends as not searched.
	var variants []kernels.Variant
	if g.canEvaluateSelector() {
		variants = g.pickVariants(g.portfolioVariants(), r.selectorVariants(g))
	}
	for _, v := range variants {
		if err := r.fill(g, v); err != nil {
			return err
		}
	}
	inTime := func() bool { return r.left()+r.partOfGrace(graceForTimings) > 0 }
	if err := r.drainBeforePairing(ctx, g, variants, allowance, inTime); err != nil {
		return err
	}
	g.dropPending()
	table := r.tableOf(g, g.pickVariants(variants, len(variants)))
	if err := r.pairWithDefaults(ctx, table, inTime); err != nil {
		return err
	}
	if slices.ContainsFunc(table.examples, func(t *trial) bool { return !t.timed() }) {
		return r.fitSelector(ctx, g, 0) // a variant has failed in those rounds
	}
	return r.fit(g, table)
}

// drainBeforePairing takes the timings that fill asked for, and leaves enough of the allowance
// to pair the picks with the defaults. Without that they would all be in vain. If time is short,
// it finds out halfway what the picks are, since slow ones take many times as long to pair.
func (r *run) drainBeforePairing(ctx context.Context, g *group, variants []kernels.Variant, allowance time.Duration, inTime func() bool) error {
	start, forFilling := r.machine.Now(), allowance-duration(r.pairingCost(g))
	drainUntil := func(limit time.Duration) error {
		return r.drain(ctx, g, func() bool { return inTime() && r.machine.Now().Sub(start) < limit })
	}
	if err := drainUntil(forFilling / 2); err != nil {
		return err
	}
	if len(g.due) > 0 && r.machine.Now().Sub(start) < forFilling {
		forFilling = min(forFilling, allowance-duration(r.pairingCostOf(r.tableOf(g, variants))))
	}
	return drainUntil(forFilling)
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
func (r *run) fit(g *group, table *timeTable) error {
	defer r.account(inFitting)()
	state := g.selector
	state.fitted, state.examples, state.defaultsServe = nil, table.examples, false
	whole, score := table, table.score()
	if state.previous == nil && !score.servesAllShapes() {
		table = r.tableOf(g, g.fittingBesideDefaults(table)).cautiousPartial()
		state.examples, score = table.examples, table.score()
	}
	gain, leastGain := score.gain, state.leastGain(table)
	if state.previous != nil {
		gain *= state.previous.Gain
	}
	searched, refusal := g.wasSearched(whole, score), table.reasonToRefuse(score, gain, leastGain)
	if state.previous == nil && (!searched || table.isPartial || gain < leastGain) {
		// The defaults go on serving, so their programs take the portfolio's place. Named shapes get what room is left.
		g.programs, state.defaultsServe = g.defaultPrograms(), true
		if table.isPartial && searched && refusal == "" {
			g.programs = union(g.programs, table.programs)
		}
	}
	state.programs = g.programs
	switch {
	case !searched:
		return r.settleSelector(g, results.NotSearched)
	case state.previous != nil && !state.retracted && !score.replacesPrevious():
		state.fitted = state.previous
		return r.settleSelector(g, results.AsBefore)
	case refusal != "":
		return r.refuseSelector(g, refusal)
	}
	state.picks = table.heldOutPicks()
	model, err := json.Marshal(selector.Fit(table.device, table.problems, table.columns))
	state.fitted = &profiles.Selector{
		Problem: g.class.Problem, Variants: table.variants, Programs: len(table.programs), Gain: fiveDigits(gain), Shapes: score.compared,
		Cache: profiles.CacheModeOf(r.ColdCache), Generation: state.generation, Model: model,
	}
	for _, t := range state.examples {
		if !r.device.CPU {
			r.compileAwkward(t)
		}
	}
	return err
}

// leastGain is the gain over the defaults that a selector made from the table needs to be stored.
func (s *selectorState) leastGain(table *timeTable) float64 {
	least := leastGainOfWhole
	if table.isPartial {
		least = leastGainOfPartial
	}
	if s.retracted {
		return least
	}
	return max(least, s.gainToBeat*leastOverPrevious)
}

// reasonToRefuse says why a selector made from the table should not be stored, or is empty.
func (t *timeTable) reasonToRefuse(score heldOutScore, gain, leastGain float64) string {
	switch {
	case t.isPartial && !score.servesSomeShapes():
		return fmt.Sprintf("was much slower at %d of %d shapes", score.muchSlower, score.compared)
	case gain >= leastGain:
		return ""
	case t.isPartial:
		return fmt.Sprintf("was slower at some shapes, and gained only %.2f× without those", gain)
	}
	return fmt.Sprintf("reached only %.2f× the defaults' speed", gain)
}

// refuseSelector settles a group whose new selector has a fault, which ends the remark's sentence.
func (r *run) refuseSelector(g *group, fault string) error {
	if r.hasSelector(g.class.Problem) {
		return r.settleSelector(g, "the earlier selector stays, as a new one "+fault)
	}
	return r.settleSelector(g, "the defaults stay, as a selector "+fault)
}

// canEvaluateSelector reports whether enough of a group's incumbents have been timed to compare a
// selector with them. Until then, none of the budget is reserved or spent for one.
func (g *group) canEvaluateSelector() bool {
	if !g.selector.open() || len(g.members) == 0 {
		return false
	}
	timed := 0
	for _, s := range g.shapes {
		if s.training && s.defaultTrial.timed() {
			timed++
		}
	}
	return g.enoughToCompare(timed)
}

// wasSearched reports whether a table has challengers, and was compared with enough incumbents.
func (g *group) wasSearched(table *timeTable, score heldOutScore) bool {
	return score.compared > 0 && g.enoughToCompare(score.compared) &&
		slices.ContainsFunc(table.shapes, func(s *shape) bool { return s.training && s.challenged() })
}

// enoughToCompare reports whether so many training shapes suffice to evaluate a selector. It must
// not serve a kind of shape at which it was never compared with the incumbent.
func (g *group) enoughToCompare(shapes int) bool {
	const leastShare = 0.8
	return float64(shapes) >= leastShare*float64(g.comparableShapes())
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
