package gemm

import (
	"math"

	"github.com/blastune/blastune/internal/kernel/family"
	"github.com/blastune/blastune/internal/kernel/plan"
)

// realignment is the launch of realign.cl that precedes a product. That kernel is part of the
// product's own program, which spares an application a compile. It is zero if nothing is copied.
type realignment struct {
	chunks int
	args   []plan.Arg
}

func (r realignment) launch(steps *plan.Plan, program plan.Source) {
	const group = 256
	if r.chunks > 0 {
		steps.Launch(program, "realign", family.CeilDiv(r.chunks, group), group, r.args...)
	}
}

// mayRealign reports whether the call's program includes the copy. The copy has no guard, so it would also
// cost a split-f16 call that does not fall back. No complex product repays it.
func (c call) mayRealign() bool { return c.guard.runs == "" && !c.Precision.IsComplex() }

// realigned has those of A and B that are wanted, and whose rows are not aligned, copied to scratch memory
// first, in one launch. If the copies do not fit, it returns the call as it is, and false.
func (c call) realigned(wanted [2]bool) (call, bool) {
	needsCopy := [2]bool{wanted[0] && !c.aligned(0), wanted[1] && !c.aligned(1)}
	if !needsCopy[0] && !needsCopy[1] {
		return c, true
	}
	copied, allChunks := c, 0
	var args []plan.Arg
	for i, o := range c.Operands()[:2] {
		from, matrices := c.Layouts[i], max(c.Batch, 1)
		if from.BatchStride == 0 {
			matrices = 1
		}
		// A copy's rows start on cache lines.
		pitch := family.RoundUp(o.Cols*o.Size, lineBytes)
		chunks, source := 0, c.operands[i]
		if needsCopy[i] {
			if matrices*o.Rows > copied.scratchLeft()/pitch {
				return c, false
			}
			chunks = matrices * o.Rows * pitch / plan.MaxAlign
			copied.operands[i] = copied.steps.Reserve(chunks*plan.MaxAlign/o.Size, o.Size)
			copied.Layouts[i] = plan.Layout{Stride: pitch / o.Size, BatchStride: min(matrices-1, 1) * o.Rows * pitch / o.Size, Align: plan.MaxAlign}
		}
		target := copied.operands[i]
		source.Size, target.Size = 1, plan.MaxAlign
		args = append(args, plan.Int(chunks), plan.Int(o.Rows), plan.Int(pitch/plan.MaxAlign), plan.Long(o.Cols*o.Size),
			source, plan.Long(from.Stride*o.Size), plan.Long(from.BatchStride*o.Size), target)
		allChunks += chunks
	}
	if copied.scratchLeft() < 0 || allChunks > math.MaxInt32 {
		return c, false
	}
	copied.realignment = realignment{chunks: allChunks, args: args}
	return copied, true
}
