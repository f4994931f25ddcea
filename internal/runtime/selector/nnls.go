package selector

import "math"

type vector = [numTerms]float64

// normalEquations describe the least-squares problem row·x = 1, for many rows.
type normalEquations struct {
	// gram holds the lower triangle.
	gram  [numTerms]vector
	right vector
}

func (e *normalEquations) add(row vector) {
	for i, a := range row {
		e.right[i] += a
		for j, b := range row[:i+1] {
			e.gram[i][j] += a * b
		}
	}
}

// solveNonNegative is a plain form of Lawson and Hanson's active-set method. It frees the
// unknown that lowers the error most steeply, and fixes at 0 those that turn negative.
func (e *normalEquations) solveNonNegative() (x vector) {
	const flat = 1e-6
	var free, dropped [numTerms]bool
	for {
		next, steepest := -1, flat
		for i := range x {
			slope := e.right[i]
			for j := range x {
				slope -= e.gram[max(i, j)][min(i, j)] * x[j]
			}
			if slope /= math.Sqrt(e.gram[i][i]); e.gram[i][i] > 0 && !free[i] && !dropped[i] && slope > steepest {
				next, steepest = i, slope
			}
		}
		if next < 0 {
			return x
		}
		free[next] = true
		for negative := true; negative; {
			x, negative = e.solve(free), false
			for i := range x {
				if x[i] < 0 {
					free[i], dropped[i], negative = false, true, true
				}
			}
		}
	}
}

// solve finds the free unknowns by Cholesky's factorisation. The others are 0.
func (e *normalEquations) solve(free [numTerms]bool) (x vector) {
	// ridge keeps terms that are proportional to each other from making it singular.
	const ridge = 1e-8
	var lower [numTerms]vector
	for i := range x {
		if !free[i] {
			lower[i][i] = 1
			continue
		}
		x[i] = e.right[i]
		pivot := e.gram[i][i] * (1 + ridge)
		for j := range i {
			if !free[j] {
				continue
			}
			sum := e.gram[i][j]
			for k := range j {
				sum -= lower[i][k] * lower[j][k]
			}
			lower[i][j] = sum / lower[j][j]
			pivot, x[i] = pivot-lower[i][j]*lower[i][j], x[i]-lower[i][j]*x[j]
		}
		lower[i][i] = math.Sqrt(pivot)
		x[i] /= lower[i][i]
	}
	for i := len(x) - 1; i >= 0; i-- {
		for j := i + 1; j < len(x); j++ {
			x[i] -= lower[j][i] * x[j]
		}
		x[i] /= lower[i][i]
	}
	return x
}
