package main

// #include "blastune.h"
import "C"

import "github.com/blastune/blastune/blas"

var gemm = routine{
	C.BLASTUNE_F16: gemmIn[blas.Float16, float32], C.BLASTUNE_F32: gemmIn[float32, float32], C.BLASTUNE_F64: gemmIn[float64, float64],
	C.BLASTUNE_C64: gemmIn[complex64, complex64], C.BLASTUNE_C128: gemmIn[complex128, complex128],
}

func gemmIn[T blas.Number, S blas.Scalar](c *call) error {
	return blas.GemmBatched(c.h, scalarOf[S](c, "alpha", c.alpha),
		batchOf[T](c, "a", c.a, c.count, c.m, c.k), batchOf[T](c, "b", c.b, c.count, c.k, c.n),
		scalarOf[S](c, "beta", c.beta), batchOf[T](c, "c", c.c, c.count, c.m, c.n), c.done)
}

//export blastune_gemm
func blastune_gemm(precision C.blastune_precision, layout C.blastune_layout, aTrans, bTrans C.blastune_transpose,
	m, n, k C.size_t, alpha C.blastune_scalar, a C.cl_mem, aOffset, aLD C.size_t, b C.cl_mem, bOffset, bLD C.size_t,
	beta C.blastune_scalar, c C.cl_mem, cOffset, cLD C.size_t, queue C.cl_command_queue, event *C.cl_event,
) C.blastune_status {
	return blastune_gemm_batched(precision, layout, aTrans, bTrans, m, n, k, alpha,
		a, aOffset, aLD, 0, b, bOffset, bLD, 0, beta, c, cOffset, cLD, 0, 1, queue, event)
}

//export blastune_gemm_batched
func blastune_gemm_batched(precision C.blastune_precision, layout C.blastune_layout, aTrans, bTrans C.blastune_transpose,
	m, n, k C.size_t, alpha C.blastune_scalar, a C.cl_mem, aOffset, aLD, aStride C.size_t, b C.cl_mem, bOffset, bLD, bStride C.size_t,
	beta C.blastune_scalar, c C.cl_mem, cOffset, cLD, cStride, count C.size_t, queue C.cl_command_queue, event *C.cl_event,
) C.blastune_status {
	return gemm.run(arguments{
		precision: precision, layout: layout, m: m, n: n, k: k, count: count, alpha: alpha, beta: beta,
		a: matrix{a, aOffset, aLD, aStride, aTrans}, b: matrix{b, bOffset, bLD, bStride, bTrans},
		c: matrix{c, cOffset, cLD, cStride, C.BLASTUNE_NO_TRANS}, queue: queue, event: event,
	})
}
