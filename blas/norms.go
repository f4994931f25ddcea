package blas

import (
	"fmt"

	"github.com/blastune/blastune/kernels"
)

// Nrm2 waits for the Euclidean norm of x, and returns it. No square overflows or
// underflows on the way. It is computed in the precision of T.
func Nrm2[T Scalar](h *Handle, x Vector[T], options ...Option) (float64, error) {
	return reduceToReal(h, kernels.Nrm2, x, options)
}

// Nrm2To is [Nrm2] that does not wait. It leaves the norm in result, a vector of one
// element whose type is that of the parts of T.
func Nrm2To[T Scalar, R Real](h *Handle, x Vector[T], result Vector[R], options ...Option) error {
	return measureTo(h, kernels.Nrm2, x, result.view, options)
}

// Asum waits for the sum of the magnitudes of all real and imaginary parts of x, and
// returns it. It is computed in the precision of T.
func Asum[T Scalar](h *Handle, x Vector[T], options ...Option) (float64, error) {
	return reduceToReal(h, kernels.Asum, x, options)
}

// AsumTo is [Asum] that does not wait. Its result is like that of [Nrm2To].
func AsumTo[T Scalar, R Real](h *Handle, x Vector[T], result Vector[R], options ...Option) error {
	return measureTo(h, kernels.Asum, x, result.view, options)
}

// Iamax waits for the first index of the largest |re|+|im| in x, and returns it, or
// −1 if x is empty. As in the reference BLAS, a NaN is chosen only if it comes first.
func Iamax[T Scalar](h *Handle, x Vector[T], options ...Option) (int, error) {
	index, err := reduce(h, "iamax", func(result Vector[int64]) error { return IamaxTo(h, x, result, options...) })
	return int(index), err
}

// IamaxTo is [Iamax] that does not wait. It leaves the index in result, a vector of one element.
func IamaxTo[T Scalar](h *Handle, x Vector[T], result Vector[int64], options ...Option) error {
	return measureTo(h, kernels.Iamax, x, result.view, options)
}

func reduceToReal[T Scalar](h *Handle, op kernels.Op, x Vector[T], options []Option) (float64, error) {
	if precisionOf[T]().Real() == kernels.F64 {
		return reduce(h, string(op), func(result Vector[float64]) error { return measureTo(h, op, x, result.view, options) })
	}
	value, err := reduce(h, string(op), func(result Vector[float32]) error { return measureTo(h, op, x, result.view, options) })
	return float64(value), err
}

// measureTo runs a reduction of magnitudes, which no conjugation changes.
func measureTo[T Number](h *Handle, op kernels.Op, x Vector[T], result view, options []Option) error {
	c := start[T](h, op, kernels.N(x.Len()))
	x.conj = false
	c.input("x", x.view)
	c.output("result", result)
	c.wantLen("result", result, 1)
	if parts := c.Precision.Real().Scalar(); op != kernels.Iamax && result.size != parts.Size() {
		c.fail("result", fmt.Errorf("%w: the result for %s elements is %s", ErrArgument, c.Precision, parts))
	}
	return c.run(options)
}
