package families

import (
	"github.com/blastune/blastune/internal/plan"
	"github.com/blastune/blastune/kernels"
)

// stream is how a level 1 kernel walks its vectors, and the data of stream.cl.
type stream struct {
	Arith             arith
	WorkGroup, Unroll int
	// Adjacent and Strided say which loops the kernel has: the one for increments
	// of 1, and the one for any. A CPU gets both, since it compiles slowly.
	Adjacent, Strided bool
}

// Loops lists the kernel's loops, by the prefix of their GET and PUT.
func (s stream) Loops() (loops []string) {
	if s.Adjacent {
		loops = append(loops, "ADJACENT")
	}
	if s.Strided {
		loops = append(loops, "STRIDED")
	}
	return loops
}

// streamFor narrows the vectors to what the layouts allow.
func streamFor(d kernels.Device, p kernels.Precision, layouts []plan.Layout, group, width, unroll int) stream {
	if d.CPU {
		return stream{arith{Precision: p, Width: width}, group, unroll, true, true}
	}
	s, align := stream{WorkGroup: group}, plan.MaxAlign
	for _, l := range layouts {
		s.Strided = s.Strided || l.Stride != 1
		align = min(align, l.Align)
	}
	if s.Strided {
		s.Arith, s.Unroll = arith{Precision: p, Width: 1}, 4
		return s
	}
	s.Arith, s.Adjacent = vectorsFor(d, p, width, align), true
	s.Unroll = unrollFor(unroll, width, s.Arith.Width)
	return s
}

// unrollFor keeps as many bytes in flight with narrower vectors than were asked for.
func unrollFor(unroll, asked, width int) int { return max(unroll, min(unroll*asked/width, 8)) }

func (s stream) tile() int { return s.WorkGroup * s.Unroll * s.Arith.Width }

// worthAThread is the least number of bytes that repay waking another CPU thread.
const worthAThread = 64 << 10

// groupsFor is the number of work-groups that share tiles of the given size in
// bytes: waves for each compute unit, or one for each tile if waves is 0.
func groupsFor(d kernels.Device, tiles, tileBytes, waves int) int {
	groups := tiles
	if d.CPU {
		groups = min(tiles, tiles*tileBytes/worthAThread)
	}
	if waves > 0 {
		groups = min(groups, waves*d.ComputeUnits)
	}
	return max(groups, 1)
}

// walk gives the arguments that WALK declares. Interleaved groups take turns, and
// the others take one run of tiles each.
func (s stream) walk(n, groups int, interleave bool) []plan.Arg {
	run := ceilDiv(n/s.tile(), groups)
	apart, hop := run, 1
	if interleave {
		apart, hop = 1, groups
	}
	return []plan.Arg{plan.Long(n), plan.Long(run), plan.Long(apart), plan.Long(hop)}
}

// vectorArgs gives the arguments that VECTOR declares, for operand i.
func vectorArgs(r plan.Request, i int) []plan.Arg {
	return []plan.Arg{r.Operand(i), plan.Long(r.Layouts[i].Stride)}
}

func flag(set bool) plan.Int {
	if set {
		return 1
	}
	return 0
}
