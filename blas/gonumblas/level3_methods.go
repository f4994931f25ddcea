package gonumblas

import (
	gonum "gonum.org/v1/gonum/blas"

	"github.com/blastune/blastune/blas"
)

// Sgemm computes C = alpha·op(A)·op(B) + beta·C.
func (im *Implementation) Sgemm(tA, tB gonum.Transpose, m, n, k int, alpha float32, a []float32, lda int, b []float32, ldb int, beta float32, c []float32, ldc int) {
	if !gemm(im, tA, tB, m, n, k, alpha, a, lda, b, ldb, beta, c, ldc) {
		im.host.Sgemm(tA, tB, m, n, k, alpha, a, lda, b, ldb, beta, c, ldc)
	}
}

// Ssymm computes C = alpha·A·B + beta·C, or on the right C = alpha·B·A + beta·C, for a symmetric A.
func (im *Implementation) Ssymm(s gonum.Side, ul gonum.Uplo, m, n int, alpha float32, a []float32, lda int, b []float32, ldb int, beta float32, c []float32, ldc int) {
	if !symm(im, blas.Symm[float32], s, ul, m, n, alpha, a, lda, b, ldb, beta, c, ldc) {
		im.host.Ssymm(s, ul, m, n, alpha, a, lda, b, ldb, beta, c, ldc)
	}
}

// Ssyrk computes a triangle of C = alpha·op(A)·op(A)ᵀ + beta·C.
func (im *Implementation) Ssyrk(ul gonum.Uplo, t gonum.Transpose, n, k int, alpha float32, a []float32, lda int, beta float32, c []float32, ldc int) {
	if !syrk(im, blas.Syrk[float32], gonum.Trans, ul, t, n, k, alpha, a, lda, beta, c, ldc) {
		im.host.Ssyrk(ul, t, n, k, alpha, a, lda, beta, c, ldc)
	}
}

// Ssyr2k computes a triangle of C = alpha·op(A)·op(B)ᵀ + alpha·op(B)·op(A)ᵀ + beta·C.
func (im *Implementation) Ssyr2k(ul gonum.Uplo, t gonum.Transpose, n, k int, alpha float32, a []float32, lda int, b []float32, ldb int, beta float32, c []float32, ldc int) {
	if !syr2k(im, blas.Syr2k[float32], gonum.Trans, ul, t, n, k, alpha, a, lda, b, ldb, beta, c, ldc) {
		im.host.Ssyr2k(ul, t, n, k, alpha, a, lda, b, ldb, beta, c, ldc)
	}
}

// Strmm computes B = alpha·op(A)·B, or on the right B = alpha·B·op(A), for a triangular A.
func (im *Implementation) Strmm(s gonum.Side, ul gonum.Uplo, tA gonum.Transpose, d gonum.Diag, m, n int, alpha float32, a []float32, lda int, b []float32, ldb int) {
	if !trmm(im, blas.Trmm[float32], s, ul, tA, d, m, n, alpha, a, lda, b, ldb) {
		im.host.Strmm(s, ul, tA, d, m, n, alpha, a, lda, b, ldb)
	}
}

// Strsm computes B = alpha·op(A)⁻¹·B, or on the right B = alpha·B·op(A)⁻¹, for a triangular A.
func (im *Implementation) Strsm(s gonum.Side, ul gonum.Uplo, tA gonum.Transpose, d gonum.Diag, m, n int, alpha float32, a []float32, lda int, b []float32, ldb int) {
	if !trmm(im, blas.Trsm[float32], s, ul, tA, d, m, n, alpha, a, lda, b, ldb) {
		im.host.Strsm(s, ul, tA, d, m, n, alpha, a, lda, b, ldb)
	}
}

// Dgemm computes C = alpha·op(A)·op(B) + beta·C.
func (im *Implementation) Dgemm(tA, tB gonum.Transpose, m, n, k int, alpha float64, a []float64, lda int, b []float64, ldb int, beta float64, c []float64, ldc int) {
	if !gemm(im, tA, tB, m, n, k, alpha, a, lda, b, ldb, beta, c, ldc) {
		im.host.Dgemm(tA, tB, m, n, k, alpha, a, lda, b, ldb, beta, c, ldc)
	}
}

// Dsymm computes C = alpha·A·B + beta·C, or on the right C = alpha·B·A + beta·C, for a symmetric A.
func (im *Implementation) Dsymm(s gonum.Side, ul gonum.Uplo, m, n int, alpha float64, a []float64, lda int, b []float64, ldb int, beta float64, c []float64, ldc int) {
	if !symm(im, blas.Symm[float64], s, ul, m, n, alpha, a, lda, b, ldb, beta, c, ldc) {
		im.host.Dsymm(s, ul, m, n, alpha, a, lda, b, ldb, beta, c, ldc)
	}
}

// Dsyrk computes a triangle of C = alpha·op(A)·op(A)ᵀ + beta·C.
func (im *Implementation) Dsyrk(ul gonum.Uplo, t gonum.Transpose, n, k int, alpha float64, a []float64, lda int, beta float64, c []float64, ldc int) {
	if !syrk(im, blas.Syrk[float64], gonum.Trans, ul, t, n, k, alpha, a, lda, beta, c, ldc) {
		im.host.Dsyrk(ul, t, n, k, alpha, a, lda, beta, c, ldc)
	}
}

// Dsyr2k computes a triangle of C = alpha·op(A)·op(B)ᵀ + alpha·op(B)·op(A)ᵀ + beta·C.
func (im *Implementation) Dsyr2k(ul gonum.Uplo, t gonum.Transpose, n, k int, alpha float64, a []float64, lda int, b []float64, ldb int, beta float64, c []float64, ldc int) {
	if !syr2k(im, blas.Syr2k[float64], gonum.Trans, ul, t, n, k, alpha, a, lda, b, ldb, beta, c, ldc) {
		im.host.Dsyr2k(ul, t, n, k, alpha, a, lda, b, ldb, beta, c, ldc)
	}
}

// Dtrmm computes B = alpha·op(A)·B, or on the right B = alpha·B·op(A), for a triangular A.
func (im *Implementation) Dtrmm(s gonum.Side, ul gonum.Uplo, tA gonum.Transpose, d gonum.Diag, m, n int, alpha float64, a []float64, lda int, b []float64, ldb int) {
	if !trmm(im, blas.Trmm[float64], s, ul, tA, d, m, n, alpha, a, lda, b, ldb) {
		im.host.Dtrmm(s, ul, tA, d, m, n, alpha, a, lda, b, ldb)
	}
}

// Dtrsm computes B = alpha·op(A)⁻¹·B, or on the right B = alpha·B·op(A)⁻¹, for a triangular A.
func (im *Implementation) Dtrsm(s gonum.Side, ul gonum.Uplo, tA gonum.Transpose, d gonum.Diag, m, n int, alpha float64, a []float64, lda int, b []float64, ldb int) {
	if !trmm(im, blas.Trsm[float64], s, ul, tA, d, m, n, alpha, a, lda, b, ldb) {
		im.host.Dtrsm(s, ul, tA, d, m, n, alpha, a, lda, b, ldb)
	}
}

// Cgemm computes C = alpha·op(A)·op(B) + beta·C.
func (im *Implementation) Cgemm(tA, tB gonum.Transpose, m, n, k int, alpha complex64, a []complex64, lda int, b []complex64, ldb int, beta complex64, c []complex64, ldc int) {
	if !gemm(im, tA, tB, m, n, k, alpha, a, lda, b, ldb, beta, c, ldc) {
		im.host.Cgemm(tA, tB, m, n, k, alpha, a, lda, b, ldb, beta, c, ldc)
	}
}

// Csymm computes C = alpha·A·B + beta·C, or on the right C = alpha·B·A + beta·C, for a symmetric A.
func (im *Implementation) Csymm(s gonum.Side, ul gonum.Uplo, m, n int, alpha complex64, a []complex64, lda int, b []complex64, ldb int, beta complex64, c []complex64, ldc int) {
	if !symm(im, blas.Symm[complex64], s, ul, m, n, alpha, a, lda, b, ldb, beta, c, ldc) {
		im.host.Csymm(s, ul, m, n, alpha, a, lda, b, ldb, beta, c, ldc)
	}
}

// Chemm computes C = alpha·A·B + beta·C, or on the right C = alpha·B·A + beta·C, for a Hermitian A.
func (im *Implementation) Chemm(s gonum.Side, ul gonum.Uplo, m, n int, alpha complex64, a []complex64, lda int, b []complex64, ldb int, beta complex64, c []complex64, ldc int) {
	if !symm(im, blas.Hemm[complex64], s, ul, m, n, alpha, a, lda, b, ldb, beta, c, ldc) {
		im.host.Chemm(s, ul, m, n, alpha, a, lda, b, ldb, beta, c, ldc)
	}
}

// Csyrk computes a triangle of C = alpha·op(A)·op(A)ᵀ + beta·C.
func (im *Implementation) Csyrk(ul gonum.Uplo, t gonum.Transpose, n, k int, alpha complex64, a []complex64, lda int, beta complex64, c []complex64, ldc int) {
	if !syrk(im, blas.Syrk[complex64], gonum.Trans, ul, t, n, k, alpha, a, lda, beta, c, ldc) {
		im.host.Csyrk(ul, t, n, k, alpha, a, lda, beta, c, ldc)
	}
}

// Cherk computes a triangle of C = alpha·op(A)·op(A)ᴴ + beta·C.
func (im *Implementation) Cherk(ul gonum.Uplo, t gonum.Transpose, n, k int, alpha float32, a []complex64, lda int, beta float32, c []complex64, ldc int) {
	if !syrk(im, blas.Herk[complex64], gonum.ConjTrans, ul, t, n, k, float64(alpha), a, lda, float64(beta), c, ldc) {
		im.host.Cherk(ul, t, n, k, alpha, a, lda, beta, c, ldc)
	}
}

// Csyr2k computes a triangle of C = alpha·op(A)·op(B)ᵀ + alpha·op(B)·op(A)ᵀ + beta·C.
func (im *Implementation) Csyr2k(ul gonum.Uplo, t gonum.Transpose, n, k int, alpha complex64, a []complex64, lda int, b []complex64, ldb int, beta complex64, c []complex64, ldc int) {
	if !syr2k(im, blas.Syr2k[complex64], gonum.Trans, ul, t, n, k, alpha, a, lda, b, ldb, beta, c, ldc) {
		im.host.Csyr2k(ul, t, n, k, alpha, a, lda, b, ldb, beta, c, ldc)
	}
}

// Cher2k computes a triangle of C = alpha·op(A)·op(B)ᴴ + conj(alpha)·op(B)·op(A)ᴴ + beta·C.
func (im *Implementation) Cher2k(ul gonum.Uplo, t gonum.Transpose, n, k int, alpha complex64, a []complex64, lda int, b []complex64, ldb int, beta float32, c []complex64, ldc int) {
	if !syr2k(im, blas.Her2k[complex64], gonum.ConjTrans, ul, t, n, k, alpha, a, lda, b, ldb, float64(beta), c, ldc) {
		im.host.Cher2k(ul, t, n, k, alpha, a, lda, b, ldb, beta, c, ldc)
	}
}

// Ctrmm computes B = alpha·op(A)·B, or on the right B = alpha·B·op(A), for a triangular A.
func (im *Implementation) Ctrmm(s gonum.Side, ul gonum.Uplo, tA gonum.Transpose, d gonum.Diag, m, n int, alpha complex64, a []complex64, lda int, b []complex64, ldb int) {
	if !trmm(im, blas.Trmm[complex64], s, ul, tA, d, m, n, alpha, a, lda, b, ldb) {
		im.host.Ctrmm(s, ul, tA, d, m, n, alpha, a, lda, b, ldb)
	}
}

// Ctrsm computes B = alpha·op(A)⁻¹·B, or on the right B = alpha·B·op(A)⁻¹, for a triangular A.
func (im *Implementation) Ctrsm(s gonum.Side, ul gonum.Uplo, tA gonum.Transpose, d gonum.Diag, m, n int, alpha complex64, a []complex64, lda int, b []complex64, ldb int) {
	if !trmm(im, blas.Trsm[complex64], s, ul, tA, d, m, n, alpha, a, lda, b, ldb) {
		im.host.Ctrsm(s, ul, tA, d, m, n, alpha, a, lda, b, ldb)
	}
}

// Zgemm computes C = alpha·op(A)·op(B) + beta·C.
func (im *Implementation) Zgemm(tA, tB gonum.Transpose, m, n, k int, alpha complex128, a []complex128, lda int, b []complex128, ldb int, beta complex128, c []complex128, ldc int) {
	if !gemm(im, tA, tB, m, n, k, alpha, a, lda, b, ldb, beta, c, ldc) {
		im.host.Zgemm(tA, tB, m, n, k, alpha, a, lda, b, ldb, beta, c, ldc)
	}
}

// Zsymm computes C = alpha·A·B + beta·C, or on the right C = alpha·B·A + beta·C, for a symmetric A.
func (im *Implementation) Zsymm(s gonum.Side, ul gonum.Uplo, m, n int, alpha complex128, a []complex128, lda int, b []complex128, ldb int, beta complex128, c []complex128, ldc int) {
	if !symm(im, blas.Symm[complex128], s, ul, m, n, alpha, a, lda, b, ldb, beta, c, ldc) {
		im.host.Zsymm(s, ul, m, n, alpha, a, lda, b, ldb, beta, c, ldc)
	}
}

// Zhemm computes C = alpha·A·B + beta·C, or on the right C = alpha·B·A + beta·C, for a Hermitian A.
func (im *Implementation) Zhemm(s gonum.Side, ul gonum.Uplo, m, n int, alpha complex128, a []complex128, lda int, b []complex128, ldb int, beta complex128, c []complex128, ldc int) {
	if !symm(im, blas.Hemm[complex128], s, ul, m, n, alpha, a, lda, b, ldb, beta, c, ldc) {
		im.host.Zhemm(s, ul, m, n, alpha, a, lda, b, ldb, beta, c, ldc)
	}
}

// Zsyrk computes a triangle of C = alpha·op(A)·op(A)ᵀ + beta·C.
func (im *Implementation) Zsyrk(ul gonum.Uplo, t gonum.Transpose, n, k int, alpha complex128, a []complex128, lda int, beta complex128, c []complex128, ldc int) {
	if !syrk(im, blas.Syrk[complex128], gonum.Trans, ul, t, n, k, alpha, a, lda, beta, c, ldc) {
		im.host.Zsyrk(ul, t, n, k, alpha, a, lda, beta, c, ldc)
	}
}

// Zherk computes a triangle of C = alpha·op(A)·op(A)ᴴ + beta·C.
func (im *Implementation) Zherk(ul gonum.Uplo, t gonum.Transpose, n, k int, alpha float64, a []complex128, lda int, beta float64, c []complex128, ldc int) {
	if !syrk(im, blas.Herk[complex128], gonum.ConjTrans, ul, t, n, k, alpha, a, lda, beta, c, ldc) {
		im.host.Zherk(ul, t, n, k, alpha, a, lda, beta, c, ldc)
	}
}

// Zsyr2k computes a triangle of C = alpha·op(A)·op(B)ᵀ + alpha·op(B)·op(A)ᵀ + beta·C.
func (im *Implementation) Zsyr2k(ul gonum.Uplo, t gonum.Transpose, n, k int, alpha complex128, a []complex128, lda int, b []complex128, ldb int, beta complex128, c []complex128, ldc int) {
	if !syr2k(im, blas.Syr2k[complex128], gonum.Trans, ul, t, n, k, alpha, a, lda, b, ldb, beta, c, ldc) {
		im.host.Zsyr2k(ul, t, n, k, alpha, a, lda, b, ldb, beta, c, ldc)
	}
}

// Zher2k computes a triangle of C = alpha·op(A)·op(B)ᴴ + conj(alpha)·op(B)·op(A)ᴴ + beta·C.
func (im *Implementation) Zher2k(ul gonum.Uplo, t gonum.Transpose, n, k int, alpha complex128, a []complex128, lda int, b []complex128, ldb int, beta float64, c []complex128, ldc int) {
	if !syr2k(im, blas.Her2k[complex128], gonum.ConjTrans, ul, t, n, k, alpha, a, lda, b, ldb, beta, c, ldc) {
		im.host.Zher2k(ul, t, n, k, alpha, a, lda, b, ldb, beta, c, ldc)
	}
}

// Ztrmm computes B = alpha·op(A)·B, or on the right B = alpha·B·op(A), for a triangular A.
func (im *Implementation) Ztrmm(s gonum.Side, ul gonum.Uplo, tA gonum.Transpose, d gonum.Diag, m, n int, alpha complex128, a []complex128, lda int, b []complex128, ldb int) {
	if !trmm(im, blas.Trmm[complex128], s, ul, tA, d, m, n, alpha, a, lda, b, ldb) {
		im.host.Ztrmm(s, ul, tA, d, m, n, alpha, a, lda, b, ldb)
	}
}

// Ztrsm computes B = alpha·op(A)⁻¹·B, or on the right B = alpha·B·op(A)⁻¹, for a triangular A.
func (im *Implementation) Ztrsm(s gonum.Side, ul gonum.Uplo, tA gonum.Transpose, d gonum.Diag, m, n int, alpha complex128, a []complex128, lda int, b []complex128, ldb int) {
	if !trmm(im, blas.Trsm[complex128], s, ul, tA, d, m, n, alpha, a, lda, b, ldb) {
		im.host.Ztrsm(s, ul, tA, d, m, n, alpha, a, lda, b, ldb)
	}
}
