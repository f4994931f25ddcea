package bench

import (
	_ "embed"
	"errors"
	"fmt"
	"math"

	"github.com/blastune/blastune/cl"
	"github.com/blastune/blastune/internal/formats/benchmark"
	"github.com/blastune/blastune/internal/runtime/engine"
	"github.com/blastune/blastune/internal/tuning/timing"
	"github.com/blastune/blastune/kernels"
)

//go:embed limits.cl
var limitsSource string

// probe runs small kernels over a buffer that no cache holds.
type probe struct {
	queue  *cl.Queue
	device kernels.Device
	buffer *cl.Buffer
	// load reads the whole buffer, and update also writes it.
	load, update *cl.Kernel
	sweep        cl.Range
	sweepArgs    []cl.Arg
	clock        *timing.Clock
	// flusher and its engine are made at the first flush.
	flusher *timing.Flusher
	engine  *engine.Engine
}

// MeasureLimits measures the limits that bear on the problems, on the device with the
// given number and description.
func MeasureLimits(index int, described kernels.Device, problems []kernels.Problem) (l benchmark.Limits, err error) {
	device, err := cl.DeviceByIndex(index)
	if err != nil {
		return l, err
	}
	context, err := cl.NewContext(device)
	if err != nil {
		return l, err
	}
	defer context.Release()
	queue, err := context.NewQueue(device, cl.Profiling)
	if err != nil {
		return l, err
	}
	defer queue.Release()
	p, err := newProbe(queue, described, new(timing.Clock))
	if err != nil {
		return l, err
	}
	l, err = p.limits(problems)
	return l, errors.Join(err, p.close())
}

// newProbe needs a queue with profiling, and calibrates the clock on it.
func newProbe(queue *cl.Queue, device kernels.Device, clock *timing.Clock) (*probe, error) {
	p := &probe{queue: queue, device: device, clock: clock}
	if err := clock.Calibrate(queue); err != nil {
		return nil, err
	}
	// GPU drivers report less cache than there is.
	size := 1 << 30
	if device.CPU {
		size = min(max(8*queue.Device().Info().CacheSize, 256<<20), size)
	}
	size = min(size, device.MaxBuffer, device.GlobalMemory/8)
	// A core streams through a run of its own; a GPU's work-items take turns.
	quarter, group := size/4/p.vectorSize(), p.groupSize()
	items := 16 * device.ComputeUnits
	if !device.CPU {
		items = quarter / group * group
	}
	count := quarter / max(items, 1)
	first, step := 1, items
	if device.CPU {
		first, step = count, 1
	}
	var err error
	if p.buffer, err = queue.Context().NewBuffer(cl.ReadWrite, 4*items*count*p.vectorSize()); err != nil {
		return nil, err
	}
	p.sweep = cl.Range1D(items, group)
	p.sweepArgs = []cl.Arg{cl.BufferArg(p.buffer), cl.ScalarArg(uint32(first)), cl.ScalarArg(uint32(step)), cl.ScalarArg(uint32(count))}
	var errs [3]error
	errs[0] = queue.Fill(p.buffer, 0, p.buffer.Size(), cl.Bytes([]float32{1.1, 1.2, 1.3, 1.4}), nil, nil)
	p.load, errs[1] = p.build("load", kernels.F32)
	p.update, errs[2] = p.build("update", kernels.F32)
	if err := errors.Join(errs[:]...); err != nil {
		return nil, errors.Join(err, p.close())
	}
	return p, nil
}

func (p *probe) vectorSize() int {
	if p.device.CPU {
		return min(max(p.device.VectorSize, 16), 64)
	}
	return 16
}

func (p *probe) groupSize() int {
	if p.device.CPU {
		return 1
	}
	return min(256, p.device.MaxWorkGroup)
}

func (p *probe) build(name string, precision kernels.Precision) (*cl.Kernel, error) {
	options := fmt.Sprintf("-DV=float%d", p.vectorSize()/4)
	if precision == kernels.F64 {
		options = fmt.Sprintf("-DFP64 -DV=double%d", p.vectorSize()/8)
	}
	if name == tensorKernel {
		options += " -DTENSOR"
	}
	program, err := p.queue.Context().BuildProgram(limitsSource, options)
	if err != nil {
		return nil, err
	}
	defer program.Release()
	return program.NewKernel(name)
}

// fastest gives the least time of some launches, by events.
func (p *probe) fastest(launches int, k *cl.Kernel, r cl.Range, args ...cl.Arg) (float64, error) {
	timer := timing.Timer{Clock: p.clock, Enqueue: func(s engine.Sync) error {
		if err := p.queue.Launch(k, r, args, nil, s.Done); err != nil {
			return err
		}
		return s.First.Set(s.Done)
	}}
	best := math.Inf(1)
	for range launches {
		seconds, err := timer.Once()
		if err != nil {
			return 0, err
		}
		if seconds > 0 {
			best = min(best, seconds)
		}
	}
	return best, nil
}

const (
	probeLaunches = 6
	tensorKernel  = "tensor"
)

// limits measures the bandwidth, and the arithmetic at the problems' precisions.
func (p *probe) limits(problems []kernels.Problem) (l benchmark.Limits, err error) {
	loading, loadErr := p.fastest(probeLaunches, p.load, p.sweep, p.sweepArgs...)
	updating, updateErr := p.fastest(probeLaunches, p.update, p.sweep, p.sweepArgs...)
	if err := errors.Join(loadErr, updateErr); err != nil {
		return l, err
	}
	l.Bandwidth, l.TensorCores = float64(p.buffer.Size())/min(loading, updating/2), p.device.PTX > 0
	for _, problem := range problems {
		rate, precision := &l.F32, kernels.F32
		if problem.Precision.Real() == kernels.F64 {
			rate, precision = &l.F64, kernels.F64
		}
		if *rate == 0 && err == nil {
			*rate, err = p.arithmetic(precision)
		}
	}
	return l, err
}

func (p *probe) arithmetic(precision kernels.Precision) (float64, error) {
	const (
		longEnough = 0.004
		maxPasses  = 1 << 24
	)
	// A work-item's multiply-adds in one pass.
	name, inPass := "multiply", 12*8*p.vectorSize()/precision.Size()
	if precision == kernels.F64 && p.device.FastFP64 {
		const warp = 32
		name, inPass = tensorKernel, 8*16*8*8/warp
	}
	k, err := p.build(name, precision)
	if err != nil {
		return 0, err
	}
	defer k.Release()
	group := p.groupSize()
	items := min(24*p.device.ComputeUnits, p.sweep.Global[0]/group) * group
	launch := func(launches, passes int) (float64, error) {
		return p.fastest(launches, k, cl.Range1D(items, group), cl.BufferArg(p.buffer), cl.ScalarArg(uint32(passes)), cl.ScalarArg(float32(0.5)))
	}
	passes := 1
	for seconds := 0.0; seconds < longEnough && passes < maxPasses && err == nil; {
		passes *= 4
		seconds, err = launch(2, passes)
	}
	if err != nil {
		return 0, err
	}
	seconds, err := launch(probeLaunches, passes)
	if err != nil {
		return 0, err
	}
	return 2 * float64(inPass) * float64(passes) * float64(items) / seconds, nil
}

// flush empties the device's caches, as the tuner does.
func (p *probe) flush() (err error) {
	if p.engine == nil {
		if p.engine, err = engine.New(p.queue, engine.Options{}); err != nil {
			return err
		}
	}
	if p.flusher == nil {
		if p.flusher, err = timing.NewFlusher(p.engine, p.clock); err != nil {
			return err
		}
	}
	return p.flusher.Flush()
}

func (p *probe) close() error {
	errs := []error{p.buffer.Release()}
	if p.flusher != nil {
		errs = append(errs, p.flusher.Release())
	}
	if p.engine != nil {
		errs = append(errs, p.engine.Close())
	}
	for _, k := range []*cl.Kernel{p.load, p.update} {
		if k != nil {
			errs = append(errs, k.Release())
		}
	}
	return errors.Join(errs...)
}
