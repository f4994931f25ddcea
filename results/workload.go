package results

import "math"

// Mix holds the time of all of a workload's calls, from running them in turn as an
// application would, and on the host's clock.
type Mix struct {
	Default float64 `json:"default"`
	Tuned   float64 `json:"tuned"`
	Gain    Gain    `json:"gain"`
}

// Workload gives the time of a workload's calls with the default variants and with
// the tuned ones, and the gain. All are zero if the run was not for a workload. They come
// from the run's [Mix], or else add up the outcomes. A problem that was not tuned keeps its
// default's time, and one with no time is left out.
func (r *Run) Workload() (standard, tuned float64, gain Gain) {
	if r.End != nil && r.End.Mix != nil {
		return r.End.Mix.Default, r.End.Mix.Tuned, r.End.Mix.Gain
	}
	var faster, slower float64
	for _, o := range r.Outcomes {
		before := o.Weight * o.Default.Time.Median
		standard += before
		if o.Gain.Low <= 0 {
			tuned += before
			continue
		}
		after := before / o.Gain.Ratio
		tuned += after
		// The problems were timed apart, so their uncertainties add in quadrature.
		faster, slower = math.Hypot(faster, after-before/o.Gain.High), math.Hypot(slower, before/o.Gain.Low-after)
	}
	if tuned <= 0 {
		return 0, 0, Gain{}
	}
	return standard, tuned, Gain{Ratio: standard / tuned, Low: standard / (tuned + slower), High: standard / (tuned - faster)}
}
