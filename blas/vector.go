package blas

import (
	"errors"
	"fmt"

	"github.com/blastune/blastune/cl"
)

// Vector is a vector in device memory, or a view of one.
type Vector[T Element] struct{ view }

// NewVector copies values to the device.
func NewVector[T Element](h *Handle, values []T) (Vector[T], error) {
	v, err := newView(h, len(values), values)
	return Vector[T]{v}, within("new vector", err)
}

// MakeVector makes a vector of n zeros.
func MakeVector[T Element](h *Handle, n int) (Vector[T], error) {
	v, err := newView[T](h, n, nil)
	return Vector[T]{v}, within("make vector", err)
}

// newView allocates n elements that hold values, or zeros if there are none.
func newView[T Element](h *Handle, n int, values []T) (view, error) {
	if err := h.check(); err != nil {
		return view{}, err
	}
	if n < 0 {
		return view{}, fmt.Errorf("%w: the length %d is negative", ErrArgument, n)
	}
	s, err := allocate(h.engine, h.Context(), extent(n, sizeOf[T](), sizeOf[T]()), cl.Bytes(values))
	if err != nil {
		return view{}, err
	}
	return whole[T](s, n), nil
}

// AdoptVector makes a vector of the first n elements of a cl_mem of the handle's
// context, with no copy. It retains the buffer until Release.
func AdoptVector[T Element](h *Handle, mem uintptr, n int) (Vector[T], error) {
	v, err := adoptView(h, mem, func(all Vector[T]) view { return all.Slice(0, n).view })
	return Vector[T]{v}, within("adopt vector", err)
}

// AdoptBuffer is [AdoptVector] for all the elements that the buffer holds.
func AdoptBuffer[T Element](h *Handle, mem uintptr) (Vector[T], error) {
	v, err := adoptView(h, mem, func(all Vector[T]) view { return all.view })
	return Vector[T]{v}, within("adopt buffer", err)
}

// adoptView makes the owner of a part of the application's buffer.
func adoptView[T Element](h *Handle, mem uintptr, part func(all Vector[T]) view) (view, error) {
	s, err := h.adopt(mem)
	if err != nil {
		return view{}, err
	}
	v := part(Vector[T]{allElements[T](s)})
	if v.err != nil {
		return view{}, errors.Join(fmt.Errorf("buffer of %d bytes: %w", s.buffer.Size(), v.err), s.buffer.Release())
	}
	v.owner = true
	return v, nil
}

// ViewBuffer is the view of all the elements that a buffer of the handle's context
// holds. It takes no reference, so the buffer must outlive the calls that use the
// view. Like other views it carries its error; see its Err method.
func ViewBuffer[T Element](h *Handle, buffer *cl.Buffer) Vector[T] {
	if err := h.check(); err != nil {
		return Vector[T]{view{err: err}}
	}
	if buffer.Handle() == 0 {
		return Vector[T]{view{err: fmt.Errorf("buffer: nil, or %w", ErrReleased)}}
	}
	v := allElements[T](storageOf(h.engine, buffer))
	v.owner = false
	return Vector[T]{v}
}

// allElements is the vector that fills a buffer of the application's.
func allElements[T Element](s *storage) view {
	all := whole[T](s, s.buffer.Size()/sizeOf[T]())
	// A CPU's kernels use the application's memory in place, and may fault on such an element.
	if s.buffer.HostPointer()%uintptr(all.size) != 0 {
		return all.failed(ErrArgument, "its host pointer is not aligned to the %d bytes of an element", all.size)
	}
	return all
}

// Len is the number of elements.
func (v Vector[T]) Len() int { return v.rows }

// Inc is the distance in the buffer from one element to the next. It may be negative.
func (v Vector[T]) Inc() int { return v.stride }

// Slice is the view of elements i up to, but without, j.
func (v Vector[T]) Slice(i, j int) Vector[T] {
	if i < 0 || j < i || j > v.rows {
		return Vector[T]{v.failed(ErrOutOfRange, "elements %d to %d of %d", i, j, v.rows)}
	}
	return Vector[T]{v.line(i*v.stride, j-i, v.stride)}
}

// Strided is the view of n elements, inc apart, of which the lowest has the index
// offset. As in the BLAS, a negative inc starts at the highest. With an inc of 0
// the view repeats one element, and cannot be written.
func (v Vector[T]) Strided(offset, n, inc int) Vector[T] {
	if offset < 0 || n < 0 || offset > v.rows || extent(n, magnitude(inc), 1) > v.rows-offset {
		return Vector[T]{v.failed(ErrOutOfRange, "%d elements with increment %d at offset %d of %d", n, inc, offset, v.rows)}
	}
	if inc < 0 {
		offset -= (n - 1) * inc
	}
	return Vector[T]{v.line(offset*v.stride, n, inc*v.stride)}
}

// Conj is the view of the complex conjugates. Of real elements, it is the same vector.
func (v Vector[T]) Conj() Vector[T] { return Vector[T]{conjugated[T](v.view)} }

// Matrix views the vector's elements, which must be adjacent, as a matrix with the
// leading dimension ld.
func (v Vector[T]) Matrix(order Order, rows, cols, ld int) Matrix[T] {
	return Matrix[T]{v.grid(order, 1, rows, cols, ld, 0)}
}

// Read waits for the last write by any handle, and copies the elements to the start of dst.
func (v Vector[T]) Read(dst []T) error { return within("read", read(v.view, dst)) }

// Write waits for earlier work on the vector, and replaces its elements by src.
func (v Vector[T]) Write(src []T) error { return within("write", write(v.view, src)) }

// Resize moves the vector to a new buffer of n elements, which it owns: its values
// as far as they fit, then zeros. It waits for earlier writes. The old buffer keeps
// its contents; if the vector owned it, it is released, for all its views.
func (v *Vector[T]) Resize(n int) error {
	resized, err := v.resized(n)
	if err != nil {
		return within("resize", err)
	}
	old := *v
	*v = resized
	if old.owner {
		old.store.resized.Store(true)
	}
	return old.Release()
}

func (v Vector[T]) resized(n int) (Vector[T], error) {
	if err := v.check(); err != nil {
		return v, err
	}
	if n < 0 {
		return v, fmt.Errorf("%w: the length %d is negative", ErrArgument, n)
	}
	s, err := allocate(v.store.home, v.Context(), extent(n, v.size, v.size), nil)
	if err != nil {
		return v, err
	}
	resized, kept := Vector[T]{whole[T](s, n)}, min(n, v.rows)
	if err := v.Slice(0, kept).copyTo(resized.Slice(0, kept)); err != nil {
		return v, errors.Join(err, resized.Release())
	}
	return resized, nil
}

// copyTo fills the start of a new buffer.
func (v Vector[T]) copyTo(dst Vector[T]) error {
	if v.stride != 1 || v.conj {
		values := make([]T, v.rows)
		if err := read(v.view, values); err != nil {
			return err
		}
		return write(dst.view, values)
	}
	return v.store.transfer(false, func(q *cl.Queue) error {
		var done cl.Event
		err := q.Copy(dst.Buffer(), 0, v.Buffer(), v.offset*v.size, v.rows*v.size, nil, &done)
		return errors.Join(err, done.Wait(), done.Release())
	})
}
