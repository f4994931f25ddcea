package sampling

import (
	"math"
	"math/rand/v2"
	"testing"
	"time"
)

// timings draws skewed samples whose true median is given.
func timings(r *rand.Rand, n int, median, noise float64) []float64 {
	samples := make([]float64, n)
	for i := range samples {
		samples[i] = median * (1 + noise*(r.ExpFloat64()-math.Ln2))
	}
	return samples
}

func TestIntervalsCoverTheTruth(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	for _, n := range []int{Enough, 8, 9, 15, 40, 200} {
		const runs = 1000
		var medians, ratios int
		for range runs {
			a, b := Median(timings(r, n, 3, 0.2)), Median(timings(r, n, 2, 0.1))
			if a.Low <= 3 && 3 <= a.High {
				medians++
			}
			if q := Ratio(a, b); q.Low <= 1.5 && 1.5 <= q.High {
				ratios++
			}
		}
		if min(medians, ratios) < 940 || n >= 40 && max(medians, ratios) > 990 {
			t.Errorf("%d samples: of %d intervals, %d hold the median and %d the ratio", n, runs, medians, ratios)
		}
	}
}

func TestFasterFindsGainsAndNotLuck(t *testing.T) {
	r := rand.New(rand.NewPCG(3, 4))
	for _, n := range []int{4, 6, 30} {
		var lucky, found int
		for range 1000 {
			base := Median(timings(r, n, 1, 0.03))
			if Faster(Median(timings(r, n, 1, 0.03)), base, 0) {
				lucky++
			}
			if Faster(Median(timings(r, n, 0.8, 0.03)), base, 0.01) {
				found++
			}
		}
		if lucky > 30 || found < 950 {
			t.Errorf("%d samples: %d false and %d true gains in 1000", n, lucky, found)
		}
	}
	one, tight := Median([]float64{1}), Estimate{Value: 2, Low: 2, High: 2, N: 50}
	if Faster(one, tight, 0) || Faster(Estimate{N: 50}, tight, 0) || Faster(Estimate{1.99, 1.99, 1.99, 50}, tight, 0.01) {
		t.Error("one sample, a zero time or a gain below the margin won")
	}
}

func TestRuleGivesNoiseMoreSamples(t *testing.T) {
	r := rand.New(rand.NewPCG(5, 6))
	rule := Rule{Min: 3, Max: 500, Spread: 0.02, Budget: time.Second}
	count := func(noise float64, each time.Duration) int {
		samples, n := timings(r, rule.Max, 1, noise), 0
		for !rule.Done(samples[:n], time.Duration(n)*each) {
			n++
		}
		return n
	}
	quiet, noisy, wild, slow := count(0.001, 0), count(0.1, 0), count(1, 0), count(1, time.Hour)
	if quiet != Enough || noisy < 2*quiet || noisy >= rule.Max || wild != rule.Max || slow != rule.Min {
		t.Errorf("samples: quiet %d, noisy %d, wild %d, slow %d", quiet, noisy, wild, slow)
	}
}

func TestSummaries(t *testing.T) {
	samples := []float64{12, 8, 10, 9, 11}
	if got := Median(samples); got != (Estimate{10, 8, 12, 5}) || got.Spread() != 0.2 || Noise(samples) != 0.3 {
		t.Errorf("got %+v, spread %g, noise %g", got, got.Spread(), Noise(samples))
	}
	if Median(nil) != (Estimate{}) || Noise(nil) != 0 || Noise(samples[:1]) != 0 {
		t.Error("too few samples must give zeros")
	}
}
