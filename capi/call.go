package main

// #include "arguments.h"
import "C"

import (
	"unsafe"

	"github.com/blastune/blastune/blas"
	"github.com/blastune/blastune/cl"
)

// call is a routine in progress. Its first error sticks; from then on its views
// are zero values, which package blas refuses before it enqueues anything.
type call struct {
	args *C.struct_arguments
	h    *blas.Handle
	done blas.Option
	err  error

	m, n, k int
}

//export blastune_internal_run
func blastune_internal_run(name string, args *C.struct_arguments) C.blastune_status {
	return guard(func() (err error) {
		// A size past the largest int turns negative, which every view refuses.
		c := &call{args: args, m: int(args.m), n: int(args.n), k: int(args.k)}
		var event cl.Event
		defer event.Release()
		if args.event != nil {
			*args.event, c.done = nil, blas.Done(&event)
		}
		body := byPrecision[args.precision][name]
		if body == nil {
			return invalid("precision", "%s has no precision %d", name, args.precision)
		}
		if c.h, err = handleOf(args.queue); err != nil {
			return err
		}
		if err := c.finish(body(c)); err != nil || args.event == nil {
			return err
		}
		*(*uintptr)(unsafe.Pointer(args.event)), err = event.Retain()
		return err
	})
}

func (c *call) finish(err error) error {
	if c.err != nil {
		return c.err
	}
	return err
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

func (c *call) order() blas.Order {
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
	if (c.uplo() == blas.Upper) != c.transA().transposed {
		return blas.Upper
	}
	return blas.Lower
}

// op is what a blastune_transpose says. The zero op leaves a matrix as it is.
type op struct{ transposed, conjugated bool }

func (c *call) trans(name string, given C.blastune_transpose) op {
	return enumerated(c, name, given, C.BLASTUNE_NO_TRANS, op{}, op{true, false}, op{true, true})
}

func (c *call) transA() op { return c.trans("a_trans", c.args.a_trans) }
func (c *call) transB() op { return c.trans("b_trans", c.args.b_trans) }

// sizes exchanges rows and columns if o transposes.
func (o op) sizes(rows, cols int) (int, int) {
	if o.transposed {
		return cols, rows
	}
	return rows, cols
}

// sideSize is the order of the square matrix in a product with an m×n one.
func (c *call) sideSize() int {
	if c.side() == blas.Left {
		return c.m
	}
	return c.n
}
