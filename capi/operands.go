package main

// #include "arguments.h"
import "C"

import (
	"fmt"
	"unsafe"

	"github.com/blastune/blastune/blas"
)

// valueAt reads an argument that C passes by its address. It must be read before
// an operand, through which its error takes effect.
func valueAt[T any](c *call, name string, pointer unsafe.Pointer) (value T) {
	if pointer == nil {
		c.fail(invalid(name, "it is NULL"))
		return value
	}
	return *(*T)(pointer)
}

func alphaOf[S blas.Scalar](c *call) S { return valueAt[S](c, "alpha", unsafe.Pointer(c.args.alpha)) }
func betaOf[S blas.Scalar](c *call) S  { return valueAt[S](c, "beta", unsafe.Pointer(c.args.beta)) }

func (c *call) rotation() [2][2]float64 {
	return valueAt[[2][2]float64](c, "h", unsafe.Pointer(c.args.h))
}

// viewOf borrows a buffer for the time of the call, and gives a view of its elements from the offset on.
func viewOf[T blas.Element, V interface{ Err() error }](c *call, name string, o *C.struct_operand, view func(blas.Vector[T]) V) (none V) {
	if o.mem == nil {
		c.fail(invalid(name, "it is NULL"))
	}
	if c.err != nil {
		return none
	}
	buffer, err := borrow(c.h, o.mem)
	if err != nil {
		c.fail(fmt.Errorf("%s: %w", name, err))
		return none
	}
	all := blas.ViewBuffer[T](c.h, buffer)
	v := view(all.Slice(int(min(o.offset, C.size_t(all.Len()))), all.Len()))
	if err := v.Err(); err != nil {
		c.fail(fmt.Errorf("%s, at offset %d of a buffer of %d elements: %w", name, o.offset, all.Len(), err))
	}
	if c.err != nil {
		return none
	}
	return v
}

func apply[V interface {
	T() V
	H() V
}](o op, v V) V {
	switch {
	case o.conjugated:
		return v.H()
	case o.transposed:
		return v.T()
	}
	return v
}

// typed gives a call's operands as views with elements of T.
type typed[T blas.Element] struct{ *call }

func (t typed[T]) vector(name string, o *C.struct_operand, n int) blas.Vector[T] {
	return viewOf(t.call, name, o, func(rest blas.Vector[T]) blas.Vector[T] { return rest.Strided(0, n, int(o.inc)) })
}

func (t typed[T]) x(n int) blas.Vector[T] { return t.vector("x", &t.args.x, n) }
func (t typed[T]) y(n int) blas.Vector[T] { return t.vector("y", &t.args.y, n) }
func (t typed[T]) z(n int) blas.Vector[T] { return t.vector("z", &t.args.z, n) }

func resultOf[R blas.Element](c *call) blas.Vector[R] {
	return typed[R]{c}.vector("result", &c.args.result, 1)
}

// batch gives matrices that are rows×cols once form is applied.
func (t typed[T]) batch(name string, o *C.struct_operand, form op, count, rows, cols int) blas.Batch[T] {
	rows, cols = form.sizes(rows, cols)
	return viewOf(t.call, name, o, func(rest blas.Vector[T]) blas.Batch[T] {
		return apply(form, rest.Batch(t.order(), count, rows, cols, int(o.ld), int(o.stride)))
	})
}

func (t typed[T]) a(form op, rows, cols int) blas.Matrix[T] {
	return t.batch("a", &t.args.a, form, 1, rows, cols).At(0)
}

func (t typed[T]) b(form op, rows, cols int) blas.Matrix[T] {
	return t.batch("b", &t.args.b, form, 1, rows, cols).At(0)
}

func (t typed[T]) c(rows, cols int) blas.Matrix[T] {
	return t.batch("c", &t.args.c, op{}, 1, rows, cols).At(0)
}

// square is op(A) of order n, and sided that of the order which the side implies.
func (t typed[T]) square(form op) blas.Matrix[T] { return t.a(form, t.n, t.n) }
func (t typed[T]) sided(form op) blas.Matrix[T]  { return t.a(form, t.sideSize(), t.sideSize()) }

// band is op(A) for an A that is stored as rows×n.
func (t typed[T]) band(form op, rows, below, above int) blas.Band[T] {
	return viewOf(t.call, "a", &t.args.a, func(rest blas.Vector[T]) blas.Band[T] {
		return apply(form, rest.Band(t.order(), rows, t.n, below, above, int(t.args.a.ld)))
	})
}

// halfBand is op(A) for an A of order n with k diagonals in its stored triangle.
func (t typed[T]) halfBand(form op) blas.Band[T] {
	if t.uplo() == blas.Upper {
		return t.band(form, t.n, 0, t.k)
	}
	return t.band(form, t.n, t.k, 0)
}

func (t typed[T]) packed(form op) blas.Packed[T] {
	return viewOf(t.call, "a", &t.args.a, func(rest blas.Vector[T]) blas.Packed[T] {
		return apply(form, rest.Packed(t.order(), t.uplo(), t.n))
	})
}
