package engine

import (
	"errors"
	"fmt"
	"slices"

	"github.com/blastune/blastune/internal/kernel/family"
	"github.com/blastune/blastune/internal/kernel/plan"
	"github.com/blastune/blastune/kernels"
)

// copyOutSource copies dense matrices, or their upper (1) or lower (-1) triangles, in words of 2 bytes.
const copyOutSource = family.Literal(`
__kernel void copy_out(long rows, long cols, long count, int words, int triangle,
                       __global const ushort* from, long from_at, __global ushort* to, long to_at, long ld, long batch_stride) {
  for (long i = get_global_id(0); i < count; i += get_global_size(0)) {
    const long col = i % cols, row = i / cols % rows, item = i / cols / rows;
    if (triangle * (col - row) < 0) continue;
    for (int w = 0; w < words; w++)
      to[to_at + (item * batch_stride + row * ld + col) * words + w] = from[from_at + i * words + w];
  }
}`)

// chooseWriteOnly serves a request whose output kernels may not read. With a beta of 0, a
// plan reads it only if it adds up the result in several launches. Then the result is
// made in scratch memory, and copied.
func (b builder) chooseWriteOnly(r plan.Request) (*builtPlan, error) {
	r.WriteOnly = false
	direct, err := b.choose(r)
	operands := r.Operands()
	out := slices.IndexFunc(operands, func(o kernels.Operand) bool { return o.Access == kernels.Accumulate })
	if err != nil || out < 0 || direct.launchesOn(plan.Slot(out)) <= 1 {
		return direct, err
	}
	var steps plan.Plan
	o, call := operands[out], plan.SubCall{Problem: r.Problem, Scalars: []plan.Scalar{r.Scalar(0), r.Scalar(1)}}
	count := o.Rows * o.Cols * max(r.Batch, 1)
	for i := range operands {
		call.Operands = append(call.Operands, plan.View{Ref: r.Operand(i), Stride: r.Layouts[i].Stride, BatchStride: r.Layouts[i].BatchStride})
	}
	call.Operands[out] = plan.View{Ref: steps.Reserve(count, o.Size), Stride: o.Cols, BatchStride: o.Rows * o.Cols}
	steps.Steps = append(steps.Steps, call)

	const wordSize, groupSize, groupsPerUnit = 2, 32, 64
	triangle := 0
	if o.Triangular {
		triangle = 1
		if r.Form.Has(kernels.Lower) {
			triangle = -1
		}
	}
	local := min(groupSize, b.device.MaxWorkGroup)
	steps.Launch(copyOutSource, "copy_out", min(family.CeilDiv(count, local), groupsPerUnit*b.device.ComputeUnits), local,
		plan.Long(o.Rows), plan.Long(o.Cols), plan.Long(count), plan.Int(o.Size/wordSize), plan.Int(triangle),
		plan.Ref{Slot: plan.ScratchSlot, Size: wordSize}, plan.Ref{Slot: plan.Slot(out), Size: wordSize},
		plan.Long(r.Layouts[out].Stride), plan.Long(r.Layouts[out].BatchStride))
	copied, err := b.buildSteps(r, steps)
	if err == nil && b.mode == skipIfMissing && !b.startsAtOnce(copied) {
		err = errNotBuilt
	}
	if errors.Is(err, plan.ErrUnsuited) {
		err = fmt.Errorf("%s is write-only, which is %w at this size; make it CL_MEM_READ_WRITE, or raise the scratch limit: %w",
			o.Name, kernels.ErrUnsupported, err)
	}
	if err != nil {
		return nil, err
	}
	copied.variant, copied.choice = direct.variant, direct.choice
	return copied, nil
}

// launchesOn counts the launches that take a buffer.
func (p *builtPlan) launchesOn(slot plan.Slot) (count int) {
	for _, l := range p.launches {
		if slices.ContainsFunc(l.args, func(arg plan.Arg) bool {
			ref, ok := arg.(plan.Ref)
			return ok && ref.Slot == slot
		}) {
			count++
		}
	}
	return count
}
