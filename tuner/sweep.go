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

// expectedGain is the gain that is expected of a time whose logarithm lies lag above the
// bar's, give or take doubt. It is the expected improvement under Laplace's distribution,
// whose long tails suit kernels.
func expectedGain(lag, doubt float64) float64 {
	const negligible = 10
	scale := doubt / math.Sqrt2
	if lag > negligible*scale {
		return 0
	}
	return scale / 2 * math.Exp(-lag/scale)
}

// prospect is the expected gain of a slot's next move, at a shape whose bar has that logarithm.
func (at *slot) prospect(logBar float64) float64 {
	const (
		// A build is expected to lag by a quarter wherever no nearby timing says otherwise.
		priorLag, priorWeight = 0.25, 0.002
		// The doubt about that grows with the distance to its nearest timing.
		leastDoubt, doubtPerDoubling, farthest = 0.08, 0.07, 4
		// Other launch arguments are expected to be a little worse. The doubt halves after
		// so many misses.
		neighbourLag, neighbourDoubt, missesToHalve = 0.02, 0.16, 5.0
	)
	switch {
	case at.best != nil && at.spent():
		return 0
	case at.best != nil:
		doubt := neighbourDoubt
		if at.base == at.best {
			doubt /= 1 + float64(at.misses)/missesToHalve
		}
		return expectedGain(max(at.logSeconds-logBar, 0)+neighbourLag, doubt)
	case at.visited || at.nearest == nil:
		return 0
	}
	lag := (at.lagSum + priorLag*priorWeight) / (at.lagWeight + priorWeight)
	return expectedGain(lag, leastDoubt+doubtPerDoubling*min(at.distance, farthest))
}

// headroom is the part of a shape's time that a kernel could save: no call is faster than
// its launch.
func (r *run) headroom(s *shape) float64 {
	const least = 0.02
	return max(1-r.launchCost/s.bar(), least)
}

// bestMoves lists the group's best moves that expect at least some gain, best first.
func (r *run) bestMoves(g *group, least float64) []move {
	const (
		kept = 512
		// The portfolio's builds are the ones that will serve.
		chosenBonus = 3
		// A shape whose default has met no rival yet comes first.
		unracedBonus = 1e3
	)
	var moves []move
	floor := 0.0
	trim := func() {
		slices.SortFunc(moves, func(a, b move) int { return cmp.Compare(b.priority, a.priority) })
		if len(moves) > kept {
			moves, floor = moves[:kept], moves[kept-1].priority
		}
	}
	// A row's stake is the part of a gain that counts, and its scale turns that into a priority.
	type row struct{ logBar, stake, scale float64 }
	rows := make([]row, len(g.shapes))
	for i, s := range g.shapes {
		if s.settled || s.best == nil {
			continue
		}
		// The square root keeps the largest shapes, whose timings cost most, from being starved.
		rows[i] = row{logBar: math.Log(s.bar()), stake: r.headroom(s), scale: s.weight / math.Sqrt(r.trialCost(s))}
		if !s.raced() && s.pending == 0 && !s.sample {
			rows[i].stake = unracedBonus
		}
	}
	for _, b := range g.builds {
		bonus := 1.0
		if b.chosen {
			bonus = chosenBonus
		}
		for i := 0; i < len(rows) && !b.barred(); i++ {
			gain := bonus * rows[i].stake * b.slots[i].prospect(rows[i].logBar)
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
		g.ports = append(g.ports, port{from: m.build, to: t})
	}
	return nil
}

// nextBatch picks the trials to time next, all of the group that is most behind with its
// share of the device. It is empty if no group has a move that expects at least some gain.
func (r *run) nextBatch(least float64) []*trial {
	for _, g := range r.byArrears(func(g *group) (float64, bool) { return g.swept, g.needsRival() }) {
		if g.stale() {
			r.reweigh()
			g.choosePortfolio()
		}
		// In a long list of slow shapes, the defaults must not take all the time.
		const baselineAllowance = 1.0
		if len(g.due) == 0 || g.baseline > g.swept/2+baselineAllowance || g.needsRival() && g.due[0].shape.sample {
			if batch := r.movesBatch(g, least); len(batch) > 0 {
				return batch
			}
		}
		if batch := r.dueBatch(g); len(batch) > 0 {
			return batch
		}
	}
	return nil
}

func (r *run) dueBatch(g *group) (batch []*trial) {
	for room := r.batchSeconds(); room > 0 && len(g.due) > 0; {
		t := shift(&g.due)
		if !t.shape.settled && t.status == "" {
			batch, room = append(batch, t), room-r.trialCost(t.shape)
		}
	}
	return batch
}

func (r *run) movesBatch(g *group, least float64) (batch []*trial) {
	for moves := r.bestMoves(g, least); len(moves) > 0; moves = r.bestMoves(g, least) {
		room := r.batchSeconds()
		for i := 0; i < len(moves) && room > 0; i++ {
			if t := r.draft(moves[i]); t != nil && t.shape.enter(t) {
				batch, room = append(batch, t), room-r.trialCost(t.shape)
			}
		}
		if len(batch) > 0 {
			break
		}
	}
	return batch
}

// needsRival reports whether a named shape has only its default's time, and nothing under way.
func (g *group) needsRival() bool {
	return slices.ContainsFunc(g.shapes, func(s *shape) bool {
		return !s.sample && !s.settled && s.best != nil && s.pending == 0 && !s.raced()
	})
}

// byArrears lists the groups by how much of something they have had for their shares: the
// urgent ones, and then the others, least first. While a budget stretches only the first
// group matters, so the order is fixed.
func (r *run) byArrears(had func(*group) (seconds float64, urgent bool)) []*group {
	groups, keys := slices.Clone(r.groups), make(map[*group]float64, len(r.groups))
	if r.left() <= 0 && !r.anyRaced() {
		return groups
	}
	for _, g := range groups {
		seconds, urgent := had(g)
		keys[g] = seconds / g.share
		if urgent {
			keys[g] = -1 / (1 + keys[g])
		}
	}
	slices.SortStableFunc(groups, func(a, b *group) int { return cmp.Compare(keys[a], keys[b]) })
	return groups
}
