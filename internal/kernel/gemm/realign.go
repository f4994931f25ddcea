package gemm

import (
	"github.com/blastune/blastune/internal/kernel/family"
	"github.com/blastune/blastune/internal/kernel/plan"
	"github.com/blastune/blastune/kernels"
)

type realignSource struct {
	Bits        string
	Group, Each int
}

// realigned first copies operands with unaligned rows to scratch memory, where the
// wider loads repay that, or where cp.async could not load them at all. It leaves the
// call as it is unless both end up aligned.
func realigned(r plan.Request) gemmCall {
	const group, each, line = 128, 8, 128
	size, reuse := r.Precision.Size(), 3072
	if r.Precision == kernels.F16 {
		reuse = 512
	}
	c := callOf(r)
	if r.Flops() == 0 || copyAlign(r) >= 4 && min(r.Shape.M(), r.Shape.N()) < reuse {
		return c
	}
	source := family.Source(templates, "realign.cl", realignSource{map[int]string{2: "ushort", 4: "uint", 8: "ulong"}[size], group, each})
	for i, o := range r.Operands()[:2] {
		from := r.Layouts[i]
		if family.MatrixAlign(from, size) == plan.MaxAlign {
			continue
		}
		rows, stride, pieces := o.Rows*max(r.Batch, 1), family.RoundUp(o.Cols, line/size), family.CeilDiv(o.Cols, group*each)
		if rows > (r.Scratch-c.steps.Scratch-plan.ScratchFor(1, 1))/size/stride {
			return callOf(r)
		}
		c.operands[i] = c.steps.Reserve(rows*stride, size)
		c.Layouts[i] = plan.Layout{Stride: stride, BatchStride: o.Rows * stride, Align: plan.MaxAlign}
		c.steps.Launch(source, "realign", rows*pieces, group, plan.Int(o.Rows), plan.Int(o.Cols), plan.Int(pieces),
			r.Operand(i), plan.Long(from.Stride), plan.Long(from.BatchStride), c.operands[i], plan.Long(stride))
	}
	return c
}
