package sampling

import "time"

// Rule says when to stop sampling. A noisy device thus gets more samples.
type Rule struct {
	// Min samples are always taken, and never more than Max.
	Min, Max int
	// Spread is the [Estimate.Spread] that is tight enough.
	Spread float64
	// Budget ends sampling, once there are Min samples, however wide the interval.
	Budget time.Duration
}

// Done reports whether the samples, which took elapsed to gather, suffice.
func (r Rule) Done(samples []float64, elapsed time.Duration) bool {
	switch n := len(samples); {
	case n < max(r.Min, 1):
		return false
	case n >= r.Max || elapsed >= r.Budget:
		return true
	default:
		return n >= Enough && Median(samples).Spread() <= r.Spread
	}
}
