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

// Loops has an entry for each of the kernel's loops, which is set if it is the strided one.
func (s stream) Loops() (strided []bool) {
	if s.Adjacent {
		strided = append(strided, false)
	}
	if s.Strided {
		strided = append(strided, true)
	}
	return strided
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

// args gives the arguments of the template "stream-params". Interleaved groups take turns
// at the tiles, and the others take adjacent tiles.
func (s stream) args(n, groups int, interleave bool) []plan.Arg {
	tilesPerGroup := family.CeilDiv(n/s.tile(), groups)
	groupStep, tileStep := tilesPerGroup, 1
	if interleave {
		groupStep, tileStep = 1, groups
	}
	return []plan.Arg{plan.Long(n), plan.Long(tilesPerGroup), plan.Long(groupStep), plan.Long(tileStep)}
}
