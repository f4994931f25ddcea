package measure

import (
	"errors"
	"fmt"

	"github.com/blastune/blastune/cl"
	"github.com/blastune/blastune/internal/kernel/family"
	"github.com/blastune/blastune/internal/kernel/plan"
	"github.com/blastune/blastune/internal/runtime/engine"
	"github.com/blastune/blastune/internal/tuning/oracle"
	"github.com/blastune/blastune/internal/tuning/sampling"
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

// flusher empties a device's caches by reading a buffer that is larger than they are.
type flusher struct {
	engine *engine.Engine
	clock  *clock
	buffer *cl.Buffer
	// size is the number of bytes that a flush reads.
	size int
}

// flush gives what to do before a sample: nothing, unless caches are to be cold.
func (w *worker) flush() (func() error, error) {
	if !w.Cold {
		return func() error { return nil }, nil
	}
	if w.flusher == nil {
		f, err := newFlusher(w.engines[0], &w.clock)
		if err != nil {
			return nil, fmt.Errorf("preparing to empty the caches (free device memory, or time with warm caches): %w", err)
		}
		w.flusher = f
	}
	return func() error { return w.flusher.evict(w.flusher.size) }, nil
}

func newFlusher(e *engine.Engine, c *clock) (f *flusher, err error) {
	d := e.Device()
	f = &flusher{engine: e, clock: c, size: max(min(maxFlush, d.MaxBuffer-probeSize, d.GlobalMemory/8), probeSize)}
	if f.buffer, err = e.Queue().Context().NewBuffer(cl.ReadWrite, probeSize+f.size); err != nil {
		return nil, err
	}
	if err := errors.Join(e.Queue().Fill(f.buffer, 0, f.buffer.Size(), []byte{2, 3, 5, 7}, nil, nil), e.Queue().Finish()); err != nil {
		return nil, err
	}
	f.size, err = flushSize(f.size, f.probeAfter)
	return f, err
}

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
func (f *flusher) probeAfter(bytes int) (float64, error) {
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

func (f *flusher) evict(bytes int) (err error) {
	if bytes > 0 {
		_, err = f.read(probeSize, probeSize+bytes)
	}
	return err
}

// read sweeps a range of bytes, and gives the time that it took in seconds.
func (f *flusher) read(from, to int) (float64, error) {
	groups, local, run := oracle.Sweep(f.engine.Device(), (to-from)/sectorSize)
	var steps plan.Plan
	steps.Launch(sweepSource, "sweep", groups, local, plan.Long(from/sectorSize), plan.Long(to/sectorSize), plan.Long(run), plan.Ref{Size: 4})
	prepared, err := f.engine.PreparePlan(steps)
	if err != nil {
		return 0, err
	}
	call := engine.Call{Operands: [plan.MaxOperands]engine.Operand{{Buffer: f.buffer}}}
	t := timer{clock: f.clock, batch: 1, enqueue: func(s engine.Sync) error { return f.engine.Run(prepared, &call, s) }}
	took, err := t.timeBatch()
	return took.Seconds(), err
}
