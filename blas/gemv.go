package blas

import "github.com/blastune/blastune/kernels"

// Gemv computes y = alpha·a·x + beta·y. Pass a.T() or a.H() for the other forms.
// If beta is 0, y is not read; if alpha is 0, a and x are not. As in the reference
// BLAS, an empty a leaves y as it is.
func Gemv[T Scalar](h *Handle, alpha T, a Matrix[T], x Vector[T], beta T, y Vector[T], options ...Option) error {
	c := start[T](h, kernels.Gemv, kernels.MN(a.rows, a.cols))
	c.scalar("alpha", widen(alpha))
	c.scalar("beta", widen(beta))
	c.inputAs("a", a.view, kernels.TransA)
	c.input("x", x.view)
	c.output("y", y.view)
	m, n := a.dims()
	c.wantLen("x", x.view, n)
	c.wantLen("y", y.view, m)
	return c.run(options)
}
