package blas

import (
	"fmt"

	"github.com/blastune/blastune/kernels"
)

// storedTriangle is the used triangle of a level 2 matrix, in any storage.
type storedTriangle struct {
	view  view
	uplo  Uplo
	shape kernels.Shape
	// rows and cols are the matrix's, as the caller reads it.
	rows, cols int
}

func (m Matrix[T]) part(uplo Uplo) storedTriangle {
	rows, cols := m.dims()
	return storedTriangle{view: m.view, uplo: uplo, shape: kernels.N(rows), rows: rows, cols: cols}
}

// startOn begins a call on a triangle, and names that in the form.
func startOn[T Scalar](h *Handle, op kernels.Op, a *storedTriangle, writes bool) call {
	c := start[T](h, op, a.shape)
	c.admit("a", &a.view, writes)
	c.triangle(a.uplo, a.view.trans)
	if a.rows != a.cols {
		c.fail("a", fmt.Errorf("%w: it is %dx%d, want a square", ErrShape, a.rows, a.cols))
	}
	return c
}

// symmetry tells symmetric matrices from Hermitian ones.
type symmetry bool

const (
	symmetric symmetry = false
	hermitian symmetry = true
)

// untransposed restates a view without its transposition, which leaves a symmetric
// matrix as it is and conjugates a Hermitian one.
func (s symmetry) untransposed(v view) view {
	v.conj, v.trans = v.conj != (v.trans && s == hermitian), false
	return v
}
