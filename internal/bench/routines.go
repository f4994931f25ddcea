package bench

import (
	"github.com/blastune/blastune/blas"
	"github.com/blastune/blastune/kernels"
)

// A call runs a routine of package blas on operands that it holds.
type call func(h *blas.Handle, o ...blas.Option) error

// routines gives each routine's call. v and m hold the operands in the order of
// Problem.Operands, with the form applied.
func routines[T blas.Scalar](a *views[T], alpha, beta T) map[kernels.Op]call {
	type (
		handle = *blas.Handle
		option = blas.Option
	)
	v, m := a.vectors, a.matrices
	return map[kernels.Op]call{
		kernels.Axpy: func(h handle, o ...option) error { return blas.Axpy(h, alpha, v[0], v[1], o...) },
		kernels.Dot:  func(h handle, o ...option) error { return blas.DotTo(h, v[0], v[1], v[2], o...) },
		kernels.Gemv: func(h handle, o ...option) error { return blas.Gemv(h, alpha, m[0], v[1], beta, v[2], o...) },
		kernels.Gemm: gemm(a, alpha, beta),
	}
}

// gemm stands apart since it also takes halves and batches.
func gemm[T blas.Number, S blas.Factor](a *views[T], alpha, beta S) call {
	m, b := a.matrices, a.batches
	switch {
	case a.Form.Has(kernels.Upper | kernels.Lower):
		return nil
	case a.Batch > 0:
		return func(h *blas.Handle, o ...blas.Option) error {
			return blas.GemmBatched(h, alpha, b[0], b[1], beta, b[2], o...)
		}
	}
	return func(h *blas.Handle, o ...blas.Option) error { return blas.Gemm(h, alpha, m[0], m[1], beta, m[2], o...) }
}
