package blas

import (
	"math/cmplx"

	"github.com/blastune/blastune/kernels"
)

// Ger computes a += alpha·x·yᵀ. For the BLAS's gerc, pass y.Conj(). If alpha is 0,
// nothing is read.
func Ger[T Scalar](h *Handle, alpha T, x, y Vector[T], a Matrix[T], options ...Option) error {
	c := start[T](h, kernels.Ger, kernels.MN(a.rows, a.cols))
	stored, factor := a.view, widen(alpha)
	// What is added to the conjugate of a matrix is the conjugate of the update.
	if a.conj {
		x, y, factor = x.Conj(), y.Conj(), cmplx.Conj(factor)
	}
	c.scalar("alpha", factor)
	if stored.trans, stored.conj = false, false; a.trans {
		c.inputAs("y", y.view, kernels.TransA)
		c.inputAs("x", x.view, kernels.TransB)
	} else {
		c.inputAs("x", x.view, kernels.TransA)
		c.inputAs("y", y.view, kernels.TransB)
	}
	c.output("a", stored)
	rows, cols := a.dims()
	c.wantLen("x", x.view, rows)
	c.wantLen("y", y.view, cols)
	return c.run(options)
}

// Syr computes a += alpha·x·xᵀ in the triangle uplo of a. If alpha is 0, nothing is read.
func Syr[T Scalar](h *Handle, uplo Uplo, alpha T, x Vector[T], a Matrix[T], options ...Option) error {
	return addOuter[T](h, kernels.Syr, symmetric, widen(alpha), a.part(uplo), options, x.view)
}

// Spr is [Syr] for a packed triangle.
func Spr[T Scalar](h *Handle, alpha T, x Vector[T], a Packed[T], options ...Option) error {
	return addOuter[T](h, kernels.Spr, symmetric, widen(alpha), a.part(), options, x.view)
}

// Her computes a += alpha·x·xᴴ in the triangle uplo of a. Unless alpha is 0, it sets
// the imaginary parts of the diagonal to 0.
func Her[T Complex](h *Handle, uplo Uplo, alpha float64, x Vector[T], a Matrix[T], options ...Option) error {
	return addOuter[T](h, kernels.Her, hermitian, widen(alpha), a.part(uplo), options, x.view)
}

// Hpr is [Her] for a packed triangle.
func Hpr[T Complex](h *Handle, alpha float64, x Vector[T], a Packed[T], options ...Option) error {
	return addOuter[T](h, kernels.Hpr, hermitian, widen(alpha), a.part(), options, x.view)
}

// Syr2 is like [Syr], and computes a += alpha·x·yᵀ + alpha·y·xᵀ.
func Syr2[T Scalar](h *Handle, uplo Uplo, alpha T, x, y Vector[T], a Matrix[T], options ...Option) error {
	return addOuter[T](h, kernels.Syr2, symmetric, widen(alpha), a.part(uplo), options, x.view, y.view)
}

// Spr2 is [Syr2] for a packed triangle.
func Spr2[T Scalar](h *Handle, alpha T, x, y Vector[T], a Packed[T], options ...Option) error {
	return addOuter[T](h, kernels.Spr2, symmetric, widen(alpha), a.part(), options, x.view, y.view)
}

// Her2 is like [Her], and computes a += alpha·x·yᴴ + conj(alpha)·y·xᴴ.
func Her2[T Complex](h *Handle, uplo Uplo, alpha T, x, y Vector[T], a Matrix[T], options ...Option) error {
	return addOuter[T](h, kernels.Her2, hermitian, widen(alpha), a.part(uplo), options, x.view, y.view)
}

// Hpr2 is [Her2] for a packed triangle.
func Hpr2[T Complex](h *Handle, alpha T, x, y Vector[T], a Packed[T], options ...Option) error {
	return addOuter[T](h, kernels.Hpr2, hermitian, widen(alpha), a.part(), options, x.view, y.view)
}

// addOuter updates a triangle by one vector or two. If one is conjugated, both must be.
func addOuter[T Scalar](h *Handle, op kernels.Op, s symmetry, alpha complex128, a storedTriangle, options []Option, vectors ...view) error {
	c := startOn[T](h, op, &a, true)
	stored, conj := s.untransposed(a.view), vectors[0].conj
	if stored.conj {
		alpha = cmplx.Conj(alpha)
	}
	if stored.conj != conj {
		c.Form |= kernels.ConjA
	}
	c.scalar("alpha", alpha)
	for i, v := range vectors {
		v.conj = v.conj != conj
		c.input("xy"[i:i+1], v)
		c.wantLen("xy"[i:i+1], v, a.rows)
	}
	stored.conj = false
	c.output("a", stored)
	return c.run(options)
}
