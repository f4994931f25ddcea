package tuner

import (
	"context"
	"math"

	"github.com/blastune/blastune/internal/tuning/sampling"
	"github.com/blastune/blastune/results"
)

const (
	// A selector for all shapes also saves compiles, so one that ties with the defaults is worth having.
	leastGainOfWhole = 0.98
	// leastGainForLosses repays being much slower at a few shapes.
	leastGainForLosses = 1 + 2*margin
	// A partial selector adds compiles, and may lose at a few shapes. The best of several degrees of caution
	// also gains about the margin by luck.
	leastGainOfPartial = leastGainForLosses
	// A mean over many shapes is steadier than one time, so half the margin replaces another selector.
	leastOverPrevious = 1 + margin/2
)

// pairWithDefaults sets each training shape's baseline, by timing its default in turns with the
// held-out pick. The sweeps timed the defaults first and the others up to minutes later, so a
// drift in the device's speed would otherwise pass for a gain or a loss.
func (r *run) pairWithDefaults(ctx context.Context, table *timeTable, inTime func() bool) error {
	defer r.account(inRounds)()
	for row, s := range table.shapes {
		if !s.needsBaseline() || !inTime() {
			continue
		}
		switch pick := table.heldOutPick(row); pick {
		case nil:
		case s.defaultTrial:
			s.baseline = pick.seconds
		default:
			finalists, err := r.round(ctx, []*trial{s.defaultTrial, pick}, 0)
			if err != nil {
				return err
			}
			if len(finalists) == 2 {
				s.baseline = pick.seconds * sampling.Gain(finalistOf(finalists, s.defaultTrial).samples, finalistOf(finalists, pick).samples).Value
			}
		}
	}
	return nil
}

// pairingCost is the expected time of [run.pairWithDefaults], if all that it times is near the best.
func (r *run) pairingCost(g *group) (seconds float64) {
	for _, s := range g.shapes {
		if s.training && s.baseline == 0 {
			seconds += 2 * r.roundCost(s)
		}
	}
	return seconds
}

// pairingCostOf is the expected time of [run.pairWithDefaults] by the table's own picks.
func (r *run) pairingCostOf(table *timeTable) (seconds float64) {
	for row, s := range table.shapes {
		if pick := table.heldOutPick(row); s.needsBaseline() && pick != nil && pick != s.defaultTrial {
			seconds += r.finalistCost(s.defaultTrial.seconds) + r.finalistCost(pick.seconds)
		}
	}
	return seconds
}

func (s *shape) needsBaseline() bool { return s.training && s.defaultTrial.timed() && s.baseline == 0 }

// heldOutScore says how a selector does at training shapes that it was not fitted to.
type heldOutScore struct {
	// gain is the geometric mean of its speed over the incumbents'.
	gain float64
	// compared counts the shapes, and muchSlower those where it loses over a tenth of the speed.
	compared, muchSlower int
	// shortfall is the sum of the logarithms of its slowdowns at the latter.
	shortfall float64
}

// heldOutPicks lists what a selector picks at each training shape when it is fitted without that shape.
func (t *timeTable) heldOutPicks() (picks []results.Pick) {
	for row, s := range t.shapes {
		column := t.heldOut[row]
		if s.baseline == 0 || column < 0 && !t.isPartial {
			continue
		}
		timing := results.SampleTiming{Shape: s.key.Shape, Batch: s.key.Batch, Variant: -1, Seconds: s.baseline}
		if column >= 0 {
			timing.Variant, timing.Seconds = t.columns[column].Variant, t.columns[column].Seconds[row]
		}
		timing.Seconds = fiveDigits(timing.Seconds)
		picks = append(picks, results.Pick{SampleTiming: timing, Baseline: fiveDigits(s.baseline)})
	}
	return picks
}

func (t *timeTable) score() (score heldOutScore) {
	const muchSlower = 0.9
	logSum := 0.0
	for _, pick := range t.heldOutPicks() {
		gain := pick.Baseline / pick.Seconds
		logSum += math.Log(gain)
		score.compared++
		if gain < muchSlower {
			score.muchSlower++
			score.shortfall -= math.Log(gain)
		}
	}
	score.gain = math.Exp(logSum / float64(max(score.compared, 1)))
	return score
}

// toleratedShare of the shapes may be much slower by an unlucky timing.
const toleratedShare = 0.03

// servesAllShapes reports whether the selector can take the incumbents' place everywhere. One that
// only ties with them has nothing to set against a loss, so it may be much slower nowhere.
func (score heldOutScore) servesAllShapes() bool {
	if score.gain < leastGainForLosses {
		return score.gain >= leastGainOfWhole && score.muchSlower == 0
	}
	return float64(score.muchSlower) <= toleratedShare*float64(score.compared)
}

// replacesPrevious reports whether the selector should take the place of the one that it was compared with.
// No partial selector can step in for it, so a clear gain is not given up for a single loss, however few the shapes are.
func (score heldOutScore) replacesPrevious() bool {
	return score.gain >= leastOverPrevious && (score.servesAllShapes() || score.gain >= leastGainForLosses && score.muchSlower == 1)
}

// servesSomeShapes reports whether a partial selector keeps clear of the shapes where it loses.
// One that was fitted to noise picks at few shapes, and so loses at few, but by more than an
// unlucky timing explains.
func (score heldOutScore) servesSomeShapes() bool {
	const unluckySlowdown = 2
	tolerated := toleratedShare * float64(score.compared)
	return float64(score.muchSlower) <= tolerated && score.shortfall <= tolerated*math.Log(unluckySlowdown)
}
