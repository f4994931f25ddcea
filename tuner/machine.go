package tuner

import (
	"context"
	"runtime"
	"sync"
	"sync/atomic"
	"time"

	"github.com/blastune/blastune/internal/tuning/worker"
	"github.com/blastune/blastune/kernels"
)

// machine is all that a run knows of its device and of time. Most methods are those of
// [worker.Session]. Tests supply a simulated one.
type machine interface {
	Now() time.Time
	// Cores is the number of the host's cores, which share the work of a check.
	Cores() int
	// Overlap calls measure and plan, at the same time if planning cannot disturb the
	// timing. Plan may ask whether measure has returned.
	Overlap(measure func(), plan func(measured func() bool))

	Device() kernels.Device
	Compilers() int
	Memory() int
	Fits(kernels.Problem) error
	Calibrate(context.Context) (worker.Calibration, error)
	Submit(*worker.Task)
	Collect(ctx context.Context, limit time.Duration) []*worker.Task
	Discard()
	Sweep(ctx context.Context, jobs []worker.Job, budget, samplingLimit time.Duration) ([]worker.Result, error)
	Rounds(ctx context.Context, jobs []worker.Job, budget time.Duration, shallow bool) ([]worker.Result, error)
	Mix(ctx context.Context, jobs []worker.Job, passes [][]int, budget time.Duration) ([]worker.Result, error)
	Close() error
}

// realMachine is an OpenCL device, behind worker processes.
type realMachine struct{ *worker.Session }

func openRealMachine(ctx context.Context, o worker.Options) (machine, error) {
	session, err := worker.Open(ctx, o)
	if err != nil {
		return nil, err
	}
	return realMachine{session}, nil
}

func (realMachine) Now() time.Time { return time.Now() }
func (realMachine) Cores() int     { return runtime.GOMAXPROCS(0) }

func (m realMachine) Overlap(measure func(), plan func(measured func() bool)) {
	if m.Device().CPU {
		measure()
		return
	}
	var measuring sync.WaitGroup
	var measured atomic.Bool
	measuring.Go(func() {
		measure()
		measured.Store(true)
	})
	plan(measured.Load)
	measuring.Wait()
}
