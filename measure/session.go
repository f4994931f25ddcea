package measure

import (
	"context"
	"errors"
	"time"

	"github.com/blastune/blastune/kernels"
)

// Options configure a session. The zero value measures on device 0.
type Options struct {
	// Device is the device's number, as in cl.Devices.
	Device int
	// Worker is the path of a program that calls WorkerMain, such as a tune binary
	// of the same version. If it is empty, the running program is started again.
	Worker string
	// Compilers is the number of processes that compile ahead; 0 picks one that
	// suits the machine.
	Compilers int
	// CacheDir holds program binaries. If it is empty, a temporary folder does.
	CacheDir string
	// Cold empties the device's caches before every timed launch.
	Cold bool
	// Queues is the number of queues that jobs can name; 0 stands for 1.
	Queues int
	// OutOfOrder makes them out-of-order queues.
	OutOfOrder bool
	// Timeout is how long one compile or one launch may take; 0 derives it from the problem.
	Timeout time.Duration
	// Choose lists the variants to prefer for sub-problems, and for jobs that name
	// no variant. It may be nil, and must be safe from many goroutines.
	Choose func(kernels.Device, kernels.Problem) []kernels.Variant
}

// Session measures on one device. Its methods may be called from many
// goroutines; jobs run one at a time.
//
// A variant's failure is a [Result], never an error. An error means that the
// context ended, or that no variant could run: no worker starts, or the problem
// does not fit the device.
type Session struct{ device kernels.Device }

var errUnfinished = errors.New("measure: not built yet")

// WorkerMain serves a session and never returns if the process is a worker.
func WorkerMain() {}

// Open starts a worker on the device.
func Open(ctx context.Context, o Options) (*Session, error) { return nil, errUnfinished }

// Device describes the device, with its probed capabilities.
func (s *Session) Device() kernels.Device { return s.device }

// Compilers is the number of variants that compile at once: keep at least that many ahead.
func (s *Session) Compilers() int { return 1 }

// Compile starts compiling jobs in the background, in order, and returns at once.
func (s *Session) Compile(jobs ...Job) {}

// Trial verifies a variant and times it. Best is the time to beat in seconds, or 0.
func (s *Session) Trial(ctx context.Context, job Job, best float64) (Result, error) {
	return Result{}, errUnfinished
}

// Rounds times jobs of one problem side by side, interleaved.
func (s *Session) Rounds(ctx context.Context, jobs []Job, budget time.Duration) ([]Result, error) {
	return nil, errUnfinished
}

// Verify puts a variant through the awkward cases, as a winner must be.
func (s *Session) Verify(ctx context.Context, job Job) (Result, error) {
	return Result{}, errUnfinished
}

// Close ends the workers.
func (s *Session) Close() error { return nil }
