package cl

import (
	"sync"
	"unsafe"

	"github.com/ebitengine/purego"
)

// frame is reusable heap memory for one call: its argument list and whatever
// the arguments point to. The heap does not move, so addresses into a frame can
// be passed as plain integers, and a call through it allocates nothing.
type frame struct {
	args  [16]uintptr
	code  int32
	out   uintptr
	value [maxPattern / 8]uint64
	rect  [3][3]int // the origins and the region of a rectangular transfer
	space Range

	waits   []*Event  // the wait list, held against release
	handles []uintptr // its handles
	buffers []*Buffer // the arguments of a launch, held against release
	points  []uint32  // the sync points that a recorded command waits for
}

var frames = sync.Pool{New: func() any { return new(frame) }}

func newFrame() *frame {
	f, _ := frames.Get().(*frame)
	return f
}

func (f *frame) free() { frames.Put(f) }

// call calls p. Pointers among args must point to heap memory that the caller keeps alive.
func (f *frame) call(p *proc, args ...uintptr) error {
	n := copy(f.args[:], args)
	code, _, _ := purego.SyscallN(p.addr, f.args[:n]...)
	return p.check(int32(code))
}

// address returns the address of a frame's field, or of other live heap memory.
func address[T any](p *T) uintptr { return uintptr(unsafe.Pointer(p)) }

// holdWaits collects the handles of a wait list for a command on q, to whose context the
// events must belong. After success the caller must call dropWaits.
func (f *frame) holdWaits(wait []*Event, q *Queue) error {
	for _, e := range wait {
		ref, err := e.hold()
		if ref.handle != 0 {
			f.waits = append(f.waits, e)
			f.handles = append(f.handles, ref.handle)
			if !q.context.Same(ref.context) {
				err = errForeignEvent
			} else if ref.queue == nil || ref.queue.handle != q.handle {
				err = f.flushQueueOf(ref.handle, q)
			}
		}
		if err != nil {
			f.dropWaits()
			return err
		}
	}
	return nil
}

// flushQueueOf submits an event's command if another queue than q still holds it back. A
// driver may do so until that queue is flushed, and q would wait for ever.
func (f *frame) flushQueueOf(event uintptr, q *Queue) error {
	// A command that failed is Complete, and its waiters hear of that from the driver.
	if status, _ := f.status(event); status != Queued {
		return nil
	}
	err := f.call(eventClass.info, event, eventQueue, unsafe.Sizeof(f.out), address(&f.out), 0)
	if err != nil || f.out == 0 || f.out == q.handle {
		return err
	}
	return f.call(clFlush, f.out)
}

func (f *frame) dropWaits() {
	for _, e := range f.waits {
		e.drop()
	}
	clear(f.waits)
	f.waits, f.handles = f.waits[:0], f.handles[:0]
}

// enqueue calls an enqueue function: args, then the wait list and the event,
// which end them all. The caller holds q.
func (f *frame) enqueue(q *Queue, p *proc, wait []*Event, done *Event, args ...uintptr) error {
	if err := f.holdWaits(wait, q); err != nil {
		return err
	}
	var out uintptr
	if done != nil {
		out = address(&f.out)
	}
	n := copy(f.args[:], args)
	f.args[n], f.args[n+1], f.args[n+2] = uintptr(len(f.handles)), address(first(f.handles)), out
	code, _, _ := purego.SyscallN(p.addr, f.args[:n+3]...)
	f.dropWaits()
	if err := p.check(int32(code)); err != nil || done == nil {
		return err
	}
	return done.store(eventRef{handle: f.out, context: q.context, queue: q}, false)
}
