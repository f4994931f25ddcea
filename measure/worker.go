package measure

import (
	"errors"
	"fmt"
	"os"

	"github.com/blastune/blastune/cl"
	"github.com/blastune/blastune/internal/kernel/plan"
	"github.com/blastune/blastune/internal/runtime/engine"
	"github.com/blastune/blastune/internal/tuning/custom"
	"github.com/blastune/blastune/kernels"
)

// worker does a session's jobs, in a process of its own. It releases nothing at
// the end: the session kills it.
type worker struct {
	*link
	settings
	device kernels.Device
	// engines has one engine for each queue.
	engines   []*engine.Engine
	residents residents
	cases     []*custom.Resident
	clock     clock
	flusher   *flusher
	// trusted holds the time of one run of each job that has passed a trial's checks here.
	trusted map[string]float64
}

func (w *worker) serve(r request) (end reply, err error) {
	if r.Action == doOpen {
		err = w.open(r.Settings)
		return reply{Device: w.device}, err
	}
	runs := make([]*run, len(r.Jobs))
	for i, job := range r.Jobs {
		runs[i] = w.newRun(job, r.Ahead)
	}
	switch first := runs[0]; r.Action {
	case doCompile:
		first.try(first.compileAhead)
	case doCompileCases:
		first.try(first.compileCases)
	case doTrial:
		first.try(func() error { return first.trial(r.Best) })
	case doVerify:
		first.try(first.verify)
	case doRounds:
		rounds(runs, r.Budget)
	default:
		return end, fmt.Errorf("the worker knows no action %q", r.Action)
	}
	for _, run := range runs {
		// The next job may be timed, and fetching a binary can compile.
		w.begin(compiling, compileLimit)
		if !run.result.spoilsWorker() {
			run.engine.Settle()
		}
		end.Results, err = append(end.Results, run.result), errors.Join(err, run.fatal)
	}
	return end, err
}

func (w *worker) open(s settings) error {
	device, err := cl.DeviceByIndex(s.Device)
	if err != nil {
		return err
	}
	properties := cl.Profiling
	if s.OutOfOrder {
		if device.Info().QueueProperties&cl.OutOfOrder == 0 {
			return fmt.Errorf("%s has no out-of-order queues: use in-order ones", device)
		}
		properties |= cl.OutOfOrder
	}
	context, err := cl.NewContext(device)
	if err != nil {
		return err
	}
	if cachesItself(device) {
		s.CacheDir = ""
	}
	for range s.Queues {
		queue, err := context.NewQueue(device, properties)
		if err != nil {
			return err
		}
		e, err := engine.New(queue, engine.Options{Scratch: plan.DefaultScratch, CacheDir: s.CacheDir, Choose: w.choose})
		if err != nil {
			return err
		}
		w.engines = append(w.engines, e)
	}
	w.settings, w.device, w.trusted = s, w.engines[0].Device(), map[string]float64{}
	w.residents.engine = w.engines[0]
	return nil
}

// cachesItself reports whether the driver shares compiled kernels between
// processes. PoCL does, and asking it for a binary compiles every kernel again.
func cachesItself(device *cl.Device) bool {
	return device.Info().Platform == "Portable Computing Language" && os.Getenv("POCL_KERNEL_CACHE") != "0"
}
