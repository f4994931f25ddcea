package blas

import "github.com/blastune/blastune/kernels"

// Symv is [Gemv] for a symmetric matrix, of which only the triangle uplo is read.
func Symv[T Scalar](h *Handle, uplo Uplo, alpha T, a Matrix[T], x Vector[T], beta T, y Vector[T], options ...Option) error {
	return mirroredProduct(h, kernels.Symv, symmetric, alpha, a.part(uplo), x, beta, y, options)
}

// Sbmv is [Symv] for a band matrix.
func Sbmv[T Scalar](h *Handle, uplo Uplo, alpha T, a Band[T], x Vector[T], beta T, y Vector[T], options ...Option) error {
	return mirroredProduct(h, kernels.Sbmv, symmetric, alpha, a.part(uplo), x, beta, y, options)
}

// Spmv is [Symv] for a packed triangle.
func Spmv[T Scalar](h *Handle, alpha T, a Packed[T], x Vector[T], beta T, y Vector[T], options ...Option) error {
	return mirroredProduct(h, kernels.Spmv, symmetric, alpha, a.part(), x, beta, y, options)
}

// Hemv is [Symv] for a Hermitian matrix. The imaginary parts of its diagonal are taken as 0.
func Hemv[T Complex](h *Handle, uplo Uplo, alpha T, a Matrix[T], x Vector[T], beta T, y Vector[T], options ...Option) error {
	return mirroredProduct(h, kernels.Hemv, hermitian, alpha, a.part(uplo), x, beta, y, options)
}

// Hbmv is [Hemv] for a band matrix.
func Hbmv[T Complex](h *Handle, uplo Uplo, alpha T, a Band[T], x Vector[T], beta T, y Vector[T], options ...Option) error {
	return mirroredProduct(h, kernels.Hbmv, hermitian, alpha, a.part(uplo), x, beta, y, options)
}

// Hpmv is [Hemv] for a packed triangle.
func Hpmv[T Complex](h *Handle, alpha T, a Packed[T], x Vector[T], beta T, y Vector[T], options ...Option) error {
	return mirroredProduct(h, kernels.Hpmv, hermitian, alpha, a.part(), x, beta, y, options)
}

func mirroredProduct[T Scalar](
	h *Handle, op kernels.Op, s symmetry, alpha T, a storedTriangle, x Vector[T], beta T, y Vector[T], options []Option,
) error {
	c := startOn[T](h, op, &a, false)
	return c.multiply(widen(alpha), s.untransposed(a.view), a.rows, a.cols, x.view, widen(beta), y.view, options)
}
