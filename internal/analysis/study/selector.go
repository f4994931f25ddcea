package study

import (
	"slices"

	"github.com/blastune/blastune/kernels"
	"github.com/blastune/blastune/results"
)

// Selector is the result of tuning a routine, precision and form for all its shapes.
type Selector struct {
	// Problem has no shape.
	Problem kernels.Problem
	// Gain is the geometric mean over so many Shapes, each left out of the fit in turn. It
	// is 0 if the defaults serve, and Remark then says why.
	Gain             float64
	Shapes, Programs int
	Remark           string
	Cold             bool
	// Run is nil for a profile's selector.
	Run *results.Run
}

// addSelector lets a later result replace an earlier one, unless it stored no selector:
// the earlier one then still serves. A journal tells more than a profile of the same one.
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
