package tuner

import (
	"cmp"
	"math"
	"slices"

	"github.com/blastune/blastune/internal/runtime/nearness"
	"github.com/blastune/blastune/kernels"
	"github.com/blastune/blastune/profiles"
)

// A group holds the shapes of one routine, precision and form, which can share programs.
// Its table has a row for each shape and a column for each build:
//
//	             build 1      build 2      build 3
//	shape 1      slot         slot         slot
//	shape 2      slot         slot         slot
//
// A slot holds the best of the trials whose variants differ only in launch arguments.
type group struct {
	// class is the shapes' key without its sizes.
	class  profiles.Key
	shapes []*shape
	// untuned holds a workload's problems that were joined to those shapes, or dropped.
	untuned []kernels.Problem
	// reserved lists the programs that every portfolio must hold, as untuned problems need them.
	reserved []int
	// distances holds the distance between each two shapes, in doublings.
	distances [][]float64
	// share is the group's part of the run's time.
	share float64
	// compiled and swept are the seconds that it has had for compiles and for sweeps. Of the
	// sweeps, incumbentTimings went to incumbents and firstTimings to loading, screening and first timing other builds.
	compiled, swept, incumbentTimings, firstTimings float64
	// guessed is the time that those sweeps were expected to take.
	guessed float64

	builds []*build
	byKey  map[string]*build
	// faulty holds, by a variant's name, a trial at which it was wrong or crashed.
	faulty map[string]*trial
	// wrong holds, by name, those of them that gave a wrong result.
	wrong map[string]kernels.Variant
	// due holds the trials that must be timed, and whose builds are ready.
	due []*trial

	portfolio
	proposals
	mutations
	// launchParams holds, by family, what is known of its launch arguments.
	launchParams map[string]*launchParams
	// selector is nil unless the group is to have one.
	selector *selectorState
}

// A build is the set of programs that a variant needs at a shape. Most variants have
// one, and some another for unaligned or narrow matrices.
type build struct {
	programs []int
	state    buildState
	// waiting holds the trials that must be timed once it is compiled.
	waiting []*trial
	// seconds is the time of its compile, until a trial has recorded it.
	seconds float64
	// failure is the trial at which the compiler refused it.
	failure *trial
	// wrong counts its variants that gave a wrong result.
	wrong int
	// slots has an element for each shape, once it has a time at any.
	slots []slot
	// chosen is set if all its programs are in the portfolio.
	chosen bool
	// lentTo holds the other groups that have tried its variant.
	lentTo map[*group]bool
}

type buildState int

const (
	uncompiled buildState = iota
	compiling
	ready
)

// excluded reports whether the build gets no more challengers: it does not compile, or so
// many of its variants are wrong that the program itself must be.
func (b *build) excluded() bool {
	const mostWrong = 3
	return b.failure != nil || b.wrong >= mostWrong
}

// A slot is the state of a build at a shape.
type slot struct {
	// best is the build's fastest trial at the shape. LogSeconds is the logarithm of its
	// time, and logSlowdown that of its time over the time to beat of that moment.
	best                    *trial
	logSeconds, logSlowdown float64
	// The slowdowns at other shapes, weighted by nearness, give a forecast for this one.
	logSlowdownSum, weightSum float64
	// nearest is the best trial at the nearest shape that has one, so far away.
	nearest  *trial
	distance float64
	// visited is set once the build has been tried here, or found not to apply.
	visited bool
	refinement
}

func newGroup(class profiles.Key) *group {
	return &group{
		class: class, byKey: map[string]*build{}, faulty: map[string]*trial{}, wrong: map[string]kernels.Variant{},
		launchParams: map[string]*launchParams{},
	}
}

func (g *group) add(s subject, training bool) *shape {
	added := &shape{
		subject: s, group: g, index: len(g.shapes), training: training, weight: 1,
		byName: map[string]*trial{}, bySignature: map[uint64]*trial{},
	}
	g.shapes = append(g.shapes, added)
	at, row := nearness.PointOf(s.key.Problem), make([]float64, len(g.shapes))
	for i, other := range g.shapes[:added.index] {
		row[i] = math.Sqrt(at.SquaredDistance(nearness.PointOf(other.key.Problem)))
		g.distances[i] = append(g.distances[i], row[i])
	}
	g.distances = append(g.distances, row)
	return added
}

func (g *group) distance(a, b *shape) float64 { return g.distances[a.index][b.index] }

// nearestTo finds the open shape nearest to a problem among those that accept says yes to.
func (g *group) nearestTo(p kernels.Problem, accept func(*shape) bool) (nearest *shape) {
	at, least := nearness.PointOf(p), math.Inf(1)
	for _, s := range g.shapes {
		if d := at.SquaredDistance(nearness.PointOf(s.key.Problem)); d < least && !s.settled && accept(s) {
			nearest, least = s, d
		}
	}
	return nearest
}

// neighbours lists the other shapes that are nearest to s.
func (g *group) neighbours(s *shape, count int) []*shape {
	others := slices.Delete(slices.Clone(g.shapes), s.index, s.index+1)
	slices.SortStableFunc(others, func(a, b *shape) int { return cmp.Compare(g.distance(s, a), g.distance(s, b)) })
	return others[:min(len(others), count)]
}

func (g *group) buildOf(f footprint) *build {
	key := f.buildKey()
	if g.byKey[key] == nil {
		g.byKey[key] = &build{programs: f.programs}
	}
	return g.byKey[key]
}

// addTiming enters a trial's time into the table. It reports whether that is its slot's best.
func (g *group) addTiming(t *trial) bool {
	s, b := t.shape, t.build
	if b.slots == nil {
		b.slots, b.chosen, g.builds = make([]slot, len(g.shapes)), g.covers(b), append(g.builds, b)
	}
	if !t.eligible() {
		return false
	}
	s.best = faster(s.best, t)
	if b.chosen {
		s.portfolioBest = faster(s.portfolioBest, t)
	}
	g.timingsSinceChoice++
	own := &b.slots[s.index]
	own.visited = true
	if faster(own.best, t) != t {
		return false
	}
	logSlowdown, first := max(math.Log(t.seconds/s.timeToBeat()), 0), own.best == nil
	for i := range b.slots {
		other, d := &b.slots[i], g.distances[s.index][i]
		weight := 1 / ((1 + d*d) * (1 + d*d))
		other.logSlowdownSum += weight * (logSlowdown - own.logSlowdown)
		if first {
			other.weightSum += weight
		}
		if other.nearest == nil || d <= other.distance {
			other.nearest, other.distance = t, d
		}
	}
	own.best, own.logSeconds, own.logSlowdown = t, math.Log(t.seconds), logSlowdown
	return true
}

// dropFailed takes trials that have failed since out of the table.
func (g *group) dropFailed() {
	for _, b := range g.builds {
		for i := range b.slots {
			if at := &b.slots[i]; !at.best.timed() {
				at.best = nil
			}
		}
	}
	for _, s := range g.shapes {
		s.best = nil
		for _, t := range s.trials {
			if t.eligible() {
				at := &t.build.slots[s.index]
				s.best, at.best = faster(s.best, t), faster(at.best, t)
				at.logSeconds = math.Log(at.best.seconds)
			}
		}
	}
	g.choosePortfolio()
}
