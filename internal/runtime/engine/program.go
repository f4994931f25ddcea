package engine

import (
	"errors"
	"fmt"

	"github.com/blastune/blastune/cl"
	"github.com/blastune/blastune/internal/kernel/plan"
)

// program is a built source with the kernels taken from it so far.
type program struct {
	built   *cl.Program
	kernels map[string]*cl.Kernel
	// unsaved is the cache file that the binary has yet to be written to.
	unsaved string
	// refused remembers a compiler's refusal, which would be slow to repeat.
	refused error
}

func (p *program) release() (err error) {
	for _, k := range p.kernels {
		err = errors.Join(err, k.Release())
	}
	if p.built != nil {
		err = errors.Join(err, p.built.Release())
	}
	return err
}

func (e *Engine) programOf(source plan.Source) (*program, error) {
	if p, ok := e.programs[source]; ok {
		return p, p.refused
	}
	p, err := e.compile(source)
	if _, refused := errors.AsType[*cl.BuildError](err); refused {
		p = &program{refused: err}
	} else if err != nil {
		return nil, err
	}
	e.programs[source] = p
	return p, err
}

// quiet turns warnings off, since some drivers print them into the application's stderr.
const quiet = "-w"

// anyGroupSize drops the declared size of work-groups, which PoCL learns at the launch
// anyway. With it, PoCL 3.1 takes the code that it makes for a binary for that of a
// kernel that is running, and aborts.
const anyGroupSize = "#define reqd_work_group_size(x, y, z)\n#line 1\n"

// compile takes a program from the disk cache, or builds it.
func (e *Engine) compile(source plan.Source) (*program, error) {
	text, err := source.Text()
	if err != nil {
		return nil, err
	}
	var options string
	if o, ok := source.(plan.Optioner); ok {
		options = o.Options()
	} else if e.device.CPU {
		text = anyGroupSize + text
	}
	context, device := e.queue.Context(), e.queue.Device()
	p := &program{kernels: map[string]*cl.Kernel{}}
	path := e.cache.pathFor(e.device.Identity, device.Platform().Info().Version, options+text)
	if binary, ok := e.cache.load(path); ok {
		if p.built, err = context.LoadProgram(device, binary, options); err == nil {
			return p, nil
		}
	}
	if p.built, err = context.BuildProgram(text, quiet+" "+options, device); err != nil {
		return nil, err
	}
	if patcher, ok := source.(plan.Patcher); ok {
		binary, err := p.built.Binary(device)
		if err = errors.Join(err, p.built.Release()); err != nil {
			return nil, err
		}
		if binary, err = patcher.Patch(binary); err != nil {
			return nil, err
		}
		if p.built, err = context.LoadProgram(device, binary, options); err != nil {
			return nil, err
		}
	}
	// PoCL makes machine code at the first launch, so there the binary is saved after it.
	if e.device.CPU {
		p.unsaved = path
	} else if path != "" {
		e.save(p.built, path)
	}
	return p, nil
}

func (e *Engine) save(built *cl.Program, path string) {
	if binary, err := built.Binary(e.queue.Device()); err == nil && len(binary) > 0 {
		e.cache.store(path, binary)
	}
}

// saveAfterRun saves, in the background, the new binaries of a plan that has just
// been enqueued.
func (e *Engine) saveAfterRun(p *Prepared) {
	for _, l := range p.launches {
		built, path := l.program.built, l.program.unsaved
		if path == "" {
			continue
		}
		l.program.unsaved = ""
		ran := new(cl.Event)
		if e.queue.Marker(nil, ran) != nil {
			return
		}
		e.saving.Go(func() {
			if ran.Wait() == nil {
				e.save(built, path)
			}
			_ = ran.Release() // nobody is left to tell
		})
	}
}

// kernelOf finds a launch's kernel, and refuses one that the device cannot hold:
// launching it could kill the process.
func (e *Engine) kernelOf(p *program, name string, groupSize int) (*cl.Kernel, error) {
	k, ok := p.kernels[name]
	if !ok {
		var err error
		if k, err = p.built.NewKernel(name); err != nil {
			return nil, err
		}
		p.kernels[name] = k
	}
	device := e.queue.Device()
	info, err := k.Info(device)
	if err != nil {
		return nil, err
	}
	// NVIDIA's driver reports 256 for every kernel, and refuses a bad launch cleanly.
	if device.Info().ComputeMajor > 0 {
		info.MaxWorkGroupSize = e.device.MaxWorkGroup
	}
	// A driver may add a few bytes of its own to what the kernel declares.
	const slack = 1 << 10
	switch {
	case info.LocalMemSize > e.device.LocalMemory+slack:
		return nil, fmt.Errorf("kernel %s needs %d bytes of local memory and the device has %d: %w",
			name, info.LocalMemSize, e.device.LocalMemory, cl.ErrOutOfResources)
	case groupSize > info.MaxWorkGroupSize:
		return nil, fmt.Errorf("kernel %s needs work-groups of %d and the device allows it %d: %w",
			name, groupSize, info.MaxWorkGroupSize, cl.ErrInvalidWorkGroupSize)
	}
	return k, nil
}
