package blas

import (
	"fmt"
	"math"
	"math/bits"

	"github.com/blastune/blastune/cl"
)

// view is a set of elements in storage, as the kernels see it: count items, each
// of rows runs of cols adjacent elements. A vector has one column, so its stride is
// its increment. Offsets and strides count elements.
type view struct {
	store *storage
	// err is why the view could not be made.
	err  error
	size int // of an element, in bytes
	// offset places element 0, also when stride is negative.
	offset             int
	rows, cols, stride int
	count, batchStride int
	// trans and conj say how the stored elements are read.
	trans, conj bool
	owner       bool
}

// whole is the owner of storage that holds n elements.
func whole[T Element](s *storage, n int) view {
	return view{store: s, size: sizeOf[T](), rows: n, cols: 1, stride: 1, count: 1, owner: true}
}

// Err reports why a vector, matrix or batch cannot be used: it is a zero value, a
// view that was out of range, or released.
func (v view) Err() error { return v.check() }

func (v *view) check() error {
	switch {
	case v.err != nil:
		return v.err
	case v.store == nil:
		return errNoView
	case v.store.released.Load():
		return ErrReleased
	}
	return nil
}

// Release gives up the device memory; work that is already enqueued still uses it.
// It may be called twice. On a view, which owns nothing, it does nothing.
func (v view) Release() error {
	if !v.owner {
		return nil
	}
	v.store.released.Store(true)
	return within("release", v.store.buffer.Release())
}

// Buffer lends the buffer until Release; do not release it. Its Handle method lends
// the cl_mem, and its Retain method gives one for the caller to release.
func (v view) Buffer() *cl.Buffer {
	if v.store == nil {
		return nil
	}
	return v.store.buffer
}

// Context lends the buffer's context until Release.
func (v view) Context() *cl.Context {
	if v.store == nil {
		return nil
	}
	return v.store.buffer.Context()
}

// Queue lends the queue of the handle that made or adopted the buffer, until its Close.
func (v view) Queue() *cl.Queue {
	if v.store == nil {
		return nil
	}
	return v.store.home.Queue()
}

// Offset is the index in the buffer of element 0.
func (v view) Offset() int { return v.offset }

// dims gives the sizes as they are read.
func (v *view) dims() (rows, cols int) {
	if v.trans {
		return v.cols, v.rows
	}
	return v.rows, v.cols
}

func (v *view) isEmpty() bool { return v.rows == 0 || v.cols == 0 || v.count == 0 }

// transposed and conjugated flip how the view is read.
func (v view) transposed() view {
	v.trans, v.owner = !v.trans, false
	return v
}

func conjugated[T Element](v view) view {
	v.conj, v.owner = !v.conj && precisionOf[T]().IsComplex(), false
	return v
}

// failed is a view of nothing that carries an error: v's own, if it has one.
func (v view) failed(kind error, format string, args ...any) view {
	if v.err == nil {
		v.err = fmt.Errorf("%w: %s", kind, fmt.Sprintf(format, args...))
	}
	return view{store: v.store, err: v.err, size: v.size}
}

// line is the vector of n elements, inc apart, from the element at offset at.
func (v view) line(at, n, inc int) view {
	if n <= 1 {
		inc = 1
	}
	if n > 0 {
		v.offset += at
	}
	v.rows, v.cols, v.stride, v.trans, v.owner = n, 1, inc, false, false
	return v
}

// extent is the length from the start of the first of n runs of width elements to
// the end of the last. No argument is negative. It saturates, and never wraps.
func extent(n, stride, width int) int {
	if n == 0 || width == 0 {
		return 0
	}
	high, low := bits.Mul(uint(n-1), uint(stride))
	if high != 0 || low > uint(math.MaxInt-width) {
		return math.MaxInt
	}
	return int(low) + width
}

// magnitude is |n|, saturated.
func magnitude(n int) int { return max(n, -max(n, -math.MaxInt)) }
