package compare

import (
	"fmt"

	"github.com/blastune/blastune/internal/analysis/study"
	"github.com/blastune/blastune/kernels"
	"github.com/blastune/blastune/profiles"
	"github.com/blastune/blastune/results"
)

// addLost compares a winner of A that B's profiles lack with what would serve the call
// in its place. B has no time for that, so it comes from A: from a trial of that very
// variant if there is one, or else from the default, which any tuned variant should match.
func (c *Comparison) addLost(a *study.Case, b *study.Device) {
	row := Row{Device: a.Device.Label, Problem: a.Problem, A: bare(a.Best()), Verdict: Lost, Changed: true, Instead: "the default"}
	variant, time := a.Baseline.Variant, a.Baseline.Time
	if a.Basis == study.BestTrial {
		variant, time = kernels.Variant{}, results.Timing{} // Its baseline is not the default.
	}
	if m, ok := replacement(a, b); ok {
		variant, row.Instead = m.Entry.Variant, fmt.Sprintf("the variant of %s, taken to be as fast as the default", m.Entry.Shape)
		for _, t := range a.Timed() {
			if sameVariant(t.Variant, variant) {
				time, row.Instead = t.Time, "the variant of "+m.Entry.Shape.String()
			}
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
		if m.Skipped == "" || !described && m.Distance <= profiles.Radius {
			return m, true
		}
	}
	return profiles.Match{}, false
}

func sameVariant(a, b kernels.Variant) bool {
	return a.Version == b.Version && a.String() == b.String()
}
