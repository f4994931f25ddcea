package engine

import (
	"github.com/blastune/blastune/cl"
	"github.com/blastune/blastune/internal/kernel/plan"
	"github.com/blastune/blastune/kernels"
)

// Prepared is a compiled plan, with its sub-calls resolved. It serves every call
// with the request that it was made for, on the engine that made it.
type Prepared struct {
	Variant kernels.Variant
	// Choice is the variant's index in the chooser's list, or -1.
	Choice int
	// Scratch is the number of bytes of scratch memory that it uses.
	Scratch int

	request  plan.Request
	launches []launch
	counter  bool
	// launched is set by the first run, under the engine's lock.
	launched bool
}

// Launches is the number of kernels that a run enqueues.
func (p *Prepared) Launches() int { return len(p.launches) }

type launch struct {
	builtLaunch
	kernel *cl.Kernel
	binding
}

// Choose returns the plan of the first variant that can serve the request: one of
// the chooser's, or else a default. A patched program must pass its self-test first.
func (e *Engine) Choose(r plan.Request) (*Prepared, error) {
	if p := e.lookup(&r); p != nil {
		return p, nil
	}
	p, err := e.prepare(r, func() (*builtPlan, error) { return e.builder(compileMissing).choose(r) })
	if err != nil {
		return nil, err
	}
	return e.remember(p), nil
}

// lookup gives the plan that was chosen for a request, or nil.
func (e *Engine) lookup(r *plan.Request) *Prepared {
	// Comparing with the last request is cheaper than hashing.
	if p := e.latest.Load(); p != nil && p.request == *r {
		return p
	}
	e.mu.Lock()
	defer e.mu.Unlock()
	p := e.chosen[*r]
	if p != nil {
		e.latest.Store(p)
	}
	return p
}

func (e *Engine) remember(p *Prepared) *Prepared {
	e.mu.Lock()
	defer e.mu.Unlock()
	if e.closed {
		return p
	}
	if len(e.chosen) >= maxChosen {
		clear(e.chosen)
	}
	e.chosen[p.request] = p
	e.latest.Store(p)
	return p
}

// Prepare compiles one variant for a request. A refusal by the compiler is a
// *cl.BuildError. It runs no self-test: the caller checks the variant's results.
func (e *Engine) Prepare(r plan.Request, v kernels.Variant) (*Prepared, error) {
	return e.prepare(r, func() (*builtPlan, error) {
		b := e.builder(compileMissing)
		if err := b.admit(r); err != nil {
			return nil, err
		}
		return b.buildVariant(e.device, r, v)
	})
}

// PreparePlan compiles a plan that no family wrote. If the driver allows one of its kernels
// smaller work-groups than it has, the error wraps cl.ErrInvalidWorkGroupSize.
func (e *Engine) PreparePlan(p plan.Plan) (*Prepared, error) {
	r := plan.Request{Scratch: e.scratch.limit}
	return e.prepare(r, func() (*builtPlan, error) { return e.builder(compileMissing).buildSteps(r, p) })
}

// prepare builds a plan, and gives its launches kernel objects of this engine.
func (e *Engine) prepare(r plan.Request, build func() (*builtPlan, error)) (*Prepared, error) {
	if err := e.beginCompile(); err != nil {
		return nil, err
	}
	defer e.compiling.Done()
	built, err := build()
	if err != nil {
		return nil, err
	}
	p := &Prepared{Variant: built.variant, Choice: built.choice, Scratch: built.scratch, request: r, counter: built.counter}
	for _, l := range built.launches {
		k, err := e.kernelOf(l.program, l.name)
		if err != nil {
			return nil, err
		}
		p.launches = append(p.launches, launch{builtLaunch: l, kernel: k, binding: bindingOf(l.args)})
	}
	return p, nil
}

// Kernel lends a kernel whose arguments no plan can describe, for
// [Engine.Enqueue]. It is compiled, cached and checked like those of a plan.
func (e *Engine) Kernel(source plan.Source, name string, groupSize int) (*cl.Kernel, error) {
	if err := e.beginCompile(); err != nil {
		return nil, err
	}
	defer e.compiling.Done()
	p, err := e.library.programOf(source, true)
	if err != nil {
		return nil, err
	}
	if err := e.library.checkKernel(p, name, groupSize); err != nil {
		return nil, err
	}
	return e.kernelOf(p, name)
}

type kernelKey struct {
	program *program
	name    string
}

// kernelOf gives the engine's own object for a kernel. A shared one would be locked
// while another queue's enqueue blocks. The caller has called beginCompile.
func (e *Engine) kernelOf(p *program, name string) (*cl.Kernel, error) {
	key := kernelKey{p, name}
	e.mu.Lock()
	k := e.kernels[key]
	e.mu.Unlock()
	if k != nil {
		return k, nil
	}
	// The driver may make this wait for another program's compile, so the lock is not held.
	k, err := p.built.NewKernel(name)
	if err != nil {
		return nil, err
	}
	e.mu.Lock()
	defer e.mu.Unlock()
	if earlier := e.kernels[key]; earlier != nil {
		return earlier, k.Release()
	}
	e.kernels[key] = k
	return k, nil
}
