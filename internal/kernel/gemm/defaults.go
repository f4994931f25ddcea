package gemm

import (
	"cmp"
	"math"
	"slices"

	"github.com/blastune/blastune/internal/kernel/family"
)

// defaultScheduling fills the device, and lets the cost model decide how tiles are split. It gives the cost too.
func (d traits) defaultScheduling(t family.Target) (best scheduling, cost float64) {
	d.scheduling = scheduling{Schedule: splitK, GroupsPerUnit: min(d.resident(t.Device), 4), RasterGroup: usualRasterGroup}
	// With three or four work-groups for each compute unit, a square wave is about twice as many tiles high.
	if high := 2 * usualRasterGroup; d.GroupsPerUnit >= 3 && t.Shape.M() >= 2*high*d.M {
		d.RasterGroup = high
	}
	if d.triesAnyWave {
		d.GroupsPerUnit = anyWave
	}
	best = d.scheduling
	_, cost = d.schedule(t)
	if d.triesStreamK {
		d.Schedule = streamK
		if _, withStreamK := d.schedule(t); withStreamK < cost {
			return d.scheduling, withStreamK
		}
	}
	return best, cost
}

// defaultCost is the cost of a variant with its default scheduling.
func (d traits) defaultCost(t family.Target) float64 {
	_, cost := d.defaultScheduling(t)
	return cost
}

// cheapest is the least cost of the variants that suit the shape and fit the device's local memory.
func cheapest[P variant](t family.Target, variants []P) float64 {
	least := math.Inf(1)
	for _, p := range variants {
		if d := p.traits(t); d.suits(t.Shape) && d.localBytes < t.Device.LocalMemory {
			least = min(least, d.defaultCost(t))
		}
	}
	return least
}

// fitBesideMMA is the fit of a family that loads by TMA. It leaves the default to mma where that is
// cheaper: mma has smaller tiles, and needs no aligned rows.
func fitBesideMMA[P variant](t family.Target, defaults []P) family.Fit {
	if cheapest(t, mmaDefaults(t)) < cheapest(t, defaults) {
		return family.Good
	}
	return family.Best
}

// byCost gives each variant its default scheduling, and lists the cheapest first.
func byCost[P variant](t family.Target, variants []P, schedulingOf func(*P) *scheduling) []P {
	variants, costs := slices.Clone(variants), make(map[P]float64, len(variants))
	for i := range variants {
		s, cost := variants[i].traits(t).defaultScheduling(t)
		*schedulingOf(&variants[i]) = s
		costs[variants[i]] = cost
	}
	slices.SortStableFunc(variants, func(a, b P) int { return cmp.Compare(costs[a], costs[b]) })
	return variants
}

// estimate is the cost of a variant with its own scheduling.
func estimate[P variant](t family.Target, p P) float64 {
	_, cost := p.traits(t).schedule(t)
	return cost
}
