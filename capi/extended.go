package main

// #include "arguments.h"
import "C"

import "github.com/blastune/blastune/blas"

// precisions are those of the two inputs and of the result.
type precisions [3]C.blastune_precision

// extended holds the bodies of blastune_gemm_ex and blastune_gemv_ex for one choice of precisions.
type extended struct{ gemm, gemv body }

var extendedBodies = map[precisions]extended{
	{C.BLASTUNE_F32, C.BLASTUNE_F32, C.BLASTUNE_F32}:    uniform(blas.Gemv[float32]),
	{C.BLASTUNE_F64, C.BLASTUNE_F64, C.BLASTUNE_F64}:    uniform(blas.Gemv[float64]),
	{C.BLASTUNE_F16, C.BLASTUNE_F16, C.BLASTUNE_F16}:    uniform(blas.GemvHalf[blas.Float16]),
	{C.BLASTUNE_BF16, C.BLASTUNE_BF16, C.BLASTUNE_BF16}: uniform(blas.GemvHalf[blas.BFloat16]),
	{C.BLASTUNE_F16, C.BLASTUNE_F16, C.BLASTUNE_F32}:    mixed[blas.Float16, blas.Float16](),
	{C.BLASTUNE_F16, C.BLASTUNE_F32, C.BLASTUNE_F32}:    mixed[blas.Float16, float32](),
	{C.BLASTUNE_F32, C.BLASTUNE_F16, C.BLASTUNE_F32}:    mixed[float32, blas.Float16](),
	{C.BLASTUNE_BF16, C.BLASTUNE_BF16, C.BLASTUNE_F32}:  mixed[blas.BFloat16, blas.BFloat16](),
	{C.BLASTUNE_BF16, C.BLASTUNE_F32, C.BLASTUNE_F32}:   mixed[blas.BFloat16, float32](),
	{C.BLASTUNE_F32, C.BLASTUNE_BF16, C.BLASTUNE_F32}:   mixed[float32, blas.BFloat16](),
}

//export blastune_internal_gemm_ex
func blastune_internal_gemm_ex(first, second, result C.blastune_precision, args *C.struct_arguments) C.blastune_status {
	p := precisions{first, second, result}
	return guard(func() error { return p.run(extendedBodies[p].gemm, args) })
}

//export blastune_internal_gemv_ex
func blastune_internal_gemv_ex(first, second, result C.blastune_precision, args *C.struct_arguments) C.blastune_status {
	p := precisions{first, second, result}
	return guard(func() error { return p.run(extendedBodies[p].gemv, args) })
}

func (p precisions) run(b body, args *C.struct_arguments) error {
	if b == nil {
		return refuse(args, invalid("precision", "%d, %d and %d do not go together: give one real precision three times, "+
			"or a result in BLASTUNE_F32 and inputs in that or in one 16-bit precision", p[0], p[1], p[2]))
	}
	return run(b, args)
}

// The functions of package blas, for inputs of types A and B, a result of type T and scalars of type S.
type (
	gemmFunc[A, B, T blas.Number, S blas.Real] func(*blas.Handle, S, blas.Batch[A], blas.Batch[B], S, blas.Batch[T], ...blas.Option) error
	gemvFunc[A, B, T blas.Number, S blas.Real] func(*blas.Handle, S, blas.Matrix[A], blas.Vector[B], S, blas.Vector[T], ...blas.Option) error
)

func uniform[T blas.Number, S blas.Real](gemv gemvFunc[T, T, T, S]) extended {
	return extended{extendedGemm(blas.GemmBatched[T, S]), extendedGemv(gemv)}
}

func mixed[A, B blas.MixedInput]() extended {
	return extended{extendedGemm(blas.GemmBatchedMixed[A, B]), extendedGemv(blas.GemvMixed[A, B])}
}

func extendedGemm[A, B, T blas.Number, S blas.Real](gemm gemmFunc[A, B, T, S]) body {
	return func(c *call) error {
		alpha, beta := S(scalar[float64](c, "alpha", 0)), S(scalar[float64](c, "beta", 1))
		a := batch[A](c, "a", 0, c.transA(), c.m, c.k)
		b := batch[B](c, "b", 1, c.transB(), c.k, c.n)
		out := batch[T](c, "c", 2, noTrans, c.m, c.n)
		addEpilogue[T](c, c.m, c.n)
		if c.err != nil {
			return c.err
		}
		return gemm(c.h, alpha, a, b, beta, out, c.options...)
	}
}

func extendedGemv[A, B, T blas.Number, S blas.Real](gemv gemvFunc[A, B, T, S]) body {
	return func(c *call) error {
		alpha, beta := S(scalar[float64](c, "alpha", 0)), S(scalar[float64](c, "beta", 1))
		a := matrix[A](c, "a", 0, c.transA(), c.rows(), c.cols())
		x := vector[B](c, "x", 1, c.cols())
		y := vector[T](c, "y", 2, c.rows())
		addEpilogue[T](c, c.rows(), 1)
		if c.err != nil {
			return c.err
		}
		return gemv(c.h, alpha, a, x, beta, y, c.options...)
	}
}

// addEpilogue adds the option for the call's epilogue, if it has one, on a result of rows×cols.
func addEpilogue[T blas.Number](c *call, rows, cols int) {
	const biasPlace = 3
	e := blas.Epilogue[T]{
		Activation: enumerated(c, "activation", c.args.activation, C.BLASTUNE_NO_ACTIVATION, blas.NoActivation, blas.ReLU, blas.GELU, blas.SiLU),
	}
	switch c.args.bias {
	case C.BLASTUNE_NO_BIAS:
		if e.Activation == blas.NoActivation {
			return
		}
	case C.BLASTUNE_BIAS_PER_ROW:
		e.BiasPerRow = vector[T](c, "bias", biasPlace, rows)
	case C.BLASTUNE_BIAS_PER_COL:
		e.BiasPerCol = vector[T](c, "bias", biasPlace, cols)
	default:
		c.fail(invalid("bias_kind", "%d is none of its constants", c.args.bias))
	}
	c.options = append(c.options, blas.WithEpilogue(e))
}
