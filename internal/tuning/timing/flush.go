package timing

import (
	"errors"
	"fmt"
	"math"
	"time"

	"github.com/blastune/blastune/cl"
	"github.com/blastune/blastune/internal/kernel/family"
	"github.com/blastune/blastune/internal/kernel/plan"
	"github.com/blastune/blastune/internal/runtime/engine"
	"github.com/blastune/blastune/internal/tuning/oracle"
	"github.com/blastune/blastune/internal/tuning/sampling"
	"github.com/blastune/blastune/kernels"
)

// sweepSource reads a word of every 32 bytes. Reading leaves no dirty lines, whose
// write-back the next kernel would pay for. The buffer holds no 1, so nothing is stored.
const sweepSource = family.Literal(`
__kernel void sweep(long from, long to, long run, __global uint* data, long data_at) {
  uint seen = 0;
  for (long start = from + get_global_id(0) * run; start < to; start += get_global_size(0) * run)
    for (long i = start; i < min(start + run, to); i++) seen |= data[8 * i];
  if (seen == 1) data[0] = 0;
}`)

const (
	sectorSize = 32
	// probeSize bytes, at the buffer's start, are read to see whether they are cached.
	probeSize = 4 << 20
	maxFlush  = 512 << 20
)

// Flusher empties a device's caches by reading a buffer that is larger than they are.
type Flusher struct {
	engine *engine.Engine
	clock  *Clock
	buffer *cl.Buffer
	// size is the number of bytes that a flush reads.
	size int
}

// NewFlusher measures how much must be read. The engine's queue must have profiling.
func NewFlusher(e *engine.Engine, c *Clock) (_ *Flusher, err error) {
	f := &Flusher{engine: e, clock: c, size: ColdBytes(e.Device())}
	if f.buffer, err = e.Queue().Context().NewBuffer(cl.ReadWrite, probeSize+f.size); err == nil {
		err = errors.Join(e.Queue().Fill(f.buffer, 0, f.buffer.Size(), []byte{2, 3, 5, 7}, nil, nil), e.Queue().Finish())
		if err == nil {
			f.size, err = flushSize(f.size, f.probeAfter)
		}
		if err != nil {
			err = errors.Join(err, f.Release())
		}
	}
	if err != nil {
		return nil, fmt.Errorf("preparing to empty the caches (free device memory, or time with warm caches): %w", err)
	}
	return f, nil
}

// ColdBytes is an amount of memory that outgrows the device's caches.
func ColdBytes(d kernels.Device) int {
	return max(min(maxFlush, d.MaxBuffer-probeSize, d.GlobalMemory/8), probeSize)
}

// Flush empties the caches, and waits for that.
func (f *Flusher) Flush() error { return f.evict(f.size) }

// Release frees the buffer.
func (f *Flusher) Release() error { return f.buffer.Release() }

// flushSize finds, without trusting the driver's figure, how many bytes empty the
// caches: four times the fewest after which a probe is about as slow as after the most.
func flushSize(most int, probeAfter func(bytes int) (float64, error)) (int, error) {
	warm, errWarm := probeAfter(0)
	cold, errCold := probeAfter(most)
	if err := errors.Join(errWarm, errCold); err != nil || cold < 1.15*warm {
		return most, err
	}
	// Going down, one noisy probe can only make the flush larger.
	size := most
	for ; size/2 >= probeSize; size /= 2 {
		seconds, err := probeAfter(size / 2)
		if err != nil {
			return 0, err
		}
		if seconds < warm+0.85*(cold-warm) {
			break
		}
	}
	return min(4*size, most), nil
}

// probeAfter times reading the probe, once some other bytes have been read since.
func (f *Flusher) probeAfter(bytes int) (float64, error) {
	samples := make([]float64, 5)
	for i := range samples {
		if _, err := f.read(0, probeSize); err != nil {
			return 0, err
		}
		err := f.evict(bytes)
		if err == nil {
			samples[i], err = f.read(0, probeSize)
		}
		if err != nil {
			return 0, err
		}
	}
	return sampling.Median(samples).Value, nil
}

func (f *Flusher) evict(bytes int) (err error) {
	if bytes > 0 {
		_, err = f.read(probeSize, probeSize+bytes)
	}
	return err
}

// read sweeps a range of bytes, and gives the time that it took in seconds.
func (f *Flusher) read(from, to int) (float64, error) {
	enqueue, err := reader(f.engine, f.buffer, from, to)
	if err != nil {
		return 0, err
	}
	return (&Timer{Clock: f.clock, Enqueue: enqueue}).Once()
}

func reader(e *engine.Engine, buffer *cl.Buffer, from, to int) (enqueue func(engine.Sync) error, _ error) {
	prepared, err := oracle.PreparePass(e, (to-from)/sectorSize, func(steps *plan.Plan, groups, local, run int) {
		steps.Launch(sweepSource, "sweep", groups, local, plan.Long(from/sectorSize), plan.Long(to/sectorSize), plan.Long(run), plan.Ref{Size: 4})
	})
	call := engine.Call{Operands: [plan.MaxOperands]engine.Operand{{Buffer: buffer}}}
	return func(s engine.Sync) error { return e.Run(prepared, &call, s) }, err
}

// LaunchCost measures what one launch costs a caller that enqueues many in a row, in
// seconds. No plan can be called faster than its launches can be enqueued.
func LaunchCost(e *engine.Engine) (float64, error) {
	// The fastest batch counts. Sampling lasts long enough to outlast a few slow milliseconds of the host.
	const minBatches, launches, minDuration = 6, 32, 50 * time.Millisecond
	buffer, err := e.Queue().Context().NewBuffer(cl.ReadWrite, sectorSize)
	if err != nil {
		return 0, err
	}
	defer buffer.Release()
	enqueue, err := reader(e, buffer, 0, 0)
	least, began := math.Inf(1), time.Now()
	for batch := 0; (batch < minBatches || time.Since(began) < minDuration) && err == nil; batch++ {
		start := time.Now()
		for n := 0; n < launches && err == nil; n++ {
			err = enqueue(engine.Sync{})
		}
		err = errors.Join(err, e.Queue().Finish())
		least = min(least, time.Since(start).Seconds()/launches)
	}
	return least, err
}
