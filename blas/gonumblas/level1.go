package gonumblas

import (
	gonum "gonum.org/v1/gonum/blas"

	"github.com/blastune/blastune/blas"
)

// These functions check as gonum does, and run on the device.

// admitPair checks two vectors of one length, and reports whether they have any.
func admitPair[T blas.Scalar](x, y operand[T]) bool {
	require(x.stride != 0, zeroIncX)
	require(y.stride != 0, zeroIncY)
	require(x.rows >= 0, negativeN)
	if x.rows == 0 {
		return false
	}
	x.checkLength(shortX)
	y.checkLength(shortY)
	return true
}

// admitOne checks a routine's only vector, and reports whether it has elements. The BLAS
// takes one with a negative increment as empty.
func admitOne[T blas.Scalar](x operand[T]) bool {
	require(x.stride != 0, zeroIncX)
	if x.stride < 0 || x.rows == 0 {
		return false
	}
	require(x.rows > 0, negativeN)
	x.checkLength(shortX)
	return true
}

// onPair runs a routine on two vectors, unless they are empty.
func onPair[T blas.Scalar](im *Implementation, x, y operand[T], compute func(h *blas.Handle, x, y blas.Vector[T]) error) {
	if !admitPair(x, y) {
		return
	}
	run(im, func(h *blas.Handle, d []blas.Matrix[T]) error {
		return compute(h, d[0].Vector(), d[1].Vector())
	}, x, y)
}

func onOne[T blas.Scalar](im *Implementation, x operand[T], compute func(h *blas.Handle, x blas.Vector[T]) error) {
	if !admitOne(x) {
		return
	}
	run(im, func(h *blas.Handle, d []blas.Matrix[T]) error { return compute(h, d[0].Vector()) }, x)
}

func axpy[T blas.Scalar](im *Implementation, n int, alpha T, x []T, incX int, y []T, incY int) {
	in, out := vector(x, n, incX), vector(y, n, incY).output()
	if alpha == 0 {
		admitPair(in, out)
		return
	}
	onPair(im, in, out, func(h *blas.Handle, x, y blas.Vector[T]) error { return blas.Axpy(h, alpha, x, y) })
}

func copyVector[T blas.Scalar](im *Implementation, n int, x []T, incX int, y []T, incY int) {
	onPair(im, vector(x, n, incX), vector(y, n, incY).readIf(false).output(), func(h *blas.Handle, x, y blas.Vector[T]) error {
		return blas.Copy(h, x, y)
	})
}

func swap[T blas.Scalar](im *Implementation, n int, x []T, incX int, y []T, incY int) {
	onPair(im, vector(x, n, incX).output(), vector(y, n, incY).output(), func(h *blas.Handle, x, y blas.Vector[T]) error {
		return blas.Swap(h, x, y)
	})
}

func rot[T blas.Real](im *Implementation, n int, x []T, incX int, y []T, incY int, c, s T) {
	onPair(im, vector(x, n, incX).output(), vector(y, n, incY).output(), func(h *blas.Handle, x, y blas.Vector[T]) error {
		return blas.Rot(h, float64(c), float64(s), x, y)
	})
}

// rotm takes the matrix column by column, without the elements that its flag implies.
func rotm[T blas.Real](im *Implementation, n int, x []T, incX int, y []T, incY int, flag gonum.Flag, given [4]T) {
	m := [2][2]float64{{float64(given[0]), float64(given[2])}, {float64(given[1]), float64(given[3])}}
	switch flag {
	case gonum.Rescaling:
	case gonum.OffDiagonal:
		m[0][0], m[1][1] = 1, 1
	case gonum.Diagonal:
		m[0][1], m[1][0] = 1, -1
	default:
		m = [2][2]float64{{1, 0}, {0, 1}}
	}
	onPair(im, vector(x, n, incX).output(), vector(y, n, incY).output(), func(h *blas.Handle, x, y blas.Vector[T]) error {
		return blas.Rotm(h, m, x, y)
	})
}

// scal follows gonum, in which an alpha of 0 clears x whatever it holds.
func scal[T blas.Scalar, S blas.Factor](
	im *Implementation, by func(*blas.Handle, S, blas.Vector[T], ...blas.Option) error, n int, alpha S, x []T, incX int,
) {
	onOne(im, vector(x, n, incX).readIf(alpha != 0).output(), func(h *blas.Handle, x blas.Vector[T]) error {
		if alpha == 0 {
			return blas.Had(h, 0, x, x, 0, x)
		}
		return by(h, alpha, x)
	})
}

// A pairReduction and a reduction are routines of package blas that wait for an R.
type (
	pairReduction[T blas.Scalar, R blas.Factor] func(*blas.Handle, blas.Vector[T], blas.Vector[T], ...blas.Option) (R, error)
	reduction[T blas.Scalar, R blas.Factor]     func(*blas.Handle, blas.Vector[T], ...blas.Option) (R, error)
)

func dot[T blas.Scalar, R blas.Factor](im *Implementation, of pairReduction[T, R], n int, x []T, incX int, y []T, incY int) (sum R) {
	onPair(im, vector(x, n, incX), vector(y, n, incY), func(h *blas.Handle, x, y blas.Vector[T]) (err error) {
		sum, err = of(h, x, y)
		return err
	})
	return sum
}

func dotc[T blas.Complex](h *blas.Handle, x, y blas.Vector[T], options ...blas.Option) (T, error) {
	return blas.Dot(h, x.Conj(), y, options...)
}

func sdsdot(alpha float32) pairReduction[float32, float32] {
	return func(h *blas.Handle, x, y blas.Vector[float32], options ...blas.Option) (float32, error) {
		return blas.Sdsdot(h, alpha, x, y, options...)
	}
}

// measure gives a reduction of x, or ifEmpty.
func measure[T blas.Scalar, R blas.Factor](im *Implementation, of reduction[T, R], ifEmpty R, n int, x []T, incX int) (value R) {
	value = ifEmpty
	onOne(im, vector(x, n, incX), func(h *blas.Handle, x blas.Vector[T]) (err error) {
		value, err = of(h, x)
		return err
	})
	return value
}

func asum[T blas.Scalar](im *Implementation, n int, x []T, incX int) float64 {
	require(n >= 0, negativeN)
	return measure(im, blas.Asum[T], 0, n, x, incX)
}
