package gonumblas

import (
	"fmt"
	"unsafe"

	"github.com/blastune/blastune/blas"
	"github.com/blastune/blastune/cl"
)

// depot is the memory that shipments pass through, kept from call to call.
type depot struct {
	buffer *cl.Buffer
	// staging has the alignment of any element.
	staging []complex128
}

// reserve grows the buffer to at least size bytes.
func (d *depot) reserve(h *blas.Handle, size int) error {
	if d.buffer != nil && d.buffer.Size() >= size {
		return nil
	}
	device := h.Device()
	if size > device.MaxBuffer {
		return fmt.Errorf("an operand of %d MiB is %w: the largest buffer on %s is %d MiB",
			size>>20, blas.ErrUnsupported, device.Name, device.MaxBuffer>>20)
	}
	if err := d.release(); err != nil {
		return err
	}
	// Headroom spares a factorisation, whose operands grow step by step, most allocations.
	const least = 1 << 20
	var err error
	d.buffer, err = h.Context().NewBuffer(cl.ReadWrite, min(max(size+size/8, least), device.MaxBuffer))
	return err
}

func (d *depot) release() error {
	buffer := d.buffer
	if *d = (depot{}); buffer == nil {
		return nil
	}
	return buffer.Release()
}

// shipment is the operands that share a depot and a transfer.
type shipment[T blas.Scalar] struct {
	*depot
	operands []operand[T]
	// starts places each operand in whole, and ends with its length.
	starts []int
	whole  blas.Vector[T]
}

func (s *shipment[T]) open(h *blas.Handle, d *depot, operands []operand[T]) (err error) {
	const align = 16 // elements, so that kernels can load vectors
	s.depot, s.operands, s.starts = d, operands, make([]int, len(operands)+1)
	length := 0
	for i := range operands {
		s.starts[i] = (length + align - 1) / align * align
		length = s.starts[i] + operands[i].elements()
	}
	s.starts[len(operands)] = length
	if err := d.reserve(h, length*sizeOf[T]()); err != nil {
		return err
	}
	s.whole, err = blas.AdoptVector[T](h, d.buffer.Handle(), length)
	return err
}

func (s *shipment[T]) appendCopies(copies []blas.Matrix[T]) []blas.Matrix[T] {
	for i, o := range s.operands {
		copies = append(copies, s.whole.Slice(s.starts[i], s.starts[i]+o.elements()).Matrix(blas.RowMajor, o.rows, o.cols, o.cols))
	}
	return copies
}

// direct gives the place of a lone operand that a driver copies well from where it is.
func (s *shipment[T]) direct() (cl.Rect, bool) {
	const shortRow = 1 << 10 // bytes
	o, size := &s.operands[0], sizeOf[T]()
	return cl.Rect{RowBytes: o.cols * size, Rows: o.rows, HostPitch: o.stride * size},
		len(s.operands) == 1 && o.elements() > 0 && (o.stride == o.cols || o.cols*size >= shortRow)
}

// staged is the host's image of the buffer.
func (s *shipment[T]) staged() []T {
	length := s.starts[len(s.operands)]
	if need := length*sizeOf[T]()/sizeOf[complex128]() + 1; need > len(s.staging) {
		s.staging = make([]complex128, need+need/8)
	}
	return unsafe.Slice((*T)(unsafe.Pointer(&s.staging[0])), length)
}

// span is the range of the buffer that holds the operands that are chosen.
func (s *shipment[T]) span(chosen func(*operand[T]) bool) (from, to int) {
	from = s.starts[len(s.operands)]
	for i := range s.operands {
		if o := &s.operands[i]; chosen(o) {
			from, to = min(from, s.starts[i]), s.starts[i]+o.elements()
		}
	}
	return min(from, to), to
}

// send copies the operands that are read to the device. It may not wait for that: every
// routine ends by waiting for a result.
func (s *shipment[T]) send(q *cl.Queue) error {
	from, to := s.span(func(o *operand[T]) bool { return !o.unread })
	if from == to {
		return nil
	}
	if rect, ok := s.direct(); ok {
		return q.WriteRect(s.buffer, rect, cl.Bytes(s.operands[0].data), nil)
	}
	staged := s.staged()
	for i := range s.operands {
		if o := &s.operands[i]; !o.unread {
			o.exchange(staged[s.starts[i]:], false)
		}
	}
	return q.WriteAsync(s.buffer, from*sizeOf[T](), cl.Bytes(staged[from:to]), nil, nil)
}

// fetch waits for the operands that are written, and copies them back.
func (s *shipment[T]) fetch(q *cl.Queue) error {
	from, to := s.span(func(o *operand[T]) bool { return o.written })
	if from == to {
		return nil
	}
	if rect, ok := s.direct(); ok && s.operands[0].triangle == 0 {
		return q.ReadRect(s.buffer, rect, cl.Bytes(s.operands[0].data), nil)
	}
	staged := s.staged()
	if err := q.Read(s.buffer, from*sizeOf[T](), cl.Bytes(staged[from:to]), nil); err != nil {
		return err
	}
	for i := range s.operands {
		if o := &s.operands[i]; o.written {
			o.exchange(staged[s.starts[i]:], true)
		}
	}
	return nil
}
