package gemm

import (
	"math"
	"slices"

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
	// Schedule is 0 for data-parallel, 1 for split-K and 2 for stream-K.
	Schedule int `values:"0,1,2"`
	// GroupsPerUnit is the number of work-groups for each compute unit that make a wave.
	// With 0, which only split-K takes, the cost model chooses it for each shape.
	GroupsPerUnit int `values:"0,1,2,3,4,6,8" was:"Wave"`
	// RasterGroup is the number of tile rows that run together, to share operands in the L2 cache.
	RasterGroup int `values:"1,4,8,16" was:"Band"`
}

// anyWave is the GroupsPerUnit that stands for all of waveChoices. A small wave splits only the few tiles that would
// leave the compute units unequal shares. A large one lets many tiles be split too.
const anyWave = 0

var waveChoices = [...]int{4, 3, 2, 1, 6, 8}

// usualRasterGroup makes the tiles of a wave form about a square.
const usualRasterGroup = 8

// A schedule says who computes what. scheduler.cl explains the fields.
type schedule struct {
	dataParallelTiles, dataParallelGroups    int
	splitTiles, splitGroups, firstSplitGroup int
	paddedIterations, iterationsPerGroup     int
}

func (s schedule) groups() int { return max(s.dataParallelGroups, s.firstSplitGroup+s.splitGroups) }

// slots bounds the number of partial sums. Split group g keeps its partial sum of split tile t in slot g+t.
func (s schedule) slots() int { return s.splitGroups + s.splitTiles }

// partialsPerTile is the most partial sums that a split tile has.
func (s schedule) partialsPerTile() int {
	parts := family.CeilDiv(s.paddedIterations, s.iterationsPerGroup)
	if s.paddedIterations%s.iterationsPerGroup != 0 {
		parts++
	}
	return parts
}

// wave is the number of work-groups that are taken to run at once. It is capped because a
// schedule has up to two slots for each, and every slot takes one of the engine's counters.
func (d traits) wave(t family.Target) int {
	return min(d.GroupsPerUnit*t.Device.ComputeUnits, plan.Counters/2)
}

func (d traits) tiles(t family.Target) int {
	return family.CeilDiv(t.Shape.M(), d.M) * family.CeilDiv(t.Shape.N(), d.N) * max(t.Batch, 1)
}

func (d traits) iterations(t family.Target) int { return max(1, family.CeilDiv(t.Shape.K(), d.K)) }

// dataParallelSchedule is the schedule that splits no tile.
func (d traits) dataParallelSchedule(t family.Target) schedule {
	s := schedule{dataParallelTiles: d.tiles(t), dataParallelGroups: d.tiles(t), paddedIterations: 1}
	if d.persistent {
		s.dataParallelGroups = min(s.dataParallelTiles, d.wave(t))
	}
	s.firstSplitGroup = s.dataParallelGroups
	return s
}

// splitSchedule is the schedule that splits the tiles of the last wave, each taken to have paddedIterations.
func (d traits) splitSchedule(tiles, wave, iterationsPerGroup, paddedIterations int) schedule {
	s := schedule{splitTiles: tiles % wave, paddedIterations: paddedIterations, iterationsPerGroup: iterationsPerGroup}
	s.splitGroups = family.CeilDiv(s.splitTiles*paddedIterations, iterationsPerGroup)
	s.dataParallelTiles = tiles - s.splitTiles
	if d.persistent {
		s.dataParallelGroups = min(s.dataParallelTiles, wave)
	} else {
		s.dataParallelGroups, s.firstSplitGroup = s.dataParallelTiles, s.dataParallelTiles
	}
	return s
}

// candidates lists the schedules that the parameters allow.
func (d traits) candidates(t family.Target) []schedule {
	all := []schedule{d.dataParallelSchedule(t)}
	if d.GroupsPerUnit == anyWave {
		const usualSplits = 6
		all = slices.Grow(all, usualSplits*len(waveChoices))
		for _, d.GroupsPerUnit = range waveChoices {
			all = d.appendSplits(all, t)
		}
		return all
	}
	if all = d.appendSplits(all, t); d.Schedule == streamK {
		return all[len(all)-1:]
	}
	return all
}

// appendSplits appends the ways to split the tiles of the last wave. Stream-K has at most one.
func (d traits) appendSplits(to []schedule, t family.Target) []schedule {
	wave, tiles, iterations := d.wave(t), d.tiles(t), d.iterations(t)
	lastWave := tiles % wave
	// The kernel counts the split tiles' iterations in 32 bits.
	overflows := lastWave*(iterations+wave) > math.MaxInt32/2
	// The tiles of a triangle do unequal work, which only the hardware can balance.
	if d.Schedule == dataParallel || lastWave == 0 || overflows || t.Form.Has(kernels.Upper|kernels.Lower) {
		return to
	}
	if d.Schedule == streamK {
		// A shallower part does not repay its reduction.
		const leastK = 128
		each := max(family.CeilDiv(leastK, d.K), family.CeilDiv(lastWave*iterations, wave))
		if each >= iterations {
			return to
		}
		return append(to, d.splitSchedule(tiles, wave, each, iterations))
	}
	// The numbers of splits fall in geometric steps, from the most that fit the wave.
	for parts := min(wave/lastWave, iterations); parts > 1; parts = parts * 3 / 4 {
		each := family.CeilDiv(iterations, parts)
		to = append(to, d.splitSchedule(tiles, wave, each, family.RoundUp(iterations, each)))
	}
	return to
}

// schedule is the cheapest of the candidates.
func (d traits) schedule(t family.Target) (best schedule, cost float64) {
	return d.cheapestSchedule(t, func(schedule) bool { return true })
}

// cheapestSchedule leaves out the candidates that do not fit. If none does, it splits no tile.
func (d traits) cheapestSchedule(t family.Target, fits func(schedule) bool) (best schedule, cost float64) {
	e := d.estimator(t)
	best, cost = d.dataParallelSchedule(t), math.Inf(1)
	for _, s := range d.candidates(t) {
		if c := e.cost(s); c < cost && fits(s) {
			best, cost = s, c
		}
	}
	return best, cost
}
