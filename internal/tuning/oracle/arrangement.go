package oracle

import (
	"math"

	"github.com/blastune/blastune/kernels"
)

// arrangement says which elements of a level 2 matrix are stored, and where.
type arrangement struct {
	storage    kernels.Storage
	rows, cols int
	// below and above count the stored diagonals beside the main one.
	below, above int
	upper        bool
}

func arrangementOf(p kernels.Problem) *arrangement {
	n := p.Shape.Sizes()[0]
	a := &arrangement{storage: p.Op.Storage(), rows: n, cols: n, upper: p.Form.Has(kernels.Upper)}
	if p.Op == kernels.Gbmv {
		a.cols = p.Shape.N()
	}
	switch {
	case a.storage == kernels.Banded:
		a.below, a.above = p.Diagonals()
	case a.upper:
		a.above = n
	default:
		a.below = n
	}
	return a
}

func (a *arrangement) holds(i, j int) bool {
	return j >= max(i-a.below, 0) && j <= min(i+a.above, a.cols-1)
}

// place gives the row and column of the operand at which an element is stored.
func (a *arrangement) place(i, j int) (row, col int) {
	switch {
	case a.storage == kernels.Banded:
		return i, a.below + j - i
	case a.storage == kernels.Full:
		return i, j
	case a.upper:
		// An upper triangle is a lower one read backwards.
		return 0, triangleSize(a.rows) - 1 - (triangleSize(a.rows-1-i) + a.rows - 1 - j)
	}
	return 0, triangleSize(i) + j
}

// element is the inverse of place.
func (a *arrangement) element(row, col int) (i, j int) {
	switch {
	case a.storage == kernels.Banded:
		return row, col + row - a.below
	case a.storage == kernels.Full:
		return row, col
	case a.upper:
		i, j = inLowerTriangle(triangleSize(a.rows) - 1 - col)
		return a.rows - 1 - i, a.rows - 1 - j
	}
	return inLowerTriangle(col)
}

func triangleSize(n int) int { return n * (n + 1) / 2 }

func inLowerTriangle(index int) (i, j int) {
	i = int((math.Sqrt(float64(8*index+1)) - 1) / 2)
	return i, index - triangleSize(i)
}

// operator reads the stored elements as the form says, with zeros for the others.
func (a *arrangement) operator(stored matrix, f kernels.Form) matrix {
	m := matrix{rows: a.rows, cols: a.cols, at: func(i, j int) complex128 {
		switch {
		case i == j && f.Has(kernels.Unit):
			return 1
		case !a.holds(i, j):
			return 0
		}
		return stored.at(a.place(i, j))
	}}.asA(f)
	before, after := a.below, a.above
	if f.Has(kernels.TransA) {
		before, after = after, before
	}
	m.nonzero = func(i int) (int, int) { return i - before, i + after + 1 }
	return m
}
