package blas

import "github.com/blastune/blastune/kernels"

// Axpy computes y += alpha·x. If alpha is 0, x is not read.
func Axpy[T Scalar](h *Handle, alpha T, x, y Vector[T], options ...Option) error {
	return axpy(h, widen(alpha), x, y, options)
}

func axpy[T Number](h *Handle, alpha complex128, x, y Vector[T], options []Option) error {
	c := start[T](h, kernels.Axpy, kernels.N(x.Len()))
	c.elementwise = true
	c.scalar("alpha", alpha)
	c.input("x", x.view)
	c.output("y", y.view)
	c.wantLen("y", y.view, x.Len())
	return c.run(options)
}

// Axpby computes y = alpha·x + beta·y. If beta is 0, y is not read; if alpha is 0, x is not.
func Axpby[T Scalar](h *Handle, alpha T, x Vector[T], beta T, y Vector[T], options ...Option) error {
	c := start[T](h, kernels.Axpby, kernels.N(x.Len()))
	c.elementwise = true
	c.scalar("alpha", widen(alpha))
	c.scalar("beta", widen(beta))
	c.input("x", x.view)
	c.output("y", y.view)
	c.wantLen("y", y.view, x.Len())
	return c.run(options)
}

// AxpyBy is the former name of [AxpyDeviceAlpha].
//
// Deprecated: it reads like [Axpby], which is another routine. Use [AxpyDeviceAlpha].
func AxpyBy[T Scalar](h *Handle, alpha, x, y Vector[T], options ...Option) error {
	return AxpyDeviceAlpha(h, alpha, x, y, options...)
}

// AxpyDeviceAlpha is [Axpy] with an alpha that stays on the device, in a vector of one
// element such as the result of [DotTo].
func AxpyDeviceAlpha[T Scalar](h *Handle, alpha, x, y Vector[T], options ...Option) error {
	c := start[T](h, kernels.AxpyDeviceAlpha, kernels.N(x.Len()))
	c.input("alpha", alpha.view)
	c.input("x", x.view)
	c.output("y", y.view)
	c.wantLen("alpha", alpha.view, 1)
	c.wantLen("y", y.view, x.Len())
	return c.run(options)
}
