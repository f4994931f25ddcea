package selector

import (
	"math"
	"slices"
)

// Partial reports whether the model leaves some shapes to the defaults. A default adapts its
// parameters to the shape, so a few fixed variants can gain on average and still lose badly
// at some shapes.
func (m *Model) Partial() bool {
	return slices.ContainsFunc(m.Choices, func(c Choice) bool { return len(c.Gains) > 0 })
}

// gains encodes the choice's speed over the default's at each problem, for [Choice.Gains].
func (c Column) gains() []byte {
	// The tuner skips a variant where it expects it to be far behind. So a missing time counts
	// as a loss; otherwise gains far away would decide what serves there.
	const gainIfUntimed = 0.9
	gains := make([]byte, len(c.Seconds))
	for i, seconds := range c.Seconds {
		switch byDefault := c.Defaults[i]; {
		case byDefault == 0:
		case seconds == 0:
			gains[i] = encodeRatio(gainIfUntimed)
		case seconds > byDefault:
			gains[i] = encodeRatio(math.Pow(byDefault/seconds, max(c.LossWeight, 1)))
		default:
			gains[i] = encodeRatio(byDefault / seconds)
		}
	}
	return gains
}

// beatingDefault keeps the leading predictions whose choices beat the default at the samples
// nearby. Weights says how near each sample is.
func beatingDefault(ranked []Prediction, weights []float64) []Prediction {
	const (
		// Smaller gains at the samples are mostly noise, and do not repay the risk of a loss between them.
		leastGain = 0.03
		// A choice that is expected to be so much slower than the first has not earned its gains here.
		farBehind = 0.15
	)
	worstRank := ranked[0].rank + farBehind
	return slices.DeleteFunc(ranked, func(p Prediction) bool { return p.rank > worstRank || p.gainNearby(weights) < leastGain })
}

// gainNearby is the weighted mean of the logarithms of a choice's gains.
func (c *Choice) gainNearby(weights []float64) float64 {
	const (
		// Larger gains count as this one, so that one shape does not outweigh losses at several.
		largestGain = 0.25
		// Far from all samples, the mean tends to no gain, which has this weight.
		weightOfNoGain = 0.05
	)
	sum, total := 0.0, weightOfNoGain
	for i, stored := range c.Gains {
		if stored != 0 {
			gain := min(logRatio(stored), largestGain)
			sum, total = sum+weights[i]*gain, total+weights[i]
		}
	}
	return sum / total
}
