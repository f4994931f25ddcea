package tuner

import (
	"fmt"

	"github.com/blastune/blastune/profiles"
	"github.com/blastune/blastune/results"
)

// crown puts a winner into the profile, and only then records the outcome, so that
// a run that is resumed never skips a task whose entry is missing. A default that
// wins gets an entry too, or a neighbouring shape's would serve in its place.
func (r *run) crown(t *task, f field, winner finalist) error {
	standard, previous := f.of(t.standard()), f.of(t.find(t.previous))
	if !t.stored || winner.attempt != previous.attempt {
		entry := profiles.Entry{
			Key: t.key, Variant: winner.variant, DefaultSeconds: standard.time.Value,
			Seconds: winner.time.Value, Low: winner.time.Low, High: winner.time.High, Cache: profiles.CacheModeOf(r.ColdCache),
		}
		if err := r.store(entry); err != nil {
			return fmt.Errorf("%w; the trials are kept, so the same command will go on", err)
		}
	}
	o := results.Outcome{Default: standard.measured(), Tuned: winner.measured()}
	if previous.attempt != standard.attempt {
		o.Previous = previous.measured()
	}
	gain := winner.gainOver(standard)
	o.Gain = results.Gain{Ratio: gain.Value, Low: gain.Low, High: gain.High}
	if standard.attempt != nil {
		if err := r.recordControl(t, standard.time.Value); err != nil {
			return err
		}
	}
	return r.conclude(t, o)
}

// store offers a winner to the profile, and warns if the entry there stays.
func (r *run) store(entry profiles.Entry) error {
	return profiles.Edit(r.profile, r.device.Identity, func(p *profiles.Profile) {
		verdict := p.Offer(&profiles.Profile{Entries: []profiles.Entry{entry}}, r.superseded...)[0]
		if !verdict.Taken() {
			r.warnings = append(r.warnings, fmt.Sprintf("%s: %s", entry.Problem, verdict))
		}
	})
}

// giveUp settles a task and leaves the profile as it is.
func (r *run) giveUp(t *task, cause error) error {
	o := results.Outcome{Failure: cause.Error()}
	if standard := t.standard(); standard.ok() {
		o.Default = results.Measured{Variant: standard.variant, Time: results.Timing{Median: standard.seconds()}}
	}
	return r.conclude(t, o)
}

func (r *run) conclude(t *task, o results.Outcome) error {
	t.stage, o.Problem, o.Elapsed = settled, t.key.Problem, r.elapsed()
	if !t.composite {
		o.Weight = t.calls
	}
	return r.record(o)
}

func (f finalist) measured() results.Measured {
	if f.attempt == nil {
		return results.Measured{}
	}
	return results.Measured{Variant: f.variant, Time: results.Timing{Median: f.time.Value, Low: f.time.Low, High: f.time.High, Samples: f.samples}}
}
