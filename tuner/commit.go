package tuner

import (
	"errors"
	"fmt"

	"github.com/blastune/blastune/internal/tuning/sampling"
	"github.com/blastune/blastune/profiles"
	"github.com/blastune/blastune/results"
)

// commit puts the verified winners and selectors into the profile, and only then records
// their outcomes, so that a resumed run never skips what is missing there. A default that
// wins gets an entry too, or a neighbouring shape's would serve in its place.
func (r *run) commit() error {
	var winners []*shape
	var selectors []*group
	offered := &profiles.Profile{}
	for _, s := range r.named {
		if !s.settled && s.verdict != nil && r.verified(s.verdict.winner.trial) {
			winners, offered.Entries = append(winners, s), append(offered.Entries, r.entryOf(s))
		}
	}
	for _, g := range r.groups {
		if r.selectorVerified(g) {
			selectors = append(selectors, g)
		}
	}
	if len(winners)+len(selectors) == 0 {
		return nil
	}
	err := profiles.Edit(r.profile, r.device.Identity, func(p *profiles.Profile) {
		for i, verdict := range p.Offer(offered, r.original.Entries...) {
			if !verdict.Taken() {
				r.warn("%s: %s", offered.Entries[i].Problem, verdict)
			}
		}
		for _, g := range selectors {
			p.PutSelectors(*g.selector.fitted)
		}
	})
	if err != nil {
		return fmt.Errorf("%w; the trials are kept, so the same command will go on", err)
	}
	r.anyStored = true
	for _, g := range selectors {
		err = errors.Join(err, r.settleSelector(g, ""))
	}
	for _, s := range winners {
		err = errors.Join(err, r.settleWinner(s))
	}
	return err
}

func (r *run) entryOf(s *shape) profiles.Entry {
	winner := s.verdict.winner
	return profiles.Entry{
		Key: s.key, Variant: winner.variant, DefaultSeconds: s.verdict.byDefault.time.Value,
		Seconds: winner.time.Value, Low: winner.time.Low, High: winner.time.High, Cache: profiles.CacheModeOf(r.ColdCache),
	}
}

func (r *run) settleWinner(s *shape) error {
	v := s.verdict
	if lost := s.previousTrial; s.stored && !lost.timed() {
		r.warn("%s: the stored variant %s was replaced, since it failed (%s): %s", s.key.Problem, lost.variant, lost.status, lost.message)
	}
	o := results.Outcome{Default: v.byDefault.measured(), Tuned: v.winner.measured(), Gain: gainOf(v.byDefault.samples, v.winner.samples)}
	if v.previous.trial != v.byDefault.trial {
		o.Previous = v.previous.measured()
	}
	if v.byDefault.trial != nil {
		if err := r.recordControl(s, v.byDefault.time.Value); err != nil {
			return err
		}
	}
	return r.settle(s, o)
}

// gainOf compares two series of interleaved times. The ratio is that of their medians, so
// that it agrees with the times that are shown beside it. The interval comes from comparing
// round by round, which cancels drift.
func gainOf(before, after []float64) results.Gain {
	if len(before) == 0 || len(after) == 0 {
		return results.Gain{}
	}
	ratio, paired := sampling.Median(before).Value/sampling.Median(after).Value, sampling.Gain(before, after)
	return results.Gain{Ratio: ratio, Low: min(paired.Low, ratio), High: max(paired.High, ratio)}
}

func (f finalist) measured() results.Measured {
	if f.trial == nil {
		return results.Measured{}
	}
	return results.Measured{Variant: f.variant, Time: results.Timing{Median: f.time.Value, Low: f.time.Low, High: f.time.High, Samples: f.samples}}
}

// The causes for which a shape gets no entry, and which do not fail the run.
var (
	errOutOfTime   = errors.New("the budget ran out")
	errTooLarge    = errors.New("too large")
	errNotSearched = errors.New(results.NotSearched)
	// errUnconfirmed is never an outcome's failure: the incumbent is the result.
	errUnconfirmed = errors.New("there was no time to confirm a winner")
)

// giveUp settles a shape and leaves the profile as it is.
func (r *run) giveUp(s *shape, cause error) error {
	if s.settled || s.training {
		s.settled = true
		return nil
	}
	swept := func(t *trial) results.Measured {
		if !t.timed() {
			return results.Measured{}
		}
		return results.Measured{Variant: t.variant, Time: results.Timing{Median: t.seconds}}
	}
	o := results.Outcome{Default: swept(s.defaultTrial), Failure: cause.Error()}
	if t := s.incumbent(); errors.Is(cause, errUnconfirmed) && t != nil {
		o.Tuned, o.Failure = swept(t), ""
		if t != s.defaultTrial {
			o.Previous = o.Tuned
		}
		if s.defaultTrial.timed() {
			o.Gain = gainOf([]float64{s.defaultTrial.seconds}, []float64{t.seconds})
		}
	}
	return r.settle(s, o)
}

func (r *run) settle(s *shape, o results.Outcome) error {
	s.settled, o.Problem, o.Elapsed = true, s.key.Problem, r.elapsed()
	if !s.composite {
		o.Weight = s.calls
	}
	if err := r.record(o); err != nil {
		return err
	}
	p := r.progress()
	p.Problem, p.Gain = o.Problem, o.Gain.Ratio
	r.Progress(p)
	return nil
}

// whyUnsettled says why a shape has no winner at the end of the run.
func (s *shape) whyUnsettled() error {
	switch {
	case s.challenged():
		return errUnconfirmed
	case s.best != nil:
		return errNotSearched
	case s.defaultTrial == nil:
		return errors.New("no kernel can run it on this device")
	case s.defaultTrial.status == "":
		return errOutOfTime
	}
	return fmt.Errorf("no variant ran right; the default's failure was %q: %s", s.defaultTrial.status, s.defaultTrial.message)
}
