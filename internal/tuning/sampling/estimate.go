package sampling

import (
	"math"
	"slices"

	"github.com/montanaflynn/stats"
)

// Enough is the fewest samples whose range holds the median 95 times in 100.
const Enough = 6

// z95 is the normal quantile of a two-sided 95% interval.
const z95 = 1.96

// Estimate is a value with its 95% confidence interval.
type Estimate struct {
	Value, Low, High float64
	// N counts the samples behind it. With fewer than [Enough], the interval is
	// only their range.
	N int
}

// Median estimates the median of positive samples. The interval runs between two
// order statistics, so it assumes no distribution. No samples give the zero Estimate.
func Median(samples []float64) Estimate {
	median, err := stats.Median(samples)
	if err != nil {
		return Estimate{}
	}
	sorted, n := slices.Sorted(slices.Values(samples)), len(samples)
	outside := max(int((float64(n)-z95*math.Sqrt(float64(n))-1)/2), 0)
	return Estimate{Value: median, Low: sorted[outside], High: sorted[n-1-outside], N: n}
}

// Spread is half the interval's width as a fraction of the value: the "± %".
func (e Estimate) Spread() float64 {
	if e.Value == 0 {
		return 0
	}
	return (e.High - e.Low) / 2 / e.Value
}

// Ratio estimates a/b, for independent estimates: Ratio(old, new) of two times is
// the gain. The intervals' logarithms add in quadrature, each side on its own. It
// is the zero Estimate unless both are positive.
func Ratio(a, b Estimate) Estimate {
	if !(a.Low > 0 && b.Low > 0) {
		return Estimate{}
	}
	ratio := a.Value / b.Value
	down := math.Hypot(math.Log(a.Value/a.Low), math.Log(b.High/b.Value))
	up := math.Hypot(math.Log(a.High/a.Value), math.Log(b.Value/b.Low))
	return Estimate{Value: ratio, Low: ratio * math.Exp(-down), High: ratio * math.Exp(up), N: min(a.N, b.N)}
}

// Gain estimates before/after from times that were taken in the same rounds. It
// compares round by round, so that a drift that hits both, as when a GPU reaches
// its power limit, cancels out. Rounds that only one has are left out.
func Gain(before, after []float64) Estimate {
	gains := make([]float64, min(len(before), len(after)))
	for i := range gains {
		gains[i] = before[i] / after[i]
	}
	return Median(gains)
}

// FewestToCompare is the fewest samples a side for which ranges that do not
// overlap are significant: by chance, 4 and 4 part in 2 of 70 orders.
const FewestToCompare = 4

// Faster reports whether time a is significantly below time b, and b is at least
// 1+margin times a. If neither of two times is faster, they tie.
func Faster(a, b Estimate, margin float64) bool { return significant(Ratio(b, a), a, b, margin) }

// FasterInRounds is [Faster] for samples that were taken in the same rounds.
func FasterInRounds(a, b []float64, margin float64) bool {
	return significant(Gain(b, a), Median(a), Median(b), margin)
}

// significant is the project's one test of "significantly faster", for the gain of a over b.
func significant(gain, a, b Estimate, margin float64) bool {
	if gain.N < FewestToCompare || gain.N < Enough && a.High >= b.Low {
		return false
	}
	return Side(gain.Low, gain.High) > 0 && gain.Value >= 1+margin
}

// Side says where a gain's interval lies: 1 if wholly over 1, -1 if wholly under it, and 0 for
// a tie. It alone judges a stored gain, whose samples were counted when it was measured.
func Side(low, high float64) int {
	switch {
	case low > 1:
		return 1
	case high < 1:
		return -1
	}
	return 0
}

// Noise is the interquartile range of the samples as a fraction of their median.
// Unlike a spread, it does not shrink as samples are added.
func Noise(samples []float64) float64 {
	q, err := stats.Quartile(samples)
	if err != nil || len(samples) < 2 || q.Q2 == 0 {
		return 0
	}
	return (q.Q3 - q.Q1) / q.Q2
}
