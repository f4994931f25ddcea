package engine

import (
	"errors"
	"fmt"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/blastune/blastune/cl"
	"github.com/blastune/blastune/internal/kernel/plan"
)

// program is a source in a library. The first call that needs it builds it, and others
// that need it meanwhile wait.
type program struct {
	source plan.Source
	// finished is closed when the build has ended. The next four fields are set before that.
	finished chan struct{}
	built    *cl.Program
	err      error
	cacheKey string
	// fromDisk is set for a cached binary, which holds its machine code already.
	fromDisk bool

	// selfTest is held while a patched program is tested, and verdict is the outcome.
	selfTest sync.Mutex
	verdict  atomic.Pointer[verdict]

	mu    sync.Mutex
	infos map[string]cl.KernelInfo
	// launched lists what a CPU driver has made machine code for.
	launched map[specialization]bool
	// unsaved is set while the binary waits for a first launch to be saved.
	unsaved bool
}

// specialization is what PoCL compiles once more at a launch.
type specialization struct {
	kernel string
	local  [3]int
}

// errNotBuilt is the answer to those who do not wait for a compile.
var errNotBuilt = errors.New("the program has yet to be compiled")

// programOf finds a source's program. If it is not built yet, programOf builds it or,
// unless wait is set, fails with errNotBuilt.
func (l *library) programOf(source plan.Source, wait bool) (*program, error) {
	l.mu.Lock()
	p, known := l.programs[source]
	if !known && wait {
		p = &program{
			source: source, finished: make(chan struct{}),
			infos: map[string]cl.KernelInfo{}, launched: map[specialization]bool{},
		}
		l.programs[source] = p
	}
	l.mu.Unlock()
	switch {
	case !wait && (!known || !isClosed(p.finished)):
		return nil, errNotBuilt
	case !known:
		p.err = l.build(p)
		// A refusal would be slow to repeat. Other errors, such as a lack of memory, may pass.
		if p.err != nil && !isRefusal(p.err) {
			l.mu.Lock()
			delete(l.programs, source)
			l.mu.Unlock()
		}
		close(p.finished)
	}
	<-p.finished
	return p, p.err
}

func isClosed(c <-chan struct{}) bool {
	select {
	case <-c:
		return true
	default:
		return false
	}
}

// isRefusal reports whether an error is the program's own fault.
func isRefusal(err error) bool {
	if refused, ok := errors.AsType[*cl.BuildError](err); ok {
		return !slices.Contains([]cl.Status{cl.ErrOutOfHostMemory, cl.ErrOutOfResources, cl.ErrAllocationFailure}, refused.Status)
	}
	return errors.Is(err, errPatchFailed)
}

// quiet turns warnings off, since some drivers print them into the application's stderr.
const quiet = "-w"

// anyGroupSize drops the declared size of work-groups, which PoCL learns at the launch
// anyway. With the declaration, PoCL 3.1 mistakes the code that it compiles for a binary
// for that of a running kernel, and aborts.
const anyGroupSize = "#define reqd_work_group_size(x, y, z)\n#line 1\n"

// build takes a program from the disk cache, or compiles it.
func (l *library) build(p *program) error {
	text, err := p.source.Text()
	if err != nil {
		return err
	}
	var options string
	cpu := Describe(l.device).CPU
	if o, ok := p.source.(plan.Optioner); ok {
		options = o.Options()
	} else if cpu {
		text = anyGroupSize + text
	}
	p.cacheKey = l.cacheKey(options + text)
	if _, patched := p.source.(plan.Patcher); patched {
		if err := l.recallVerdict(p); err != nil {
			return err
		}
	}
	if binary, ok := l.cache.loadBinary(p.cacheKey); ok {
		if p.built, err = l.context.LoadProgram(l.device, binary, options); err == nil {
			p.fromDisk = true
			return nil
		}
	}
	if p.built, err = l.compile(p, text, options); err != nil {
		return err
	}
	if cpu {
		p.unsaved = l.cache.dir != ""
	} else {
		l.save(p)
	}
	return nil
}

// compile builds a program for the library's context, in the side context if that spares
// other calls a wait.
func (l *library) compile(p *program, text, options string) (*cl.Program, error) {
	var side *cl.Context
	if l.blocksEnqueues && l.servesCalls.Load() {
		side = l.side.acquire(l.device)
	}
	if side == nil {
		return l.compileIn(l.context, p, text, options)
	}
	defer l.side.release()
	built, err := l.compileIn(side, p, text, options)
	if err != nil {
		return nil, err
	}
	binary, err := l.takeBinary(built)
	if err != nil {
		return nil, err
	}
	return l.context.LoadProgram(l.device, binary, options)
}

// compileIn builds a source and, if it has a patch, builds its edited binary in turn.
func (l *library) compileIn(context *cl.Context, p *program, text, options string) (*cl.Program, error) {
	built, err := context.BuildProgram(text, quiet+" "+options, l.device)
	patcher, patched := p.source.(plan.Patcher)
	if err != nil || !patched {
		return built, err
	}
	binary, err := l.takeBinary(built)
	if err != nil {
		return nil, err
	}
	if binary, err = patcher.Patch(binary); err != nil {
		return nil, l.recordVerdict(p, verdict{Failure: err.Error()})
	}
	if built, err = context.LoadProgram(l.device, binary, options); isRefusal(err) {
		return nil, l.recordVerdict(p, verdict{Failure: err.Error()})
	}
	return built, err
}

// takeBinary releases a program, and gives its binary.
func (l *library) takeBinary(built *cl.Program) ([]byte, error) {
	binary, err := built.Binary(l.device)
	return binary, errors.Join(err, built.Release())
}

// save writes a program's binary to the disk cache, if the driver has one.
func (l *library) save(p *program) {
	if l.cache.dir == "" {
		return
	}
	if binary, err := p.built.Binary(l.device); err == nil {
		l.noteCacheError(l.cache.storeBinary(p.cacheKey, binary))
	}
}

// noteLaunched records a launch, and reports whether the caller must save the binary after it.
func (p *program) noteLaunched(kernel string, local [3]int) (save bool) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.launched[specialization{kernel, local}] = true
	save, p.unsaved = p.unsaved, false
	return save
}

func (p *program) hasMachineCode(kernel string, local [3]int) bool {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.fromDisk || p.launched[specialization{kernel, local}]
}

// groupLimitError reports a kernel whose own work-group limit is under the device's.
type groupLimitError struct {
	kernel      string
	size, limit int
}

func (e *groupLimitError) Error() string {
	return fmt.Sprintf("kernel %s needs work-groups of %d and the device allows it %d: %v", e.kernel, e.size, e.limit, e.Unwrap())
}

func (e *groupLimitError) Unwrap() error { return cl.ErrInvalidWorkGroupSize }

// checkKernel refuses a kernel that the device cannot hold: launching it could kill the process.
func (l *library) checkKernel(p *program, name string, groupSize int) error {
	info, err := l.infoOf(p, name)
	if err != nil {
		return err
	}
	device := l.describe()
	// NVIDIA's driver reports 256 for every kernel. The probe has tried the device's own limit.
	if l.device.Info().ComputeMajor > 0 {
		info.MaxWorkGroupSize = device.MaxWorkGroup
	}
	// A driver may add a few bytes of its own to what the kernel declares.
	const slack = 1 << 10
	switch {
	case info.LocalMemSize > device.LocalMemory+slack:
		return fmt.Errorf("kernel %s needs %d bytes of local memory and the device has %d: %w",
			name, info.LocalMemSize, device.LocalMemory, cl.ErrOutOfResources)
	case groupSize > info.MaxWorkGroupSize:
		return &groupLimitError{kernel: name, size: groupSize, limit: info.MaxWorkGroupSize}
	}
	return nil
}

func (l *library) infoOf(p *program, name string) (cl.KernelInfo, error) {
	p.mu.Lock()
	info, known := p.infos[name]
	p.mu.Unlock()
	if known {
		return info, nil
	}
	k, err := p.built.NewKernel(name)
	if err != nil {
		return info, err
	}
	defer k.Release()
	if info, err = l.kernelInfo(k, l.device); err != nil {
		return info, err
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	p.infos[name] = info
	return info, nil
}
