package results

import "github.com/blastune/blastune/kernels"

// Sweep sums up timings at the sample shapes to which a selector is fitted. They are too
// many for a [Trial] each, so it keeps only those that a resumed run needs.
type Sweep struct {
	// Problem has no shape.
	Problem kernels.Problem `json:"problem"`
	// Count includes the timings that were not kept.
	Count    int               `json:"count"`
	Variants []kernels.Variant `json:"variants,omitempty"`
	Timings  []SampleTiming    `json:"timings,omitempty"`
	Elapsed  float64           `json:"elapsed"`
}

// SampleTiming is the time of a variant at a sample shape.
type SampleTiming struct {
	Shape kernels.Shape `json:"shape"`
	Batch int           `json:"batch,omitempty"`
	// Variant is an index into the sweep's variants.
	Variant int     `json:"variant"`
	Seconds float64 `json:"seconds"`
}

// AsBefore is the Remark of a selector that was not beaten by a new one.
const AsBefore = "as before"

// Selector is the outcome for all other shapes of a routine, precision and form.
type Selector struct {
	// Problem has no shape.
	Problem kernels.Problem `json:"problem"`
	// Gain is the geometric mean of the speed over the default's, at so many Shapes that
	// were left out of the fit in turn. It is 0 if no selector serves.
	Gain     float64 `json:"gain,omitempty"`
	Shapes   int     `json:"shapes,omitempty"`
	Programs int     `json:"programs,omitempty"`
	Variants int     `json:"variants,omitempty"`
	// Remark says why the run stored no new selector.
	Remark string `json:"remark,omitempty"`
	// Picks holds the comparisons behind a new selector's Gain: at each of those shapes, the
	// variant of Portfolio that it picked when it was fitted without the shape.
	Portfolio []kernels.Variant `json:"portfolio,omitempty"`
	Picks     []Pick            `json:"picks,omitempty"`
	// OverPrevious is set if the picks' baseline is an earlier selector, not the default.
	OverPrevious bool `json:"over_previous,omitempty"`
}

// Pick is a selector's choice at a sample shape, with the time of what served there before.
// Its Variant is negative if the selector picks none that was timed there; the default then stands in.
type Pick struct {
	SampleTiming
	Baseline float64 `json:"baseline"`
}
