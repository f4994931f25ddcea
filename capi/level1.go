package main

// #include "blastune.h"
import "C"

import "github.com/blastune/blastune/blas"

var axpy = inFour(axpyIn[float32], axpyIn[float64], axpyIn[complex64], axpyIn[complex128])

func axpyIn[T blas.Scalar](c *call) error {
	return blas.Axpy(c.h, scalarOf[T](c, "alpha", c.alpha), vectorOf[T](c, "x", c.x, c.n), vectorOf[T](c, "y", c.y, c.n), c.done)
}

//export blastune_axpy
func blastune_axpy(precision C.blastune_precision, n C.size_t, alpha C.blastune_scalar,
	x C.cl_mem, xOffset C.size_t, xInc C.ptrdiff_t, y C.cl_mem, yOffset C.size_t, yInc C.ptrdiff_t,
	queue C.cl_command_queue, event *C.cl_event,
) C.blastune_status {
	return axpy.run(arguments{
		precision: precision, n: n, alpha: alpha, x: vector{x, xOffset, xInc}, y: vector{y, yOffset, yInc}, queue: queue, event: event,
	})
}

var dot = inFour(dotIn[float32], dotIn[float64], dotIn[complex64], dotIn[complex128])

func dotIn[T blas.Scalar](c *call) error {
	x := vectorOf[T](c, "x", c.x, c.n)
	if c.conj {
		x = x.Conj()
	}
	return blas.DotTo(c.h, x, vectorOf[T](c, "y", c.y, c.n), vectorOf[T](c, "result", c.result, 1), c.done)
}

//export blastune_dot
func blastune_dot(precision C.blastune_precision, n C.size_t, result C.cl_mem, resultOffset C.size_t,
	x C.cl_mem, xOffset C.size_t, xInc C.ptrdiff_t, y C.cl_mem, yOffset C.size_t, yInc C.ptrdiff_t,
	queue C.cl_command_queue, event *C.cl_event,
) C.blastune_status {
	return dot.run(arguments{
		precision: precision, n: n, result: vector{result, resultOffset, 1},
		x: vector{x, xOffset, xInc}, y: vector{y, yOffset, yInc}, queue: queue, event: event,
	})
}

//export blastune_dotc
func blastune_dotc(precision C.blastune_precision, n C.size_t, result C.cl_mem, resultOffset C.size_t,
	x C.cl_mem, xOffset C.size_t, xInc C.ptrdiff_t, y C.cl_mem, yOffset C.size_t, yInc C.ptrdiff_t,
	queue C.cl_command_queue, event *C.cl_event,
) C.blastune_status {
	return dot.run(arguments{
		precision: precision, n: n, result: vector{result, resultOffset, 1}, conj: true,
		x: vector{x, xOffset, xInc}, y: vector{y, yOffset, yInc}, queue: queue, event: event,
	})
}
