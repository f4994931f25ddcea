package blas

import "github.com/blastune/blastune/kernels"

// Packed is a view of a triangle in the BLAS's packed storage. Get one from [Vector.Packed].
type Packed[T Element] struct {
	// view holds all elements as one row.
	view
	n    int
	uplo Uplo
}

// Packed views the vector's first n(n+1)/2 elements, which must be adjacent, as a
// triangle of an n×n matrix: row after row, or in ColMajor order column after column.
func (v Vector[T]) Packed(order Order, uplo Uplo, n int) Packed[T] {
	switch {
	case n < 0 || uplo != Upper && uplo != Lower:
		return Packed[T]{view: v.failed(ErrArgument, "a packed triangle needs Upper or Lower and a size from 0, not %d and %d", uplo, n)}
	case n > v.rows:
		return Packed[T]{view: v.failed(ErrOutOfRange, "a packed triangle of size %d in %d elements", n, v.rows)}
	}
	count := extent(n, n+1, n+1) / 2
	if order == ColMajor {
		return Packed[T]{v.grid(order, 1, count, 1, count, 0), n, uplo}
	}
	return Packed[T]{v.grid(order, 1, 1, count, count, 0), n, uplo}
}

// Dims gives the numbers of rows and columns, which are equal.
func (p Packed[T]) Dims() (rows, cols int) { return p.n, p.n }

// T is the view of the transpose, whose triangle is the other one.
func (p Packed[T]) T() Packed[T] { return Packed[T]{p.transposed(), p.n, Upper + Lower - p.uplo} }

// Conj is the view of the complex conjugate. Of real elements, it is the same matrix.
func (p Packed[T]) Conj() Packed[T] { return Packed[T]{conjugated[T](p.view), p.n, p.uplo} }

// H is the view of the conjugate transpose.
func (p Packed[T]) H() Packed[T] { return p.T().Conj() }

func (p Packed[T]) part() storedTriangle {
	return storedTriangle{view: p.view, uplo: p.uplo, shape: kernels.N(p.n), rows: p.n, cols: p.n}
}
