package doctor

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/blastune/blastune/cl"
	"github.com/blastune/blastune/internal/runtime/engine"
	"github.com/blastune/blastune/internal/text/table"
	"github.com/blastune/blastune/internal/tuning/sampling"
	"github.com/blastune/blastune/kernels"
)

// noisy is the noise at which differences of a few percent get lost.
const noisy = 0.10

// checkDevice runs and times a kernel. It also describes the device as the runtime would.
func checkDevice(device *cl.Device) ([]Finding, kernels.Device) {
	if err := engine.CheckUsable(device); err != nil {
		cause, remedy, _ := strings.Cut(err.Error(), "; ")
		return []Finding{warning("device", cause, remedy)}, engine.Describe(device)
	}
	q, err := openQueue(device)
	if err != nil {
		return []Finding{failedProbe(device, err)}, engine.Describe(device)
	}
	defer q.Release()
	described, warnings := describe(q)
	times, err := probe(q, probeSource)
	if err != nil {
		return []Finding{failedProbe(device, err)}, described
	}
	info := device.Info()
	works := ok("device", "%s (%s) compiles a kernel and computes right", info.Name, info.Type)
	if !info.FP64 {
		works.Detail += "; it lacks f64 and c128"
	}
	findings := []Finding{works}
	for _, err := range warnings {
		findings = append(findings, warning("device", err.Error(), "update the driver, or report it with the file of \"tune doctor --bundle\""))
	}
	return append(findings, judgeTimer(times), judgeNoise(times, described.CPU)), described
}

func openQueue(device *cl.Device) (*cl.Queue, error) {
	context, err := cl.NewContext(device)
	if err != nil {
		return nil, err
	}
	defer context.Release()
	return context.NewQueue(device, cl.Profiling)
}

// describe includes the capabilities that only an engine's own probe finds.
func describe(q *cl.Queue) (_ kernels.Device, warnings []error) {
	e, err := engine.New(q, engine.Options{})
	if err != nil {
		return engine.Describe(q.Device()), []error{err}
	}
	defer e.Close()
	return e.Device(), e.Warnings()
}

func failedProbe(device *cl.Device, err error) Finding {
	fix := "update or reinstall the driver (PoCL also needs ld on PATH), and check that no other program holds the device"
	if errors.As(err, new(*cl.BuildError)) {
		fix = "reinstall the driver's compiler, and check that the driver can write its own cache (PoCL: POCL_CACHE_DIR)"
	}
	return failure("device", fmt.Errorf("%s: %w", device, err), fix)
}

// compareClocks gives the device's time over the host's. A busy host only adds to its own
// times, so the launch with the highest ratio is the one that counts.
func (t timings) compareClocks() (ratio float64, agree bool) {
	for i := range t.device {
		ratio = max(ratio, t.device[i]/t.host[i])
	}
	return ratio, ratio >= 0.5 && ratio <= 1.5
}

func judgeTimer(t timings) Finding {
	const fix = "update the driver; until then, \"tune run\" converts its times or takes the host's, which is less exact"
	if slices.Min(t.device) <= 0 {
		return warning("timer", "profiling events report zero or negative times", fix)
	}
	ratio, agree := t.compareClocks()
	if !agree {
		return warning("timer", fmt.Sprintf("profiling events report %.2g times what the host's clock does", ratio), fix)
	}
	return ok("timer", "profiling events report %.0f%% of the host's time for a launch", 100*ratio)
}

func judgeNoise(t timings, cpu bool) Finding {
	samples := t.device
	if _, agree := t.compareClocks(); !agree || slices.Min(samples) <= 0 {
		samples = t.host
	}
	noise := sampling.Noise(samples)
	detail := fmt.Sprintf("%d launches of %s vary by %.1f%% (interquartile range)",
		len(samples), table.Seconds(sampling.Median(samples).Value), 100*noise)
	switch {
	case noise < noisy:
		return ok("noise", "%s", detail)
	case cpu:
		return warning("noise", detail, "stop other programs and use the performance governor, or give \"tune run\" a larger --budget")
	}
	return warning("noise", detail, "stop other programs on the device and fix its clocks, or give \"tune run\" a larger --budget")
}
