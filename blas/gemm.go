package blas

import (
	"fmt"
	"math/cmplx"

	"github.com/blastune/blastune/kernels"
)

// Gemm computes c = alpha·a·b + beta·c. Each matrix may be a transposed or
// conjugated view. If beta is 0, c is not read; if alpha is 0, a and b are not.
// Matrices of a [Half] type take float32 scalars, and are summed in float32. See
// also [GemmMixed] and [WithEpilogue].
func Gemm[T Number, S Factor](h *Handle, alpha S, a, b Matrix[T], beta S, c Matrix[T], options ...Option) error {
	return gemm[T](h, widen(alpha), &a.view, &b.view, widen(beta), &c.view, options)
}

// GemmBatched is [Gemm] for each triple of matrices of three batches of one length.
// To share an input, pass [Matrix.Repeat].
func GemmBatched[T Number, S Factor](h *Handle, alpha S, a, b Batch[T], beta S, c Batch[T], options ...Option) error {
	return gemm[T](h, widen(alpha), &a.view, &b.view, widen(beta), &c.view, options)
}

func gemm[T Number](h *Handle, alpha complex128, a, b *view, beta complex128, out *view, options []Option) error {
	if out.conj {
		alpha, beta = cmplx.Conj(alpha), cmplx.Conj(beta)
		*a, *b, *out = conjugated[T](*a), conjugated[T](*b), conjugated[T](*out)
	}
	c := start[T](h, kernels.Gemm, kernels.Shape{})
	return c.gemm(alpha, a, b, beta, out, options)
}

// gemm gives the call its shape and operands, and runs it. The result is not a conjugated view.
func (c *call) gemm(alpha complex128, a, b *view, beta complex128, out *view, options []Option) error {
	m, k := a.dims()
	_, n := b.dims()
	c.Shape, c.transposedResult = kernels.MNK(m, n, k), out.trans
	c.scalar("alpha", alpha)
	c.scalar("beta", beta)
	c.admit("a", a, false) // before any exchange, so that a's error comes first
	if out.trans {
		// A column-major c is the row-major cᵀ = bᵀ·aᵀ.
		c.Shape = kernels.MNK(n, m, k)
		c.addAs("b", b, !b.trans, kernels.TransA)
		c.addAs("a", a, !a.trans, kernels.TransB)
	} else {
		c.addAs("a", a, a.trans, kernels.TransA)
		c.addAs("b", b, b.trans, kernels.TransB)
	}
	c.addStored("c", out, true)
	c.wantDims("b", *b, k, n)
	c.wantDims("c", *out, m, n)
	c.wantCount("b", b.count, a.count)
	c.wantCount("c", out.count, a.count)
	if a.count > 1 {
		c.Batch = a.count
	} else if a.count == 0 {
		c.Shape = kernels.MNK(0, 0, 0)
	}
	return c.run(options)
}

func (c *call) wantCount(name string, got, want int) {
	if got != want {
		c.fail(name, fmt.Errorf("%w: it has %d matrices, want %d", ErrShape, got, want))
	}
}
