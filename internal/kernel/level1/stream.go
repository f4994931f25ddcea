package level1

import (
	"github.com/blastune/blastune/internal/kernel/family"
	"github.com/blastune/blastune/internal/kernel/plan"
	"github.com/blastune/blastune/kernels"
)

// stream is how a level 1 kernel walks its vectors, and the data of stream.cl.
type stream struct {
	Arith             family.Arith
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
		return stream{Arith: family.Arith{Precision: p, Width: width}, WorkGroup: group, Unroll: unroll, Adjacent: true, Strided: true}
	}
	s, align := stream{WorkGroup: group}, plan.MaxAlign
	for _, l := range layouts {
		s.Strided = s.Strided || l.Stride != 1
		align = min(align, l.Align)
	}
	if s.Strided {
		s.Arith, s.Unroll = family.Arith{Precision: p, Width: 1}, 4
		return s
	}
	s.Arith, s.Adjacent = family.VectorsFor(d, p, width, align), true
	s.Unroll = family.UnrollFor(unroll, width, s.Arith.Width)
	return s
}

func (s stream) tile() int { return s.WorkGroup * s.Unroll * s.Arith.Width }

// walk gives the arguments that WALK declares. Interleaved groups take turns, and
// the others take one run of tiles each.
func (s stream) walk(n, groups int, interleave bool) []plan.Arg {
	run := family.CeilDiv(n/s.tile(), groups)
	apart, hop := run, 1
	if interleave {
		apart, hop = 1, groups
	}
	return []plan.Arg{plan.Long(n), plan.Long(run), plan.Long(apart), plan.Long(hop)}
}
