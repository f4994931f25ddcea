package blas

import (
	"fmt"

	"github.com/blastune/blastune/kernels"
)

// MixedInput is a type of the inputs of a product whose result is float32. One input has
// a [Half] type, and the other has the same or float32.
type MixedInput interface{ Half | float32 }

// GemmMixed is [Gemm] with a float32 result of half-precision inputs, or of
// half-precision weights and float32 activations. Nothing is rounded to 16 bits.
func GemmMixed[A, B MixedInput](h *Handle, alpha float32, a Matrix[A], b Matrix[B], beta float32, c Matrix[float32], options ...Option) error {
	return gemmMixed[A, B](h, alpha, a.view, b.view, beta, c.view, options)
}

// GemmBatchedMixed is [GemmBatched] with the types of [GemmMixed].
func GemmBatchedMixed[A, B MixedInput](h *Handle, alpha float32, a Batch[A], b Batch[B], beta float32, c Batch[float32], options ...Option) error {
	return gemmMixed[A, B](h, alpha, a.view, b.view, beta, c.view, options)
}

func gemmMixed[A, B MixedInput](h *Handle, alpha float32, a, b view, beta float32, out view, options []Option) error {
	c := start[float32](h, kernels.Gemm, kernels.Shape{})
	if out.trans {
		c.mix(precisionOf[B](), precisionOf[A]()) // c.gemm exchanges the inputs
	} else {
		c.mix(precisionOf[A](), precisionOf[B]())
	}
	return c.gemm(widen(alpha), &a, &b, widen(beta), &out, options)
}

// GemvMixed is [Gemv] with the types of [GemmMixed].
func GemvMixed[A, X MixedInput](h *Handle, alpha float32, a Matrix[A], x Vector[X], beta float32, y Vector[float32], options ...Option) error {
	c := start[float32](h, kernels.Gemv, kernels.MN(a.rows, a.cols))
	c.mix(precisionOf[A](), precisionOf[X]())
	rows, cols := a.dims()
	return c.multiply(widen(alpha), a.view, rows, cols, x.view, widen(beta), y.view, options)
}

// mix gives a call in f32 the types of its two inputs.
func (c *call) mix(a, b kernels.Precision) {
	if mixed, ok := kernels.Mixed(a, b); ok {
		c.Precision = mixed
	} else if a != kernels.F32 || b != kernels.F32 {
		c.fail("inputs", fmt.Errorf("%w: one is f16 and the other bf16; convert one to the other's type or to float32", ErrArgument))
	}
}
