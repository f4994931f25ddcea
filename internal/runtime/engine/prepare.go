package engine

import (
	"errors"
	"fmt"
	"math"

	"github.com/blastune/blastune/cl"
	"github.com/blastune/blastune/internal/kernel/plan"
	"github.com/blastune/blastune/internal/kernel/registry"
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

	launches []launch
	counter  bool
}

// Launches is the number of kernels that a run enqueues.
func (p *Prepared) Launches() int { return len(p.launches) }

type launch struct {
	program *program
	kernel  *cl.Kernel
	size    cl.Range
	args    []plan.Arg
	binding
}

// maxChosen bounds the cache of plans. Programs stay compiled when it is emptied.
const maxChosen = 4096

// Prepare compiles one variant for a request. A refusal by the compiler is a
// *cl.BuildError.
func (e *Engine) Prepare(r plan.Request, v kernels.Variant) (*Prepared, error) {
	e.mu.Lock()
	defer e.mu.Unlock()
	if err := e.admit(r); err != nil {
		return nil, err
	}
	return e.prepare(r, v)
}

// PreparePlan compiles a plan that no family wrote.
func (e *Engine) PreparePlan(p plan.Plan) (*Prepared, error) {
	e.mu.Lock()
	defer e.mu.Unlock()
	if e.closed {
		return nil, ErrClosed
	}
	return e.compilePlan(plan.Request{Scratch: e.scratch.largest()}, p)
}

// Choose returns the plan of the first variant that can serve the request: one of
// the chooser's, or else a default.
func (e *Engine) Choose(r plan.Request) (*Prepared, error) {
	e.mu.Lock()
	defer e.mu.Unlock()
	return e.chooseFor(r)
}

func (e *Engine) admit(r plan.Request) error {
	if e.closed {
		return ErrClosed
	}
	if err := r.Validate(); err != nil {
		return fmt.Errorf("the call is %w: %w", kernels.ErrUnsupported, err)
	}
	// Matrices that overlap, such as a repeated one, do not take memory each.
	for i, o := range r.Operands() {
		if r.Layouts[i].BatchStride < o.Rows*o.Cols {
			r.Batch = 0
		}
	}
	return e.device.Supports(r.Problem)
}

func (e *Engine) chooseFor(r plan.Request) (*Prepared, error) {
	// Comparing with the last request is cheaper than hashing.
	if e.latest != nil && r == e.latestFor {
		return e.latest, nil
	}
	if p, ok := e.chosen[r]; ok {
		e.latest, e.latestFor = p, r
		return p, nil
	}
	if err := e.admit(r); err != nil {
		return nil, err
	}
	var preferred []kernels.Variant
	if e.choose != nil {
		preferred = e.choose(e.device, r.Problem)
	}
	p, i, _ := e.firstOf(r, preferred)
	if p == nil {
		var err error
		if p, _, err = e.firstOf(r, registry.Defaults(e.device, r.Problem)); p == nil {
			return nil, errors.Join(fmt.Errorf("no kernel can run %s on %s", r.Problem, e.device.Name), err)
		}
	}
	p.Choice = i
	if len(e.chosen) >= maxChosen {
		clear(e.chosen)
	}
	e.chosen[r] = p
	return p, nil
}

// firstOf prepares the first variant that can be. If none can, it returns the
// index -1 and the first error.
func (e *Engine) firstOf(r plan.Request, variants []kernels.Variant) (_ *Prepared, index int, first error) {
	for i, v := range variants {
		p, err := e.prepare(r, v)
		if err == nil {
			return p, i, nil
		}
		if first == nil {
			first = err
		}
	}
	return nil, -1, first
}

func (e *Engine) prepare(r plan.Request, v kernels.Variant) (*Prepared, error) {
	steps, err := registry.Plan(e.device, r, v)
	if err != nil {
		return nil, err
	}
	p, err := e.compilePlan(r, steps)
	if err != nil {
		return nil, err
	}
	p.Variant = v
	return p, nil
}

func (e *Engine) compilePlan(r plan.Request, steps plan.Plan) (*Prepared, error) {
	p := &Prepared{Choice: -1, Scratch: steps.Scratch}
	for _, step := range steps.Steps {
		var err error
		switch step := step.(type) {
		case plan.Launch:
			err = e.addLaunch(p, step)
		case plan.SubCall:
			err = e.addSubCall(p, r, steps.Scratch, step)
		}
		if err != nil {
			return nil, err
		}
	}
	if p.Scratch > r.Scratch {
		return nil, fmt.Errorf("%w: it needs %d bytes of scratch memory and may use %d", plan.ErrUnsuited, p.Scratch, r.Scratch)
	}
	return p, nil
}

func (e *Engine) addLaunch(p *Prepared, step plan.Launch) (err error) {
	l := launch{args: step.Args, binding: bindingOf(step.Args)}
	groupSize := 1
	for dim, groups := range step.Groups {
		if groups > math.MaxInt32 {
			return fmt.Errorf("%w: kernel %s would need %d work-groups", plan.ErrUnsuited, step.Kernel, groups)
		}
		if dim == 0 || groups > 0 {
			l.size.Dims = dim + 1
		}
		l.size.Local[dim] = max(step.Local[dim], 1)
		l.size.Global[dim] = max(groups, min(dim, 1)) * l.size.Local[dim]
		groupSize *= l.size.Local[dim]
	}
	if l.size.Global[0] == 0 {
		return nil
	}
	for _, arg := range step.Args {
		if v, ok := arg.(plan.Int); ok && int(v) != int(int32(v)) {
			return fmt.Errorf("%w: argument %d of kernel %s does not fit 32 bits", plan.ErrUnsuited, v, step.Kernel)
		}
		if ref, ok := arg.(plan.Ref); ok && ref.Slot == plan.CounterSlot {
			p.counter = true
		}
	}
	if l.program, err = e.programOf(step.Source); err != nil {
		return err
	}
	if l.kernel, err = e.kernelOf(l.program, step.Kernel, groupSize); err != nil {
		return err
	}
	p.launches = append(p.launches, l)
	return nil
}

// addSubCall appends the launches of a sub-call, with their arguments restated in
// terms of the outer call. Its scratch memory follows the outer plan's reserved bytes.
func (e *Engine) addSubCall(p *Prepared, outer plan.Request, reserved int, call plan.SubCall) error {
	r := plan.Request{Problem: call.Problem, Scratch: max(outer.Scratch-reserved, 0)}
	for i, view := range call.Operands {
		base := 0
		if view.Ref.Slot < plan.ScratchSlot {
			base = outer.Layouts[view.Ref.Slot].Align
		}
		r.Layouts[i] = plan.Layout{Stride: view.Stride, BatchStride: view.BatchStride, Align: plan.AlignOf(base | view.Ref.Bytes)}
	}
	inner, err := e.chooseFor(r)
	if err != nil {
		return err
	}
	p.Scratch, p.counter = max(p.Scratch, reserved+inner.Scratch), p.counter || inner.counter
	for _, l := range inner.launches {
		args := make([]plan.Arg, len(l.args))
		for i, arg := range l.args {
			args[i] = restate(arg, call, reserved)
		}
		l.args, l.binding = args, bindingOf(args)
		p.launches = append(p.launches, l)
	}
	return nil
}

func restate(arg plan.Arg, call plan.SubCall, reserved int) plan.Arg {
	switch arg := arg.(type) {
	case plan.Ref:
		if arg.Slot == plan.ScratchSlot {
			arg.Bytes += reserved
		} else if arg.Slot < plan.ScratchSlot {
			base := call.Operands[arg.Slot].Ref
			arg.Slot, arg.Bytes = base.Slot, base.Bytes+arg.Bytes
		}
		return arg
	case plan.Scalar:
		if arg.Index >= 0 {
			from := call.Scalars[arg.Index]
			arg.Index, arg.Value, arg.Conj = from.Index, from.Value, from.Conj != arg.Conj
		}
		return arg
	}
	return arg
}
