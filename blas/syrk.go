package blas

import "github.com/blastune/blastune/kernels"

// Syrk computes one triangle of c = alpha·a·aᵀ + beta·c, and leaves the other alone.
// Pass a.T() for aᵀ·a. If beta is 0, c is not read; if alpha is 0, a is not.
func Syrk[T Scalar](h *Handle, uplo Uplo, alpha T, a Matrix[T], beta T, c Matrix[T], options ...Option) error {
	return syrk(h, kernels.Syrk, uplo, widen(alpha), a, a, widen(beta), c, options)
}

// Herk is [Syrk] for c = alpha·a·aᴴ + beta·c. Pass a.H() for aᴴ·a. The imaginary parts
// of c's diagonal are not read and become 0, unless there is nothing to add and beta is 1.
func Herk[T Complex](h *Handle, uplo Uplo, alpha float64, a Matrix[T], beta float64, c Matrix[T], options ...Option) error {
	return syrk(h, kernels.Herk, uplo, widen(alpha), a, a, widen(beta), c, options)
}

// Syr2k is [Syrk] for c = alpha·a·bᵀ + alpha·b·aᵀ + beta·c.
func Syr2k[T Scalar](h *Handle, uplo Uplo, alpha T, a, b Matrix[T], beta T, c Matrix[T], options ...Option) error {
	return syrk(h, kernels.Syr2k, uplo, widen(alpha), a, b, widen(beta), c, options)
}

// Her2k is [Herk] for c = alpha·a·bᴴ + conj(alpha)·b·aᴴ + beta·c.
func Her2k[T Complex](h *Handle, uplo Uplo, alpha T, a, b Matrix[T], beta float64, c Matrix[T], options ...Option) error {
	return syrk(h, kernels.Her2k, uplo, widen(alpha), a, b, widen(beta), c, options)
}

func syrk[T Scalar](h *Handle, op kernels.Op, uplo Uplo, alpha complex128, a, b Matrix[T], beta complex128, out Matrix[T], options []Option) error {
	n, k := a.dims()
	c := start[T](h, op, kernels.MN(n, k))
	// The transpose of c is c itself, or if that is Hermitian its conjugate.
	conj := out.conj != (out.trans && (op == kernels.Herk || op == kernels.Her2k))
	if conj {
		a, b = a.Conj(), b.Conj()
	}
	c.scalar("alpha", conjIf(conj, alpha))
	c.scalar("beta", conjIf(conj, beta))
	c.triangle(uplo, out.trans)
	c.inputAs("a", a.view, kernels.TransA)
	if op == kernels.Syr2k || op == kernels.Her2k {
		c.inputAs("b", b.view, kernels.TransB)
	}
	c.output("c", asFor(out, out))
	c.wantDims("b", b.view, n, k)
	c.wantDims("c", out.view, n, n)
	return c.run(options)
}
