// Package nearness says how far apart two problems are in size. The runtime picks
// a profile's entry by it, and the tuner its neighbours.
package nearness

import (
	"math"

	"github.com/blastune/blastune/kernels"
)

// Distance is the length of the vector of log₂ ratios between the problems' sizes
// and batch counts. Their shapes must have the same rank.
func Distance(a, b kernels.Problem) float64 {
	as, bs := append(a.Shape.Sizes(), a.Batch), append(b.Shape.Sizes(), b.Batch)
	var sum float64
	for i := range as {
		d := math.Log2(float64(max(as[i], 1)) / float64(max(bs[i], 1)))
		sum += d * d
	}
	return math.Sqrt(sum)
}

// Class is a problem without its sizes: its routine, precision, math mode and form.
// What was tuned for one problem may serve the others of its class.
func Class(p kernels.Problem) kernels.Problem {
	p.Shape, p.Batch, p.Skew = kernels.Shape{}, 0, 0
	return p
}

// Point holds the base 2 logarithms of a problem's sizes and batch count. Comparing
// many points is much quicker than calling [Distance].
type Point [4]float64

// PointOf places a problem.
func PointOf(p kernels.Problem) (at Point) {
	for i, size := range [...]int{p.Shape.M(), p.Shape.N(), p.Shape.K(), p.Batch} {
		at[i] = math.Log2(float64(max(size, 1)))
	}
	return at
}

// SquaredDistance is the square of [Distance], but for rounding.
func (a Point) SquaredDistance(b Point) float64 {
	m, n, k, batch := a[0]-b[0], a[1]-b[1], a[2]-b[2], a[3]-b[3]
	return m*m + n*n + k*k + batch*batch
}

// Close is the distance up to which two shapes count as one: sizes within some 40%.
// The tuner joins such shapes of a workload, and the entry of one serves the other
// before any selector does.
const Close = 0.5
