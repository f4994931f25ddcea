package oracle

import (
	"math/cmplx"

	"github.com/blastune/blastune/kernels"
)

// matrix is a matrix as a formula. A vector has one column.
type matrix struct {
	rows, cols int
	at         func(i, j int) complex128
	// nonzero, if set, spares a product the columns of a row where at gives 0.
	nonzero span
	// integers, if set, gives the same elements as at, sooner.
	integers *integers
}

// span gives a range of columns for each row. A nil span covers all.
type span func(row int) (from, to int)

func (s span) of(row, cols int) (from, to int) {
	if s == nil {
		return 0, cols
	}
	from, to = s(row)
	to = min(max(to, 0), cols)
	return min(max(from, 0), to), to
}

// triangleOf is the triangle that a form names, with its diagonal, or nil.
func triangleOf(f kernels.Form, cols int) span {
	switch {
	case f.Has(kernels.Upper):
		return func(row int) (int, int) { return row, cols }
	case f.Has(kernels.Lower):
		return func(row int) (int, int) { return 0, row + 1 }
	}
	return nil
}

// op transposes and conjugates the matrix, as asked.
func (m matrix) op(transpose, conjugate bool) matrix {
	if at := m.at; transpose {
		m = matrix{rows: m.cols, cols: m.rows, integers: m.integers.transposed(), at: func(i, j int) complex128 { return at(j, i) }}
	}
	if at := m.at; conjugate {
		m.at = func(i, j int) complex128 { return cmplx.Conj(at(i, j)) }
	}
	return m
}

// asA and asB read the matrix as a form says of a routine's first or second input.
func (m matrix) asA(f kernels.Form) matrix { return m.op(f.Has(kernels.TransA), f.Has(kernels.ConjA)) }
func (m matrix) asB(f kernels.Form) matrix { return m.op(f.Has(kernels.TransB), f.Has(kernels.ConjB)) }

// times gives the terms factor·m, and none if factor is 0, whatever m holds.
func (m matrix) times(factor complex128) func(i, j int) sum {
	if factor == 0 {
		return nil
	}
	return func(i, j int) sum { return term(factor * m.at(i, j)) }
}
