package blas

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"sync"
	"sync/atomic"

	"github.com/blastune/blastune/cl"
	"github.com/blastune/blastune/internal/runtime/engine"
)

// storage is the buffer behind a vector or matrix and all its views.
type storage struct {
	buffer   *cl.Buffer
	context  uintptr
	released atomic.Bool
	// resized is set when its owner has moved to another buffer.
	resized atomic.Bool
	// root is the cl_mem that holds the bytes, from origin on: a sub-buffer's parent.
	root   uintptr
	origin int
	// home is the engine of the handle that made it. Transfers use its queue.
	home *engine.Engine

	mu sync.Mutex
	// otherUsers holds the other engines that have used it, and whether they wrote.
	otherUsers map[*engine.Engine]bool
}

func storageOf(home *engine.Engine, buffer *cl.Buffer) *storage {
	parent, origin := buffer.Parent()
	return &storage{
		buffer: buffer, context: buffer.Context().Handle(), root: cmp.Or(parent, buffer.Handle()), origin: origin, home: home,
	}
}

// allocate makes storage of size bytes that holds data, or zeros if data is empty.
func allocate(e *engine.Engine, context *cl.Context, size int, data []byte) (*storage, error) {
	if device := e.Device(); size > device.MaxBuffer {
		return nil, fmt.Errorf("a buffer of %d MiB is %w: the largest on %s is %d MiB (%w)",
			size>>20, ErrUnsupported, device.Name, device.MaxBuffer>>20, cl.ErrAllocationFailure)
	}
	// Zeros from the host are the cheaper way up to this size.
	const small = 1 << 20
	if len(data) == 0 && size <= small {
		data = make([]byte, max(size, 1)) // OpenCL has no empty buffers
	}
	var buffer *cl.Buffer
	var err error
	// From this size on, a transfer through pinned memory repays a queue of its own.
	const large = 16 << 20
	switch {
	case len(data) == 0:
		buffer, err = filledBuffer(context, e.Queue().Device(), size, func(q *cl.Queue, b *cl.Buffer) error {
			return q.Fill(b, 0, size, make([]byte, min(size&-size, 16)), nil, nil)
		})
	case size >= large && e.Staging() != nil:
		buffer, err = filledBuffer(context, e.Queue().Device(), size, func(q *cl.Queue, b *cl.Buffer) error {
			return e.Staging().Write(q, b, cl.Rect{RowBytes: size, Rows: 1}, data)
		})
	default:
		buffer, err = context.NewBufferFrom(cl.ReadWrite, data)
	}
	if err != nil {
		return nil, err
	}
	return storageOf(e, buffer), nil
}

// filledBuffer fills a new buffer on a queue of its own, so that it waits for no other work.
func filledBuffer(context *cl.Context, device *cl.Device, size int, fill func(*cl.Queue, *cl.Buffer) error) (*cl.Buffer, error) {
	buffer, err := context.NewBuffer(cl.ReadWrite, size)
	if err != nil {
		return nil, err
	}
	if err := onNewQueue(context, device, func(q *cl.Queue) error { return fill(q, buffer) }); err != nil {
		return nil, errors.Join(err, buffer.Release())
	}
	return buffer, nil
}

// onNewQueue runs commands on a queue that lives until they have ended.
func onNewQueue(context *cl.Context, device *cl.Device, enqueue func(*cl.Queue) error) error {
	q, err := context.NewQueue(device, 0)
	if err != nil {
		return err
	}
	return errors.Join(enqueue(q), q.Finish(), q.Release())
}

// adopt takes a reference of its own to a cl_mem of the handle's context.
func (h *Handle) adopt(mem uintptr) (*storage, error) {
	if err := h.check(); err != nil {
		return nil, err
	}
	if mem == 0 {
		return nil, fmt.Errorf("buffer: null, or %w", ErrReleased)
	}
	buffer, err := cl.AdoptBuffer(mem)
	if err != nil {
		return nil, err
	}
	s := storageOf(h.engine, buffer)
	if s.context != h.context {
		return nil, errors.Join(errForeignBuffer, buffer.Release())
	}
	return s, nil
}

var errForeignBuffer = fmt.Errorf("its buffer %w than the handle's", ErrWrongContext)

// usedBy notes that an engine has enqueued work on the storage.
func (s *storage) usedBy(e *engine.Engine, writes bool) {
	if e == s.home {
		return
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	wrote, known := s.otherUsers[e]
	if !known {
		if s.otherUsers == nil {
			s.otherUsers = map[*engine.Engine]bool{}
		}
		maps.DeleteFunc(s.otherUsers, func(user *engine.Engine, _ bool) bool { return user.Queue().Handle() == 0 })
	}
	s.otherUsers[e] = wrote || writes
}

// waitForOtherUsers waits for the work of other handles that must precede a
// transfer: their writes, and before a write their reads too.
func (s *storage) waitForOtherUsers(writes bool) error {
	s.mu.Lock()
	otherUsers := maps.Clone(s.otherUsers)
	s.mu.Unlock()
	for user, wrote := range otherUsers {
		if wrote || writes {
			if err := waitForEnqueued(user); err != nil {
				return err
			}
		}
	}
	return nil
}

// waitForEnqueued waits for all that an engine has enqueued so far.
func waitForEnqueued(e *engine.Engine) error {
	var tail cl.Event
	if err := e.Tail(&tail); err != nil {
		return err
	}
	return errors.Join(tail.Wait(), tail.Release())
}

// transfer runs blocking commands after all earlier work on the storage.
func (s *storage) transfer(writes bool, move func(*cl.Queue) error) error {
	if err := s.waitForOtherUsers(writes); err != nil {
		return err
	}
	if !s.home.InOrder() {
		if err := waitForEnqueued(s.home); err != nil {
			return err
		}
	}
	queue := s.home.Queue()
	err := move(queue)
	if errors.Is(err, ErrReleased) && queue.Handle() == 0 && s.buffer.Handle() != 0 {
		// The handle is closed, so its work has ended.
		return onNewQueue(s.buffer.Context(), queue.Device(), move)
	}
	return err
}
