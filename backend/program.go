package backend

import (
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/blastune/blastune/blas"
	"github.com/blastune/blastune/cl"
)

// program is one of the application's programs, with the kernels taken so far.
type program struct {
	*cl.Program
	kernels map[string]*cl.Kernel
}

func (p *program) release() error {
	err := p.Release()
	for _, k := range p.kernels {
		err = errors.Join(err, k.Release())
	}
	return err
}

// AddProgram builds source, with the compiler's options, for all the context's
// devices, and keeps it under a name. A refusal by the compiler wraps a [*cl.BuildError].
func (c *Context) AddProgram(name, source, options string) error {
	built, err := c.context.BuildProgram(source, options)
	if err != nil {
		return c.programError(name, err)
	}
	return c.keep(name, &program{built, map[string]*cl.Kernel{}})
}

// AdoptProgram retains a built cl_program of the context, and keeps it under a
// name. Lookups give the cl_kernels that are passed with it, which it retains too,
// with the arguments that their owner has set; other kernels are made anew.
func (c *Context) AdoptProgram(name string, handle uintptr, kernels ...uintptr) error {
	p := &program{kernels: map[string]*cl.Kernel{}}
	if err := p.adopt(c.context, handle, kernels); err != nil {
		return errors.Join(c.programError(name, err), p.release())
	}
	return c.keep(name, p)
}

func (p *program) adopt(context *cl.Context, handle uintptr, kernels []uintptr) (err error) {
	if p.Program, err = cl.AdoptProgram(handle); err != nil {
		return err
	}
	if !p.Context().Same(context) {
		return fmt.Errorf("it %w", cl.ErrWrongContext)
	}
	for _, handle := range kernels {
		k, err := cl.AdoptKernel(handle)
		if err != nil {
			return err
		}
		if p.kernels[k.Name()] != nil {
			return errors.Join(fmt.Errorf("kernel %q: %w", k.Name(), ErrDuplicate), k.Release())
		}
		if p.kernels[k.Name()] = k; !k.Context().Same(context) {
			return fmt.Errorf("kernel %q %w", k.Name(), cl.ErrWrongContext)
		}
	}
	return nil
}

func (c *Context) programError(name string, err error) error {
	return c.wrap(fmt.Errorf("program %q: %w", name, err))
}

func (c *Context) keep(name string, p *program) error {
	c.mu.Lock()
	defer c.mu.Unlock()
	switch {
	case c.context.Handle() == 0:
		return errors.Join(c.wrap(cl.ErrReleased), p.release())
	case c.programs[name] != nil:
		return errors.Join(c.programError(name, ErrDuplicate), p.release())
	}
	c.programs[name] = p
	return nil
}

func (c *Context) lookup(name string) (*program, error) {
	if p := c.programs[name]; p != nil {
		return p, nil
	}
	return nil, c.programError(name, fmt.Errorf("%w; there are %q", ErrNotFound, slices.Sorted(maps.Keys(c.programs))))
}

// Program lends the program of that name.
func (c *Context) Program(name string) (*cl.Program, error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	p, err := c.lookup(name)
	if err != nil {
		return nil, err
	}
	return p.Program, nil
}

// Kernel lends a kernel of a program. Each lookup of a name gives the same one.
func (c *Context) Kernel(program, name string) (*cl.Kernel, error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	p, err := c.lookup(program)
	if err != nil {
		return nil, err
	}
	if k := p.kernels[name]; k != nil {
		return k, nil
	}
	k, err := p.NewKernel(name)
	if errors.Is(err, cl.ErrInvalidKernelName) {
		err = fmt.Errorf("%w: %w", ErrNotFound, err)
	}
	if err != nil {
		return nil, c.programError(program, err)
	}
	p.kernels[name] = k
	return k, nil
}

// Launch looks a kernel up, and gives it to [blas.Launch] on the current queue.
func (c *Context) Launch(program, kernel string, size cl.Range, args []blas.Arg, options ...blas.Option) error {
	k, err := c.Kernel(program, kernel)
	if err != nil {
		return err
	}
	h, err := c.BLAS()
	if err != nil {
		return err
	}
	return blas.Launch(h, k, size, args, options...)
}
