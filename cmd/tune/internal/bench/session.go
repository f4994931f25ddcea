package bench

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/blastune/blastune/cl"
	"github.com/blastune/blastune/cmd/tune/internal/bench/peers"
	"github.com/blastune/blastune/internal/formats/benchmark"
	"github.com/blastune/blastune/internal/fsutil/home"
	"github.com/blastune/blastune/internal/runtime/engine"
	"github.com/blastune/blastune/internal/tuning/timing"
	"github.com/blastune/blastune/internal/version"
	"github.com/blastune/blastune/kernels"
)

// session is a run on one device.
type session struct {
	// clock reads the events of the queue with profiling.
	clock timing.Clock
	Options
	run *benchmark.Run
	// Whole calls run on a plain queue, since profiling adds to a launch's cost.
	queue, profiling *cl.Queue
	memory           *peers.OpenCL
	probe            *probe
	impls            []*impl
	// hostFiller is read to flush the host's caches, where the device is not the host.
	hostFiller []byte
}

// Run times the problems on the device with the given number. It prints and
// stores each as it ends, so an interrupted run keeps what it has done. A baseline
// that fails is a line of the output; if Blastune fails, Run goes on and returns
// that error at the end.
func Run(ctx context.Context, device int, problems []kernels.Problem, o Options, out Printer) error {
	s := &session{Options: o}
	defer s.close()
	if err := s.open(device, problems, out); err != nil {
		return err
	}
	out.Begin(s.run)
	folder, storeErr := home.Results()
	path := benchmark.NewPath(folder, s.run)
	var errs []error
	for i, p := range problems {
		out.Progress(fmt.Sprintf("[%d/%d] %s", i+1, len(problems), p))
		outcomes, err := s.compare(ctx, p)
		if err != nil {
			errs = append(errs, fmt.Errorf("%s: %w", p, err))
		}
		if ctx.Err() != nil {
			break
		}
		if len(outcomes) == 0 {
			continue
		}
		for _, outcome := range outcomes {
			s.run.Results = append(s.run.Results, outcome.Result)
		}
		out.Problem(outcomes)
		if storeErr == nil {
			storeErr = benchmark.Save(path, s.run)
		}
	}
	out.End(s.run)
	if storeErr != nil {
		out.Progress(fmt.Sprintf("warning: the run was not stored: %v", storeErr))
	} else if len(s.run.Results) > 0 {
		out.Progress("stored in " + path)
	}
	if s.Tolerance != nil && ctx.Err() == nil {
		errs = append(errs, checkSlower(s.run, *s.Tolerance))
	}
	return errors.Join(errs...)
}

func (s *session) open(index int, problems []kernels.Problem, out Printer) error {
	device, err := cl.DeviceByIndex(index)
	if err != nil {
		return err
	}
	s.run = &benchmark.Run{
		Started: time.Now(), Tool: "tune " + version.String(), Command: s.Command,
		Device: engine.Describe(device), ColdCache: s.Cold, Calls: s.Calls, BackToBack: s.BackToBack,
	}
	context, err := cl.NewContext(device)
	if err != nil {
		return err
	}
	defer context.Release()
	if s.queue, err = context.NewQueue(device, 0); err != nil {
		return err
	}
	if s.profiling, err = context.NewQueue(device, cl.Profiling); err != nil {
		return err
	}
	if s.memory, err = peers.NewOpenCL(s.queue); err != nil {
		return err
	}
	if err := s.openImpls(s.baselines(s.run.Device, problems)); err != nil {
		return err
	}
	handle := s.impls[0].ours().handle
	for _, warning := range handle.Warnings() {
		out.Progress(fmt.Sprintf("warning: %v", warning))
	}
	s.run.Device = handle.Device()
	// The limits come first, since finding them also wakes a GPU's clocks.
	if err := s.findLimits(problems, out); err != nil {
		return err
	}
	s.timeEmptyLaunches()
	return nil
}

// findLimits keeps the probe if it is to flush the caches.
func (s *session) findLimits(problems []kernels.Problem, out Printer) (err error) {
	if s.probe, err = newProbe(s.profiling, s.run.Device, &s.clock); err == nil {
		if remark := s.clock.Remark(); remark != "" {
			out.Progress("warning: " + remark)
		}
		s.run.Limits, err = s.probe.limits(problems)
	}
	switch {
	case err != nil && s.Cold:
		return fmt.Errorf("cannot flush the caches: %w; leave out --cache cold", err)
	case err != nil:
		out.Progress(fmt.Sprintf("warning: a limit of the device is unknown: %v", err))
	case !s.Cold:
		err, s.probe = s.probe.close(), nil
		return err
	}
	return nil
}

// close releases what open has made. The results are out by now, and a failure
// here would not change them.
func (s *session) close() {
	for _, i := range s.impls {
		_ = i.library.Close()
	}
	if s.probe != nil {
		_ = s.probe.close()
	}
	if s.memory != nil {
		_ = s.memory.Close()
	}
	for _, q := range []*cl.Queue{s.queue, s.profiling} {
		if q != nil {
			_ = q.Release()
		}
	}
}

// onDevice reports whether an implementation runs on the session's device.
func (s *session) onDevice(i *impl) bool { return i.Name != openblas || s.run.Device.CPU }
