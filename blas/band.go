package blas

import (
	"math"

	"github.com/blastune/blastune/kernels"
)

// Band is a view of a band matrix in the BLAS's band storage. Get one from [Vector.Band].
type Band[T Element] struct {
	// view holds the stored array, and the sizes below are as stored too.
	view
	m, n, below, above int
}

// Band views the vector's elements, which must be adjacent, as a rows×cols matrix with
// so many diagonals below and above the main one. In RowMajor order the element (i, j)
// is at i·ld + below + j − i, and in ColMajor order at j·ld + above + i − j. A band of a
// symmetric or triangular matrix has no diagonals on one side.
func (v Vector[T]) Band(order Order, rows, cols, below, above, ld int) Band[T] {
	if min(rows, cols, below, above) < 0 || max(below, above) > math.MaxInt32/2 {
		return Band[T]{view: v.failed(ErrArgument, "a %dx%d band cannot have %d and %d diagonals", rows, cols, below, above)}
	}
	if order == ColMajor {
		rows, cols, below, above = cols, rows, above, below
	}
	runs, width := min(rows-below, cols)+below, below+above+1
	if cols == 0 {
		runs = 0
	}
	if order == ColMajor {
		runs, width = width, runs
	}
	return Band[T]{v.grid(order, 1, runs, width, ld, 0), rows, cols, below, above}
}

// Dims gives the numbers of rows and columns.
func (b Band[T]) Dims() (rows, cols int) {
	if b.trans {
		return b.n, b.m
	}
	return b.m, b.n
}

// T is the view of the transpose.
func (b Band[T]) T() Band[T] {
	b.view = b.transposed()
	return b
}

// Conj is the view of the complex conjugate. Of real elements, it is the same matrix.
func (b Band[T]) Conj() Band[T] {
	b.view = conjugated[T](b.view)
	return b
}

// H is the view of the conjugate transpose.
func (b Band[T]) H() Band[T] { return b.T().Conj() }

// part is the band's diagonals on one side, with the main one.
func (b Band[T]) part(uplo Uplo) storedTriangle {
	t := storedTriangle{view: b.view, uplo: uplo, shape: kernels.MN(b.m, b.below)}
	t.rows, t.cols = b.Dims()
	if (uplo == Upper) != b.trans {
		t.shape = kernels.MN(b.m, b.above)
		t.view.offset += b.below
	}
	t.view.cols = t.shape.N() + 1
	return t
}

// Gbmv is [Gemv] for a band matrix.
func Gbmv[T Scalar](h *Handle, alpha T, a Band[T], x Vector[T], beta T, y Vector[T], options ...Option) error {
	c := start[T](h, kernels.Gbmv, kernels.MNK(a.m, a.n, max(a.below, a.above)))
	c.Skew = a.above - a.below
	rows, cols := a.Dims()
	return c.multiply(widen(alpha), a.view, rows, cols, x.view, widen(beta), y.view, options)
}
