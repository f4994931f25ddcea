package blas

import "github.com/blastune/blastune/kernels"

// Scal computes x = alpha·x. As in the reference BLAS it multiplies also if alpha
// is 0, so NaN and infinities give NaN.
func Scal[T Scalar](h *Handle, alpha T, x Vector[T], options ...Option) error {
	return scaleBy(h, kernels.Scal, widen(alpha), x, options)
}

// Rscal is [Scal] by a real alpha, the BLAS's csscal and zdscal. It scales the real
// and the imaginary parts apart.
func Rscal[T Complex](h *Handle, alpha float64, x Vector[T], options ...Option) error {
	return scaleBy(h, kernels.Rscal, widen(alpha), x, options)
}

func scaleBy[T Number](h *Handle, op kernels.Op, alpha complex128, x Vector[T], options []Option) error {
	c := start[T](h, op, kernels.N(x.Len()))
	c.scalar("alpha", alpha)
	c.output("x", x.view)
	return c.run(options)
}

// Copy sets y to x.
func Copy[T Scalar](h *Handle, x, y Vector[T], options ...Option) error {
	return copyVector(h, x, y, options)
}

func copyVector[T Number](h *Handle, x, y Vector[T], options []Option) error {
	c := start[T](h, kernels.Copy, kernels.N(x.Len()))
	c.elementwise = true
	c.input("x", x.view)
	c.output("y", y.view)
	c.wantLen("y", y.view, x.Len())
	return c.run(options)
}

// Swap exchanges the elements of x and y.
func Swap[T Scalar](h *Handle, x, y Vector[T], options ...Option) error {
	c := start[T](h, kernels.Swap, kernels.N(x.Len()))
	return c.updateBoth(x.view, y.view, options)
}

// Rot applies a plane rotation: x, y = cos·x + sin·y, cos·y − sin·x.
func Rot[T Scalar](h *Handle, cos, sin float64, x, y Vector[T], options ...Option) error {
	c := start[T](h, kernels.Rot, kernels.N(x.Len()))
	c.scalar("cos", widen(cos))
	c.scalar("sin", widen(sin))
	return c.updateBoth(x.view, y.view, options)
}

// Rotm applies a modified rotation: x, y = m[0][0]·x + m[0][1]·y, m[1][0]·x + m[1][1]·y.
// Write out the ones that the BLAS's flag implies. The identity, like the flag −2,
// changes nothing, whatever the vectors hold.
func Rotm[T Scalar](h *Handle, m [2][2]float64, x, y Vector[T], options ...Option) error {
	c := start[T](h, kernels.Rotm, kernels.N(x.Len()))
	if m == [2][2]float64{{1, 0}, {0, 1}} {
		c.Shape = kernels.N(0)
	}
	for _, row := range m {
		c.scalar("m", widen(row[0]))
		c.scalar("m", widen(row[1]))
	}
	return c.updateBoth(x.view, y.view, options)
}

func (c *call) updateBoth(x, y view, options []Option) error {
	c.output("x", x)
	c.output("y", y)
	c.wantLen("y", y, x.rows)
	return c.run(options)
}

// Had computes the element-wise (Hadamard) product z = alpha·x∘y + beta·z. If beta is
// 0, z is not read; if alpha is 0, x and y are not. z may be x or y.
func Had[T Scalar](h *Handle, alpha T, x, y Vector[T], beta T, z Vector[T], options ...Option) error {
	return had(h, widen(alpha), x, y, widen(beta), z, options)
}

func had[T Number](h *Handle, alpha complex128, x, y Vector[T], beta complex128, z Vector[T], options []Option) error {
	c := start[T](h, kernels.Had, kernels.N(x.Len()))
	c.elementwise = true
	c.scalar("alpha", alpha)
	c.scalar("beta", beta)
	c.input("x", x.view)
	c.input("y", y.view)
	c.output("z", z.view)
	c.wantLen("y", y.view, x.Len())
	c.wantLen("z", z.view, x.Len())
	return c.run(options)
}
