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
	"github.com/blastune/blastune/params"
	"github.com/blastune/blastune/profiles"
)

// Handle runs routines on one queue. It holds scratch memory, and shares the profiles
// and the programs compiled so far with the other handles of its context and device.
type Handle struct {
	*session
	// recorder is set in the handle that Record lends, and dryRun in that of CompileCalls.
	recorder *recorder
	dryRun   *dryRun
}

// session is the state of an open handle.
type session struct {
	engine   *engine.Engine
	context  uintptr
	profiles *profiles.Set
	tuning   tuning
	closed   atomic.Bool
	trace    *trace.Counter
	// background is set by WithBackgroundCompile.
	background bool
	// warnings holds those of this handle alone.
	warnings []error

	mu sync.Mutex
	// waits and args are reused, so that a call allocates nothing.
	waits   []*cl.Event
	args    []cl.Arg
	choices map[*engine.Prepared]Choice
	// configs holds one copy of each variant's Config, for all choices.
	configs map[string]params.Config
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
	if err := engine.CheckUsable(device); err != nil {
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
	e, err := engine.New(queue, engine.Options{Scratch: s.scratch, CacheDir: s.cacheDir, Concurrent: true})
	if err != nil {
		return nil, err
	}
	h := &Handle{session: &session{
		engine: e, context: e.Queue().Context().Handle(), tuning: s.tuning, background: s.background,
		choices: map[*engine.Prepared]Choice{}, configs: map[string]params.Config{},
	}}
	if h.profiles, err = s.loadProfiles(e); err == nil {
		err = h.openTrace(s)
	}
	if err != nil {
		return nil, errors.Join(err, e.Close())
	}
	return h, nil
}

// loadProfiles reads the profiles, unless another handle of the context and device has
// read the very same files.
func (s *settings) loadProfiles(e *engine.Engine) (*profiles.Set, error) {
	find := profiles.Discover
	if s.onlyGiven {
		find = profiles.Only
	}
	return engine.UseProfiles(e, profiles.Fingerprint(!s.onlyGiven, s.sources...), func() (*profiles.Set, error) {
		set, err := find(e.Device().Identity, s.sources...)
		if err == nil {
			set.Freeze()
		}
		return set, err
	})
}

// openTrace fails only for the program's own choice of a file, as a profile does.
func (s *session) openTrace(given *settings) error {
	if given.trace == "" {
		return nil
	}
	counter, err := trace.NewCounter(given.trace)
	switch {
	case err == nil:
		s.trace = counter
	case given.traceNamed:
		return err
	default:
		s.warnings = append(s.warnings, fmt.Errorf("BLASTUNE_TRACE: %w", err))
	}
	return nil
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
	if err := h.checkOwn(); err != nil {
		return within("close", err)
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

// Warnings lists what may make calls slower than they could be, each with the reason: files
// that Open passed over, variants that should have served a call and could not be built or
// failed their self-test, and a cache that cannot be written. Calls may add to it.
func (h *Handle) Warnings() []error {
	if h.isZero() {
		return nil
	}
	return slices.Concat(h.profiles.Warnings, h.warnings, h.engine.Warnings())
}

// CacheDir is the folder in which the handle keeps program binaries; see [WithCacheDir]. It is
// empty if there is none.
func (h *Handle) CacheDir() string {
	if h.isZero() {
		return ""
	}
	return h.engine.CacheDir()
}

// ScratchHeld is the number of bytes of scratch memory that the handle holds.
func (h *Handle) ScratchHeld() int {
	if h.isZero() {
		return 0
	}
	return h.engine.ScratchHeld()
}
