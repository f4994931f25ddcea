package tuner

import (
	"math"
	"slices"

	"github.com/blastune/blastune/internal/tuning/constraints"
	"github.com/blastune/blastune/params"
	"github.com/blastune/blastune/results"
	"github.com/blastune/blastune/search"
)

// An explorer is a search strategy at work in one family's space, at one shape: an anchor.
// A group has a few anchors, far apart. The programs that they propose are swept over all
// shapes, and each anchor learns how the others' programs do at its own.
type explorer struct {
	*space
	anchor   *shape
	strategy search.Strategy
	// stagnationLimit is the number of proposals without an improvement after which it may stop.
	stagnationLimit float64
	// recalled holds what earlier runs timed, fastest first. The strategy knows their
	// times, so they are only timed again when it has nothing new to propose.
	recalled  []params.Config
	exhausted bool

	asked, pending int
	// best is the shortest time so far, or 0.
	best float64
	// lastImproved is the best time at the last real improvement, sinceImproved proposals ago.
	lastImproved  float64
	sinceImproved int
}

// statsSample is the number of variants by which the size of a space is estimated.
const statsSample = 1000

func (r *run) newExplorer(s *shape, space *space) (*explorer, error) {
	strategy, err := r.NewStrategy(space.Space, search.Options{Seed: r.Seed + uint64(s.index), Start: space.starts()})
	if err != nil {
		return nil, err
	}
	// The limit is about 20 proposals among 100 variants and 200 among a million. Anchors
	// work for each other, so each needs less in a group of many shapes.
	const mostShared = 4
	c := constraints.Count(space.Space, statsSample, statsSample)
	bits := math.Log2(float64(max(c.Valid, 1))*space.Size()/float64(c.Examined) + 1)
	e := &explorer{space: space, anchor: s, strategy: strategy, stagnationLimit: bits * bits / 2 / min(math.Sqrt(float64(len(s.group.shapes))), mostShared)}
	for _, old := range s.recalled {
		if old.Variant.Family == space.family && space.Check(old.Variant.Config) == nil {
			strategy.Tell(old.Variant.Config, secondsOf(old))
			if old.Status == results.OK {
				e.recalled = append(e.recalled, old.Variant.Config)
			}
		}
	}
	for _, t := range s.trials {
		if t.status != "" && (!t.timed() || t.build.slots[s.index].best == t) {
			e.tell(t)
		}
	}
	return e, nil
}

// ask drafts the next proposal that has not been tried, or returns nil.
func (e *explorer) ask() *trial {
	// mostRepeats stops a caller's strategy that never proposes anything new.
	const mostRepeats = 10_000
	for range mostRepeats {
		var c params.Config
		if asked := e.strategy.Ask(1); len(asked) > 0 {
			c = asked[0]
		} else if len(e.recalled) > 0 {
			c = shift(&e.recalled)
		} else {
			break
		}
		if e.Check(c) != nil {
			e.strategy.Tell(c, search.Failed)
			continue
		}
		switch t := e.anchor.trialOf(e.variant(c)); {
		case t.status != "":
			e.tell(t)
		case e.anchor.byName[t.name] != nil:
			e.adopt(t)
		default:
			e.adopt(t)
			return t
		}
	}
	e.exhausted = true
	return nil
}

func (e *explorer) adopt(t *trial) {
	if t.proposer == nil {
		t.proposer, e.asked, e.pending = e, e.asked+1, e.pending+1
	}
}

// tell passes on the result of a trial at the anchor.
func (e *explorer) tell(t *trial) {
	const improvement = 1.01
	if t.proposer == e {
		t.proposer, e.pending, e.sinceImproved = nil, e.pending-1, e.sinceImproved+1
	}
	if t.variant.Family != e.family {
		return
	}
	if e.Check(t.variant.Config) == nil {
		e.strategy.Tell(t.variant.Config, t.score())
	}
	if !t.timed() || e.best > 0 && t.seconds >= e.best {
		return
	}
	e.best = t.seconds
	if e.lastImproved == 0 || e.lastImproved/t.seconds >= improvement {
		e.lastImproved, e.sinceImproved = t.seconds, 0
	}
}

// relativeSpeed is 1 for the family with the anchor's best time, and falls steeply behind it.
func (e *explorer) relativeSpeed() float64 {
	const unproven = 0.1
	if e.best == 0 || e.anchor.best == nil {
		return unproven
	}
	return math.Pow(min(e.anchor.best.seconds/e.best, 1), 4)
}

// stagnation rises from 0 to 1, where the search may stop. A family that is far behind
// gets there sooner.
func (e *explorer) stagnation() float64 {
	const fewest = 10
	return min(float64(e.sinceImproved)/max(e.stagnationLimit*math.Sqrt(e.relativeSpeed()), fewest), 1)
}

// priority ranks the explorer for the next compile: its expected gain for each proposal
// that it has had.
func (e *explorer) priority() float64 {
	const least = 0.1
	return e.relativeSpeed() * math.Sqrt(e.stagnationLimit+1) * (1 + least - e.stagnation()) / float64(e.asked+1)
}

// exploring reports whether any of an anchor's explorers still expects a gain.
func (s *shape) exploring() bool {
	return !s.settled && slices.ContainsFunc(s.explorers, func(e *explorer) bool { return !e.exhausted && e.stagnation() < 1 })
}
