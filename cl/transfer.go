package cl

import (
	"errors"
	"fmt"
	"math/bits"
	"runtime"
	"unsafe"
)

var (
	clEnqueueReadBuffer      = declare("clEnqueueReadBuffer")
	clEnqueueWriteBuffer     = declare("clEnqueueWriteBuffer")
	clEnqueueReadBufferRect  = declare("clEnqueueReadBufferRect")
	clEnqueueWriteBufferRect = declare("clEnqueueWriteBufferRect")
	clEnqueueCopyBuffer      = declare("clEnqueueCopyBuffer")
	clEnqueueFillBuffer      = declare("clEnqueueFillBuffer")
)

// Scalar is a type whose values mean the same on the host and on a device.
type Scalar interface {
	~int8 | ~uint8 | ~int16 | ~uint16 | ~int32 | ~uint32 | ~int64 | ~uint64 |
		~float32 | ~float64 | ~complex64 | ~complex128
}

// Bytes returns the memory of values as bytes, without a copy.
func Bytes[T Scalar](values []T) []byte {
	var element T
	return unsafe.Slice((*byte)(unsafe.Pointer(first(values))), len(values)*int(unsafe.Sizeof(element)))
}

// Read copies len(dst) bytes at offset in b to dst, and waits for that.
func (q *Queue) Read(b *Buffer, offset int, dst []byte, wait []*Event) error {
	return q.move(transfer{b, span(offset, dst), dst, false, true}, wait, nil)
}

// Write copies src to offset in b, and waits for that.
func (q *Queue) Write(b *Buffer, offset int, src []byte, wait []*Event) error {
	return q.move(transfer{b, span(offset, src), src, true, true}, wait, nil)
}

// ReadAsync is [Queue.Read] that does not wait. It pins dst until the transfer
// ends; until then the caller must leave dst alone.
func (q *Queue) ReadAsync(b *Buffer, offset int, dst []byte, wait []*Event, done *Event) error {
	return q.move(transfer{b, span(offset, dst), dst, false, false}, wait, done)
}

// WriteAsync is [Queue.Write] that does not wait. It pins src until the
// transfer ends; until then the caller must not change src.
func (q *Queue) WriteAsync(b *Buffer, offset int, src []byte, wait []*Event, done *Event) error {
	return q.move(transfer{b, span(offset, src), src, true, false}, wait, done)
}

// Rect describes equal rows of bytes in a buffer and in host memory.
type Rect struct {
	Offset      int // of the first row in the buffer
	RowBytes    int
	Rows        int
	BufferPitch int // from one row's start to the next in the buffer; zero means RowBytes
	HostPitch   int // likewise in host memory
}

// ReadRect copies the rows of r from b to dst, and waits for that.
func (q *Queue) ReadRect(b *Buffer, r Rect, dst []byte, wait []*Event) error {
	return q.move(transfer{b, r, dst, false, true}, wait, nil)
}

// WriteRect copies the rows of r from src to b, and waits for that.
func (q *Queue) WriteRect(b *Buffer, r Rect, src []byte, wait []*Event) error {
	return q.move(transfer{b, r, src, true, true}, wait, nil)
}

// ReadRectAsync is [Queue.ReadRect] that does not wait; see [Queue.ReadAsync].
func (q *Queue) ReadRectAsync(b *Buffer, r Rect, dst []byte, wait []*Event, done *Event) error {
	return q.move(transfer{b, r, dst, false, false}, wait, done)
}

// WriteRectAsync is [Queue.WriteRect] that does not wait; see [Queue.WriteAsync].
func (q *Queue) WriteRectAsync(b *Buffer, r Rect, src []byte, wait []*Event, done *Event) error {
	return q.move(transfer{b, r, src, true, false}, wait, done)
}

func span(offset int, host []byte) Rect { return Rect{Offset: offset, RowBytes: len(host), Rows: 1} }

// transfer is a copy between a buffer and host memory.
type transfer struct {
	buffer   *Buffer
	rect     Rect
	host     []byte
	write    bool
	blocking bool
}

// extent returns the bytes from the start of the first row to the end of the last.
func (r Rect) extent(pitch int) (int, error) {
	high, low := bits.Mul64(uint64(r.Rows-1), uint64(pitch))
	size := int(low) + r.RowBytes
	if r.Rows < 0 || r.RowBytes < 0 || pitch < r.RowBytes || high != 0 || int(low) < 0 || size < 0 {
		return 0, fmt.Errorf("cl: %d rows of %d bytes at a pitch of %d are %w", r.Rows, r.RowBytes, pitch, ErrOutOfRange)
	}
	return size, nil
}

// check fills in the pitches, and verifies that both sides hold the rows.
func (t *transfer) check() error {
	r := &t.rect
	if r.Rows == 0 || r.RowBytes == 0 {
		*r = span(r.Offset, nil)
	}
	if r.BufferPitch == 0 {
		r.BufferPitch = r.RowBytes
	}
	if r.HostPitch == 0 {
		r.HostPitch = r.RowBytes
	}
	inBuffer, err := r.extent(r.BufferPitch)
	if err != nil {
		return err
	}
	inHost, err := r.extent(r.HostPitch)
	if err != nil {
		return err
	}
	if inHost > len(t.host) {
		return fmt.Errorf("cl: %d bytes are %w for a slice of %d bytes", inHost, ErrOutOfRange, len(t.host))
	}
	return t.buffer.checkRange(r.Offset, inBuffer)
}

func (q *Queue) move(t transfer, wait []*Event, done *Event) error {
	if _, err := q.acquire(); err != nil {
		return err
	}
	defer q.drop()
	if _, err := q.context.holdMember(t.buffer); err != nil {
		return err
	}
	defer t.buffer.drop()
	if err := t.check(); err != nil {
		return err
	}
	q.transfers.reap()
	p := &pinnedTransfer{}
	if err := q.start(t, &p.pinner, wait, &p.event); err != nil {
		p.pinner.Unpin()
		return err
	}
	// Even a driver's blocking write may return before the data is in the
	// buffer, so the event is what a blocking transfer waits for.
	if t.blocking {
		defer p.pinner.Unpin()
		return errors.Join(p.event.Wait(), p.event.Release())
	}
	defer q.transfers.add(p)
	if done == nil {
		return nil
	}
	return done.Set(&p.event)
}

// start enqueues a checked transfer.
func (q *Queue) start(t transfer, pinner *runtime.Pinner, wait []*Event, done *Event) error {
	r, b := t.rect, t.buffer.handle
	if r.RowBytes == 0 {
		return q.Marker(wait, done)
	}
	pinner.Pin(&t.host[0])
	f := newFrame()
	defer f.free()
	linear, rectangular := clEnqueueReadBuffer, clEnqueueReadBufferRect
	if t.write {
		linear, rectangular = clEnqueueWriteBuffer, clEnqueueWriteBufferRect
	}
	var blocking uintptr
	if t.blocking {
		blocking = 1
	}
	if r.Rows == 1 || r.BufferPitch == r.RowBytes && r.HostPitch == r.RowBytes {
		return f.enqueue(q, linear, wait, done,
			q.handle, b, blocking, uintptr(r.Offset), uintptr(r.Rows*r.RowBytes), address(&t.host[0]))
	}
	f.rect = [3][3]int{{r.Offset, 0, 0}, {}, {r.RowBytes, r.Rows, 1}}
	return f.enqueue(q, rectangular, wait, done, q.handle, b, blocking,
		address(&f.rect[0]), address(&f.rect[1]), address(&f.rect[2]),
		uintptr(r.BufferPitch), 0, uintptr(r.HostPitch), 0, address(&t.host[0]))
}

// Copy enqueues a copy of size bytes from src to dst.
func (q *Queue) Copy(dst *Buffer, dstOffset int, src *Buffer, srcOffset, size int, wait []*Event, done *Event) error {
	if _, err := q.acquire(); err != nil {
		return err
	}
	defer q.drop()
	if err := q.context.holdRange(dst, dstOffset, size); err != nil {
		return err
	}
	defer dst.drop()
	if err := q.context.holdRange(src, srcOffset, size); err != nil {
		return err
	}
	defer src.drop()
	if size == 0 {
		return q.Marker(wait, done)
	}
	f := newFrame()
	defer f.free()
	return f.copy(q, dst, dstOffset, src, srcOffset, size, wait, done)
}

func (f *frame) copy(q *Queue, dst *Buffer, dstOffset int, src *Buffer, srcOffset, size int, wait []*Event, done *Event) error {
	return f.enqueue(q, clEnqueueCopyBuffer, wait, done,
		q.handle, src.handle, dst.handle, uintptr(srcOffset), uintptr(dstOffset), uintptr(size))
}

// maxPattern is the size of the largest OpenCL type, double16.
const maxPattern = 128

// Fill enqueues the filling of size bytes of b with copies of pattern. The
// pattern's length is a power of two up to 128 that divides offset and size.
func (q *Queue) Fill(b *Buffer, offset, size int, pattern []byte, wait []*Event, done *Event) error {
	if _, err := q.acquire(); err != nil {
		return err
	}
	defer q.drop()
	if err := checkPattern(offset, size, pattern); err != nil {
		return err
	}
	if err := q.context.holdRange(b, offset, size); err != nil {
		return err
	}
	defer b.drop()
	if size == 0 {
		return q.Marker(wait, done)
	}
	f := newFrame()
	defer f.free()
	return f.fill(q, b, offset, size, pattern, wait, done)
}

func (f *frame) fill(q *Queue, b *Buffer, offset, size int, pattern []byte, wait []*Event, done *Event) error {
	copy(Bytes(f.value[:]), pattern)
	return f.enqueue(q, clEnqueueFillBuffer, wait, done,
		q.handle, b.handle, address(&f.value), uintptr(len(pattern)), uintptr(offset), uintptr(size))
}

func checkPattern(offset, size int, pattern []byte) error {
	if n := len(pattern); bits.OnesCount(uint(n)) != 1 || n > maxPattern || offset%n != 0 || size%n != 0 {
		return fmt.Errorf("cl: a pattern of %d bytes cannot fill %d bytes at offset %d; "+
			"its length must be a power of two up to %d that divides both: %w", n, size, offset, maxPattern, ErrInvalidValue)
	}
	return nil
}

// holdRange holds b, which must belong to c and contain the range.
func (c *Context) holdRange(b *Buffer, offset, size int) error {
	if _, err := c.holdMember(b); err != nil {
		return err
	}
	err := b.checkRange(offset, size)
	if err != nil {
		b.drop()
	}
	return err
}
