package gonumblas

import (
	"fmt"
	"unsafe"

	"github.com/blastune/blastune/blas"
	"github.com/blastune/blastune/cl"
	"github.com/blastune/blastune/internal/runtime/staging"
)

// workspace is the memory that transfers pass through, kept from call to call.
type workspace struct {
	buffer *cl.Buffer
	// packed is where operands with gaps are packed. It has the alignment of any element.
	packed []complex128
}

// reserve grows the buffer to at least size bytes.
func (w *workspace) reserve(h *blas.Handle, size int) error {
	if w.buffer != nil && w.buffer.Size() >= size {
		return nil
	}
	device := h.Device()
	if size > device.MaxBuffer {
		return fmt.Errorf("an operand of %d MiB is %w: the largest buffer on %s is %d MiB",
			size>>20, blas.ErrUnsupported, device.Name, device.MaxBuffer>>20)
	}
	if err := w.release(); err != nil {
		return err
	}
	// Headroom spares a factorisation, whose operands grow step by step, most allocations.
	const least = 1 << 20
	var err error
	w.buffer, err = h.Context().NewBuffer(cl.ReadWrite, min(max(size+size/8, least), device.MaxBuffer))
	return err
}

func (w *workspace) release() error {
	buffer := w.buffer
	if *w = (workspace{}); buffer == nil {
		return nil
	}
	return buffer.Release()
}

// transfer is a group of operands that share a workspace and are copied together.
type transfer[T blas.Scalar] struct {
	*workspace
	operands []operand[T]
	// starts places each operand in whole, and ends with its length.
	starts []int
	whole  blas.Vector[T]
}

func (t *transfer[T]) open(h *blas.Handle, w *workspace) error {
	const align = 16 // elements, so that kernels can load vectors
	operands := t.operands
	t.workspace, t.starts = w, make([]int, len(operands)+1)
	length := 0
	for i := range operands {
		t.starts[i] = (length + align - 1) / align * align
		length = t.starts[i] + operands[i].elements()
	}
	t.starts[len(operands)] = length
	if err := w.reserve(h, length*sizeOf[T]()); err != nil {
		return err
	}
	t.whole = blas.ViewBuffer[T](h, w.buffer)
	return t.whole.Err()
}

func (t *transfer[T]) appendCopies(copies []blas.Matrix[T]) []blas.Matrix[T] {
	for i, o := range t.operands {
		copies = append(copies, t.whole.Slice(t.starts[i], t.starts[i]+o.elements()).Matrix(blas.RowMajor, o.rows, o.cols, o.cols))
	}
	return copies
}

// direct gives the place of a lone operand that the pool, or else a driver, copies well from where it is.
func (t *transfer[T]) direct(pinned *staging.Pool) (cl.Rect, bool) {
	const shortRow = 1 << 10 // bytes
	o, size := &t.operands[0], sizeOf[T]()
	return cl.Rect{RowBytes: o.cols * size, Rows: o.rows, HostPitch: o.stride * size},
		len(t.operands) == 1 && o.elements() > 0 && (o.stride == o.cols || o.cols*size >= shortRow || o.stride > 0 && pinned.Stages(o.elements()*size))
}

// image is the host's copy of the buffer.
func (t *transfer[T]) image() []T {
	length := t.starts[len(t.operands)]
	if need := length*sizeOf[T]()/sizeOf[complex128]() + 1; need > len(t.packed) {
		t.packed = make([]complex128, need+need/8)
	}
	return unsafe.Slice((*T)(unsafe.Pointer(&t.packed[0])), length)
}

// span is the range of the buffer that holds the operands that are chosen.
func (t *transfer[T]) span(chosen func(*operand[T]) bool) (from, to int) {
	from = t.starts[len(t.operands)]
	for i := range t.operands {
		if o := &t.operands[i]; chosen(o) {
			from, to = min(from, t.starts[i]), t.starts[i]+o.elements()
		}
	}
	return min(from, to), to
}

// send copies the operands that are read to the device. It may not wait for that: every
// routine ends by waiting for a result.
func (t *transfer[T]) send(q *cl.Queue, pinned *staging.Pool) error {
	from, to := t.span(func(o *operand[T]) bool { return !o.unread })
	if from == to {
		return nil
	}
	if rect, ok := t.direct(pinned); ok {
		return pinned.Write(q, t.buffer, rect, cl.Bytes(t.operands[0].data))
	}
	image := t.image()
	for i := range t.operands {
		if o := &t.operands[i]; !o.unread {
			o.exchange(image[t.starts[i]:], false)
		}
	}
	return q.WriteAsync(t.buffer, from*sizeOf[T](), cl.Bytes(image[from:to]), nil, nil)
}

// fetch waits for the operands that are written, and copies them back.
func (t *transfer[T]) fetch(q *cl.Queue, pinned *staging.Pool) error {
	from, to := t.span(func(o *operand[T]) bool { return o.written })
	if from == to {
		return nil
	}
	if rect, ok := t.direct(pinned); ok && t.operands[0].triangle == 0 {
		o := &t.operands[0]
		if !o.added {
			return pinned.Read(q, t.buffer, rect, cl.Bytes(o.data))
		}
		if staged, err := pinned.ReadAndMerge(q, t.buffer, rect, cl.Bytes(o.data), add[T]); staged {
			return err
		}
	}
	image := t.image()
	if err := q.Read(t.buffer, from*sizeOf[T](), cl.Bytes(image[from:to]), nil); err != nil {
		return err
	}
	for i := range t.operands {
		if o := &t.operands[i]; o.written {
			o.exchange(image[t.starts[i]:], true)
		}
	}
	return nil
}
