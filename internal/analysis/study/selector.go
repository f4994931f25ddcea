package study

import (
	"slices"

	"github.com/blastune/blastune/results"
)

// Selector is the result of tuning a routine, precision and form for all its shapes.
type Selector struct {
	results.Selector
	Cold bool

	// sweeps holds all of its run's, also those of other routines. A profile has none.
	sweeps []results.Sweep
}

// Gained reports whether a selector's gain is more than noise. It has no interval, so the
// threshold is that of a search.
func (s Selector) Gained() bool { return s.Gain >= 1+Near }

// addSelector lets a later result replace an earlier one, unless it stored no selector:
// the earlier one then still serves. Of two with the same gain, the first is the run that
// made it, which knows more.
func (d *Device) addSelector(s Selector) {
	if !Plausible(s.Gain) {
		s.Gain = 0
	}
	switch i := slices.IndexFunc(d.Selectors, func(held Selector) bool { return held.Problem == s.Problem }); {
	case i < 0:
		d.Selectors = append(d.Selectors, s)
	case d.Selectors[i].Gain == 0 || s.Gain > 0 && s.Gain != d.Selectors[i].Gain:
		d.Selectors[i] = s
	}
}
