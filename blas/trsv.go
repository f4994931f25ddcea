package blas

import "github.com/blastune/blastune/kernels"

// Trmv computes x = a·x for the triangle uplo of a. Pass a.T() or a.H() for the other
// forms, and name the triangle of that view.
func Trmv[T Scalar](h *Handle, uplo Uplo, diag Diag, a Matrix[T], x Vector[T], options ...Option) error {
	return triangularInPlace(h, kernels.Trmv, diag, a.part(uplo), x, options)
}

// Tbmv is [Trmv] for a band matrix.
func Tbmv[T Scalar](h *Handle, uplo Uplo, diag Diag, a Band[T], x Vector[T], options ...Option) error {
	return triangularInPlace(h, kernels.Tbmv, diag, a.part(uplo), x, options)
}

// Tpmv is [Trmv] for a packed triangle.
func Tpmv[T Scalar](h *Handle, diag Diag, a Packed[T], x Vector[T], options ...Option) error {
	return triangularInPlace(h, kernels.Tpmv, diag, a.part(), x, options)
}

// Trsv solves a·z = x for the triangle uplo of a, and leaves z in x. Pass a.T() or
// a.H() for the other forms, and name the triangle of that view. As in the BLAS, a
// zero on the diagonal is no error: it gives infinities or NaN.
func Trsv[T Scalar](h *Handle, uplo Uplo, diag Diag, a Matrix[T], x Vector[T], options ...Option) error {
	return triangularInPlace(h, kernels.Trsv, diag, a.part(uplo), x, options)
}

// Tbsv is [Trsv] for a band matrix.
func Tbsv[T Scalar](h *Handle, uplo Uplo, diag Diag, a Band[T], x Vector[T], options ...Option) error {
	return triangularInPlace(h, kernels.Tbsv, diag, a.part(uplo), x, options)
}

// Tpsv is [Trsv] for a packed triangle.
func Tpsv[T Scalar](h *Handle, diag Diag, a Packed[T], x Vector[T], options ...Option) error {
	return triangularInPlace(h, kernels.Tpsv, diag, a.part(), x, options)
}

func triangularInPlace[T Scalar](h *Handle, op kernels.Op, diag Diag, a storedTriangle, x Vector[T], options []Option) error {
	c := startOn[T](h, op, &a, false)
	c.diagonal(diag)
	c.inputAs("a", a.view, kernels.TransA)
	c.output("x", x.view)
	c.wantLen("x", x.view, a.rows)
	return c.run(options)
}
