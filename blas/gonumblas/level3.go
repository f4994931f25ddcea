package gonumblas

import (
	gonum "gonum.org/v1/gonum/blas"

	"github.com/blastune/blastune/blas"
)

// These functions check as gonum does, in its order, and report false for a call that
// is left to the host.

func volume(m, n, k int) float64 { return float64(m) * float64(n) * float64(k) }

// admit checks the leading dimensions and, unless the result is empty, the lengths of
// a, b and c. It reports whether there is a result.
func admit[T blas.Scalar](result operand[T], messages [][2]string, operands ...operand[T]) bool {
	for i, o := range operands {
		o.checkStride(messages[i][0])
	}
	if result.rows == 0 || result.cols == 0 {
		return false
	}
	for i, o := range operands {
		o.checkLength(messages[i][1])
	}
	return true
}

var (
	ofABC = [][2]string{{badLdA, shortA}, {badLdB, shortB}, {badLdC, shortC}}
	ofAC  = [][2]string{ofABC[0], ofABC[2]}
)

func gemm[T blas.Scalar](im *Implementation, tA, tB gonum.Transpose, m, n, k int, alpha T, a []T, lda int, b []T, ldb int, beta T, c []T, ldc int) bool {
	checkTranspose(tA)
	checkTranspose(tB)
	require(m >= 0, negativeM)
	require(n >= 0, negativeN)
	require(k >= 0, negativeK)
	left, right, out := transposable(tA, a, m, k, lda), transposable(tB, b, k, n, ldb), matrix(c, m, n, ldc).readIf(beta != 0).output()
	if !admit(out, ofABC, left, right, out) || (alpha == 0 || k == 0) && beta == 1 {
		return true
	}
	if alpha == 0 && !isComplex[T]() {
		return gemmByZero(im, tA, tB, left, right, beta, out)
	}
	// A factorisation's updates are bound by C's transfers. If the host adds the product, C crosses the bus once.
	if beta == 1 && im.host != nil && !im.fixedCrossover && im.pinned.Stages(out.elements()*sizeOf[T]()) {
		out, beta = out.addedTo(), 0
	}
	return runLevel3(im, work{flops: 2 * volume(m, n, k)}, func(h *blas.Handle, d []blas.Matrix[T]) error {
		return blas.Gemm(h, alpha, applied(tA, d[0]), applied(tB, d[1]), beta, d[2])
	}, left.readIf(alpha != 0), right.readIf(alpha != 0), out)
}

// gemmByZero follows gonum's real gemm, which multiplies by an alpha of 0 and so turns
// infinities and NaN into NaN. It multiplies each dot product if only b is transposed,
// and else each element of a.
func gemmByZero[T blas.Scalar](im *Implementation, tA, tB gonum.Transpose, a, b operand[T], beta T, c operand[T]) bool {
	flops := 2 * volume(a.rows, a.cols, c.cols)
	if tA != gonum.NoTrans || tB == gonum.NoTrans {
		zeros := matrix(make([]T, b.elements()), b.rows, b.cols, b.cols)
		return runLevel3(im, work{flops: flops}, func(h *blas.Handle, d []blas.Matrix[T]) error {
			return blas.Gemm(h, 1, applied(tA, d[0]), applied(tB, d[1]), beta, d[2])
		}, a, zeros, c)
	}
	return runLevel3(im, work{flops: flops}, func(h *blas.Handle, d []blas.Matrix[T]) error {
		dots, result := d[3], d[2].Vector()
		if err := blas.Gemm(h, 1, d[0], d[1].T(), 0, dots); err != nil {
			return err
		}
		if err := blas.Scal(h, 0, dots.Vector()); err != nil {
			return err
		}
		return blas.Had(h, 1, dots.Vector(), dots.Vector(), beta, result)
	}, a, b, c, matrix[T](nil, c.rows, c.cols, c.cols).readIf(false))
}

// symmetricProduct is blas.Symm or blas.Hemm.
type symmetricProduct[T blas.Scalar] func(*blas.Handle, blas.Side, blas.Uplo, T, blas.Matrix[T], blas.Matrix[T], T, blas.Matrix[T], ...blas.Option) error

func symm[T blas.Scalar](im *Implementation, product symmetricProduct[T], s gonum.Side, ul gonum.Uplo, m, n int, alpha T, a []T, lda int, b []T, ldb int, beta T, c []T, ldc int) bool {
	side, order := sideOf(s, m, n)
	uplo := uploOf(ul, gonum.NoTrans)
	require(m >= 0, negativeM)
	require(n >= 0, negativeN)
	square, other, out := matrix(a, order, order, lda).only(ul), matrix(b, m, n, ldb), matrix(c, m, n, ldc).readIf(beta != 0).output()
	if !admit(out, ofABC, square, other, out) || alpha == 0 && beta == 1 {
		return true
	}
	return runLevel3(im, work{flops: 2 * volume(m, n, order), structured: true}, func(h *blas.Handle, d []blas.Matrix[T]) error {
		return product(h, side, uplo, alpha, d[0], d[1], beta, d[2])
	}, square.readIf(alpha != 0), other.readIf(alpha != 0), out)
}

// triangularProduct is blas.Trmm or blas.Trsm.
type triangularProduct[T blas.Scalar] func(*blas.Handle, blas.Side, blas.Uplo, blas.Diag, T, blas.Matrix[T], blas.Matrix[T], ...blas.Option) error

func trmm[T blas.Scalar](im *Implementation, product triangularProduct[T], s gonum.Side, ul gonum.Uplo, tA gonum.Transpose, d gonum.Diag, m, n int, alpha T, a []T, lda int, b []T, ldb int) bool {
	side, order := sideOf(s, m, n)
	uplo := uploOf(ul, tA)
	checkTranspose(tA)
	diag := diagOf(d)
	require(m >= 0, negativeM)
	require(n >= 0, negativeN)
	square, out := matrix(a, order, order, lda).only(ul).readIf(alpha != 0), matrix(b, m, n, ldb).readIf(alpha != 0).output()
	if !admit(out, ofABC, square, out) {
		return true
	}
	return runLevel3(im, work{flops: volume(m, n, order), structured: true}, func(h *blas.Handle, d []blas.Matrix[T]) error {
		return product(h, side, uplo, diag, alpha, applied(tA, d[0]), d[1])
	}, square, out)
}

// checkRankUpdate checks the options and sizes of syrk and its relatives. A complex one
// takes only its own kind of transposition, and checks that first.
func checkRankUpdate[T blas.Scalar](ul gonum.Uplo, t, own gonum.Transpose, n, k int) blas.Uplo {
	require(!isComplex[T]() || t == gonum.NoTrans || t == own, badTranspose)
	uplo := uploOf(ul, gonum.NoTrans)
	checkTranspose(t)
	require(n >= 0, negativeN)
	require(k >= 0, negativeK)
	return uplo
}

// rankUpdate is blas.Syrk or blas.Herk.
type rankUpdate[T, S blas.Scalar] func(*blas.Handle, blas.Uplo, S, blas.Matrix[T], S, blas.Matrix[T], ...blas.Option) error

func syrk[T, S blas.Scalar](im *Implementation, update rankUpdate[T, S], own gonum.Transpose, ul gonum.Uplo, t gonum.Transpose, n, k int, alpha S, a []T, lda int, beta S, c []T, ldc int) bool {
	uplo := checkRankUpdate[T](ul, t, own, n, k)
	factor, out := transposable(t, a, n, k, lda).readIf(alpha != 0), matrix(c, n, n, ldc).only(ul).readIf(beta != 0).output()
	if !admit(out, ofAC, factor, out) || (alpha == 0 || k == 0) && beta == 1 {
		return true
	}
	return runLevel3(im, work{flops: volume(n, n, k), structured: true}, func(h *blas.Handle, d []blas.Matrix[T]) error {
		return update(h, uplo, alpha, applied(t, d[0]), beta, d[1])
	}, factor, out)
}

// rank2Update is blas.Syr2k or blas.Her2k.
type rank2Update[T, S blas.Scalar] func(*blas.Handle, blas.Uplo, T, blas.Matrix[T], blas.Matrix[T], S, blas.Matrix[T], ...blas.Option) error

func syr2k[T, S blas.Scalar](im *Implementation, update rank2Update[T, S], own gonum.Transpose, ul gonum.Uplo, t gonum.Transpose, n, k int, alpha T, a []T, lda int, b []T, ldb int, beta S, c []T, ldc int) bool {
	uplo := checkRankUpdate[T](ul, t, own, n, k)
	first, second := transposable(t, a, n, k, lda).readIf(alpha != 0), transposable(t, b, n, k, ldb).readIf(alpha != 0)
	out := matrix(c, n, n, ldc).only(ul).readIf(beta != 0).output()
	if !admit(out, ofABC, first, second, out) || (alpha == 0 || k == 0) && beta == 1 {
		return true
	}
	return runLevel3(im, work{flops: 2 * volume(n, n, k), structured: true}, func(h *blas.Handle, d []blas.Matrix[T]) error {
		return update(h, uplo, alpha, applied(t, d[0]), applied(t, d[1]), beta, d[2])
	}, first, second, out)
}
