package engine

import (
	"errors"
	"fmt"
	"sync"
	"sync/atomic"

	"github.com/blastune/blastune/cl"
	"github.com/blastune/blastune/internal/kernel/plan"
	"github.com/blastune/blastune/internal/runtime/staging"
	"github.com/blastune/blastune/kernels"
)

// Chooser lists the variants to try for a problem, best first. The families'
// defaults follow them.
type Chooser func(kernels.Device, kernels.Problem) []kernels.Variant

// Options configure an engine.
type Options struct {
	// Scratch limits the scratch memory, in bytes; see plan.DefaultScratch.
	Scratch int
	// CacheDir holds program binaries. If it is empty, none are kept.
	CacheDir string
	// Choose may be nil; see also [UseProfiles].
	Choose Chooser
	// Concurrent says that calls may come while others compile. The engine then takes more time
	// and memory for a compile, where that keeps it from holding them up.
	Concurrent bool
}

// Engine runs plans on one queue, in call order. It is safe from many goroutines.
type Engine struct {
	queue      *cl.Queue
	device     kernels.Device
	library    *library
	planner    *planner
	concurrent bool
	// latest is the plan that Choose gave last.
	latest atomic.Pointer[Prepared]
	// compiling counts the work that uses the library outside mu, and saving the
	// binaries that are on their way to the disk.
	compiling, saving sync.WaitGroup
	// closing is closed by Close, which ends the compiles that have not begun.
	closing chan struct{}

	mu      sync.Mutex
	closed  bool
	kernels map[kernelKey]*cl.Kernel
	chosen  map[plan.Request]*Prepared
	// jobs lists the requests whose programs are compiled in the background.
	jobs    map[plan.Request]*job
	scratch scratch
	// On an out-of-order queue, each command waits for last and replaces it.
	chained bool
	last    cl.Event
	// waits is reused, so that a call allocates nothing.
	waits []*cl.Event
}

// ErrClosed is the error of every call after Close.
var ErrClosed = fmt.Errorf("handle: %w", cl.ErrReleased)

// New makes an engine that takes its own reference to the queue.
func New(queue *cl.Queue, o Options) (*Engine, error) {
	if queue.Handle() == 0 {
		return nil, fmt.Errorf("queue: %w", cl.ErrReleased)
	}
	if err := CheckUsable(queue.Device()); err != nil {
		return nil, err
	}
	l, err := openLibrary(queue, o.CacheDir)
	if err != nil {
		return nil, err
	}
	return newEngine(queue, l, o)
}

// newEngine takes over a reference to the library.
func newEngine(queue *cl.Queue, l *library, o Options) (*Engine, error) {
	own, err := cl.AdoptQueue(queue.Handle())
	if err != nil {
		return nil, errors.Join(err, l.release())
	}
	device := l.describe()
	return &Engine{
		queue: own, device: device, library: l, planner: newPlanner(o.Choose), concurrent: o.Concurrent, closing: make(chan struct{}),
		kernels: map[kernelKey]*cl.Kernel{}, chosen: map[plan.Request]*Prepared{}, jobs: map[plan.Request]*job{},
		scratch: scratch{context: own.Context(), limit: min(o.Scratch, device.MaxBuffer)},
		chained: own.Properties()&cl.OutOfOrder != 0,
	}, nil
}

// Device describes the engine's device, with its probed capabilities.
func (e *Engine) Device() kernels.Device { return e.device }

// Queue lends the engine's queue.
func (e *Engine) Queue() *cl.Queue { return e.queue }

// Staging lends the pinned memory of the engine's context and device. It stays usable after Close.
func (e *Engine) Staging() *staging.Pool { return e.library.staging }

// CacheDir is the folder of the disk cache, or empty.
func (e *Engine) CacheDir() string { return e.library.cache.dir }

// ScratchHeld is the number of bytes of scratch memory that the engine holds.
func (e *Engine) ScratchHeld() int {
	e.mu.Lock()
	defer e.mu.Unlock()
	return e.scratch.held()
}

// Settle waits until the binaries of the programs that have run are on disk.
// Fetching a binary can make a CPU driver compile, which would disturb a timing.
func (e *Engine) Settle() { e.saving.Wait() }

// CacheError is the first failure to store a binary or a probe's outcome, if there was one.
func (e *Engine) CacheError() error {
	e.library.mu.Lock()
	defer e.library.mu.Unlock()
	if err := e.library.cacheError; err != nil {
		return fmt.Errorf("compiled programs cannot be stored (free some space, or set BLASTUNE_HOME to a writable folder): %w", err)
	}
	return nil
}

// beginCompile keeps the engine's library alive until e.compiling.Done is called.
func (e *Engine) beginCompile() error {
	e.mu.Lock()
	defer e.mu.Unlock()
	if e.closed {
		return ErrClosed
	}
	e.compiling.Add(1)
	return nil
}

// Close waits for the queue and for the compiles that a caller waits for, and releases
// what the engine holds. A compile in the background that has begun ends by itself.
func (e *Engine) Close() error {
	e.mu.Lock()
	if e.closed {
		e.mu.Unlock()
		return nil
	}
	e.closed = true
	close(e.closing)
	err := e.queue.Finish() // under the lock, for Tail
	e.mu.Unlock()
	e.compiling.Wait()
	e.saving.Wait()

	e.mu.Lock()
	defer e.mu.Unlock()
	for _, k := range e.kernels {
		err = errors.Join(err, k.Release())
	}
	e.latest.Store(nil)
	e.kernels, e.chosen, e.jobs = nil, nil, nil
	return errors.Join(err, e.scratch.release(), e.last.Release(), e.queue.Release(), e.library.release())
}
