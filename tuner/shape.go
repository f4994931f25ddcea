package tuner

import (
	"cmp"
	"slices"

	"github.com/blastune/blastune/kernels"
	"github.com/blastune/blastune/results"
	"github.com/blastune/blastune/search"
)

// A shape is a subject with the state of its tuning: a row of its group's table.
type shape struct {
	subject
	group *group
	index int
	// sample is set for a shape that is timed only to fit a selector. It gets no entry.
	sample bool
	// weight is the shape's share of what its group is to gain.
	weight float64

	// trials holds those that were asked for, in order. The maps find them.
	trials      []*trial
	byName      map[string]*trial
	bySignature map[uint64]*trial
	// ended counts the trials that have a status, and pending those that wait for one.
	ended, pending int
	// standard is the default's trial, and current that of what the profiles choose now.
	// Either may be nil, and they may be the same.
	standard, current *trial
	// best is the fastest trial, and leader the fastest of the portfolio. Both may be nil.
	best, leader *trial
	// explorers is empty until the shape becomes an anchor.
	explorers []*explorer
	// recalled holds what earlier runs found, fastest first.
	recalled []results.Trial

	// hostCost caches a part of run.ownShapeCost.
	hostCost float64
	// verdict is the result of the last final round, or nil.
	verdict *verdict
	// settled is set once the shape has an outcome, or has been given up.
	settled bool
}

// A trial is a variant at a shape: a cell of the group's table.
type trial struct {
	shape   *shape
	variant kernels.Variant
	name    string
	// build is nil if the variant cannot be planned.
	build     *build
	signature uint64

	// times has an element for each queue that it has run on, and seconds is their mean.
	times   []float64
	seconds float64
	// status is empty until the trial has ended. A later check can change it.
	status  results.Status
	message string
	// retries counts the crashes, time-outs and errors in a row that have not counted.
	retries int
	// proposer is the explorer that asked for it, if any.
	proposer *explorer
	// checked is set once it has been verified at its own shape.
	checked bool
}

// timed reports whether the trial has a time and has not failed since. The trial may be nil.
func (t *trial) timed() bool { return t != nil && (t.status == results.OK || t.status == results.Slow) }

// eligible reports whether the trial could win. The trial may be nil.
func (t *trial) eligible() bool { return t.timed() && (t.incumbent() || !t.build.barred()) }

// score is what a strategy is told.
func (t *trial) score() float64 {
	if !t.timed() {
		return search.Failed
	}
	return t.seconds
}

func (t *trial) incumbent() bool { return t == t.shape.standard || t == t.shape.current }

func bySeconds(a, b *trial) int { return cmp.Compare(a.seconds, b.seconds) }

// faster returns the faster of two trials, of which either may be nil or have no time.
func faster(a, b *trial) *trial {
	switch {
	case b.timed() && (!a.timed() || b.seconds < a.seconds):
		return b
	case a.timed():
		return a
	}
	return nil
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
	return t.build != nil && s.bySignature[t.signature] == nil && s.group.faulty[t.name] == nil && !t.build.barred()
}

// raced reports whether the shape has a time, and more than one variant was tried. A user's
// kernel that has only one counts too, since its entry tells applications that it is verified.
func (s *shape) raced() bool {
	return s.best != nil && (s.ended > 1 || s.key.SourceHash != "" && len(s.explorers) == 1 && s.explorers[0].exhausted)
}

// incumbent is the trial that stays unless it is beaten: the profiles' choice, or else the
// default. It is nil if neither has a time.
func (s *shape) incumbent() *trial {
	for _, t := range []*trial{s.current, s.standard} {
		if t.timed() {
			return t
		}
	}
	return nil
}

// bar is the time to beat: that of the portfolio, or else the best. It is 0 if there is none.
func (s *shape) bar() float64 {
	if t := cmp.Or(s.leader, s.best); t != nil {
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
