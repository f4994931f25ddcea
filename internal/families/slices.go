package families

import (
	"github.com/blastune/blastune/internal/plan"
	"github.com/blastune/blastune/kernels"
)

// slicesWithin is the largest count, from 1 to want, of partial results of the
// given size in bytes that the request's scratch memory holds.
func slicesWithin(r plan.Request, want, size int) int {
	line := plan.ScratchFor(1, 1)
	return max(1, min(want, r.Scratch/line*line/size))
}

type slicesSource struct {
	Arith     arith
	WorkGroup int
}

// addSlices adds count rows of partial sums; result holds the arguments that RESULT declares.
func addSlices(out *plan.Plan, d kernels.Device, p kernels.Precision, outputs, count int, result []plan.Arg) {
	group := helperGroup(d)
	across := group / groupOf(d, min(count, max(group/8, group/outputs)))
	blocks := ceilDiv(outputs, across)
	source := sourceOf("slices.cl", slicesSource{arith{Precision: p, Width: 1}, group})
	args := append([]plan.Arg{plan.Int(outputs), plan.Int(count), plan.Int(across)}, result...)
	out.Launch(source, "add_slices", groupsFor(d, blocks, across*count*p.Size(), 0), group, args...)
}
