package blas

import (
	"fmt"

	"github.com/blastune/blastune/cl"
	"github.com/blastune/blastune/internal/kernel/plan"
	"github.com/blastune/blastune/internal/runtime/engine"
	"github.com/blastune/blastune/kernels"
)

// call gathers and checks the arguments of a routine. A routine starts one, adds
// its scalars and then its operands, each in the order of package kernels, states
// how their sizes must agree, and runs it. The first error sticks. Nothing here
// allocates unless it fails.
type call struct {
	engine.Call
	h   *Handle
	err error
	// elementwise lets an output be the very same view as an input.
	elementwise bool
	// transposedResult is set if the kernels compute the transpose of the caller's result.
	transposedResult bool

	operands            [plan.MaxOperands]operand
	nOperands, nScalars int
}

type operand struct {
	view
	name   string
	writes bool
}

// start begins a call in the precision of T.
func start[T Number](h *Handle, op kernels.Op, shape kernels.Shape) (c call) {
	c.Op, c.Precision, c.Shape = op, precisionOf[T](), shape
	c.h, c.err = h, h.check()
	return c
}

// fail keeps the first error, under the name of its argument.
func (c *call) fail(name string, err error) {
	if c.err == nil {
		c.err = fmt.Errorf("%s: %w", name, err)
	}
}

// scalar adds the next scalar; see widen.
func (c *call) scalar(name string, value complex128) {
	if imag(value) != 0 && !c.Precision.IsComplex() {
		c.fail(name, fmt.Errorf("%w: %v is complex and the elements are real", ErrArgument, value))
	}
	// Rounding first lets the test for zero see what the kernel would.
	if c.Precision.Real() != kernels.F64 {
		value = complex128(complex64(value))
	}
	c.Scalars[c.nScalars] = value
	c.nScalars++
}

// input adds an operand that is only read, as it is stored.
func (c *call) input(name string, v view) { c.add(name, &v, false) }

// inputAs adds an input whose transposition and conjugation become part of the
// problem's form. Trans is kernels.TransA or kernels.TransB.
func (c *call) inputAs(name string, v view, trans kernels.Form) { c.addAs(name, &v, v.trans, trans) }

// addAs is inputAs for a routine that decides itself whether the input counts as transposed.
func (c *call) addAs(name string, v *view, transposed bool, trans kernels.Form) {
	if transposed {
		c.Form |= trans
	}
	if v.conj {
		c.Form |= trans * (kernels.ConjA / kernels.TransA)
	}
	c.addStored(name, v, false)
}

// output adds an operand that is written, and perhaps read, as it is stored.
func (c *call) output(name string, v view) { c.add(name, &v, true) }

// add is addStored for a view that must be neither transposed nor conjugated.
func (c *call) add(name string, v *view, writes bool) {
	if c.addStored(name, v, writes); v.conj || v.trans {
		c.fail(name, fmt.Errorf("%w: the routine cannot take a conjugated or transposed view here", ErrArgument))
	}
}

// addStored checks a view and makes it the next operand, as it is stored. It sets the fields
// in place, since building the structs and copying them is slow enough to show in a small call.
func (c *call) addStored(name string, v *view, writes bool) {
	if c.admit(name, v, writes); c.err != nil {
		return
	}
	checked, bound := &c.operands[c.nOperands], &c.Operands[c.nOperands]
	checked.view, checked.name, checked.writes = *v, name, writes
	checked.trans, checked.conj = false, false
	bound.Buffer, bound.Size, bound.Offset, bound.Stride, bound.BatchStride = v.store.buffer, v.size, v.offset, v.stride, v.batchStride
	c.nOperands++
}

// admit checks an operand without adding it.
func (c *call) admit(name string, v *view, writes bool) {
	if c.err != nil {
		return
	}
	if err := c.h.usable(v, writes); err != nil {
		c.fail(name, err)
	}
}

// usable reports why the handle's kernels cannot use a view.
func (s *session) usable(v *view, writes bool) error {
	if err := s.holds(v); err != nil {
		return err
	}
	switch flags := v.store.buffer.Flags(); {
	case writes && flags&cl.ReadOnly != 0:
		return fmt.Errorf("%w: its buffer is read-only", ErrArgument)
	case !writes && flags&cl.WriteOnly != 0:
		return fmt.Errorf("%w: its buffer is write-only", ErrArgument)
	}
	return nil
}

// holds reports why a view is not in a live buffer of the handle's context.
func (s *session) holds(v *view) error {
	if err := v.check(); err != nil || v.store.context == s.context {
		return err
	}
	return errForeignBuffer
}

// wantLen requires a vector to have n elements.
func (c *call) wantLen(name string, v view, n int) {
	if v.rows != n {
		c.fail(name, fmt.Errorf("%w: it has %d elements, want %d", ErrShape, v.rows, n))
	}
}

// wantDims requires a matrix, as the caller reads it, to be rows×cols.
func (c *call) wantDims(name string, v view, rows, cols int) {
	if r, k := v.dims(); r != rows || k != cols {
		c.fail(name, fmt.Errorf("%w: it is %dx%d, want %dx%d", ErrShape, r, k, rows, cols))
	}
}

// checkOverlap refuses an output that shares an element with itself or another operand.
func (c *call) checkOverlap() error {
	operands := c.operands[:c.nOperands]
	for i := range operands {
		out := &operands[i]
		if !out.writes {
			continue
		}
		if out.repeats() {
			return fmt.Errorf("%s: %w", out.name, errRepeats)
		}
		for j := range operands {
			other := &operands[j]
			if j != i && out.overlaps(&other.view) && (!c.elementwise || other.writes || !out.coincides(&other.view)) {
				return fmt.Errorf("%s: %w: it shares an element with %s; write to other memory", out.name, ErrOverlap, other.name)
			}
		}
	}
	return nil
}

// run enqueues the call.
func (c *call) run(options []Option) error {
	if c.err == nil {
		c.err = c.h.submit(c, options)
	}
	return within(string(c.Op), c.err)
}
