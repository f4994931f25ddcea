package gonumblas

import (
	gonum "gonum.org/v1/gonum/blas"

	"github.com/blastune/blastune/blas"
)

// Sgemv computes y = alpha·op(A)·x + beta·y.
func (im *Implementation) Sgemv(tA gonum.Transpose, m, n int, alpha float32, a []float32, lda int, x []float32, incX int, beta float32, y []float32, incY int) {
	if !gemv(im, blas.Gemv[float32], tA, alpha, general(m, n, a, lda), x, incX, beta, y, incY) {
		im.host.Sgemv(tA, m, n, alpha, a, lda, x, incX, beta, y, incY)
	}
}

// Sgbmv is [Implementation.Sgemv] for a band matrix.
func (im *Implementation) Sgbmv(tA gonum.Transpose, m, n, kL, kU int, alpha float32, a []float32, lda int, x []float32, incX int, beta float32, y []float32, incY int) {
	if !gemv(im, blas.Gbmv[float32], tA, alpha, banded(m, n, kL, kU, a, lda), x, incX, beta, y, incY) {
		im.host.Sgbmv(tA, m, n, kL, kU, alpha, a, lda, x, incX, beta, y, incY)
	}
}

// Ssymv computes y = alpha·A·x + beta·y for a symmetric A.
func (im *Implementation) Ssymv(ul gonum.Uplo, n int, alpha float32, a []float32, lda int, x []float32, incX int, beta float32, y []float32, incY int) {
	if !symv(im, blas.Symv[float32], ul, alpha, square(ul, n, a, lda), x, incX, beta, y, incY) {
		im.host.Ssymv(ul, n, alpha, a, lda, x, incX, beta, y, incY)
	}
}

// Ssbmv is [Implementation.Ssymv] for a band matrix.
func (im *Implementation) Ssbmv(ul gonum.Uplo, n, k int, alpha float32, a []float32, lda int, x []float32, incX int, beta float32, y []float32, incY int) {
	if !symv(im, blas.Sbmv[float32], ul, alpha, squareBand(ul, n, k, a, lda), x, incX, beta, y, incY) {
		im.host.Ssbmv(ul, n, k, alpha, a, lda, x, incX, beta, y, incY)
	}
}

// Sspmv is [Implementation.Ssymv] for a packed triangle.
func (im *Implementation) Sspmv(ul gonum.Uplo, n int, alpha float32, ap []float32, x []float32, incX int, beta float32, y []float32, incY int) {
	if !gemv(im, blas.Spmv[float32], gonum.NoTrans, alpha, packed(ul, n, ap), x, incX, beta, y, incY) {
		im.host.Sspmv(ul, n, alpha, ap, x, incX, beta, y, incY)
	}
}

// Strmv computes x = op(A)·x for a triangular A.
func (im *Implementation) Strmv(ul gonum.Uplo, tA gonum.Transpose, d gonum.Diag, n int, a []float32, lda int, x []float32, incX int) {
	if !trmv(im, blas.Trmv[float32], ul, tA, d, square(ul, n, a, lda), x, incX) {
		im.host.Strmv(ul, tA, d, n, a, lda, x, incX)
	}
}

// Stbmv is [Implementation.Strmv] for a band matrix.
func (im *Implementation) Stbmv(ul gonum.Uplo, tA gonum.Transpose, d gonum.Diag, n, k int, a []float32, lda int, x []float32, incX int) {
	if !trmv(im, blas.Tbmv[float32], ul, tA, d, squareBand(ul, n, k, a, lda), x, incX) {
		im.host.Stbmv(ul, tA, d, n, k, a, lda, x, incX)
	}
}

// Stpmv is [Implementation.Strmv] for a packed triangle.
func (im *Implementation) Stpmv(ul gonum.Uplo, tA gonum.Transpose, d gonum.Diag, n int, ap []float32, x []float32, incX int) {
	if !trmv(im, ownTriangle(blas.Tpmv[float32]), ul, tA, d, packed(ul, n, ap), x, incX) {
		im.host.Stpmv(ul, tA, d, n, ap, x, incX)
	}
}

// Strsv computes x = op(A)⁻¹·x for a triangular A.
func (im *Implementation) Strsv(ul gonum.Uplo, tA gonum.Transpose, d gonum.Diag, n int, a []float32, lda int, x []float32, incX int) {
	if !trmv(im, blas.Trsv[float32], ul, tA, d, square(ul, n, a, lda), x, incX) {
		im.host.Strsv(ul, tA, d, n, a, lda, x, incX)
	}
}

// Stbsv is [Implementation.Strsv] for a band matrix.
func (im *Implementation) Stbsv(ul gonum.Uplo, tA gonum.Transpose, d gonum.Diag, n, k int, a []float32, lda int, x []float32, incX int) {
	if !trmv(im, blas.Tbsv[float32], ul, tA, d, squareBand(ul, n, k, a, lda), x, incX) {
		im.host.Stbsv(ul, tA, d, n, k, a, lda, x, incX)
	}
}

// Stpsv is [Implementation.Strsv] for a packed triangle.
func (im *Implementation) Stpsv(ul gonum.Uplo, tA gonum.Transpose, d gonum.Diag, n int, ap []float32, x []float32, incX int) {
	if !trmv(im, ownTriangle(blas.Tpsv[float32]), ul, tA, d, packed(ul, n, ap), x, incX) {
		im.host.Stpsv(ul, tA, d, n, ap, x, incX)
	}
}

// Sger computes A += alpha·x·yᵀ.
func (im *Implementation) Sger(m, n int, alpha float32, x []float32, incX int, y []float32, incY int, a []float32, lda int) {
	if !ger(im, false, m, n, alpha, x, incX, y, incY, a, lda) {
		im.host.Sger(m, n, alpha, x, incX, y, incY, a, lda)
	}
}

// Ssyr computes a triangle of A += alpha·x·xᵀ.
func (im *Implementation) Ssyr(ul gonum.Uplo, n int, alpha float32, x []float32, incX int, a []float32, lda int) {
	if !syr(im, blas.Syr[float32], ul, n, alpha, x, incX, a, lda) {
		im.host.Ssyr(ul, n, alpha, x, incX, a, lda)
	}
}

// Sspr is [Implementation.Ssyr] for a packed triangle.
func (im *Implementation) Sspr(ul gonum.Uplo, n int, alpha float32, x []float32, incX int, ap []float32) {
	if !spr(im, blas.Spr[float32], ul, n, alpha, x, incX, ap) {
		im.host.Sspr(ul, n, alpha, x, incX, ap)
	}
}

// Ssyr2 computes a triangle of A += alpha·x·yᵀ + alpha·y·xᵀ.
func (im *Implementation) Ssyr2(ul gonum.Uplo, n int, alpha float32, x []float32, incX int, y []float32, incY int, a []float32, lda int) {
	if !syr2(im, blas.Syr2[float32], ul, n, alpha, x, incX, y, incY, a, lda) {
		im.host.Ssyr2(ul, n, alpha, x, incX, y, incY, a, lda)
	}
}

// Sspr2 is [Implementation.Ssyr2] for a packed triangle.
func (im *Implementation) Sspr2(ul gonum.Uplo, n int, alpha float32, x []float32, incX int, y []float32, incY int, ap []float32) {
	if !spr2(im, blas.Spr2[float32], ul, n, alpha, x, incX, y, incY, ap) {
		im.host.Sspr2(ul, n, alpha, x, incX, y, incY, ap)
	}
}

// Dgemv computes y = alpha·op(A)·x + beta·y.
func (im *Implementation) Dgemv(tA gonum.Transpose, m, n int, alpha float64, a []float64, lda int, x []float64, incX int, beta float64, y []float64, incY int) {
	if !gemv(im, blas.Gemv[float64], tA, alpha, general(m, n, a, lda), x, incX, beta, y, incY) {
		im.host.Dgemv(tA, m, n, alpha, a, lda, x, incX, beta, y, incY)
	}
}

// Dgbmv is [Implementation.Dgemv] for a band matrix.
func (im *Implementation) Dgbmv(tA gonum.Transpose, m, n, kL, kU int, alpha float64, a []float64, lda int, x []float64, incX int, beta float64, y []float64, incY int) {
	if !gemv(im, blas.Gbmv[float64], tA, alpha, banded(m, n, kL, kU, a, lda), x, incX, beta, y, incY) {
		im.host.Dgbmv(tA, m, n, kL, kU, alpha, a, lda, x, incX, beta, y, incY)
	}
}

// Dsymv computes y = alpha·A·x + beta·y for a symmetric A.
func (im *Implementation) Dsymv(ul gonum.Uplo, n int, alpha float64, a []float64, lda int, x []float64, incX int, beta float64, y []float64, incY int) {
	if !symv(im, blas.Symv[float64], ul, alpha, square(ul, n, a, lda), x, incX, beta, y, incY) {
		im.host.Dsymv(ul, n, alpha, a, lda, x, incX, beta, y, incY)
	}
}

// Dsbmv is [Implementation.Dsymv] for a band matrix.
func (im *Implementation) Dsbmv(ul gonum.Uplo, n, k int, alpha float64, a []float64, lda int, x []float64, incX int, beta float64, y []float64, incY int) {
	if !symv(im, blas.Sbmv[float64], ul, alpha, squareBand(ul, n, k, a, lda), x, incX, beta, y, incY) {
		im.host.Dsbmv(ul, n, k, alpha, a, lda, x, incX, beta, y, incY)
	}
}

// Dspmv is [Implementation.Dsymv] for a packed triangle.
func (im *Implementation) Dspmv(ul gonum.Uplo, n int, alpha float64, ap []float64, x []float64, incX int, beta float64, y []float64, incY int) {
	if !gemv(im, blas.Spmv[float64], gonum.NoTrans, alpha, packed(ul, n, ap), x, incX, beta, y, incY) {
		im.host.Dspmv(ul, n, alpha, ap, x, incX, beta, y, incY)
	}
}

// Dtrmv computes x = op(A)·x for a triangular A.
func (im *Implementation) Dtrmv(ul gonum.Uplo, tA gonum.Transpose, d gonum.Diag, n int, a []float64, lda int, x []float64, incX int) {
	if !trmv(im, blas.Trmv[float64], ul, tA, d, square(ul, n, a, lda), x, incX) {
		im.host.Dtrmv(ul, tA, d, n, a, lda, x, incX)
	}
}

// Dtbmv is [Implementation.Dtrmv] for a band matrix.
func (im *Implementation) Dtbmv(ul gonum.Uplo, tA gonum.Transpose, d gonum.Diag, n, k int, a []float64, lda int, x []float64, incX int) {
	if !trmv(im, blas.Tbmv[float64], ul, tA, d, squareBand(ul, n, k, a, lda), x, incX) {
		im.host.Dtbmv(ul, tA, d, n, k, a, lda, x, incX)
	}
}

// Dtpmv is [Implementation.Dtrmv] for a packed triangle.
func (im *Implementation) Dtpmv(ul gonum.Uplo, tA gonum.Transpose, d gonum.Diag, n int, ap []float64, x []float64, incX int) {
	if !trmv(im, ownTriangle(blas.Tpmv[float64]), ul, tA, d, packed(ul, n, ap), x, incX) {
		im.host.Dtpmv(ul, tA, d, n, ap, x, incX)
	}
}

// Dtrsv computes x = op(A)⁻¹·x for a triangular A.
func (im *Implementation) Dtrsv(ul gonum.Uplo, tA gonum.Transpose, d gonum.Diag, n int, a []float64, lda int, x []float64, incX int) {
	if !trmv(im, blas.Trsv[float64], ul, tA, d, square(ul, n, a, lda), x, incX) {
		im.host.Dtrsv(ul, tA, d, n, a, lda, x, incX)
	}
}

// Dtbsv is [Implementation.Dtrsv] for a band matrix.
func (im *Implementation) Dtbsv(ul gonum.Uplo, tA gonum.Transpose, d gonum.Diag, n, k int, a []float64, lda int, x []float64, incX int) {
	if !trmv(im, blas.Tbsv[float64], ul, tA, d, squareBand(ul, n, k, a, lda), x, incX) {
		im.host.Dtbsv(ul, tA, d, n, k, a, lda, x, incX)
	}
}

// Dtpsv is [Implementation.Dtrsv] for a packed triangle.
func (im *Implementation) Dtpsv(ul gonum.Uplo, tA gonum.Transpose, d gonum.Diag, n int, ap []float64, x []float64, incX int) {
	if !trmv(im, ownTriangle(blas.Tpsv[float64]), ul, tA, d, packed(ul, n, ap), x, incX) {
		im.host.Dtpsv(ul, tA, d, n, ap, x, incX)
	}
}

// Dger computes A += alpha·x·yᵀ.
func (im *Implementation) Dger(m, n int, alpha float64, x []float64, incX int, y []float64, incY int, a []float64, lda int) {
	if !ger(im, false, m, n, alpha, x, incX, y, incY, a, lda) {
		im.host.Dger(m, n, alpha, x, incX, y, incY, a, lda)
	}
}

// Dsyr computes a triangle of A += alpha·x·xᵀ.
func (im *Implementation) Dsyr(ul gonum.Uplo, n int, alpha float64, x []float64, incX int, a []float64, lda int) {
	if !syr(im, blas.Syr[float64], ul, n, alpha, x, incX, a, lda) {
		im.host.Dsyr(ul, n, alpha, x, incX, a, lda)
	}
}

// Dspr is [Implementation.Dsyr] for a packed triangle.
func (im *Implementation) Dspr(ul gonum.Uplo, n int, alpha float64, x []float64, incX int, ap []float64) {
	if !spr(im, blas.Spr[float64], ul, n, alpha, x, incX, ap) {
		im.host.Dspr(ul, n, alpha, x, incX, ap)
	}
}

// Dsyr2 computes a triangle of A += alpha·x·yᵀ + alpha·y·xᵀ.
func (im *Implementation) Dsyr2(ul gonum.Uplo, n int, alpha float64, x []float64, incX int, y []float64, incY int, a []float64, lda int) {
	if !syr2(im, blas.Syr2[float64], ul, n, alpha, x, incX, y, incY, a, lda) {
		im.host.Dsyr2(ul, n, alpha, x, incX, y, incY, a, lda)
	}
}

// Dspr2 is [Implementation.Dsyr2] for a packed triangle.
func (im *Implementation) Dspr2(ul gonum.Uplo, n int, alpha float64, x []float64, incX int, y []float64, incY int, ap []float64) {
	if !spr2(im, blas.Spr2[float64], ul, n, alpha, x, incX, y, incY, ap) {
		im.host.Dspr2(ul, n, alpha, x, incX, y, incY, ap)
	}
}
