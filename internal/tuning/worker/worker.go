package worker

import (
	"errors"
	"fmt"
	"os"

	"github.com/blastune/blastune/cl"
	"github.com/blastune/blastune/internal/kernel/plan"
	"github.com/blastune/blastune/internal/runtime/engine"
	"github.com/blastune/blastune/internal/tuning/custom"
	"github.com/blastune/blastune/internal/tuning/timing"
	"github.com/blastune/blastune/kernels"
)

// worker does a session's jobs, in a process of its own. It releases nothing at
// the end: the session kills it.
type worker struct {
	*link
	settings
	device kernels.Device
	// engines has one engine for each queue.
	engines    []*engine.Engine
	pool       pool
	residents  residents
	cases      []*custom.Resident
	clock      timing.Clock
	calibrated bool
	flusher    *timing.Flusher
	blockers   map[*engine.Engine]*timing.Blocker
	// programs numbers the programs that jobs have used.
	programs map[plan.Source]int
	// screened holds the keys of the programs and variants that have passed the screening here.
	screened map[string]bool
}

// maxPrograms bounds the programs that pile up in a worker.
const maxPrograms = 600

func (w *worker) serve(r request) (end reply, err error) {
	switch r.Action {
	case doOpen:
		err = w.open(r.Settings)
		return reply{Device: w.device}, err
	case doCalibrate:
		end.Calibration, err = w.calibration()
		return end, err
	case doTrial, doSweep, doRounds:
		if err := w.calibrate(); err != nil {
			return end, err
		}
	}
	runs := make([]*run, len(r.Jobs))
	for i, job := range r.Jobs {
		runs[i] = w.newRun(job, r.Ahead)
		runs[i].shallow = r.Shallow
	}
	switch first := runs[0]; r.Action {
	case doSweep:
		return end, w.sweep(runs, r.Budget, r.Patience)
	case doMix:
		end.Results, err = w.mix(runs, r.Passes, r.Budget)
		return end, err
	case doRounds:
		rounds(runs, r.Budget)
	case doTrial:
		first.try(first.trial)
	case doVerify:
		first.try(first.verify)
	case action(Compile):
		first.try(first.compileAhead)
	case action(CompileAwkward):
		first.try(first.compileCases)
	case action(CheckAwkward):
		first.try(first.checkAwkward)
	case action(CheckOwnShape):
		first.try(first.verifyOwnShape)
		w.residents.releaseAll() // the session counts on this memory for the next task
		w.recycle(first.job)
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

// notePrograms gives the programs' numbers.
func (w *worker) notePrograms(programs []plan.Source) []int {
	numbers := make([]int, len(programs))
	for i, source := range programs {
		if w.programs[source] == 0 {
			w.programs[source] = len(w.programs) + 1
		}
		numbers[i] = w.programs[source]
	}
	return numbers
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
	w.settings, w.device = s, w.engines[0].Device()
	w.programs, w.screened = map[plan.Source]int{}, map[string]bool{}
	w.blockers = map[*engine.Engine]*timing.Blocker{}
	room := w.device.GlobalMemory / 4
	if w.device.CPU {
		room = min(room, 1<<30, s.Memory/2)
	}
	w.pool = pool{engine: w.engines[0], room: room, arenas: map[arenaKind]*arena{}}
	w.residents = residents{engine: w.engines[0], room: room / 2}
	return nil
}

// cachesItself reports whether the driver shares compiled kernels between
// processes. PoCL does, and asking it for a binary compiles every kernel again.
func cachesItself(device *cl.Device) bool {
	return device.Info().Platform == "Portable Computing Language" && os.Getenv("POCL_KERNEL_CACHE") != "0"
}
