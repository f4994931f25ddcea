package search

import (
	"math"
	"math/bits"
	"slices"

	"github.com/blastune/blastune/params"
)

// The weights to expect before any trial. They are small, so that the model
// starts by believing in broad trends, each parameter nearly on its own.
const (
	switchWeight    = 0.08
	identityWeight  = 0.02
	rankWeight      = 0.15
	alignmentWeight = 0.02
	powerWeight     = 0.04
	priorNoise      = 0.01
)

// A feature is one way in which two values of a parameter can be unlike.
type feature struct {
	param int
	// place puts each value on a line from 0 to 1. Without it, any two different
	// values are 1 apart.
	place []float64
	// prior is the weight to expect before any trial.
	prior float64
}

func (f *feature) distance(a, b int) float64 {
	switch {
	case a == b:
		return 0
	case f.place == nil:
		return 1
	}
	d := f.place[a] - f.place[b]
	return d * d
}

// features compares values by identity and by rank. Hardware favours aligned
// sizes, so where a parameter mixes powers of two with other numbers, it also
// compares their alignment and whether they are powers of two.
func features(d int, p params.Param) []feature {
	if len(p.Values) == 2 {
		return []feature{{param: d, prior: switchWeight}}
	}
	n := len(p.Values)
	rank, alignment, power := make([]float64, n), make([]float64, n), make([]float64, n)
	for i, v := range p.Values {
		rank[i] = float64(i)
		if v > 0 {
			alignment[i] = float64(bits.TrailingZeros(uint(v)))
		}
		if v&(v-1) == 0 {
			power[i] = 1
		}
	}
	list := []feature{{param: d, prior: identityWeight}, {d, unitRange(rank), rankWeight}}
	if p.Labels == nil && slices.Min(power) < slices.Max(power) {
		list = append(list, feature{d, unitRange(alignment), alignmentWeight}, feature{d, power, powerWeight})
	}
	return list
}

func unitRange(x []float64) []float64 {
	low, span := slices.Min(x), max(1, slices.Max(x)-slices.Min(x))
	for i := range x {
		x[i] = (x[i] - low) / span
	}
	return x
}

// kernel says how alike the scores of two points are: exp(-Σ weight·distance).
type kernel struct {
	features []feature
	// logs holds the logarithm of each feature's weight, then of the noise.
	logs []float64
	// offsets says where each parameter's values begin in a likeness; the last is its length.
	offsets []int
	free    []int
}

func newKernel(g *grid) *kernel {
	k := &kernel{free: g.free, offsets: []int{0}}
	for d := range g.space.Params {
		k.offsets = append(k.offsets, k.offsets[d]+g.levels(d))
	}
	for _, d := range g.free {
		k.features = append(k.features, features(d, g.space.Params[d])...)
	}
	k.logs = k.priorLogs()
	return k
}

func (k *kernel) priorLogs() []float64 {
	var logs []float64
	for _, f := range k.features {
		logs = append(logs, math.Log(f.prior))
	}
	return append(logs, math.Log(priorNoise))
}

// noise is the variance of a measurement, as a share of the variance of scores.
func (k *kernel) noise() float64 {
	const least = 1e-4 // keeps the covariance matrix well conditioned
	return least + math.Exp(k.logs[len(k.features)])
}

// A likeness holds, for one point, a factor for each value of each parameter,
// which turns its correlation with another point into a few multiplications.
type likeness []float64

func (k *kernel) likeness(p point) likeness {
	l := make(likeness, k.offsets[len(p)])
	for i, f := range k.features {
		weight := math.Exp(k.logs[i])
		for v := range k.offsets[f.param+1] - k.offsets[f.param] {
			l[k.offsets[f.param]+v] -= weight * f.distance(p[f.param], v)
		}
	}
	for i := range l {
		l[i] = math.Exp(l[i])
	}
	return l
}

// slots lists the places in a likeness that belong to p's values.
func (k *kernel) slots(p point) []int {
	slots := make([]int, len(k.free))
	for i, d := range k.free {
		slots[i] = k.offsets[d] + p[d]
	}
	return slots
}

func (l likeness) to(slots []int) float64 {
	product := 1.0
	for _, s := range slots {
		product *= l[s]
	}
	return product
}
