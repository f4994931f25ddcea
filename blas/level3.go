package blas

import (
	"fmt"
	"math/cmplx"

	"github.com/blastune/blastune/kernels"
)

// Side says on which side of a product its square matrix stands.
type Side int

const (
	// Left makes the product a·b.
	Left Side = iota + 1
	// Right makes the product b·a.
	Right
)

// Symm computes c = alpha·a·b + beta·c, or on the Right c = alpha·b·a + beta·c, for a
// symmetric a of which it reads one triangle. If beta is 0, c is not read; if alpha
// is 0, a and b are not.
func Symm[T Scalar](h *Handle, side Side, uplo Uplo, alpha T, a, b Matrix[T], beta T, c Matrix[T], options ...Option) error {
	return symm(h, kernels.Symm, side, uplo, alpha, a, b, beta, c, options)
}

// Hemm is [Symm] for a Hermitian a. It takes the imaginary parts of a's diagonal as 0.
func Hemm[T Complex](h *Handle, side Side, uplo Uplo, alpha T, a, b Matrix[T], beta T, c Matrix[T], options ...Option) error {
	return symm(h, kernels.Hemm, side, uplo, alpha, a, b, beta, c, options)
}

func symm[T Scalar](h *Handle, op kernels.Op, side Side, uplo Uplo, alpha T, a, b Matrix[T], beta T, out Matrix[T], options []Option) error {
	c := start[T](h, op, kernels.MN(out.rows, out.cols))
	c.scalar("alpha", conjIf(out.conj, widen(alpha)))
	c.scalar("beta", conjIf(out.conj, widen(beta)))
	order := c.side(side, out.view)
	c.triangle(uplo, a.trans)
	// The transpose of a is a itself, or if that is Hermitian its conjugate.
	square := asFor(out, a)
	if square.trans && op == kernels.Hemm {
		square = conjugated[T](square)
	}
	square.trans = false
	c.inputAs("a", square, kernels.TransA)
	c.inputAs("b", asFor(out, b), kernels.TransB)
	c.output("c", asFor(out, out))
	m, n := out.dims()
	c.wantDims("a", a.view, order, order)
	c.wantDims("b", b.view, m, n)
	return c.run(options)
}

// Trmm computes b = alpha·a·b, or on the Right b = alpha·b·a, for a triangular a. Pass
// a.T() or a.H(), with the other triangle, for the other forms. If alpha is 0, b
// becomes 0 and nothing is read.
func Trmm[T Scalar](h *Handle, side Side, uplo Uplo, diag Diag, alpha T, a, b Matrix[T], options ...Option) error {
	return trmm(h, kernels.Trmm, side, uplo, diag, alpha, a, b, options)
}

// Trsm replaces b by the x for which a·x = alpha·b, or on the Right x·a = alpha·b, by
// substitution. Its arguments are those of [Trmm]. It does not test for a singular a.
func Trsm[T Scalar](h *Handle, side Side, uplo Uplo, diag Diag, alpha T, a, b Matrix[T], options ...Option) error {
	return trmm(h, kernels.Trsm, side, uplo, diag, alpha, a, b, options)
}

func trmm[T Scalar](h *Handle, op kernels.Op, side Side, uplo Uplo, diag Diag, alpha T, a, b Matrix[T], options []Option) error {
	c := start[T](h, op, kernels.MN(b.rows, b.cols))
	c.scalar("alpha", conjIf(b.conj, widen(alpha)))
	order := c.side(side, b.view)
	c.triangle(uplo, a.trans)
	c.diagonal(diag)
	c.inputAs("a", asFor(b, a), kernels.TransA)
	c.output("b", asFor(b, b))
	c.wantDims("a", a.view, order, order)
	return c.run(options)
}

// Transpose writes the transpose of a to b, which must not overlap it. Pass a.Conj()
// for the conjugate transpose, or a.T() to copy a.
func Transpose[T Scalar](h *Handle, a, b Matrix[T], options ...Option) error {
	c := start[T](h, kernels.Transpose, kernels.MN(b.cols, b.rows))
	c.inputAs("a", asFor(b, a), kernels.TransA)
	c.output("b", asFor(b, b))
	m, n := a.dims()
	c.wantDims("b", b.view, n, m)
	return c.run(options)
}

// side adds the side to the form, and gives the order of the square matrix. The
// transposed product, which a column-major output needs, has it on the other side.
func (c *call) side(side Side, out view) (order int) {
	if side != Left && side != Right {
		c.fail("side", fmt.Errorf("%w: %d is neither Left nor Right", ErrArgument, side))
	}
	if (side == Right) != out.trans {
		c.Form |= kernels.Right
		return out.cols
	}
	return out.rows
}

// asFor transposes and conjugates m as it takes to make out a plain row-major view.
func asFor[T Scalar](out, m Matrix[T]) view {
	if out.trans {
		m = m.T()
	}
	if out.conj {
		m = m.Conj()
	}
	return m.view
}

func conjIf(conj bool, v complex128) complex128 {
	if conj {
		return cmplx.Conj(v)
	}
	return v
}
