package timing

import (
	"errors"
	"fmt"
	"time"

	"github.com/blastune/blastune/cl"
	"github.com/blastune/blastune/internal/kernel/family"
	"github.com/blastune/blastune/internal/kernel/plan"
	"github.com/blastune/blastune/internal/runtime/engine"
	"github.com/blastune/blastune/kernels"
)

// blockSource takes time in proportion to its steps. Storing x keeps the compiler from dropping them.
const blockSource = family.Literal(`
__kernel void block(float steps, __global uint* data, long data_at) {
  uint x = 3;
  for (int i = 0; i < (int)steps; i++) x = x * x + 2;
  data[0] = x;
}`)

// A Blocker keeps a GPU busy while the host enqueues a sample, as nvbench's blocking kernel does.
//
// A short kernel ends before the host has enqueued the next. Without a blocker its time is
// therefore the host's, which doubles when compilers load the other cores:
//
//	host     |enqueue|enqueue|enqueue|
//	without          |run|   |run|   |run|
//	with     |--------- block ---------|run|run|run|
//
// OpenCL has no way to end a kernel from the host, so its length follows the recent enqueues.
type Blocker struct {
	engine   *engine.Engine
	clock    *Clock
	buffer   *cl.Buffer
	prepared *engine.Prepared
	// steps is the kernel's length for each launch that is to wait.
	steps float64
	// misses counts the latest blocks that all ended too soon.
	misses int
}

const (
	// On a fast GPU, firstSteps take about as long as an enqueue, and mostSteps a few milliseconds.
	leastSteps, firstSteps, mostSteps = 100, 5000, 1 << 20
	// The length rises after a miss and falls after a hit, so that about one block in twenty is a miss.
	afterMiss, afterHit = 1.5, 0.98
	// After mostMisses in a row, the driver is taken to wait in its enqueues, so that no block can help.
	mostMisses = 30
)

// NewBlocker makes one for an engine whose queue has profiling.
func NewBlocker(e *engine.Engine, c *Clock) (_ *Blocker, err error) {
	b := &Blocker{engine: e, clock: c, steps: firstSteps}
	var steps plan.Plan
	steps.Launch(blockSource, "block", 1, 1, plan.Scalar{Precision: kernels.F32}, plan.Ref{Size: 4})
	if b.prepared, err = e.PreparePlan(steps); err == nil {
		b.buffer, err = e.Queue().Context().NewBuffer(cl.ReadWrite, 4)
	}
	if err != nil {
		return nil, fmt.Errorf("preparing to time short kernels: %w", err)
	}
	return b, nil
}

// Release frees the blocker's buffer.
func (b *Blocker) Release() error { return b.buffer.Release() }

// usable is false for a nil Blocker, after too many misses, and where times come from the
// host's clock, which would include the blocking kernel.
func (b *Blocker) usable() bool { return b != nil && !b.clock.stopped && b.misses < mostMisses }

// during calls enqueue, which makes so many launches, behind a block. It reports whether
// the block outlasted it.
func (b *Blocker) during(launches int, enqueue func() error) (held bool, err error) {
	var block cl.Event
	defer block.Release()
	call := engine.Call{Operands: [plan.MaxOperands]engine.Operand{{Buffer: b.buffer}}}
	// The block's own enqueue counts as one more launch.
	call.Scalars[0] = complex(min(b.steps*float64(launches+1), mostSteps), 0)
	start := time.Now()
	if err := errors.Join(b.engine.Run(b.prepared, &call, engine.Sync{Done: &block}), enqueue()); err != nil {
		return false, err
	}
	enqueueing := time.Since(start)
	if err := block.Wait(); err != nil {
		return false, err
	}
	blocked, err := b.clock.Between(&block, &block, 0)
	if blocked > enqueueing {
		b.steps, b.misses = max(b.steps*afterHit, leastSteps), 0
	} else {
		b.steps, b.misses = min(b.steps*afterMiss, mostSteps), b.misses+1
	}
	return b.misses == 0, err
}
