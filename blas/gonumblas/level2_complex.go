package gonumblas

import (
	gonum "gonum.org/v1/gonum/blas"

	"github.com/blastune/blastune/blas"
)

// Cgemv computes y = alpha·op(A)·x + beta·y.
func (im *Implementation) Cgemv(tA gonum.Transpose, m, n int, alpha complex64, a []complex64, lda int, x []complex64, incX int, beta complex64, y []complex64, incY int) {
	if !gemv(im, blas.Gemv[complex64], tA, alpha, general(m, n, a, lda), x, incX, beta, y, incY) {
		im.host.Cgemv(tA, m, n, alpha, a, lda, x, incX, beta, y, incY)
	}
}

// Cgbmv is [Implementation.Cgemv] for a band matrix.
func (im *Implementation) Cgbmv(tA gonum.Transpose, m, n, kL, kU int, alpha complex64, a []complex64, lda int, x []complex64, incX int, beta complex64, y []complex64, incY int) {
	if !gemv(im, blas.Gbmv[complex64], tA, alpha, banded(m, n, kL, kU, a, lda), x, incX, beta, y, incY) {
		im.host.Cgbmv(tA, m, n, kL, kU, alpha, a, lda, x, incX, beta, y, incY)
	}
}

// Chemv computes y = alpha·A·x + beta·y for a Hermitian A.
func (im *Implementation) Chemv(ul gonum.Uplo, n int, alpha complex64, a []complex64, lda int, x []complex64, incX int, beta complex64, y []complex64, incY int) {
	if !symv(im, blas.Hemv[complex64], ul, alpha, square(ul, n, a, lda), x, incX, beta, y, incY) {
		im.host.Chemv(ul, n, alpha, a, lda, x, incX, beta, y, incY)
	}
}

// Chbmv is [Implementation.Chemv] for a band matrix.
func (im *Implementation) Chbmv(ul gonum.Uplo, n, k int, alpha complex64, a []complex64, lda int, x []complex64, incX int, beta complex64, y []complex64, incY int) {
	if !symv(im, blas.Hbmv[complex64], ul, alpha, squareBand(ul, n, k, a, lda), x, incX, beta, y, incY) {
		im.host.Chbmv(ul, n, k, alpha, a, lda, x, incX, beta, y, incY)
	}
}

// Chpmv is [Implementation.Chemv] for a packed triangle.
func (im *Implementation) Chpmv(ul gonum.Uplo, n int, alpha complex64, ap []complex64, x []complex64, incX int, beta complex64, y []complex64, incY int) {
	if !gemv(im, blas.Hpmv[complex64], gonum.NoTrans, alpha, packed(ul, n, ap), x, incX, beta, y, incY) {
		im.host.Chpmv(ul, n, alpha, ap, x, incX, beta, y, incY)
	}
}

// Ctrmv computes x = op(A)·x for a triangular A.
func (im *Implementation) Ctrmv(ul gonum.Uplo, tA gonum.Transpose, d gonum.Diag, n int, a []complex64, lda int, x []complex64, incX int) {
	if !trmv(im, blas.Trmv[complex64], ul, tA, d, square(ul, n, a, lda), x, incX) {
		im.host.Ctrmv(ul, tA, d, n, a, lda, x, incX)
	}
}

// Ctbmv is [Implementation.Ctrmv] for a band matrix.
func (im *Implementation) Ctbmv(ul gonum.Uplo, tA gonum.Transpose, d gonum.Diag, n, k int, a []complex64, lda int, x []complex64, incX int) {
	if !trmv(im, blas.Tbmv[complex64], ul, tA, d, squareBand(ul, n, k, a, lda), x, incX) {
		im.host.Ctbmv(ul, tA, d, n, k, a, lda, x, incX)
	}
}

// Ctpmv is [Implementation.Ctrmv] for a packed triangle.
func (im *Implementation) Ctpmv(ul gonum.Uplo, tA gonum.Transpose, d gonum.Diag, n int, ap []complex64, x []complex64, incX int) {
	if !trmv(im, ownTriangle(blas.Tpmv[complex64]), ul, tA, d, packed(ul, n, ap), x, incX) {
		im.host.Ctpmv(ul, tA, d, n, ap, x, incX)
	}
}

// Ctrsv computes x = op(A)⁻¹·x for a triangular A.
func (im *Implementation) Ctrsv(ul gonum.Uplo, tA gonum.Transpose, d gonum.Diag, n int, a []complex64, lda int, x []complex64, incX int) {
	if !trmv(im, blas.Trsv[complex64], ul, tA, d, square(ul, n, a, lda), x, incX) {
		im.host.Ctrsv(ul, tA, d, n, a, lda, x, incX)
	}
}

// Ctbsv is [Implementation.Ctrsv] for a band matrix.
func (im *Implementation) Ctbsv(ul gonum.Uplo, tA gonum.Transpose, d gonum.Diag, n, k int, a []complex64, lda int, x []complex64, incX int) {
	if !trmv(im, blas.Tbsv[complex64], ul, tA, d, squareBand(ul, n, k, a, lda), x, incX) {
		im.host.Ctbsv(ul, tA, d, n, k, a, lda, x, incX)
	}
}

// Ctpsv is [Implementation.Ctrsv] for a packed triangle.
func (im *Implementation) Ctpsv(ul gonum.Uplo, tA gonum.Transpose, d gonum.Diag, n int, ap []complex64, x []complex64, incX int) {
	if !trmv(im, ownTriangle(blas.Tpsv[complex64]), ul, tA, d, packed(ul, n, ap), x, incX) {
		im.host.Ctpsv(ul, tA, d, n, ap, x, incX)
	}
}

// Cgeru computes A += alpha·x·yᵀ.
func (im *Implementation) Cgeru(m, n int, alpha complex64, x []complex64, incX int, y []complex64, incY int, a []complex64, lda int) {
	if !ger(im, false, m, n, alpha, x, incX, y, incY, a, lda) {
		im.host.Cgeru(m, n, alpha, x, incX, y, incY, a, lda)
	}
}

// Cgerc computes A += alpha·x·yᴴ.
func (im *Implementation) Cgerc(m, n int, alpha complex64, x []complex64, incX int, y []complex64, incY int, a []complex64, lda int) {
	if !ger(im, true, m, n, alpha, x, incX, y, incY, a, lda) {
		im.host.Cgerc(m, n, alpha, x, incX, y, incY, a, lda)
	}
}

// Cher computes a triangle of A += alpha·x·xᴴ.
func (im *Implementation) Cher(ul gonum.Uplo, n int, alpha float32, x []complex64, incX int, a []complex64, lda int) {
	if !syr(im, blas.Her[complex64], ul, n, float64(alpha), x, incX, a, lda) {
		im.host.Cher(ul, n, alpha, x, incX, a, lda)
	}
}

// Chpr is [Implementation.Cher] for a packed triangle.
func (im *Implementation) Chpr(ul gonum.Uplo, n int, alpha float32, x []complex64, incX int, ap []complex64) {
	if !spr(im, blas.Hpr[complex64], ul, n, float64(alpha), x, incX, ap) {
		im.host.Chpr(ul, n, alpha, x, incX, ap)
	}
}

// Cher2 computes a triangle of A += alpha·x·yᴴ + conj(alpha)·y·xᴴ.
func (im *Implementation) Cher2(ul gonum.Uplo, n int, alpha complex64, x []complex64, incX int, y []complex64, incY int, a []complex64, lda int) {
	if !syr2(im, blas.Her2[complex64], ul, n, alpha, x, incX, y, incY, a, lda) {
		im.host.Cher2(ul, n, alpha, x, incX, y, incY, a, lda)
	}
}

// Chpr2 is [Implementation.Cher2] for a packed triangle.
func (im *Implementation) Chpr2(ul gonum.Uplo, n int, alpha complex64, x []complex64, incX int, y []complex64, incY int, ap []complex64) {
	if !spr2(im, blas.Hpr2[complex64], ul, n, alpha, x, incX, y, incY, ap) {
		im.host.Chpr2(ul, n, alpha, x, incX, y, incY, ap)
	}
}

// Zgemv computes y = alpha·op(A)·x + beta·y.
func (im *Implementation) Zgemv(tA gonum.Transpose, m, n int, alpha complex128, a []complex128, lda int, x []complex128, incX int, beta complex128, y []complex128, incY int) {
	if !gemv(im, blas.Gemv[complex128], tA, alpha, general(m, n, a, lda), x, incX, beta, y, incY) {
		im.host.Zgemv(tA, m, n, alpha, a, lda, x, incX, beta, y, incY)
	}
}

// Zgbmv is [Implementation.Zgemv] for a band matrix.
func (im *Implementation) Zgbmv(tA gonum.Transpose, m, n, kL, kU int, alpha complex128, a []complex128, lda int, x []complex128, incX int, beta complex128, y []complex128, incY int) {
	if !gemv(im, blas.Gbmv[complex128], tA, alpha, banded(m, n, kL, kU, a, lda), x, incX, beta, y, incY) {
		im.host.Zgbmv(tA, m, n, kL, kU, alpha, a, lda, x, incX, beta, y, incY)
	}
}

// Zhemv computes y = alpha·A·x + beta·y for a Hermitian A.
func (im *Implementation) Zhemv(ul gonum.Uplo, n int, alpha complex128, a []complex128, lda int, x []complex128, incX int, beta complex128, y []complex128, incY int) {
	if !symv(im, blas.Hemv[complex128], ul, alpha, square(ul, n, a, lda), x, incX, beta, y, incY) {
		im.host.Zhemv(ul, n, alpha, a, lda, x, incX, beta, y, incY)
	}
}

// Zhbmv is [Implementation.Zhemv] for a band matrix.
func (im *Implementation) Zhbmv(ul gonum.Uplo, n, k int, alpha complex128, a []complex128, lda int, x []complex128, incX int, beta complex128, y []complex128, incY int) {
	if !symv(im, blas.Hbmv[complex128], ul, alpha, squareBand(ul, n, k, a, lda), x, incX, beta, y, incY) {
		im.host.Zhbmv(ul, n, k, alpha, a, lda, x, incX, beta, y, incY)
	}
}

// Zhpmv is [Implementation.Zhemv] for a packed triangle.
func (im *Implementation) Zhpmv(ul gonum.Uplo, n int, alpha complex128, ap []complex128, x []complex128, incX int, beta complex128, y []complex128, incY int) {
	if !gemv(im, blas.Hpmv[complex128], gonum.NoTrans, alpha, packed(ul, n, ap), x, incX, beta, y, incY) {
		im.host.Zhpmv(ul, n, alpha, ap, x, incX, beta, y, incY)
	}
}

// Ztrmv computes x = op(A)·x for a triangular A.
func (im *Implementation) Ztrmv(ul gonum.Uplo, tA gonum.Transpose, d gonum.Diag, n int, a []complex128, lda int, x []complex128, incX int) {
	if !trmv(im, blas.Trmv[complex128], ul, tA, d, square(ul, n, a, lda), x, incX) {
		im.host.Ztrmv(ul, tA, d, n, a, lda, x, incX)
	}
}

// Ztbmv is [Implementation.Ztrmv] for a band matrix.
func (im *Implementation) Ztbmv(ul gonum.Uplo, tA gonum.Transpose, d gonum.Diag, n, k int, a []complex128, lda int, x []complex128, incX int) {
	if !trmv(im, blas.Tbmv[complex128], ul, tA, d, squareBand(ul, n, k, a, lda), x, incX) {
		im.host.Ztbmv(ul, tA, d, n, k, a, lda, x, incX)
	}
}

// Ztpmv is [Implementation.Ztrmv] for a packed triangle.
func (im *Implementation) Ztpmv(ul gonum.Uplo, tA gonum.Transpose, d gonum.Diag, n int, ap []complex128, x []complex128, incX int) {
	if !trmv(im, ownTriangle(blas.Tpmv[complex128]), ul, tA, d, packed(ul, n, ap), x, incX) {
		im.host.Ztpmv(ul, tA, d, n, ap, x, incX)
	}
}

// Ztrsv computes x = op(A)⁻¹·x for a triangular A.
func (im *Implementation) Ztrsv(ul gonum.Uplo, tA gonum.Transpose, d gonum.Diag, n int, a []complex128, lda int, x []complex128, incX int) {
	if !trmv(im, blas.Trsv[complex128], ul, tA, d, square(ul, n, a, lda), x, incX) {
		im.host.Ztrsv(ul, tA, d, n, a, lda, x, incX)
	}
}

// Ztbsv is [Implementation.Ztrsv] for a band matrix.
func (im *Implementation) Ztbsv(ul gonum.Uplo, tA gonum.Transpose, d gonum.Diag, n, k int, a []complex128, lda int, x []complex128, incX int) {
	if !trmv(im, blas.Tbsv[complex128], ul, tA, d, squareBand(ul, n, k, a, lda), x, incX) {
		im.host.Ztbsv(ul, tA, d, n, k, a, lda, x, incX)
	}
}

// Ztpsv is [Implementation.Ztrsv] for a packed triangle.
func (im *Implementation) Ztpsv(ul gonum.Uplo, tA gonum.Transpose, d gonum.Diag, n int, ap []complex128, x []complex128, incX int) {
	if !trmv(im, ownTriangle(blas.Tpsv[complex128]), ul, tA, d, packed(ul, n, ap), x, incX) {
		im.host.Ztpsv(ul, tA, d, n, ap, x, incX)
	}
}

// Zgeru computes A += alpha·x·yᵀ.
func (im *Implementation) Zgeru(m, n int, alpha complex128, x []complex128, incX int, y []complex128, incY int, a []complex128, lda int) {
	if !ger(im, false, m, n, alpha, x, incX, y, incY, a, lda) {
		im.host.Zgeru(m, n, alpha, x, incX, y, incY, a, lda)
	}
}

// Zgerc computes A += alpha·x·yᴴ.
func (im *Implementation) Zgerc(m, n int, alpha complex128, x []complex128, incX int, y []complex128, incY int, a []complex128, lda int) {
	if !ger(im, true, m, n, alpha, x, incX, y, incY, a, lda) {
		im.host.Zgerc(m, n, alpha, x, incX, y, incY, a, lda)
	}
}

// Zher computes a triangle of A += alpha·x·xᴴ.
func (im *Implementation) Zher(ul gonum.Uplo, n int, alpha float64, x []complex128, incX int, a []complex128, lda int) {
	if !syr(im, blas.Her[complex128], ul, n, alpha, x, incX, a, lda) {
		im.host.Zher(ul, n, alpha, x, incX, a, lda)
	}
}

// Zhpr is [Implementation.Zher] for a packed triangle.
func (im *Implementation) Zhpr(ul gonum.Uplo, n int, alpha float64, x []complex128, incX int, ap []complex128) {
	if !spr(im, blas.Hpr[complex128], ul, n, alpha, x, incX, ap) {
		im.host.Zhpr(ul, n, alpha, x, incX, ap)
	}
}

// Zher2 computes a triangle of A += alpha·x·yᴴ + conj(alpha)·y·xᴴ.
func (im *Implementation) Zher2(ul gonum.Uplo, n int, alpha complex128, x []complex128, incX int, y []complex128, incY int, a []complex128, lda int) {
	if !syr2(im, blas.Her2[complex128], ul, n, alpha, x, incX, y, incY, a, lda) {
		im.host.Zher2(ul, n, alpha, x, incX, y, incY, a, lda)
	}
}

// Zhpr2 is [Implementation.Zher2] for a packed triangle.
func (im *Implementation) Zhpr2(ul gonum.Uplo, n int, alpha complex128, x []complex128, incX int, y []complex128, incY int, ap []complex128) {
	if !spr2(im, blas.Hpr2[complex128], ul, n, alpha, x, incX, y, incY, ap) {
		im.host.Zhpr2(ul, n, alpha, x, incX, y, incY, ap)
	}
}
