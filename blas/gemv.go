package blas

import "github.com/blastune/blastune/kernels"

// Gemv computes y = alpha·a·x + beta·y. Pass a.T() or a.H() for the other forms.
// If beta is 0, y is not read; if alpha is 0, a and x are not. As in the reference
// BLAS, an empty a leaves y as it is, unless the call has an [Epilogue].
func Gemv[T Scalar](h *Handle, alpha T, a Matrix[T], x Vector[T], beta T, y Vector[T], options ...Option) error {
	return gemv(h, widen(alpha), a, x, widen(beta), y, options)
}

func gemv[T Number](h *Handle, alpha complex128, a Matrix[T], x Vector[T], beta complex128, y Vector[T], options []Option) error {
	c := start[T](h, kernels.Gemv, kernels.MN(a.rows, a.cols))
	rows, cols := a.dims()
	return c.multiply(alpha, a.view, rows, cols, x.view, beta, y.view, options)
}

// multiply runs y = alpha·a·x + beta·y, where the caller reads a as rows×cols.
func (c *call) multiply(alpha complex128, a view, rows, cols int, x view, beta complex128, y view, options []Option) error {
	c.scalar("alpha", alpha)
	c.scalar("beta", beta)
	c.inputAs("a", a, kernels.TransA)
	c.input("x", x)
	c.output("y", y)
	c.wantLen("x", x, cols)
	c.wantLen("y", y, rows)
	return c.run(options)
}
