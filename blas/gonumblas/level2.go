package gonumblas

import (
	gonum "gonum.org/v1/gonum/blas"

	"github.com/blastune/blastune/blas"
)

// These functions check as gonum does, and run on the device.

// stored is the matrix of a level 2 routine, and A the view that package blas takes of it.
type stored[T blas.Scalar, A any] struct {
	operand[T]
	// m and n are the matrix's own sizes.
	m, n  int
	short string
	view  func(onDevice blas.Matrix[T]) A
}

func general[T blas.Scalar](m, n int, a []T, lda int) stored[T, blas.Matrix[T]] {
	require(m >= 0, negativeM)
	require(n >= 0, negativeN)
	s := stored[T, blas.Matrix[T]]{matrix(a, m, n, lda), m, n, shortA, func(d blas.Matrix[T]) blas.Matrix[T] { return d }}
	s.checkStride(badLdA)
	return s
}

func square[T blas.Scalar](ul gonum.Uplo, n int, a []T, lda int) stored[T, blas.Matrix[T]] {
	uploOf(ul, gonum.NoTrans)
	require(n >= 0, negativeN)
	s := general(n, n, a, lda)
	s.operand = s.only(ul)
	return s
}

func banded[T blas.Scalar](m, n, kL, kU int, a []T, lda int) stored[T, blas.Band[T]] {
	require(m >= 0, negativeM)
	require(n >= 0, negativeN)
	require(kL >= 0, negativeKL)
	require(kU >= 0, negativeKU)
	s := stored[T, blas.Band[T]]{matrix(a, min(m, n+kL), kL+kU+1, lda), m, n, shortA, func(d blas.Matrix[T]) blas.Band[T] {
		return d.Vector().Band(blas.RowMajor, m, n, kL, kU, kL+kU+1)
	}}
	s.checkStride(badLdA)
	return s
}

func squareBand[T blas.Scalar](ul gonum.Uplo, n, k int, a []T, lda int) stored[T, blas.Band[T]] {
	upper := uploOf(ul, gonum.NoTrans) == blas.Upper
	require(n >= 0, negativeN)
	require(k >= 0, negativeK)
	if upper {
		return banded(n, n, 0, k, a, lda)
	}
	return banded(n, n, k, 0, a, lda)
}

func packed[T blas.Scalar](ul gonum.Uplo, n int, ap []T) stored[T, blas.Packed[T]] {
	uplo, count := uploOf(ul, gonum.NoTrans), n*(n+1)/2
	require(n >= 0, negativeN)
	return stored[T, blas.Packed[T]]{matrix(ap, 1, count, count), n, n, shortAP, func(d blas.Matrix[T]) blas.Packed[T] {
		return d.Vector().Packed(blas.RowMajor, uplo, n)
	}}
}

// admit checks the vectors x and perhaps y, and all lengths unless the matrix is empty.
// It reports whether it is not.
func (a *stored[T, A]) admit(vectors ...operand[T]) bool {
	for i, v := range vectors {
		require(v.stride != 0, []string{zeroIncX, zeroIncY}[i])
	}
	if a.m == 0 || a.n == 0 {
		return false
	}
	a.checkLength(a.short)
	for i, v := range vectors {
		v.checkLength([]string{shortX, shortY}[i])
	}
	return true
}

// The routines of package blas that take a matrix A, by their arguments.
type (
	product[T blas.Scalar, A any]       = func(*blas.Handle, T, A, blas.Vector[T], T, blas.Vector[T], ...blas.Option) error
	halfProduct[T blas.Scalar, A any]   = func(*blas.Handle, blas.Uplo, T, A, blas.Vector[T], T, blas.Vector[T], ...blas.Option) error
	triangleApply[T blas.Scalar, A any] = func(*blas.Handle, blas.Uplo, blas.Diag, A, blas.Vector[T], ...blas.Option) error
)

func gemv[T blas.Scalar, A transposer[A]](
	im *Implementation, multiply product[T, A], t gonum.Transpose, alpha T, a stored[T, A], x []T, incX int, beta T, y []T, incY int,
) {
	checkTranspose(t)
	lenY, lenX := a.m, a.n
	if t != gonum.NoTrans {
		lenX, lenY = lenY, lenX
	}
	in, out := vector(x, lenX, incX).readIf(alpha != 0), vector(y, lenY, incY).readIf(beta != 0).output()
	if !a.admit(in, out) || alpha == 0 && beta == 1 {
		return
	}
	run(im, func(h *blas.Handle, d []blas.Matrix[T]) error {
		return multiply(h, alpha, applied(t, a.view(d[0])), d[1].Vector(), beta, d[2].Vector())
	}, a.readIf(alpha != 0), in, out)
}

func symv[T blas.Scalar, A transposer[A]](
	im *Implementation, multiply halfProduct[T, A], ul gonum.Uplo, alpha T, a stored[T, A], x []T, incX int, beta T, y []T, incY int,
) {
	gemv(im, func(h *blas.Handle, alpha T, a A, x blas.Vector[T], beta T, y blas.Vector[T], _ ...blas.Option) error {
		return multiply(h, uploOf(ul, gonum.NoTrans), alpha, a, x, beta, y)
	}, gonum.NoTrans, alpha, a, x, incX, beta, y, incY)
}

func trmv[T blas.Scalar, A transposer[A]](
	im *Implementation, apply triangleApply[T, A], ul gonum.Uplo, t gonum.Transpose, d gonum.Diag, a stored[T, A], x []T, incX int,
) {
	checkTranspose(t)
	uplo, diag, out := uploOf(ul, t), diagOf(d), vector(x, a.n, incX).output()
	if !a.admit(out) {
		return
	}
	run(im, func(h *blas.Handle, d []blas.Matrix[T]) error {
		return apply(h, uplo, diag, applied(t, a.view(d[0])), d[1].Vector())
	}, a.operand, out)
}

// ownTriangle adapts a routine whose packed matrix knows its triangle.
func ownTriangle[T blas.Scalar](
	apply func(*blas.Handle, blas.Diag, blas.Packed[T], blas.Vector[T], ...blas.Option) error,
) triangleApply[T, blas.Packed[T]] {
	return func(h *blas.Handle, _ blas.Uplo, diag blas.Diag, a blas.Packed[T], x blas.Vector[T], options ...blas.Option) error {
		return apply(h, diag, a, x, options...)
	}
}
