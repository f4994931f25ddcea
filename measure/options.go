package measure

import (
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
	// Timeout is how long one run of a variant may take; 0 derives it from the
	// problem and the time to beat. A compile may take 40 s, or Timeout if that is more.
	Timeout time.Duration
	// Choose lists the variants to prefer for sub-problems, and for jobs that name
	// no variant. It may be nil, and must be safe from many goroutines.
	Choose func(kernels.Device, kernels.Problem) []kernels.Variant
}
