package main

// #include "blastune.h"
import "C"

import "github.com/blastune/blastune/blas"

// applied gives the sizes of the m×n matrix A once its transposition is applied.
func (c *call) applied() (rows, cols C.size_t) {
	if c.a.trans == C.BLASTUNE_NO_TRANS {
		return c.m, c.n
	}
	return c.n, c.m
}

var gemv = inFour(gemvIn[float32], gemvIn[float64], gemvIn[complex64], gemvIn[complex128])

func gemvIn[T blas.Scalar](c *call) error {
	rows, cols := c.applied()
	return blas.Gemv(c.h, scalarOf[T](c, "alpha", c.alpha), matrixOf[T](c, "a", c.a, rows, cols), vectorOf[T](c, "x", c.x, cols),
		scalarOf[T](c, "beta", c.beta), vectorOf[T](c, "y", c.y, rows), c.done)
}

//export blastune_gemv
func blastune_gemv(precision C.blastune_precision, layout C.blastune_layout, aTrans C.blastune_transpose,
	m, n C.size_t, alpha C.blastune_scalar, a C.cl_mem, aOffset, aLD C.size_t,
	x C.cl_mem, xOffset C.size_t, xInc C.ptrdiff_t, beta C.blastune_scalar, y C.cl_mem, yOffset C.size_t, yInc C.ptrdiff_t,
	queue C.cl_command_queue, event *C.cl_event,
) C.blastune_status {
	return gemv.run(arguments{
		precision: precision, layout: layout, m: m, n: n, alpha: alpha, a: with(aTrans, a, aOffset, aLD),
		x: vector{x, xOffset, xInc}, beta: beta, y: vector{y, yOffset, yInc}, queue: queue, event: event,
	})
}
