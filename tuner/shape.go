package tuner

import (
	"cmp"
	"slices"

	"github.com/blastune/blastune/kernels"
	"github.com/blastune/blastune/results"
)

// A shape is a subject with the state of its tuning: a row of its group's table.
type shape struct {
	subject
	group *group
	index int
	// training is set for a shape that is timed only to fit a selector. It gets no entry.
	training bool
	// weight is the shape's share of what its group is to gain.
	weight float64

	// trials holds those that were asked for, in order. The maps find them.
	trials      []*trial
	byName      map[string]*trial
	bySignature map[uint64]*trial
	// ended counts the trials that have a status, and pending those that wait for one.
	ended, pending int
	// defaultTrial is the default's, and previousTrial that of what the profiles chose before
	// the run. Either may be nil, and they may be the same. At a training shape, the pick of
	// the previous selector takes the default's place.
	defaultTrial, previousTrial *trial
	// best is the fastest trial, and portfolioBest the fastest of the portfolio. Both may be nil.
	best, portfolioBest *trial
	// explorers is empty until the shape becomes an anchor.
	explorers []*explorer
	// recalled holds what earlier runs found, fastest first.
	recalled []results.Trial

	// hostCost caches a part of run.ownShapeCost.
	hostCost float64
	// baseline is, at a training shape, the default's time as it compares with the others, or 0.
	// See run.pairWithDefaults.
	baseline float64
	// verdict is the result of the last final round, or nil.
	verdict *verdict
	// settled is set once the shape has an outcome, or has been given up.
	settled bool
}

// trialOf finds a variant's trial, or drafts one that is not yet in the table. The draft
// of a variant that cannot run here has no build.
func (s *shape) trialOf(v kernels.Variant) *trial {
	if space := s.spaceOf(v); space != nil {
		v.Version = space.version
	}
	name := v.String()
	if t := s.byName[name]; t != nil {
		return t
	}
	t := &trial{shape: s, variant: v, name: name}
	f, err := s.footprint(v)
	if err != nil {
		t.message = err.Error()
		return t
	}
	t.build, t.signature = s.group.buildOf(f), f.signature
	return t
}

// enter puts a draft into the table. It reports false if the trial is there already.
func (s *shape) enter(t *trial) bool {
	if s.byName[t.name] != nil {
		return false
	}
	s.trials, s.byName[t.name] = append(s.trials, t), t
	if t.build != nil && s.bySignature[t.signature] == nil {
		s.bySignature[t.signature] = t
	}
	s.pending++
	return true
}

// novel reports whether timing a draft would tell something new.
func (s *shape) novel(t *trial) bool {
	return t.build != nil && s.bySignature[t.signature] == nil && s.group.faulty[t.name] == nil && !t.build.excluded()
}

// challenged reports whether the shape has a time, and more than one variant was tried. A user's
// kernel that has only one counts too, since its entry tells applications that it is verified.
func (s *shape) challenged() bool {
	return s.best != nil && (s.ended > 1 || s.key.SourceHash != "" && len(s.explorers) == 1 && s.explorers[0].exhausted)
}

// incumbent is the trial that stays unless it is beaten: the profiles' choice, or else the
// default. It is nil if neither has a time.
func (s *shape) incumbent() *trial {
	for _, t := range []*trial{s.previousTrial, s.defaultTrial} {
		if t.timed() {
			return t
		}
	}
	return nil
}

// timeToBeat is the portfolio's best time, or else the best of all. It is 0 if there is none.
func (s *shape) timeToBeat() float64 {
	if t := cmp.Or(s.portfolioBest, s.best); t != nil {
		return t.seconds
	}
	return 0
}

// ranked lists the trials that have a time, fastest first.
func (s *shape) ranked() []*trial {
	timed := slices.DeleteFunc(slices.Clone(s.trials), func(t *trial) bool { return !t.timed() })
	slices.SortStableFunc(timed, bySeconds)
	return timed
}
