package blas

import "github.com/blastune/blastune/kernels"

// Dsdot is [Dot] with products and sum in float64, which the device must have.
func Dsdot(h *Handle, x, y Vector[float32], options ...Option) (float64, error) {
	return reduce(h, "dsdot", func(result Vector[float64]) error { return DsdotTo(h, x, y, result, options...) })
}

// DsdotTo is [Dsdot] that does not wait. It leaves the sum in result, a vector of one element.
func DsdotTo(h *Handle, x, y Vector[float32], result Vector[float64], options ...Option) error {
	return wideDot(h, kernels.Dsdot, 0, x.view, y.view, result.view, options)
}

// Sdsdot is offset plus [Dsdot], rounded once to float32. A device without float64
// keeps the sum in two float32, which have nearly its digits but not its range.
func Sdsdot(h *Handle, offset float32, x, y Vector[float32], options ...Option) (float32, error) {
	return reduce(h, "sdsdot", func(result Vector[float32]) error { return SdsdotTo(h, offset, x, y, result, options...) })
}

// SdsdotTo is [Sdsdot] that does not wait. It leaves the sum in result, a vector of one element.
func SdsdotTo(h *Handle, offset float32, x, y, result Vector[float32], options ...Option) error {
	return wideDot(h, kernels.Sdsdot, offset, x.view, y.view, result.view, options)
}

func wideDot(h *Handle, op kernels.Op, offset float32, x, y, result view, options []Option) error {
	c := start[float32](h, op, kernels.N(x.rows))
	c.scalar("offset", widen(offset))
	c.input("x", x)
	c.input("y", y)
	c.output("result", result)
	c.wantLen("y", y, x.rows)
	c.wantLen("result", result, 1)
	return c.run(options)
}
