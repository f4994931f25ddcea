package family

import (
	"github.com/blastune/blastune/internal/kernel/plan"
	"github.com/blastune/blastune/kernels"
)

// UnrollFor keeps as many bytes in flight with narrower vectors than were asked for.
func UnrollFor(unroll, asked, width int) int { return max(unroll, min(unroll*asked/width, 8)) }

// MinBytesPerThread is the least number of bytes that repay waking another CPU thread.
const MinBytesPerThread = 64 << 10

// GroupsFor is the number of work-groups that share tiles of the given size in
// bytes: at most groupsPerUnit for each compute unit, or one for each tile if that is 0.
func GroupsFor(d kernels.Device, tiles, tileBytes, groupsPerUnit int) int {
	groups := tiles
	if d.CPU {
		groups = min(tiles, tiles*tileBytes/MinBytesPerThread)
	}
	if groupsPerUnit > 0 {
		groups = min(groups, groupsPerUnit*d.ComputeUnits)
	}
	return max(groups, 1)
}

// VectorArgs gives the arguments that VECTOR declares, for operand i.
func VectorArgs(r plan.Request, i int) []plan.Arg {
	return []plan.Arg{r.Operand(i), plan.Long(r.Layouts[i].Stride)}
}

// Flag is a boolean kernel argument.
func Flag(set bool) plan.Int {
	if set {
		return 1
	}
	return 0
}

// PartialsWithin is the largest count, from 1 to want, of partial results of the
// given size in bytes that the request's scratch memory holds.
func PartialsWithin(r plan.Request, want, size int) int {
	line := plan.ScratchFor(1, 1)
	return max(1, min(want, r.Scratch/line*line/size))
}
