package tuner

import (
	"cmp"
	"math"
	"slices"
)

// A move is a timing that needs no compile: a build at a shape where it has no time yet,
// or with other launch arguments at one where it has.
type move struct {
	build *build
	shape *shape
	// priority is the expected gain for the move's cost.
	priority float64
}

// The least expected gains, as parts of a shape's time, for which a move is made.
const (
	worthwhile = 0.002
	// whileIdle applies while a device would otherwise wait for the compilers.
	whileIdle = 0.00001
)

// expectedImprovement is that of a time whose logarithm is forecast to lie logSlowdown above
// that of the time to beat, with the standard deviation sigma. It assumes Laplace's
// distribution, whose long tails suit kernels.
func expectedImprovement(logSlowdown, sigma float64) float64 {
	const negligible = 10
	scale := sigma / math.Sqrt2
	if logSlowdown > negligible*scale {
		return 0
	}
	return scale / 2 * math.Exp(-logSlowdown/scale)
}

// expectedGain is the expected improvement of a slot's next move.
func (at *slot) expectedGain(logTimeToBeat float64) float64 {
	const (
		// A build is expected to be a quarter slower wherever no nearby timing says otherwise.
		priorLogSlowdown, priorWeight = 0.25, 0.002
		// The uncertainty of that grows with the distance to its nearest timing.
		leastSigma, sigmaPerDoubling, farthest = 0.08, 0.07, 4
		// Other launch arguments are expected to be a little worse. The uncertainty halves after
		// so many misses.
		neighbourLogSlowdown, neighbourSigma, missesToHalve = 0.02, 0.16, 5.0
	)
	switch {
	case at.best != nil && at.spent():
		return 0
	case at.best != nil:
		sigma := neighbourSigma
		if at.base == at.best {
			sigma /= 1 + float64(at.misses)/missesToHalve
		}
		return expectedImprovement(max(at.logSeconds-logTimeToBeat, 0)+neighbourLogSlowdown, sigma)
	case at.visited || at.nearest == nil:
		return 0
	}
	logSlowdown := (at.logSlowdownSum + priorLogSlowdown*priorWeight) / (at.weightSum + priorWeight)
	return expectedImprovement(logSlowdown, leastSigma+sigmaPerDoubling*min(at.distance, farthest))
}

// headroom is the part of a shape's time that a kernel could save: no call is faster than
// its launch.
func (r *run) headroom(s *shape) float64 {
	const least = 0.02
	return max(1-r.launchCost/s.timeToBeat(), least)
}

// bestMoves lists the group's best moves that expect at least some gain, best first.
func (r *run) bestMoves(g *group, least float64) []move {
	const (
		kept = 512
		// The portfolio's builds are the ones that will serve.
		chosenBonus = 3
		// A shape whose default has met no challenger yet comes first.
		unchallengedBonus = 1e3
	)
	var moves []move
	floor := 0.0
	trim := func() {
		slices.SortFunc(moves, func(a, b move) int { return cmp.Compare(b.priority, a.priority) })
		if len(moves) > kept {
			moves, floor = moves[:kept], moves[kept-1].priority
		}
	}
	// A row's gainFactor is its headroom, or a bonus for a first challenger. Its scale turns a gain into a priority.
	type row struct{ logTimeToBeat, gainFactor, scale float64 }
	rows := make([]row, len(g.shapes))
	for i, s := range g.shapes {
		if s.settled || s.best == nil {
			continue
		}
		// The square root keeps the largest shapes, whose timings cost most, from being starved.
		rows[i] = row{logTimeToBeat: math.Log(s.timeToBeat()), gainFactor: r.headroom(s), scale: s.weight / math.Sqrt(r.trialCost(s))}
		if !s.challenged() && s.pending == 0 && !s.training {
			rows[i].gainFactor = unchallengedBonus
		}
	}
	for _, b := range g.builds {
		bonus := 1.0
		if b.chosen {
			bonus = chosenBonus
		}
		for i := 0; i < len(rows) && !b.excluded(); i++ {
			gain := bonus * rows[i].gainFactor * b.slots[i].expectedGain(rows[i].logTimeToBeat)
			if gain < least || gain*rows[i].scale <= floor {
				continue
			}
			moves = append(moves, move{b, g.shapes[i], gain * rows[i].scale})
			if len(moves) == 2*kept {
				trim()
			}
		}
	}
	trim()
	return moves
}

// draft turns a move into a trial. It returns nil if the move turns out to lead nowhere.
func (r *run) draft(m move) *trial {
	g, s, at := m.shape.group, m.shape, &m.build.slots[m.shape.index]
	if at.best != nil {
		at.misses++
		return g.refine(at, r.random)
	}
	at.visited = true
	if s.spaceOf(at.nearest.variant) == nil {
		return nil
	}
	// The launch arguments that suit a build come from a shape nearby. Failing that, those
	// that suit this shape come from its best variant.
	const nearby = 1.5
	t := s.trialOf(at.nearest.variant)
	if v, ok := g.graft(at.nearest, s.best); ok && at.distance > nearby {
		if grafted := s.trialOf(v); grafted.build == m.build {
			t, at.suggested = grafted, append(at.suggested, at.nearest.variant)
		}
	}
	switch {
	case !s.novel(t):
	case t.build == m.build:
		return t
	case t.build.state == uncompiled:
		g.specializations = append(g.specializations, specialization{from: m.build, to: t})
	}
	return nil
}

// nextBatch picks the trials to time next, all of the group that is most behind with its
// share of the device. It is empty if no group has a move that expects at least some gain.
func (r *run) nextBatch(least float64) []*trial {
	for _, g := range r.byFairShare(func(g *group) (float64, bool) { return g.swept, g.needsChallenger() || g.firstChallengerIsDue() }) {
		if g.stale() {
			r.reweigh()
			g.choosePortfolio()
		}
		if g.movesGoFirst() {
			batch := r.movesBatch(g, least)
			if len(batch) > 0 {
				return batch
			}
		}
		batch := r.dueBatch(g)
		if len(batch) > 0 {
			return batch
		}
	}
	return nil
}

// movesGoFirst reports whether the trials that are due have had more than their part of the group's time.
func (g *group) movesGoFirst() bool {
	const (
		// In a long list of slow shapes, the defaults must not take all the time.
		forIncumbents, incumbentAllowance = 0.5, 1.0
		// A program's first timing includes loading and screening it, and costs as much as fifty
		// others. Many compilers would keep the device busy with those alone, and leave each
		// program timed at one shape.
		forNewPrograms = 0.35
	)
	switch {
	case len(g.due) == 0, g.incumbentTimings > forIncumbents*g.swept+incumbentAllowance, g.needsChallenger() && g.due[0].shape.training:
		return true
	case g.due[0].incumbent() || g.firstChallengerIsDue():
		return false
	}
	return g.firstTimings > forNewPrograms*(g.swept-g.incumbentTimings)
}

func (r *run) dueBatch(g *group) (batch []*trial) {
	for secondsLeft := r.batchSeconds(); secondsLeft > 0 && len(g.due) > 0; {
		t := shift(&g.due)
		if !t.shape.settled && t.status == "" {
			batch, secondsLeft = append(batch, t), secondsLeft-r.trialCost(t.shape)
		}
	}
	return batch
}

func (r *run) movesBatch(g *group, least float64) (batch []*trial) {
	for moves := r.bestMoves(g, least); len(moves) > 0; moves = r.bestMoves(g, least) {
		secondsLeft := r.batchSeconds()
		for i := 0; i < len(moves) && secondsLeft > 0; i++ {
			t := r.draft(moves[i])
			if t != nil && t.shape.enter(t) {
				batch, secondsLeft = append(batch, t), secondsLeft-r.trialCost(t.shape)
			}
		}
		if len(batch) > 0 {
			break
		}
	}
	return batch
}

// needsChallenger reports whether a named shape has only its default's time, and nothing under way.
func (g *group) needsChallenger() bool {
	return slices.ContainsFunc(g.shapes, func(s *shape) bool {
		return !s.training && !s.settled && s.best != nil && s.pending == 0 && !s.challenged()
	})
}

// firstChallengerIsDue reports whether a named shape's first challenger waits only for the device.
func (g *group) firstChallengerIsDue() bool {
	return slices.ContainsFunc(g.due, func(t *trial) bool {
		return !t.shape.training && !t.shape.settled && t.shape.best != nil && !t.shape.challenged()
	})
}

// byFairShare lists the groups by how much of something they have had for their shares: the
// urgent ones, and then the others, least first. While a budget stretches only the first
// group matters, so the order is fixed.
func (r *run) byFairShare(had func(*group) (seconds float64, urgent bool)) []*group {
	groups, usage, rank := slices.Clone(r.groups), map[*group]float64{}, map[*group]int{}
	if r.left() <= 0 && !r.anyChallenged() {
		return groups
	}
	for _, g := range groups {
		seconds, urgent := had(g)
		usage[g] = seconds / g.share
		if !urgent {
			rank[g] = 1
		}
	}
	slices.SortStableFunc(groups, func(a, b *group) int { return cmp.Or(rank[a]-rank[b], cmp.Compare(usage[a], usage[b])) })
	return groups
}
