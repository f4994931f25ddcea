package doctor

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"runtime"
	"slices"
	"time"

	"github.com/blastune/blastune/cl"
	"github.com/blastune/blastune/internal/kernel/plan"
	"github.com/blastune/blastune/internal/kernel/registry"
	"github.com/blastune/blastune/internal/runtime/engine"
	"github.com/blastune/blastune/internal/text/table"
	"github.com/blastune/blastune/internal/tuning/selection"
	"github.com/blastune/blastune/internal/version"
	"github.com/blastune/blastune/kernels"
	"github.com/blastune/blastune/measure"
)

// Bundle is what a maintainer needs to support a device without having it. It holds
// nothing of the user's: no path, profile, workload or kernel.
type Bundle struct {
	Version  string         `json:"blastune_version"`
	System   string         `json:"system"`
	Findings []Finding      `json:"findings"`
	Devices  []DeviceReport `json:"devices"`
}

// DeviceReport describes a device, and how the default kernels fare on it.
type DeviceReport struct {
	Index    int             `json:"index"`
	Platform cl.PlatformInfo `json:"platform"`
	// Reported is what the driver says, and Probed what the kernel families are told.
	Reported cl.DeviceInfo  `json:"reported"`
	Probed   kernels.Device `json:"probed"`
	// Error says why the checks are missing or incomplete.
	Error  string        `json:"error,omitempty"`
	Checks []KernelCheck `json:"checks"`
}

// KernelCheck is the trial of a problem's default variant.
type KernelCheck struct {
	Problem kernels.Problem `json:"problem"`
	Variant kernels.Variant `json:"variant"`
	Status  measure.Status  `json:"status"`
	Message string          `json:"message,omitempty"`
	Seconds float64         `json:"seconds,omitempty"`
	// Programs is given for a variant that failed.
	Programs []Program `json:"programs,omitempty"`
}

// Program is a generated source, with what the driver's compiler says of it.
type Program struct {
	Source   string `json:"source"`
	Options  string `json:"options,omitempty"`
	BuildLog string `json:"build_log"`
}

// WriteBundle tries default kernels on the devices, and writes a bundle with the findings of
// [Run] to path. Without specs, as in [selection.Flags.Expand], it tries every routine. The
// error counts the kernels that failed.
func WriteBundle(ctx context.Context, path string, devices []selection.Device, specs []string, findings []Finding, progress io.Writer) error {
	b := &Bundle{Version: version.String(), System: runtime.GOOS + "/" + runtime.GOARCH}
	for _, f := range findings {
		// These are about the user's own files.
		if !slices.Contains([]string{"profiles", "results", "cache"}, f.Check) {
			f.Detail, f.Fix = withoutPaths(f.Detail), withoutPaths(f.Fix)
			b.Findings = append(b.Findings, f)
		}
	}
	for _, d := range devices {
		device, err := cl.DeviceByIndex(d.Index)
		if err != nil {
			return err
		}
		b.Devices = append(b.Devices, DeviceReport{
			Index: d.Index, Platform: device.Platform().Info(), Reported: device.Info(), Probed: d.Device, Error: "the checks did not end",
		})
	}
	// This shows at once if the file cannot be written, and leaves the description if a driver crashes.
	if err := b.write(path); err != nil {
		return err
	}
	var failures []error
	for i := range b.Devices {
		report := &b.Devices[i]
		err := report.check(ctx, specs, progress)
		if report.Error = ""; err != nil {
			report.Error = withoutPaths(err.Error())
		} else if failed := report.failed(); failed > 0 {
			err = fmt.Errorf("%d of %d kernels failed on device %d", failed, len(report.Checks), report.Index)
		}
		failures = append(failures, err)
	}
	if err := b.write(path); err != nil {
		return err
	}
	fmt.Fprintf(progress, "The bundle is in %s\n", table.Plain(path))
	return errors.Join(failures...)
}

func (b *Bundle) write(path string) error {
	text, err := json.MarshalIndent(b, "", "  ")
	if err == nil {
		err = os.WriteFile(path, append(text, '\n'), 0o666)
	}
	if err != nil {
		return fmt.Errorf("the bundle cannot be written to %s; choose another file: %w", path, err)
	}
	return nil
}

func (r *DeviceReport) failed() (count int) {
	for _, c := range r.Checks {
		if c.Status != measure.OK {
			count++
		}
	}
	return count
}

// BundleProblems lists what a bundle tries on a device: the problems that specs name or else, at
// a small size, gemm in every precision and each other routine in one.
func BundleProblems(d kernels.Device, specs []string) ([]kernels.Problem, error) {
	const edge = 256
	small := selection.Defaults{Shapes: func(_ kernels.Device, op kernels.Op) []kernels.Shape {
		return []kernels.Shape{selection.Square(op, edge)}
	}}
	if len(specs) > 0 {
		return new(selection.Flags).Expand(specs, d, small)
	}
	all, err := (&selection.Flags{Ops: []string{"all"}}).Problems(d, small)
	var problems []kernels.Problem
	for _, p := range all {
		covered := slices.ContainsFunc(problems, func(other kernels.Problem) bool {
			return other.Op == p.Op && (p.Op != kernels.Gemm || other.Precision == p.Precision)
		})
		if !covered {
			problems = append(problems, p)
		}
	}
	return problems, err
}

// check tries the defaults in a worker process, which a faulty kernel may crash or hang.
func (r *DeviceReport) check(ctx context.Context, specs []string, progress io.Writer) error {
	device, err := cl.DeviceByIndex(r.Index)
	if err != nil || engine.Unusable(r.Reported) != "" {
		return err // the findings say why it is unusable
	}
	// Some drivers compile at a kernel's first launch.
	session, err := measure.Open(ctx, measure.Options{Device: r.Index, Timeout: time.Minute})
	if err != nil {
		return err
	}
	defer session.Close()
	r.Probed = session.Device()
	problems, err := BundleProblems(r.Probed, specs)
	if err != nil {
		return err
	}
	for i, p := range problems {
		c := KernelCheck{Problem: p}
		c.Variant, _ = registry.Default(r.Probed, p) // without one, the trial says what is wrong
		result, err := session.Trial(ctx, measure.Job{Problem: p, Variant: c.Variant}, 0)
		if err != nil {
			return err
		}
		c.Status, c.Message, c.Seconds = result.Status, withoutPaths(result.Message), result.Seconds
		if c.Status != measure.OK {
			// A compiler that has crashed or hung a worker would do the same here.
			c.Programs = programsOf(device, r.Probed, c, c.Status != measure.Crashed && c.Status != measure.TimedOut)
		}
		r.Checks = append(r.Checks, c)
		fmt.Fprintf(progress, "%d/%d %s: %s\n", i+1, len(problems), p, c.Status)
	}
	return nil
}

// programsOf lists the sources that a check's variant launches itself, and builds them if asked to.
func programsOf(device *cl.Device, d kernels.Device, c KernelCheck, build bool) (programs []Program) {
	steps, _ := registry.Plan(d, plan.Dense(c.Problem), c.Variant) // the check's message says why there is none
	var seen []plan.Source
	for _, step := range steps.Steps {
		launch, ok := step.(plan.Launch)
		if !ok || slices.Contains(seen, launch.Source) {
			continue
		}
		seen = append(seen, launch.Source)
		var p Program
		if o, ok := launch.Source.(plan.Optioner); ok {
			p.Options = o.Options()
		}
		var err error
		if p.Source, err = launch.Source.Text(); err == nil && build {
			p.BuildLog, err = buildLog(device, p)
		}
		if err != nil {
			p.BuildLog = err.Error()
		}
		p.BuildLog = withoutPaths(p.BuildLog)
		programs = append(programs, p)
	}
	return programs
}

// buildLog gives a compiler's messages whole; a worker's message has only their start.
func buildLog(device *cl.Device, p Program) (string, error) {
	context, err := cl.NewContext(device)
	if err != nil {
		return "", err
	}
	defer context.Release()
	program, err := context.BuildProgram(p.Source, p.Options)
	if err != nil {
		return "", err
	}
	defer program.Release()
	return program.BuildLog(device)
}
