package search

import (
	"math"

	"gonum.org/v1/gonum/blas"
	"gonum.org/v1/gonum/blas/blas64"
	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/lapack/lapack64"
	"gonum.org/v1/gonum/mat"
)

// fit learns which features matter, and how noisy the times are, from scores y
// (less their mean) at the points. It climbs the posterior density of k.logs by
// a fixed number of sign steps (Rprop), so that its cost is bounded.
func (k *kernel) fit(points []point, y []float64) {
	const firstStep, iterations = 0.4, 5
	distances := k.pairDistances(points)
	prior := k.priorLogs()
	steps, previous := make([]float64, len(prior)), make([]float64, len(prior))
	floats.AddConst(firstStep, steps)
	for range iterations {
		slope := k.likelihoodSlope(distances, y)
		if slope == nil {
			return
		}
		for i := range slope {
			slope[i] -= k.logs[i] - prior[i] // a log-normal prior
			if slope[i]*previous[i] < 0 {
				steps[i] /= 2
			}
			k.logs[i] += math.Copysign(steps[i], slope[i])
		}
		previous = slope
	}
}

// pairDistances lists the features' distances for each pair i < j, row by row.
func (k *kernel) pairDistances(points []point) []float64 {
	distances := make([]float64, 0, len(points)*len(points)/2*len(k.features))
	for i, p := range points {
		for _, q := range points[i+1:] {
			for f := range k.features {
				d := k.features[f].param
				distances = append(distances, k.features[f].distance(p[d], q[d]))
			}
		}
	}
	return distances
}

// likelihoodSlope returns the gradient of the log likelihood of y over k.logs,
// at the likeliest variance of scores, or nil if y says nothing.
func (k *kernel) likelihoodSlope(distances, y []float64) []float64 {
	n, width := len(y), len(k.features)
	weights := make([]float64, width+1)
	for i, l := range k.logs {
		weights[i] = math.Exp(l)
	}
	cov := make([]float64, n*n)
	for i, rest := 0, distances; i < n; i++ {
		cov[i*n+i] = 1 + k.noise()
		for j := i + 1; j < n; j, rest = j+1, rest[width:] {
			cov[i*n+j] = math.Exp(-floats.Dot(weights[:width], rest[:width]))
		}
	}
	inverse := invert(n, cov)
	if inverse == nil {
		return nil
	}
	var solved mat.VecDense
	solved.MulVec(mat.NewSymDense(n, inverse), mat.NewVecDense(n, y))
	alpha := solved.RawVector().Data
	variance := floats.Dot(alpha, y) / float64(n)
	if variance < 1e-12 {
		return nil
	}
	slope := make([]float64, width+1)
	for i, rest := 0, distances; i < n; i++ {
		slope[width] += (alpha[i]*alpha[i]/variance - inverse[i*n+i]) / 2
		for j := i + 1; j < n; j, rest = j+1, rest[width:] {
			floats.AddScaled(slope[:width], (inverse[i*n+j]-alpha[i]*alpha[j]/variance)*cov[i*n+j], rest[:width])
		}
	}
	floats.Mul(slope, weights)
	return slope
}

// invert works on upper triangles. It returns nil unless a is positive definite.
func invert(n int, a []float64) []float64 {
	factor, ok := lapack64.Potrf(blas64.Symmetric{N: n, Stride: n, Uplo: blas.Upper, Data: append([]float64(nil), a...)})
	if !ok {
		return nil
	}
	inverse, ok := lapack64.Potri(factor)
	if !ok {
		return nil
	}
	return inverse.Data
}
