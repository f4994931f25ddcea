package blas

import (
	"errors"
	"fmt"
	"os"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/blastune/blastune/cl"
	"github.com/blastune/blastune/internal/fsutil/home"
	"github.com/blastune/blastune/internal/kernel/plan"
	"github.com/blastune/blastune/internal/runtime/engine"
	"github.com/blastune/blastune/internal/runtime/trace"
	"github.com/blastune/blastune/kernels"
	"github.com/blastune/blastune/profiles"
)

// Handle runs routines on one queue. It holds the device's profiles, the programs
// compiled so far, and scratch memory.
type Handle struct {
	*session
	// recorder is set in the handle that Record lends.
	recorder *recorder
}

// session is the state of an open handle.
type session struct {
	engine   *engine.Engine
	context  uintptr
	profiles *profiles.Set
	tuning   tuning
	closed   atomic.Bool
	trace    *trace.Counter

	mu sync.Mutex
	// waits and args are reused, so that a call allocates nothing.
	waits   []*cl.Event
	args    []cl.Arg
	choices map[*engine.Prepared]Choice
	// spare holds the buffers that reductions return their results through.
	spare []*storage
}

// Open makes a context and a queue on the device with the given number, as "tune
// devices" lists them, and finds the device's profiles.
func Open(device int, options ...Option) (*Handle, error) {
	h, err := open(device, options)
	return h, within("open", err)
}

func open(index int, options []Option) (*Handle, error) {
	s, err := settingsOf(options)
	if err != nil {
		return nil, err
	}
	device, err := cl.DeviceByIndex(index)
	if err != nil {
		return nil, err
	}
	queue, err := queueInNewContext(device, s.properties)
	if err != nil {
		return nil, err
	}
	defer queue.Release()
	return newHandle(queue, s)
}

func queueInNewContext(device *cl.Device, properties cl.QueueProperties) (*cl.Queue, error) {
	context, err := cl.NewContext(device)
	if err != nil {
		return nil, err
	}
	defer context.Release()
	return context.NewQueue(device, properties)
}

// OpenQueue makes a handle that works on the application's queue, which it
// retains until Close. The profiles are those of the queue's device.
func OpenQueue(queue *cl.Queue, options ...Option) (*Handle, error) {
	s, err := settingsOf(options)
	switch {
	case err != nil:
	case queue == nil:
		err = fmt.Errorf("%w: the queue is nil", ErrArgument)
	case queue.Handle() == 0:
		err = fmt.Errorf("queue: %w", ErrReleased)
	case s.properties&^queue.Properties() != 0:
		err = fmt.Errorf("%w: WithQueueProperties cannot change a queue that exists", ErrArgument)
	}
	if err != nil {
		return nil, within("open", err)
	}
	h, err := newHandle(queue, s)
	return h, within("open", err)
}

// AdoptQueue is [OpenQueue] for a raw cl_command_queue.
func AdoptQueue(handle uintptr, options ...Option) (*Handle, error) {
	queue, err := cl.AdoptQueue(handle)
	if err != nil {
		return nil, within("open", err)
	}
	defer queue.Release()
	return OpenQueue(queue, options...)
}

func settingsOf(options []Option) (*settings, error) {
	s := &settings{tuning: tuning{scratch: plan.DefaultScratch}, trace: os.Getenv("BLASTUNE_TRACE")}
	s.cacheDir, _ = home.Cache() // a user without a cache folder compiles at every start
	return s, s.apply(options)
}

func newHandle(queue *cl.Queue, s *settings) (*Handle, error) {
	find := profiles.Discover
	if s.onlyGiven {
		find = profiles.Only
	}
	set, err := find(engine.Describe(queue.Device()).Identity, s.sources...)
	if err != nil {
		return nil, err
	}
	counter, err := s.openTrace(set)
	if err != nil {
		return nil, err
	}
	e, err := engine.New(queue, engine.Options{Scratch: s.scratch, CacheDir: s.cacheDir, Choose: set.Variants})
	if err != nil {
		return nil, err
	}
	return &Handle{session: &session{
		engine: e, context: e.Queue().Context().Handle(), profiles: set, tuning: s.tuning, trace: counter,
		choices: map[*engine.Prepared]Choice{},
	}}, nil
}

// openTrace fails only for the program's own choice of a file, as a profile does.
func (s *settings) openTrace(set *profiles.Set) (*trace.Counter, error) {
	if s.trace == "" {
		return nil, nil
	}
	counter, err := trace.NewCounter(s.trace)
	if err != nil && !s.traceNamed {
		set.Warnings = append(set.Warnings, fmt.Errorf("BLASTUNE_TRACE: %w", err))
		return nil, nil
	}
	return counter, err
}

func (h *Handle) isZero() bool { return h == nil || h.session == nil }

// check reports why the handle cannot be used.
func (h *Handle) check() error {
	switch {
	case h.isZero():
		return errNoHandle
	case h.closed.Load():
		return engine.ErrClosed
	}
	return nil
}

// Close waits for the handle's queue and releases what the handle holds. It may be
// called twice. Vectors and matrices stay readable until their own Release.
func (h *Handle) Close() error {
	if h.isZero() {
		return nil
	}
	if h.recorder != nil {
		return within("close", errRecording)
	}
	h.mu.Lock()
	defer h.mu.Unlock()
	if h.closed.Swap(true) {
		return nil
	}
	err := errors.Join(h.engine.Close(), h.trace.Flush())
	for _, s := range h.spare {
		err = errors.Join(err, s.buffer.Release())
	}
	h.spare, h.choices = nil, nil
	return within("close", err)
}

// Finish waits until the work on the handle's queue has ended.
func (h *Handle) Finish() error {
	if err := h.checkDirect(); err != nil {
		return within("finish", err)
	}
	return within("finish", h.engine.Queue().Finish())
}

// Queue lends the handle's queue until Close; do not release it. Its Handle method
// lends the cl_command_queue, and its Retain method gives one for the caller to release.
func (h *Handle) Queue() *cl.Queue {
	if h.isZero() {
		return nil
	}
	return h.engine.Queue()
}

// Context lends the handle's context until Close.
func (h *Handle) Context() *cl.Context {
	if h.isZero() {
		return nil
	}
	return h.engine.Queue().Context()
}

// Device describes the handle's device.
func (h *Handle) Device() kernels.Device {
	if h.isZero() {
		return kernels.Device{}
	}
	return h.engine.Device()
}

// Warnings lists the files that Open passed over, each with its name and the reason.
func (h *Handle) Warnings() []error {
	if h.isZero() {
		return nil
	}
	return slices.Clone(h.profiles.Warnings)
}

// ScratchHeld is the number of bytes of scratch memory that the handle holds.
func (h *Handle) ScratchHeld() int {
	if h.isZero() {
		return 0
	}
	return h.engine.ScratchHeld()
}
