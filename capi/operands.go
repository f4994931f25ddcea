package main

// #include "arguments.h"
import "C"

import (
	"errors"
	"fmt"
	"math"
	"sort"
	"unsafe"

	"github.com/blastune/blastune/blas"
	"github.com/blastune/blastune/cl"
)

// The functions of this file turn a call's arguments into those of package blas. Each takes
// a parameter's name and its place among the scalars or the operands. If the argument is
// bad, it notes the error in the call and returns a zero value.

func scalar[T any](c *call, name string, place int) (value T) {
	pointer := c.args.scalars[place]
	if pointer == nil {
		c.fail(invalid(name, "it is NULL"))
		return value
	}
	return *(*T)(pointer)
}

func vector[T blas.Element](c *call, name string, place, n int) blas.Vector[T] {
	o := &c.args.operands[place]
	return viewOf(c, name, place, func(rest blas.Vector[T]) blas.Vector[T] { return rest.Strided(0, n, int(o.inc)) })
}

// matrix gives op(A), which is rows×cols. So do batch, band, halfBand and packed.
func matrix[T blas.Element](c *call, name string, place int, op transpose, rows, cols int) (m blas.Matrix[T]) {
	o, layout := &c.args.operands[place], c.layout()
	rows, cols = op.sizes(rows, cols)
	shape := func(rest blas.Vector[T]) blas.Matrix[T] { return rest.Matrix(layout, rows, cols, int(o.ld)) }
	// This is viewOf and apply, written out so that shape is inlined: each call in between would
	// copy the view, and together those copies were about 7% of what Blastune adds to a small gemm.
	var sliced blas.Vector[T]
	if rest := fromOffset(c, name, place, &sliced); rest != nil {
		if m = shape(*rest); m.Err() != nil {
			refuseView(c, name, place, m.Err(), rest.Buffer(), shape)
		}
	}
	if op != noTrans {
		m = m.T()
	}
	if op == conjTrans {
		m = m.Conj()
	}
	return m
}

func batch[T blas.Element](c *call, name string, place int, op transpose, rows, cols int) blas.Batch[T] {
	o, layout := &c.args.operands[place], c.layout()
	rows, cols = op.sizes(rows, cols)
	return apply(op, viewOf(c, name, place, func(rest blas.Vector[T]) blas.Batch[T] {
		return rest.Batch(layout, int(c.args.count), rows, cols, int(o.ld), int(o.stride))
	}))
}

// band has kl diagonals below the main one and ku above.
func band[T blas.Element](c *call, name string, place int, op transpose, rows, cols int) blas.Band[T] {
	return bandWith[T](c, name, place, op, rows, cols, int(c.args.kl), int(c.args.ku))
}

// halfBand has k diagonals in its stored triangle.
func halfBand[T blas.Element](c *call, name string, place int, op transpose, rows, cols int) blas.Band[T] {
	if c.uplo() == blas.Upper {
		return bandWith[T](c, name, place, op, rows, cols, 0, c.k)
	}
	return bandWith[T](c, name, place, op, rows, cols, c.k, 0)
}

func bandWith[T blas.Element](c *call, name string, place int, op transpose, rows, cols, below, above int) blas.Band[T] {
	o, layout := &c.args.operands[place], c.layout()
	rows, cols = op.sizes(rows, cols)
	return apply(op, viewOf(c, name, place, func(rest blas.Vector[T]) blas.Band[T] {
		return rest.Band(layout, rows, cols, below, above, int(o.ld))
	}))
}

func packed[T blas.Element](c *call, name string, place int, op transpose, n, _ int) blas.Packed[T] {
	layout, uplo := c.layout(), c.uplo()
	return apply(op, viewOf(c, name, place, func(rest blas.Vector[T]) blas.Packed[T] { return rest.Packed(layout, uplo, n) }))
}

type transposable[V any] interface {
	T() V
	H() V
}

func apply[V transposable[V]](op transpose, v V) V {
	switch op {
	case trans:
		return v.T()
	case conjTrans:
		return v.H()
	}
	return v
}

// view is a vector or a matrix in any storage.
type view interface{ Err() error }

// viewOf has shape make a view of the elements of an operand's buffer, from its offset on.
func viewOf[T blas.Element, V view](c *call, name string, place int, shape func(rest blas.Vector[T]) V) (v V) {
	var sliced blas.Vector[T]
	if rest := fromOffset(c, name, place, &sliced); rest != nil {
		if v = shape(*rest); v.Err() != nil {
			refuseView(c, name, place, v.Err(), rest.Buffer(), shape)
		}
	}
	return v
}

// fromOffset gives the elements of an operand's buffer from its offset on, or nil if the call has failed.
// Unless those are all of them, it puts them in sliced.
func fromOffset[T blas.Element](c *call, name string, place int, sliced *blas.Vector[T]) *blas.Vector[T] {
	if c.err != nil {
		return nil
	}
	all, err := elementsOf[T](c, place)
	if err != nil {
		c.fail(argumentError{name, err})
		return nil
	}
	offset := c.args.operands[place].offset
	if offset == 0 {
		return all
	}
	length := all.Len()
	*sliced = all.Slice(int(min(offset, C.size_t(length))), length)
	return sliced
}

// refuseView fails the call with a view's error, under the name of the parameter that is to blame.
func refuseView[T blas.Element, V view](c *call, name string, place int, err error, buffer *cl.Buffer, shape func(rest blas.Vector[T]) V) {
	switch o := &c.args.operands[place]; {
	case errors.Is(err, blas.ErrOutOfRange) && o.mem == nil:
		c.fail(invalid(name, "it is NULL, which only an operand without elements may be"))
	case errors.Is(err, blas.ErrOutOfRange):
		c.fail(argumentError{name, tooSmall(c, buffer, uint64(o.offset), shape)})
	case min(c.m, c.n, c.k, int(c.args.kl), int(c.args.ku), int(c.args.count), int(o.stride)) >= 0:
		c.fail(argumentError{name + "_ld", err}) // nothing else is left for a view to refuse
	default:
		c.fail(argumentError{name, err})
	}
}

// tooSmall says how many bytes an operand needs. It finds the least size for which the
// view can be made, so the figure follows package blas's own rules.
func tooSmall[T blas.Element, V view](c *call, buffer *cl.Buffer, offset uint64, shape func(rest blas.Vector[T]) V) error {
	size := uint64(unsafe.Sizeof(*new(T)))
	endless := blas.ViewBuffer[T](c.h, c.h.Context().BorrowBuffer(buffer.Handle(), cl.BufferInfo{Size: math.MaxInt}))
	elements := sort.Search(endless.Len(), func(n int) bool { return shape(endless.Slice(0, n)).Err() == nil })
	needed := "more bytes than any buffer has"
	if offset < uint64(endless.Len()-elements) {
		needed = fmt.Sprintf("%d bytes", (offset+uint64(elements))*size)
	}
	return fmt.Errorf("%w: with its offset of %d elements it needs %s, and its buffer has %d", blas.ErrOutOfRange, offset, needed, buffer.Size())
}
