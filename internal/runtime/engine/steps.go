package engine

import (
	"fmt"
	"math"

	"github.com/blastune/blastune/cl"
	"github.com/blastune/blastune/internal/kernel/plan"
	"github.com/blastune/blastune/kernels"
)

// builtPlan is a plan whose programs are built and whose sub-calls are replaced by their
// launches. It belongs to no queue, and does not change once it is chosen.
type builtPlan struct {
	variant kernels.Variant
	// choice is the variant's index in the chooser's list, or -1.
	choice int
	// scratch is the number of bytes of scratch memory that it uses.
	scratch int
	// counter is set if it uses plan.CounterSlot.
	counter  bool
	launches []builtLaunch
}

type builtLaunch struct {
	program *program
	name    string
	size    cl.Range
	args    []plan.Arg
}

func (b builder) buildSteps(r plan.Request, steps plan.Plan) (*builtPlan, error) {
	p := &builtPlan{choice: -1, scratch: steps.Scratch}
	for _, step := range steps.Steps {
		var err error
		switch step := step.(type) {
		case plan.Launch:
			err = b.addLaunch(p, step)
		case plan.SubCall:
			err = b.addSubCall(p, r, steps.Scratch, step)
		}
		if err != nil {
			return nil, err
		}
	}
	if p.scratch > r.Scratch {
		return nil, fmt.Errorf("%w: it needs %d bytes of scratch memory and may use %d", plan.ErrUnsuited, p.scratch, r.Scratch)
	}
	return p, nil
}

func (b builder) addLaunch(p *builtPlan, step plan.Launch) (err error) {
	l := builtLaunch{name: step.Kernel, args: step.Args}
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
		if overflows(arg) {
			return fmt.Errorf("%w: argument %v of kernel %s does not fit 32 bits", plan.ErrUnsuited, arg, step.Kernel)
		}
		if ref, ok := arg.(plan.Ref); ok && ref.Slot == plan.CounterSlot {
			p.counter = true
		}
	}
	if l.program, err = b.programOf(step.Source, b.mode == compileMissing); err != nil {
		return err
	}
	if err := b.checkKernel(l.program, step.Kernel, groupSize); err != nil {
		return err
	}
	p.launches = append(p.launches, l)
	return nil
}

// addSubCall appends the launches of a sub-call, with their arguments restated in
// terms of the outer call. Its scratch memory follows the outer plan's reserved bytes.
func (b builder) addSubCall(p *builtPlan, outer plan.Request, reserved int, call plan.SubCall) error {
	r := plan.Request{Problem: call.Problem, Scratch: max(outer.Scratch-reserved, 0)}
	for i, view := range call.Operands {
		base := 0
		if view.Ref.Slot < plan.ScratchSlot {
			base = outer.Layouts[view.Ref.Slot].Align
		}
		r.Layouts[i] = plan.Layout{Stride: view.Stride, BatchStride: view.BatchStride, Align: plan.AlignOf(base | view.Ref.Bytes)}
	}
	inner, err := b.choose(r)
	if err != nil {
		return err
	}
	p.scratch, p.counter = max(p.scratch, reserved+inner.scratch), p.counter || inner.counter
	for _, l := range inner.launches {
		args := make([]plan.Arg, len(l.args))
		for i, arg := range l.args {
			args[i] = restate(arg, call, reserved)
		}
		l.args = args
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
