package worker

import (
	"errors"
	"fmt"
	"os"
	"runtime"
	"time"

	"github.com/blastune/blastune/kernels"
)

// Options configure a session. The zero value measures on device 0.
type Options struct {
	// Device is the device's number, as in cl.Devices.
	Device int
	// Worker is the path of a program that calls Main, such as a tune binary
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
	// Timeout is how long one run of a variant may take; 0 derives it from the
	// problem and the time to beat. A compile may take 40 s, or Timeout if that is more.
	Timeout time.Duration
	// Choose lists the variants to prefer for sub-problems, and for jobs that name
	// no variant. It may be nil, and must be safe from many goroutines.
	Choose func(kernels.Device, kernels.Problem) []kernels.Variant
	// Memory is the number of bytes of the host's memory that all workers together may
	// take; 0 stands for three quarters of what is free.
	Memory int
}

const maxQueues = 64

// complete checks the options, and fills in those that need no device.
func (o *Options) complete() (err error) {
	switch {
	case os.Getenv(workerVariable) != "":
		return errors.New("a worker cannot start workers: call tuner.WorkerMain first in main")
	case o.Queues < 0 || o.Queues > maxQueues:
		return fmt.Errorf("cannot use %d queues: ask for 1 to %d", o.Queues, maxQueues)
	case o.Worker == "" && !canWork.Load():
		return errors.New("this program cannot serve as its own worker: call tuner.WorkerMain first in main, or name a tune binary as the worker")
	case o.Worker == "":
		o.Worker, err = os.Executable()
	}
	o.Queues = max(o.Queues, 1)
	if o.Memory <= 0 {
		o.Memory = freeMemory() / 4 * 3
	}
	return err
}

// compilersFor gives a CPU device's compilers every core, since they pause for a
// timing. Elsewhere two cores stay free, and each compiler takes device memory.
func compilersFor(d kernels.Device, memory int) int {
	const most, memoryEach = 12, 4 << 30
	cores := runtime.GOMAXPROCS(0)
	// The processes themselves, the measuring one included, get half of the host's memory.
	fitting := max(memory/2/processBytes-1, 1)
	if d.CPU {
		return min(cores, most, fitting)
	}
	return min(max(min(cores-2, most, d.GlobalMemory/memoryEach), min(cores, 2)), fitting)
}
