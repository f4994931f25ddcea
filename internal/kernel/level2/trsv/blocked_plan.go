package trsv

import (
	"github.com/blastune/blastune/internal/kernel/family"
	"github.com/blastune/blastune/internal/kernel/level2/band"
	"github.com/blastune/blastune/internal/kernel/plan"
)

// maxSolveSteps bounds the launches of a solve.
const maxSolveSteps = 256

// planBlocked plans a blocked solve: one work-group solves with a block on the diagonal,
// and a product takes that part of x out of the rest. A right-looking solve does so at once
// for all later equations; a left-looking one updates each block just before it is solved.
func planBlocked(k band.Kernels, r plan.Request, block int, rightLooking bool) (out plan.Plan) {
	n, bandwidth, forward := r.Operands()[1].Rows, band.WidthOf(r.Problem)-1, band.ActsAsLower(r.Form)
	if block = max(block, family.CeilDiv(n, maxSolveSteps)); bandwidth < block {
		block = n
	}
	x, scalars := family.VectorArgs(r, 1), []plan.Arg{r.Constant(-1), r.Constant(1)}
	for step, steps := 0, family.CeilDiv(n, block); step < steps; step++ {
		from := step * block
		if !forward {
			from = (steps - 1 - step) * block
		}
		part := band.Interval{From: from, To: min(from+block, n)}
		solved, rest := band.Interval{From: max(from-bandwidth, 0), To: from}, band.Interval{From: part.To, To: min(part.To+bandwidth, n)}
		if !forward {
			solved, rest = rest, solved
		}
		if !rightLooking && solved.Size() > 0 {
			k.LaunchProduct(&out, r, band.NoDiagonal, part, solved, x, scalars, x)
		}
		k.LaunchInPlace(&out, r, "solve", part)
		if rightLooking {
			k.LaunchProduct(&out, r, band.NoDiagonal, rest, part, x, scalars, x)
		}
	}
	return out
}
