package engine

import (
	"errors"
	"runtime"
	"sync"
	"sync/atomic"
	"time"

	"github.com/blastune/blastune/cl"
	"github.com/blastune/blastune/internal/kernel/plan"
	"github.com/blastune/blastune/internal/runtime/staging"
	"github.com/blastune/blastune/internal/runtime/team"
	"github.com/blastune/blastune/kernels"
)

// library holds what the engines of one context and device share. It lives for as
// long as one of them is open.
type library struct {
	key     libraryKey
	context *cl.Context
	device  *cl.Device
	cache   diskCache
	staging *staging.Pool
	// compilers holds a token for each compile that runs in the background.
	compilers chan struct{}
	// describe probes the device when it is first called.
	describe func() kernels.Device
	// probeError is set by describe.
	probeError error
	// trialTime bounds the wait for a probe or a self-test.
	trialTime time.Duration
	// kernelInfo asks the driver for a kernel's limits. Tests lower them.
	kernelInfo func(*cl.Kernel, *cl.Device) (cl.KernelInfo, error)
	// blocksEnqueues is set if a compile in the context would hold up its enqueues, and servesCalls
	// once an application's call has run. With both, programs are compiled in the side context.
	blocksEnqueues bool
	servesCalls    atomic.Bool
	side           sideContext
	// references is guarded by the lock of libraries.
	references int

	mu       sync.Mutex
	programs map[plan.Source]*program
	planners map[string]*planner
	// cacheError is the first failure to write to the disk cache.
	cacheError error
}

// libraryKey identifies a library. The library retains its context, so the context's
// address is not used again while the key is in use.
type libraryKey struct {
	context, device uintptr
	cacheDir        string
	portable        bool
}

// libraries lists the open libraries.
var libraries = struct {
	sync.Mutex
	open map[libraryKey]*library
}{open: map[libraryKey]*library{}}

// openLibrary gives a reference to the library of a queue's context and device.
func openLibrary(queue *cl.Queue, cacheDir string) (*library, error) {
	device := queue.Device()
	key := libraryKey{context: queue.Context().Handle(), device: device.Handle(), cacheDir: cacheDir, portable: portableOnly()}
	libraries.Lock()
	defer libraries.Unlock()
	l := libraries.open[key]
	if l == nil {
		context, err := cl.AdoptContext(key.context)
		if err != nil {
			return nil, err
		}
		l = &library{
			key: key, context: context, device: device, kernelInfo: (*cl.Kernel).Info, trialTime: trialTime,
			cache:          diskCache{dir: cacheDir, limit: cacheLimit},
			blocksEnqueues: device.Info().ComputeMajor > 0,
			staging:        staging.For(device, team.New(team.Threads()), staging.OccasionalThreshold),
			compilers:      make(chan struct{}, parallelCompiles(Describe(device))),
			programs:       map[plan.Source]*program{}, planners: map[string]*planner{},
		}
		l.describe = sync.OnceValue(l.probedDescription)
		libraries.open[key] = l
	}
	l.references++
	return l, nil
}

// parallelCompiles is the number of programs that are worth compiling at once. PoCL
// compiles one at a time anyway, and on a CPU the kernels need the other cores.
func parallelCompiles(d kernels.Device) int {
	if d.CPU {
		return 1
	}
	const most = 8 // a compiler takes some hundreds of MiB
	return min(runtime.GOMAXPROCS(0), most)
}

// retain adds a reference to a library that the caller has one to.
func (l *library) retain() *library {
	libraries.Lock()
	defer libraries.Unlock()
	l.references++
	return l
}

// release gives up a reference. The last one releases the programs.
func (l *library) release() (err error) {
	libraries.Lock()
	l.references--
	last := l.references == 0
	if last {
		delete(libraries.open, l.key)
	}
	libraries.Unlock()
	if !last {
		return nil
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	for _, p := range l.programs {
		err = errors.Join(err, p.built.Release())
	}
	clear(l.programs)
	clear(l.planners)
	return errors.Join(err, l.staging.Close(), l.side.closeIfUnused(), l.context.Release())
}

// cacheKey names what the disk cache keeps about a text, for this device and driver.
func (l *library) cacheKey(text string) string {
	return keyOf(Describe(l.device).Identity, l.device.Platform().Info().Version, text)
}

// noteCacheError remembers a failure to write to the disk cache. Calls go on without the cache.
func (l *library) noteCacheError(err error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.cacheError == nil {
		l.cacheError = err
	}
}
