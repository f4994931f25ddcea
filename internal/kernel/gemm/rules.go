package gemm

import (
	"github.com/blastune/blastune/internal/kernel/family"
	"github.com/blastune/blastune/kernels"
)

// suits reports whether at least half of the tile's width and height has a use. Small
// matrices are exempt, so that they can share the programs of larger ones.
func (t tile) suits(shape kernels.Shape) bool {
	const small = 64
	return t.M <= max(small, 2*shape.M()-1) && t.N <= max(small, 2*shape.N()-1)
}

// schedulingNeed is the rule without which a schedule cannot be made.
func schedulingNeed[P variant]() family.Rule[P] {
	return family.Rule[P]{Name: "GroupsPerUnit is 0 only with split-K that is not persistent", Holds: func(t family.Target, p P) bool {
		d := p.traits(t)
		return d.GroupsPerUnit != anyWave || d.Schedule == splitK && !d.persistent
	}}
}

// schedulingWants lists the rules that leave out pointless tiles and schedules.
func schedulingWants[P variant]() []family.Rule[P] {
	return []family.Rule[P]{
		{Name: "a large tile is less than twice the matrix", Holds: func(t family.Target, p P) bool { return p.traits(t).suits(t.Shape) }},
		{Name: "the schedule has a use", Holds: func(t family.Target, p P) bool {
			d := p.traits(t)
			if d.persistent && d.GroupsPerUnit > d.resident(t.Device) {
				return false
			}
			if d.Schedule == dataParallel {
				return d.GroupsPerUnit == 1 || d.persistent
			}
			return d.Schedule == splitK || d.candidates(t)[0].splitTiles > 0
		}},
		{Name: "the raster group makes a difference", Holds: func(t family.Target, p P) bool {
			d := p.traits(t)
			return d.RasterGroup == usualRasterGroup || family.CeilDiv(t.Shape.M(), d.M) > usualRasterGroup
		}},
	}
}
