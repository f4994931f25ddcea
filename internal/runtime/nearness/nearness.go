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
