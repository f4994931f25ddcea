package blas

import (
	"fmt"

	"github.com/blastune/blastune/cl"
)

// Arg is an argument of the application's own kernel; see [Launch].
type Arg struct {
	value   cl.Arg
	operand view
	kind    argKind
}

type argKind uint8

const (
	argValue argKind = iota
	argDense
	argStrided
)

// Value passes a number. Its type must have the size of the kernel's parameter.
func Value[T cl.Scalar](value T) Arg { return Arg{value: cl.ScalarArg(value)} }

// RawArg passes any argument of package cl, such as local memory.
func RawArg(arg cl.Arg) Arg { return Arg{value: arg} }

// Arg passes the elements, as they are stored, in one kernel parameter: a global
// pointer. They must start their buffer and have no gaps; for others, use StridedArg.
func (v view) Arg() Arg { return Arg{operand: v, kind: argDense} }

// StridedArg passes the elements, as they are stored, in three kernel parameters: a
// global pointer, the offset of element 0 (long), and a vector's increment or a
// matrix's leading dimension (long).
func (v view) StridedArg() Arg { return Arg{operand: v, kind: argStrided} }

// Launch enqueues the application's own kernel in call order with the routines. It
// takes the options [WaitFor], [Started] and [Done].
func Launch(h *Handle, kernel *cl.Kernel, size cl.Range, args []Arg, options ...Option) error {
	if err := h.check(); err != nil {
		return within("launch", err)
	}
	if r := h.recorder; r != nil {
		r.mu.Lock()
		defer r.mu.Unlock()
	}
	h.mu.Lock()
	defer h.mu.Unlock()
	return within("launch", h.launch(kernel, size, args, options))
}

func (h *Handle) launch(kernel *cl.Kernel, size cl.Range, args []Arg, options []Option) error {
	h.args = h.args[:0]
	for i := range args {
		if err := h.bind(&args[i]); err != nil {
			return fmt.Errorf("argument %d: %w", i, err)
		}
	}
	sync, err := h.readEvents(options)
	if err == nil && h.recorder != nil {
		err = h.recorder.admit(sync)
	}
	if err != nil || h.dryRun != nil {
		return err
	}
	for i := range args {
		if s := args[i].operand.store; s != nil {
			h.uses(s, true)
		}
	}
	if h.recorder != nil {
		return h.recorder.Launch(kernel, size, h.args)
	}
	return h.engine.Enqueue(sync, func(q *cl.Queue, wait []*cl.Event, done *cl.Event) error {
		return q.Launch(kernel, size, h.args, wait, done)
	})
}

// bind appends an argument's kernel parameters to s.args.
func (s *session) bind(arg *Arg) error {
	if arg.kind == argValue {
		s.args = append(s.args, arg.value)
		return nil
	}
	v := &arg.operand
	if err := s.holds(v); err != nil {
		return err
	}
	if v.conj {
		return fmt.Errorf("%w: a kernel cannot take a conjugated view", ErrArgument)
	}
	s.args = append(s.args, cl.BufferArg(v.store.buffer))
	if arg.kind == argStrided {
		s.args = append(s.args, cl.ScalarArg(int64(v.offset)), cl.ScalarArg(int64(v.stride)))
	} else if !v.isDense() {
		return fmt.Errorf("%w: the view has an offset or gaps, which a pointer alone would lose; use StridedArg", ErrArgument)
	}
	return nil
}

// isDense reports whether the view fills the start of its buffer, in order.
func (v *view) isDense() bool {
	return v.isEmpty() || v.offset == 0 && (v.rows == 1 || v.stride == v.cols) && (v.count == 1 || v.batchStride == v.rows*v.cols)
}
