package engine

import (
	"errors"
	"fmt"
	"sync"

	"github.com/blastune/blastune/cl"
	"github.com/blastune/blastune/internal/kernel/plan"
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
	// Choose may be nil.
	Choose Chooser
}

// Engine runs plans on one queue, in call order. It is safe from many goroutines.
type Engine struct {
	queue  *cl.Queue
	device kernels.Device
	choose Chooser
	cache  binaryCache
	saving sync.WaitGroup

	mu        sync.Mutex
	closed    bool
	programs  map[plan.Source]*program
	chosen    map[plan.Request]*Prepared
	latest    *Prepared
	latestFor plan.Request
	scratch   scratch
	// On an out-of-order queue, each command waits for last and replaces it.
	chained bool
	last    cl.Event
	// waits is reused, so that a call allocates nothing.
	waits []*cl.Event
}

// New makes an engine that takes its own reference to the queue.
func New(queue *cl.Queue, o Options) (*Engine, error) {
	if queue.Handle() == 0 {
		return nil, fmt.Errorf("queue: %w", cl.ErrReleased)
	}
	own, err := cl.AdoptQueue(queue.Handle())
	if err != nil {
		return nil, err
	}
	e := &Engine{
		queue: own, device: Describe(own.Device()), choose: o.Choose, cache: binaryCache{o.CacheDir, cacheLimit},
		programs: map[plan.Source]*program{}, chosen: map[plan.Request]*Prepared{},
		chained: own.Properties()&cl.OutOfOrder != 0,
	}
	e.scratch = newScratch(own.Context(), o.Scratch, e.device.MaxBuffer)
	e.probe()
	return e, nil
}

// Device describes the engine's device, with its probed capabilities.
func (e *Engine) Device() kernels.Device { return e.device }

// Queue lends the engine's queue.
func (e *Engine) Queue() *cl.Queue { return e.queue }

// ScratchHeld is the number of bytes of scratch memory that the engine holds.
func (e *Engine) ScratchHeld() int {
	e.mu.Lock()
	defer e.mu.Unlock()
	return e.scratch.held()
}

// Settle waits until the binaries of the programs that have run are on disk.
// Fetching a binary can make a CPU driver compile, which would disturb a timing.
func (e *Engine) Settle() { e.saving.Wait() }

// Close waits for the queue, and releases what the engine holds.
func (e *Engine) Close() error {
	e.mu.Lock()
	defer e.mu.Unlock()
	if e.closed {
		return nil
	}
	e.closed = true
	err := e.queue.Finish()
	e.Settle()
	for _, p := range e.programs {
		err = errors.Join(err, p.release())
	}
	e.programs, e.chosen, e.latest = nil, nil, nil
	return errors.Join(err, e.scratch.release(), e.last.Release(), e.queue.Release())
}

// ErrClosed is the error of every call after Close.
var ErrClosed = fmt.Errorf("handle: %w", cl.ErrReleased)
