package study

import (
	"math"
	"slices"

	"github.com/blastune/blastune/internal/analysis/listing"
	"github.com/blastune/blastune/internal/kernel/plan"
	"github.com/blastune/blastune/kernels"
)

// program is what a variant compiles at a shape.
type program struct {
	variant kernels.Variant
	// sources is nil if they cannot be generated, as from a profile alone. Each variant
	// then counts as a program of its own.
	sources []plan.Source
}

// programs numbers the distinct programs of a device.
type programs struct {
	device kernels.Device
	list   []program
}

func (all *programs) index(p kernels.Problem, v kernels.Variant) int {
	planned, _ := listing.Plan(all.device, p, v) // see program.sources
	sources := planned.Sources()
	at := slices.IndexFunc(all.list, func(other program) bool {
		return slices.Equal(sources, other.sources) && (sources != nil || v.String() == other.variant.String())
	})
	if at < 0 {
		at, all.list = len(all.list), append(all.list, program{v, sources})
	}
	return at
}

// speedTable holds how much faster than the baseline each program is at each shape.
type speedTable struct {
	programs
	// logGains has a map from shape to the logarithm of the gain, for each program.
	logGains []map[kernels.Problem]float64
	shapes   int
	timings  int
}

// add enters a variant's timing from the search. The best of many noisy timings looks too
// good, so it counts for no more than what the shape finally gained, and for nothing in a tie.
func (t *speedTable) add(s Served, v kernels.Variant, seconds, baseline float64) {
	// Each timing costs a plan.
	const mostTimings = 50_000
	if s.Tie || !Plausible(seconds) || seconds >= baseline || t.timings == mostTimings {
		return
	}
	t.timings++
	i := t.index(s.Problem, v)
	if i == len(t.logGains) {
		t.logGains = append(t.logGains, map[kernels.Problem]float64{})
	}
	t.logGains[i][s.Problem] = max(t.logGains[i][s.Problem], math.Log(min(baseline/seconds, s.Gain)))
}

// curve gives the geometric mean gain with 0, 1, 2, … programs beside the baseline. It adds
// them greedily, each time the one that gains most.
func (t *speedTable) curve() []float64 {
	const mostPrograms = 12
	curve, best, sum := []float64{1}, map[kernels.Problem]float64{}, 0.0
	for len(curve) <= mostPrograms {
		next, most := -1, 0.0
		for i, gains := range t.logGains {
			added := 0.0
			for p, gain := range gains {
				added += max(gain-best[p], 0)
			}
			if added > most {
				next, most = i, added
			}
		}
		if next < 0 {
			break
		}
		for p, gain := range t.logGains[next] {
			best[p] = max(best[p], gain)
		}
		sum += most
		curve = append(curve, math.Exp(sum/float64(t.shapes)))
	}
	return curve
}
