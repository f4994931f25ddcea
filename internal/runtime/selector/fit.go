package selector

import (
	"cmp"
	"math"
	"slices"
	"sync"

	"github.com/blastune/blastune/kernels"
)

// Column holds the times of one choice: a variant with one set of programs.
type Column struct {
	Variant int
	// Seconds has an element for each problem, which is 0 where the choice was not timed.
	Seconds  []float64
	Estimate Estimate
	// Defaults holds the default's time at each problem that the choice could serve, and 0 at
	// the others. If the columns have it, the model is a partial one.
	Defaults []float64
	// LossWeight, if above 1, makes a loss to the default count so many times as much as a gain.
	// A partial model then keeps farther from the shapes where the choice lost.
	LossWeight float64
}

// Fit makes a model of times that were taken at problems of one class. Columns
// without any time are left out.
func Fit(d kernels.Device, problems []kernels.Problem, columns []Column) *Model {
	m := &Model{Format: format}
	for _, p := range problems {
		m.Samples, m.places = append(m.Samples, Sample{Shape: p.Shape, Batch: p.Batch}), append(m.places, placeOf(p))
	}
	m.Spacing = spacingOf(m.places)
	columns = slices.DeleteFunc(slices.Clone(columns), func(c Column) bool { return slices.Max(c.Seconds) <= 0 })
	m.Choices = make([]Choice, len(columns))
	var fitting sync.WaitGroup
	for i, column := range columns {
		fitting.Go(func() { m.Choices[i] = fitChoice(max(d.ComputeUnits, 1), problems, column) })
	}
	fitting.Wait()
	return m
}

func spacingOf(places []place) float32 {
	const most = 100
	sum := 0.0
	for i, a := range places {
		nearest := float64(most)
		for j, b := range places {
			if i != j {
				nearest = min(nearest, a.sizes.SquaredDistance(b.sizes))
			}
		}
		sum += nearest
	}
	return float32(max(sum/float64(max(len(places), 1)), 1))
}

// observation is one timing.
type observation struct {
	dims
	seconds float64
}

func fitChoice(units int, problems []kernels.Problem, column Column) Choice {
	c := Choice{Estimate: column.Estimate, Variant: column.Variant, Errors: make([]byte, len(problems))}
	var timed []observation
	for i, seconds := range column.Seconds {
		if seconds > 0 {
			c.Example, timed = i, append(timed, observation{c.Estimate.dimsOf(problems[i]), seconds})
		}
	}
	if timed[0].estimate > 0 {
		c.Cost = scaleEstimate(timed)
	} else {
		c.Cost = fitCost(units, timed)
	}
	for i, seconds := range column.Seconds {
		if seconds > 0 {
			c.Errors[i] = encodeRatio(seconds / c.Cost.seconds(c.Estimate.dimsOf(problems[i])))
		}
	}
	if column.Defaults != nil {
		c.Gains = column.gains()
	}
	return c
}

func shortest(timed []observation) float64 {
	return slices.MinFunc(timed, func(a, b observation) int { return cmp.Compare(a.seconds, b.seconds) }).seconds
}

// scaleEstimate only turns a family's estimate into seconds. More terms would fit each variant's
// noise in another way, and so spoil the estimate's ranking of the variants.
func scaleEstimate(timed []observation) (c Cost) {
	logScale := 0.0
	for _, o := range timed {
		logScale += math.Log(o.seconds/o.estimate) / float64(len(timed))
	}
	c.Weights[estimateTerm], c.Least = float32(math.Exp(logScale)), float32(shortest(timed))
	return c
}

// The values among which a tiling is sought.
var (
	tileSizes = []int{1, 2, 4, 6, 8, 12, 16, 24, 32, 48, 64, 96, 128, 192, 256}
	// A variant that splits K keeps several compute units busy with one tile.
	sixteenthsPerUnit = []int{1, 2, 4, 8, 16, 32, 48, 64, 96, 128}
)

// fitCost seeks the tiling on a coarse grid, and then by coordinate descent.
func fitCost(units int, timed []observation) Cost {
	// Times at the floor that launches set say nothing of the work, and would bend the line.
	const nearFloor = 1.12
	floor := shortest(timed)
	if above := slices.DeleteFunc(slices.Clone(timed), func(o observation) bool { return o.seconds < nearFloor*floor }); len(above) > 2*numTerms {
		timed = above
	}
	best, least := Cost{}, math.Inf(1)
	for m := 4; m <= 256; m *= 4 {
		for n := 4; n <= 256; n *= 4 {
			if c, loss := fitWeights(Tiling{M: m, N: n, Wave: units}, timed); loss < least {
				best, least = c, loss
			}
		}
	}
	try := func(values []int, set func(*Tiling, int)) (improved bool) {
		for _, v := range values {
			t := best.Tiling
			set(&t, v)
			if c, loss := fitWeights(t, timed); loss < least {
				best, least, improved = c, loss, true
			}
		}
		return improved
	}
	const mostRounds = 3
	for range mostRounds {
		m := try(tileSizes, func(t *Tiling, v int) { t.M = v })
		n := try(tileSizes, func(t *Tiling, v int) { t.N = v })
		if wave := try(sixteenthsPerUnit, func(t *Tiling, v int) { t.Wave = max(v*units/16, 1) }); !m && !n && !wave {
			break
		}
	}
	best.Least = float32(floor)
	return best
}

// fitWeights minimises the squares of the relative errors, with no weight below 0.
func fitWeights(t Tiling, timed []observation) (c Cost, loss float64) {
	var equations normalEquations
	for _, o := range timed {
		row := t.terms(o.dims)
		for i := range row {
			row[i] /= o.seconds
		}
		equations.add(row)
	}
	c.Tiling, loss = t, float64(len(timed))
	for i, weight := range equations.solveNonNegative() {
		c.Weights[i], loss = float32(weight), loss-weight*equations.right[i]
	}
	return c, loss
}

// HeldOut gives, for each problem, the index of the column that a model picks there when it was
// fitted without that problem. It is -1 if the model picks none that was timed there.
func HeldOut(d kernels.Device, problems []kernels.Problem, columns []Column) []int {
	const folds = 4
	picked := slices.Repeat([]int{-1}, len(problems))
	for fold := range folds {
		withoutFold := func(times []float64) []float64 {
			times = slices.Clone(times)
			for i := fold; i < len(times); i += folds {
				times[i] = 0
			}
			return times
		}
		training := make([]Column, len(columns))
		for n, c := range columns {
			training[n] = c
			training[n].Variant, training[n].Seconds, training[n].Defaults = n, withoutFold(c.Seconds), withoutFold(c.Defaults)
		}
		m := Fit(d, problems, training)
		for i := fold; i < len(problems); i += folds {
			ranked, _ := m.Predict(problems[i])
			if n := slices.IndexFunc(ranked, func(p Prediction) bool { return columns[p.Variant].Seconds[i] > 0 }); n >= 0 {
				picked[i] = ranked[n].Variant
			}
		}
	}
	return picked
}
