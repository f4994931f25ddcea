package compare

import (
	"slices"

	"github.com/blastune/blastune/internal/analysis/study"
	"github.com/blastune/blastune/kernels"
	"github.com/blastune/blastune/profiles"
	"github.com/blastune/blastune/results"
)

// addLost compares a winner of A that B's profiles lack with what would serve the call
// in its place. B has not timed that. Its time comes from A's trial of that very variant,
// or else from the prediction of B's selector, or else from A's default.
func (c *Comparison) addLost(a *study.Case, b *study.Device) {
	row := Row{Device: a.Device.Label, Problem: a.Problem, A: bare(a.Best()), Verdict: Lost, Changed: true, Instead: "the default"}
	variant, time := a.Baseline.Variant, a.Baseline.Time
	if a.Basis == study.BestTrial {
		variant, time = kernels.Variant{}, results.Timing{} // Its baseline is not the default.
	}
	if m, ok := replacement(a, b); ok && !m.TakesDefault {
		variant, row.Instead = m.Entry.Variant, "the variant of "+m.Entry.Shape.String()
		if m.Selected {
			row.Instead = "its selector's pick"
		}
		switch i := slices.IndexFunc(a.Timed(), func(t *results.Trial) bool { return sameVariant(t.Variant, variant) }); {
		case i >= 0:
			time = a.Timed()[i].Time
		case m.Selected:
			time, row.Instead = results.Timing{Median: m.Entry.Seconds}, row.Instead+", at its predicted time"
		default:
			row.Instead += ", taken to be as fast as the default"
		}
	}
	switch {
	case sameVariant(variant, a.Tuned.Variant):
		row.Verdict, row.Changed, row.Instead = Unchanged, false, ""
	case study.Plausible(time.Median):
		row.setTimes(a.Best(), time)
	}
	c.Rows = append(c.Rows, row)
}

// replacement finds the entry of B's profiles that would serve a's problem.
func replacement(a *study.Case, b *study.Device) (profiles.Match, bool) {
	var set profiles.Set
	for _, p := range b.Profiles {
		set.Profiles = append(set.Profiles, profiles.Found{Profile: p})
	}
	// A profile names its device but does not describe it, so without a journal no
	// variant can be checked against the device's limits.
	described := a.Device.MaxWorkGroup > 0
	for _, m := range set.Lookup(a.Device.Device, a.Problem) {
		if m.Skipped == "" || !described && (m.Distance <= profiles.Radius || m.Selected) && m.Entry.Variant.Family != "" {
			return m, true
		}
	}
	return profiles.Match{}, false
}

func sameVariant(a, b kernels.Variant) bool {
	return a.Version == b.Version && a.String() == b.String()
}
