package main

// #include "blastune.h"
import "C"

import (
	"errors"
	"fmt"
	"unsafe"

	"github.com/blastune/blastune/blas"
	"github.com/blastune/blastune/cl"
)

// arguments holds those of any routine, as C passed them. Each routine sets the ones it has.
type arguments struct {
	precision      C.blastune_precision
	layout         C.blastune_layout
	m, n, k, count C.size_t
	alpha, beta    C.blastune_scalar
	a, b, c        matrix
	x, y, result   vector
	// conj picks the conjugating form of a routine that has two.
	conj  bool
	queue C.cl_command_queue
	event *C.cl_event
}

type vector struct {
	mem    C.cl_mem
	offset C.size_t
	inc    C.ptrdiff_t
}

type matrix struct {
	mem                C.cl_mem
	offset, ld, stride C.size_t
	trans              C.blastune_transpose
}

// stored is a matrix that is read as it is stored, and is no batch.
func stored(mem C.cl_mem, offset, ld C.size_t) matrix {
	return with(C.BLASTUNE_NO_TRANS, mem, offset, ld)
}

func with(trans C.blastune_transpose, mem C.cl_mem, offset, ld C.size_t) matrix {
	return matrix{mem: mem, offset: offset, ld: ld, trans: trans}
}

// call is a routine in progress. Its first error sticks; from then on its views
// are zero values, which package blas refuses before it enqueues anything.
type call struct {
	arguments
	h       *blas.Handle
	done    blas.Option
	adopted []interface{ Release() error }
	err     error
}

// routine is the body of a routine in each precision that it has.
type routine map[C.blastune_precision]func(*call) error

func inFour(f32, f64, c64, c128 func(*call) error) routine {
	return routine{C.BLASTUNE_F32: f32, C.BLASTUNE_F64: f64, C.BLASTUNE_C64: c64, C.BLASTUNE_C128: c128}
}

func (r routine) run(args arguments) C.blastune_status {
	return guard(func() (err error) {
		c := &call{arguments: args}
		var event cl.Event
		defer event.Release()
		if c.event != nil {
			*c.event, c.done = nil, blas.Done(&event)
		}
		body := r[c.precision]
		if body == nil {
			return invalid("precision", "the routine has no precision %d", c.precision)
		}
		if c.h, err = handleOf(c.queue); err != nil {
			return err
		}
		if err := c.finish(body(c)); err != nil || c.event == nil {
			return err
		}
		*(*uintptr)(unsafe.Pointer(c.event)), err = event.Retain()
		return err
	})
}

func (c *call) finish(err error) error {
	if c.err != nil {
		err = c.err
	}
	for _, operand := range c.adopted {
		err = errors.Join(err, operand.Release())
	}
	return err
}

func (c *call) fail(err error) {
	if c.err == nil {
		c.err = err
	}
}

// scalarOf reads a scalar. It must come before an operand, through which its error takes effect.
func scalarOf[T blas.Scalar](c *call, name string, pointer C.blastune_scalar) (value T) {
	if pointer == nil {
		c.fail(invalid(name, "it is NULL"))
		return value
	}
	return *(*T)(pointer)
}

// viewOf adopts a buffer for the time of the call, and gives a view of its elements from offset on.
func viewOf[T blas.Element, V interface{ Err() error }](c *call, name string, mem C.cl_mem, offset C.size_t, view func(blas.Vector[T]) V) (none V) {
	if mem == nil {
		c.fail(invalid(name, "it is NULL"))
	}
	if c.err != nil {
		return none
	}
	all, err := blas.AdoptBuffer[T](c.h, uintptr(unsafe.Pointer(mem)))
	if err != nil {
		c.fail(fmt.Errorf("%s: %w", name, err))
		return none
	}
	c.adopted = append(c.adopted, all)
	v := view(all.Slice(int(min(offset, C.size_t(all.Len()))), all.Len()))
	if err := v.Err(); err != nil {
		c.fail(fmt.Errorf("%s, at offset %d of a buffer of %d elements: %w", name, offset, all.Len(), err))
	}
	return v
}

func vectorOf[T blas.Element](c *call, name string, v vector, n C.size_t) blas.Vector[T] {
	return viewOf(c, name, v.mem, v.offset, func(rest blas.Vector[T]) blas.Vector[T] { return rest.Strided(0, int(n), int(v.inc)) })
}

// matrixOf gives a matrix that is rows×cols once its transposition is applied.
func matrixOf[T blas.Element](c *call, name string, m matrix, rows, cols C.size_t) blas.Matrix[T] {
	return batchOf[T](c, name, m, 1, rows, cols).At(0)
}

func batchOf[T blas.Element](c *call, name string, m matrix, count, rows, cols C.size_t) blas.Batch[T] {
	if c.layout != C.BLASTUNE_ROW_MAJOR && c.layout != C.BLASTUNE_COL_MAJOR {
		c.fail(invalid("layout", "%d is no blastune_layout", c.layout))
	}
	if m.trans < C.BLASTUNE_NO_TRANS || m.trans > C.BLASTUNE_CONJ_TRANS {
		c.fail(invalid(name+"_trans", "%d is no blastune_transpose", m.trans))
	}
	order := blas.RowMajor
	if (c.layout == C.BLASTUNE_COL_MAJOR) == (m.trans == C.BLASTUNE_NO_TRANS) {
		order = blas.ColMajor
	}
	return viewOf(c, name, m.mem, m.offset, func(rest blas.Vector[T]) blas.Batch[T] {
		if m.trans == C.BLASTUNE_CONJ_TRANS {
			rest = rest.Conj()
		}
		return rest.Batch(order, int(count), int(rows), int(cols), int(m.ld), int(m.stride))
	})
}
