package blas

import "github.com/blastune/blastune/kernels"

// Dot waits for the sum of x[i]·y[i], and returns it. For the BLAS's dotc, pass x.Conj().
func Dot[T Scalar](h *Handle, x, y Vector[T], options ...Option) (T, error) {
	return reduce(h, "dot", func(result Vector[T]) error { return DotTo(h, x, y, result, options...) })
}

// DotTo is [Dot] that does not wait. It leaves the sum in result, a vector of one element.
func DotTo[T Scalar](h *Handle, x, y, result Vector[T], options ...Option) error {
	return dotTo(h, x, y, result.view, options)
}

func dotTo[T Number](h *Handle, x, y Vector[T], result view, options []Option) error {
	c := start[T](h, kernels.Dot, kernels.N(x.Len()))
	if y.conj && !x.conj {
		c.inputAs("y", y.view, kernels.TransA)
		c.input("x", x.view)
	} else {
		c.inputAs("x", x.view, kernels.TransA)
		c.input("y", y.view)
	}
	c.output("result", result)
	c.wantLen("y", y.view, x.Len())
	c.wantLen("result", result, 1)
	return c.run(options)
}
