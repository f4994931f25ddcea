package gemm

import "github.com/blastune/blastune/internal/kernel/family"

// ReducesInLaunch reports whether split tiles are finished by their last work-group. That
// needs a memory order between work-groups, which PTX promises and OpenCL C 1.2 does not.
func (s kernelSource) ReducesInLaunch() bool { return s.PTX }

// MaxReduceGroup bounds the work-groups of reduce_split_k.
func (kernelSource) MaxReduceGroup() int { return 256 }

// FanIn is the number of partial sums that one work-group adds up.
func (s kernelSource) FanIn() int { return tile{M: s.A.Extent, N: s.B.Extent}.fanIn() }

// fanIn is smaller for large tiles, whose partial sums take one work-group long to read.
func (t tile) fanIn() int {
	if t.M*t.N <= 64*64 {
		return 16
	}
	return 8
}

// PartialsInFlight is the number of partial sums whose fragments fit the registers that the mainloop has freed.
func (s kernelSource) PartialsInFlight() int {
	const freeRegisters = 64
	partial := s.Fragments * s.Fragment.Width * s.Fragment.Precision.Scalar().Size() / 4
	return min(max(freeRegisters/partial, 1), 8)
}

// reduceLanes is the number of work-items of reduce_split_k that share the partial sums of one fragment.
// A work-group covers no more than a tile, and where there are many partial sums a lane adds only a few.
func reduceLanes(group, fragments, parts int) int {
	const partsPerLane, adjacentFragments = 8, 8
	lanes := family.PowerOfTwo(family.CeilDiv(parts, partsPerLane), 1, group/adjacentFragments)
	return max(lanes, group/fragments)
}
