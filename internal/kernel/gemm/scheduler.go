package gemm

import (
	"math"

	"github.com/blastune/blastune/internal/kernel/family"
	"github.com/blastune/blastune/internal/kernel/plan"
	"github.com/blastune/blastune/kernels"
)

// The values of Schedule, which says how the tiles that do not fill a last wave are computed.
const (
	// dataParallel gives every tile one work-group.
	dataParallel = iota
	// splitK cuts each of those tiles into equal parts along K, as many as repay their reduction.
	splitK
	// streamK deals their iterations evenly to a wave of work-groups, across the tiles'
	// borders (Osama et al., "Stream-K", 2023).
	streamK
)

// scheduling holds the parameters of the tile scheduler, which all GPU gemm families share.
type scheduling struct {
	Schedule int `values:"0,1,2"`
	// GroupsPerCU is the number of work-groups for each compute unit that make a wave.
	GroupsPerCU int `values:"1,2,3,4,6,8" was:"Wave"`
	// RasterGroup is the number of tile rows that run together, to share operands in the L2 cache.
	RasterGroup int `values:"1,4,8,16" was:"Band"`
}

// usualRasterGroup makes the tiles of a wave form about a square.
const usualRasterGroup = 8

// A schedule says who computes what. scheduler.cl explains the fields.
type schedule struct {
	wholeTiles, wholeGroups                  int
	splitTiles, splitGroups, firstSplitGroup int
	tileStride, iterationsPerGroup           int
}

func (s schedule) groups() int { return max(s.wholeGroups, s.firstSplitGroup+s.splitGroups) }

// slots bounds the number of parts. Split group g keeps its part of split tile t in slot g+t.
func (s schedule) slots() int { return s.splitGroups + s.splitTiles }

// partsPerTile is the most parts that a split tile has.
func (s schedule) partsPerTile() int {
	parts := family.CeilDiv(s.tileStride, s.iterationsPerGroup)
	if s.tileStride%s.iterationsPerGroup != 0 {
		parts++
	}
	return parts
}

// wave is the number of work-groups that are taken to run at once. Each slot needs a counter.
func (d design) wave(t family.Target) int {
	return min(d.GroupsPerCU*t.Device.ComputeUnits, plan.Counters/2)
}

func (d design) tiles(t family.Target) int {
	return family.CeilDiv(t.Shape.M(), d.M) * family.CeilDiv(t.Shape.N(), d.N) * max(t.Batch, 1)
}

func (d design) iterations(t family.Target) int { return max(1, family.CeilDiv(t.Shape.K(), d.K)) }

// wholeTiles is the schedule that splits no tile.
func (d design) wholeTiles(t family.Target) schedule {
	s := schedule{wholeTiles: d.tiles(t), wholeGroups: d.tiles(t), tileStride: 1}
	if d.persistent {
		s.wholeGroups = min(s.wholeTiles, d.wave(t))
	}
	s.firstSplitGroup = s.wholeGroups
	return s
}

// splitTiles is the schedule that splits the tiles of the last wave, which lie tileStride apart.
func (d design) splitTiles(t family.Target, iterationsPerGroup, tileStride int) schedule {
	s := schedule{splitTiles: d.tiles(t) % d.wave(t), tileStride: tileStride, iterationsPerGroup: iterationsPerGroup}
	s.splitGroups = family.CeilDiv(s.splitTiles*tileStride, iterationsPerGroup)
	s.wholeTiles = d.tiles(t) - s.splitTiles
	if d.persistent {
		s.wholeGroups = min(s.wholeTiles, d.wave(t))
	} else {
		s.wholeGroups, s.firstSplitGroup = s.wholeTiles, s.wholeTiles
	}
	return s
}

// candidates lists the schedules that the parameters allow.
func (d design) candidates(t family.Target) []schedule {
	whole := []schedule{d.wholeTiles(t)}
	wave, iterations := d.wave(t), d.iterations(t)
	lastWave := d.tiles(t) % wave
	// The tiles of a triangle do unequal work, which only the hardware can balance.
	if d.Schedule == dataParallel || lastWave == 0 || lastWave*(iterations+wave) > math.MaxInt32/2 || t.Form.Has(kernels.Upper|kernels.Lower) {
		return whole
	}
	if d.Schedule == streamK {
		// A shallower part does not repay its reduction.
		const leastK = 128
		each := max(family.CeilDiv(leastK, d.K), family.CeilDiv(lastWave*iterations, wave))
		if each >= iterations {
			return whole
		}
		return []schedule{d.splitTiles(t, each, iterations)}
	}
	candidates := whole
	for parts := min(wave/lastWave, iterations); parts > 1; parts = parts * 3 / 4 {
		each := family.CeilDiv(iterations, parts)
		candidates = append(candidates, d.splitTiles(t, each, family.RoundUp(iterations, each)))
	}
	return candidates
}

// schedule is the cheapest of the candidates.
func (d design) schedule(t family.Target) (best schedule, cost float64) {
	e := d.estimator(t)
	for i, s := range d.candidates(t) {
		if c := e.cost(s); i == 0 || c < cost {
			best, cost = s, c
		}
	}
	return best, cost
}

// suits reports whether at least half of the tile's width and height has a use. Small
// matrices are exempt, so that they can share the programs of larger ones.
func (t tile) suits(shape kernels.Shape) bool {
	const small = 64
	return t.M <= max(small, 2*shape.M()-1) && t.N <= max(small, 2*shape.N()-1)
}

// schedulingWants lists the rules that leave out pointless tiles and schedules.
func schedulingWants[P variant]() []family.Rule[P] {
	return []family.Rule[P]{
		{Name: "a large tile is less than twice the matrix", Holds: func(t family.Target, p P) bool { return p.design(t).suits(t.Shape) }},
		{Name: "the schedule has a use", Holds: func(t family.Target, p P) bool {
			d := p.design(t)
			if d.persistent && d.GroupsPerCU > d.resident(t.Device) {
				return false
			}
			if d.Schedule == dataParallel {
				return d.GroupsPerCU == 1 || d.persistent
			}
			return d.Schedule == splitK || d.candidates(t)[0].splitTiles > 0
		}},
		{Name: "the raster group makes a difference", Holds: func(t family.Target, p P) bool {
			d := p.design(t)
			return d.RasterGroup == usualRasterGroup || family.CeilDiv(t.Shape.M(), d.M) > usualRasterGroup
		}},
	}
}
