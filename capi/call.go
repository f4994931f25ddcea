package main

// #include "buffers.h"
import "C"

import (
	"sync"
	"unsafe"

	"github.com/blastune/blastune/blas"
	"github.com/blastune/blastune/cl"
)

// body is the Go side of a C function, in one precision.
type body func(*call) error

// routine holds a C function's bodies, indexed by blastune_precision; routines.go lists them.
type routine struct {
	name   string
	bodies []body
}

// call is a routine in progress. It keeps the first error of its arguments.
type call struct {
	args *C.struct_arguments
	h    *blas.Handle
	err  error
	// A size past the largest int turns negative here, which every view refuses.
	m, n, k int

	// buffers describes the operands' buffers, and wrappers is the queue's cache of them.
	buffers  [C.MAX_OPERANDS]C.struct_buffer_info
	wrappers *wrapperCache
	// placeholder stands in for the NULL buffers of empty operands.
	placeholder *cl.Buffer

	// options are those of the call of package blas. One fills event, if the caller wants that.
	options []blas.Option
	event   cl.Event
}

// calls spares the heap: a call escapes through its routine's body.
var calls = sync.Pool{New: func() any { return new(call) }}

//export blastune_internal_run
func blastune_internal_run(args *C.struct_arguments) C.blastune_status {
	return guard(func() error {
		r := &routines[args.routine]
		if uint(args.precision) >= uint(len(r.bodies)) || r.bodies[args.precision] == nil {
			return refuse(args, invalid("precision", "%s has no precision %d", r.name, args.precision))
		}
		return run(r.bodies[args.precision], args)
	})
}

// refuse ends a call that has no body to run.
func refuse(args *C.struct_arguments, err error) error {
	if args.event != nil {
		*args.event = nil
	}
	return err
}

func run(b body, args *C.struct_arguments) error {
	c, _ := calls.Get().(*call)
	defer c.free()
	c.args, c.m, c.n, c.k = args, int(args.m), int(args.n), int(args.k)
	if args.event != nil {
		*args.event, c.options = nil, append(c.options, blas.Done(&c.event))
	}
	s, h, err := sessions.enter(address(args.queue))
	if err != nil {
		return err
	}
	defer s.leave()
	c.h, c.wrappers = h, &s.wrappers
	if err := c.inspectBuffers(); err != nil {
		return err
	}
	if err := b(c); err != nil || args.event == nil {
		return err
	}
	*(*uintptr)(unsafe.Pointer(args.event)), err = c.event.Retain()
	return err
}

// free drops the call's own references. Its outcome is settled, so their errors change nothing.
func (c *call) free() {
	if c.args.event != nil {
		_ = c.event.Release()
	}
	if c.placeholder != nil {
		_ = c.placeholder.Release()
	}
	*c = call{options: c.options[:0]}
	calls.Put(c)
}

func (c *call) fail(err error) {
	if c.err == nil {
		c.err = err
	}
}

// enumerated gives the value for a C enumeration whose constants start at first.
func enumerated[E ~uint32 | ~int32, V any](c *call, name string, given, first E, values ...V) V {
	if given < first || int(given-first) >= len(values) {
		c.fail(invalid(name, "%d is none of its constants", given))
		return values[0]
	}
	return values[given-first]
}

func (c *call) layout() blas.Order {
	return enumerated(c, "layout", c.args.layout, C.BLASTUNE_ROW_MAJOR, blas.RowMajor, blas.ColMajor)
}

func (c *call) side() blas.Side {
	return enumerated(c, "side", c.args.side, C.BLASTUNE_LEFT, blas.Left, blas.Right)
}

func (c *call) diag() blas.Diag {
	return enumerated(c, "diag", c.args.diag, C.BLASTUNE_NON_UNIT, blas.NonUnit, blas.Unit)
}

// uplo is the triangle as it is stored.
func (c *call) uplo() blas.Uplo {
	return enumerated(c, "uplo", c.args.uplo, C.BLASTUNE_UPPER, blas.Upper, blas.Lower)
}

// opUplo is the triangle of op(A).
func (c *call) opUplo() blas.Uplo {
	if (c.uplo() == blas.Upper) == (c.transA() == noTrans) {
		return blas.Upper
	}
	return blas.Lower
}

// transpose is the BLAS's op, which a routine applies to a matrix before it uses it.
type transpose int

const (
	noTrans transpose = iota
	trans
	conjTrans
)

func (c *call) transA() transpose {
	return enumerated(c, "a_trans", c.args.a_trans, C.BLASTUNE_NO_TRANS, noTrans, trans, conjTrans)
}

func (c *call) transB() transpose {
	return enumerated(c, "b_trans", c.args.b_trans, C.BLASTUNE_NO_TRANS, noTrans, trans, conjTrans)
}

// sizes exchanges rows and columns if t transposes.
func (t transpose) sizes(rows, cols int) (int, int) {
	if t != noTrans {
		return cols, rows
	}
	return rows, cols
}

// rows and cols are the sizes of op(A) for an m×n A.
func (c *call) rows() int {
	rows, _ := c.transA().sizes(c.m, c.n)
	return rows
}

func (c *call) cols() int {
	_, cols := c.transA().sizes(c.m, c.n)
	return cols
}

// order is the size of the square matrix in a product with an m×n one.
func (c *call) order() int {
	if c.side() == blas.Left {
		return c.m
	}
	return c.n
}
