package engine

import (
	"cmp"
	_ "embed"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/blastune/blastune/cl"
	"github.com/blastune/blastune/kernels"
)

//go:embed probe.cl
var probeSource string

// capabilities is what the probe has seen a GPU do. It is kept in the disk cache.
type capabilities struct {
	// MaxWorkGroup is the largest work-group that the simplest kernel may have.
	MaxWorkGroup int `json:"max_work_group"`
	// LocalMemory is the number of bytes that a kernel with inline PTX has filled and read
	// back. It is 0 if no such kernel runs.
	LocalMemory int `json:"local_memory,omitempty"`
	// These are the rates of the tensor cores, as multiples of the plain f32 rate.
	RateF64  float64 `json:"rate_f64,omitempty"`
	RateTF32 float64 `json:"rate_tf32,omitempty"`
	RateF16  float64 `json:"rate_f16,omitempty"`
}

const (
	// fastF64Rate is the rate from which f64 tensor cores can match plain cores at f32
	// gemm, since a kernel gets nearer to their peak.
	fastF64Rate = 0.75
	// fastSplitRate is the rate from which three products in a narrower type beat one in f32.
	fastSplitRate = 3.5
)

// addTo completes a driver's description of a device of the given NVIDIA architecture, or 0.
func (c capabilities) addTo(d kernels.Device, architecture int) kernels.Device {
	d.MaxWorkGroup = min(d.MaxWorkGroup, c.MaxWorkGroup)
	if c.LocalMemory > 0 && architecture > 0 {
		d.PTX, d.LocalMemory = architecture, c.LocalMemory
		d.FastFP64, d.FastTF32, d.FastF16 = c.RateF64 >= fastF64Rate, c.RateTF32 >= fastSplitRate, c.RateF16 >= fastSplitRate
	}
	return d
}

// probedDescription describes the library's device. If the probe cannot run, the portable
// families serve the device within the limits that its driver reports.
func (l *library) probedDescription() kernels.Device {
	d := Describe(l.device)
	if d.CPU {
		return d
	}
	architecture := ptxArchitecture(l.device.Info())
	if l.key.portable {
		architecture = 0
	}
	key := l.cacheKey(probeSource)
	var found capabilities
	if !l.cache.loadFinding(key, &found) || found.MaxWorkGroup < 1 {
		var err error
		if found, err = bounded(l.trialTime, func() (capabilities, error) { return l.probe(d, architecture) }); err != nil {
			l.probeError = fmt.Errorf("the probe of %s failed, so only portable kernels serve it: %w", d.Name, err)
			return d
		}
		// NVIDIA's driver gives one error for a kernel that cannot run and for a lack of memory,
		// so a device that seems to have no tensor cores is asked again by the next process.
		if architecture == 0 || found.RateTF32 > 0 {
			l.noteCacheError(l.cache.storeFinding(key, found))
		}
	}
	return found.addTo(d, architecture)
}

// probe tries the device on a private queue. An error is one that may pass, such as a lack
// of memory: what the device cannot do is left out of the result.
func (l *library) probe(d kernels.Device, architecture int) (found capabilities, err error) {
	queue, err := l.context.NewQueue(l.device, cl.Profiling)
	if err != nil {
		return found, err
	}
	defer queue.Release()
	p := prober{queue}
	if found.MaxWorkGroup, err = p.largestGroup(d.MaxWorkGroup); err != nil || architecture == 0 {
		return found, err
	}
	// NVIDIA's driver reports 48 KiB, and gives a static array what the hardware has.
	const hopper, hopperBytes, ampereBytes = 90, 224 << 10, 96 << 10
	sizes := []int{ampereBytes, d.LocalMemory}
	if architecture == hopper {
		sizes = slices.Insert(sizes, 0, hopperBytes)
	}
	for _, size := range sizes {
		if err = p.tryLocalMemory(size); err == nil {
			found.LocalMemory = size
			return found, unlessIncapable(p.measureRates(&found, d, architecture))
		}
		if unlessIncapable(err) != nil {
			return found, err
		}
	}
	return found, nil
}

var errWrongProbe = errors.New("the probe's result is wrong")

// unlessIncapable drops an error that only says what the device cannot do.
func unlessIncapable(err error) error {
	if isRefusal(err) || errors.Is(err, errWrongProbe) || errors.Is(err, cl.ErrOutOfResources) || errors.Is(err, cl.ErrInvalidWorkGroupSize) {
		return nil
	}
	return err
}

type prober struct{ queue *cl.Queue }

// build compiles the section of probe.cl that a macro selects.
func (p prober) build(macro string, value int) (*cl.Program, error) {
	return p.queue.Context().BuildProgram(fmt.Sprintf("#define %s %d\n%s", macro, value, probeSource), quiet, p.queue.Device())
}

// run launches a kernel on a copy of data, replaces data by the result, and gives the kernel's time.
func (p prober) run(program *cl.Program, name string, size cl.Range, data []uint32, args ...cl.Arg) (time.Duration, error) {
	k, err := program.NewKernel(name)
	if err != nil {
		return 0, err
	}
	defer k.Release()
	buffer, err := p.queue.Context().NewBufferFrom(cl.ReadWrite, cl.Bytes(data))
	if err != nil {
		return 0, err
	}
	defer buffer.Release()
	var done cl.Event
	defer done.Release()
	if err := p.queue.Launch(k, size, append([]cl.Arg{cl.BufferArg(buffer)}, args...), nil, &done); err != nil {
		return 0, err
	}
	if err := p.queue.Read(buffer, 0, cl.Bytes(data), nil); err != nil {
		return 0, err
	}
	times, err := done.Times()
	return times.End - times.Start, err
}

// largestGroup gives the driver's limit for a kernel that needs nothing. NVIDIA's driver
// reports too low a limit for every kernel, so there the device's own is tried.
func (p prober) largestGroup(deviceLimit int) (int, error) {
	program, err := p.build("PROBE_GROUPS", 1)
	if err != nil {
		return 0, err
	}
	defer program.Release()
	k, err := program.NewKernel("group_size")
	if err != nil {
		return 0, err
	}
	defer k.Release()
	info, err := k.Info(p.queue.Device())
	if err != nil || p.queue.Device().Info().ComputeMajor == 0 {
		return max(info.MaxWorkGroupSize, 1), err
	}
	sizes := make([]uint32, deviceLimit)
	if _, err := p.run(program, k.Name(), cl.Range1D(deviceLimit, deviceLimit), sizes); err != nil || int(slices.Min(sizes)) != deviceLimit {
		return info.MaxWorkGroupSize, unlessIncapable(err)
	}
	return deviceLimit, nil
}

// probeGroup is a work-group size that every device with inline PTX has.
const probeGroup = 256

func (p prober) tryLocalMemory(bytes int) error {
	words := make([]uint32, bytes/4)
	program, err := p.build("PROBE_LOCAL_WORDS", len(words))
	if err != nil {
		return err
	}
	defer program.Release()
	for i := range words {
		words[i] = uint32(len(words) - 1 - i)
	}
	if _, err := p.run(program, "reverse", cl.Range1D(probeGroup, probeGroup), words); err != nil {
		return err
	}
	for i, word := range words {
		if int(word) != i {
			return errWrongProbe
		}
	}
	return nil
}

// rateKernel is a kernel of probe.cl that measures a rate.
type rateKernel struct {
	name string
	// depth is the number of multiply-adds for each sum and step.
	depth int
	// steps makes it take some 0.1 ms where that type is fast.
	steps int
	rate  *float64
}

// measureRates times the tensor cores beside the plain ones. Cards of one architecture
// differ up to sixtyfold, so nothing is inferred from that.
func (p prober) measureRates(found *capabilities, d kernels.Device, architecture int) error {
	program, err := p.build("PROBE_RATES", architecture)
	if err != nil {
		return err
	}
	defer program.Release()
	var plain float64
	timed := []rateKernel{
		{name: "rate_f32", depth: 1, steps: 2048, rate: &plain},
		{name: "rate_tf32", depth: 8, steps: 1024, rate: &found.RateTF32},
		{name: "rate_f16", depth: 16, steps: 1024, rate: &found.RateF16},
	}
	if names, _ := program.KernelNames(); slices.Contains(names, "rate_f64") {
		timed = append(timed, rateKernel{name: "rate_f64", depth: 8, steps: 256, rate: &found.RateF64})
	}
	// The kernels take turns and the best round counts, since the clock rises meanwhile
	// and other work can only slow one down.
	const rounds, groupsPerUnit, sums = 7, 4, 32
	totals, best := make([]uint32, groupsPerUnit*d.ComputeUnits*probeGroup), make([]float64, len(timed))
	for range rounds {
		for i, k := range timed {
			took, err := p.run(program, k.name, cl.Range1D(len(totals), probeGroup), totals, cl.ScalarArg(uint32(k.steps)), cl.ScalarArg[float32](1))
			work := sums * k.depth * k.steps
			if err != nil || int(totals[0]) != work || took <= 0 {
				return cmp.Or(err, errWrongProbe)
			}
			best[i] = max(best[i], float64(work)/took.Seconds())
		}
	}
	for i, k := range timed {
		*k.rate = best[i] / best[0]
	}
	return nil
}
