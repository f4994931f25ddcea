package search

import (
	"math"
	"slices"
	"sort"

	"gonum.org/v1/gonum/floats"
)

// process is a Gaussian process over the trials' scores. Its Cholesky factor depends only
// on where the trials are, so a trial joins it when proposed: that steers later
// proposals of a batch away from it, before its time is known.
type process struct {
	kernel *kernel
	rows   []row

	// Set by condition.
	mean, spread, best float64
	whitened           []float64
}

type row struct {
	*trial
	likeness likeness
	factor   []float64 // left of the diagonal
	diagonal float64
}

// A candidate is a point that keeps its share of the work of predicting it, so
// that each new trial costs it one dot product.
type candidate struct {
	at        point
	slots     []int
	solved    []float64 // the factor's inverse times the correlations with the rows
	explained float64   // the squared norm of solved
	gain      float64
}

func (g *process) candidate(p point) *candidate {
	const room = 16
	return &candidate{at: p, slots: g.kernel.slots(p), solved: make([]float64, 0, len(g.rows)+room)}
}

func (g *process) catchUp(c *candidate) {
	for i := len(c.solved); i < len(g.rows); i++ {
		r := &g.rows[i]
		v := (r.likeness.to(c.slots) - floats.Dot(r.factor, c.solved)) / r.diagonal
		c.solved, c.explained = append(c.solved, v), c.explained+v*v
	}
}

func (g *process) add(t *trial) {
	c := g.candidate(t.at)
	g.catchUp(c)
	diagonal := math.Sqrt(max(0, 1-c.explained) + g.kernel.noise())
	g.rows = append(g.rows, row{t, g.kernel.likeness(t.at), c.solved, diagonal})
}

// scores rates the finished rows by rank alone, on an exponential scale. So any
// spread of times suits the model, and it is spent on the fastest trials. Failures
// tie for the last place, barely below slow trials: a harsher score would condemn
// their neighbours, and the best variants often lie next to a limit.
func (g *process) scores() (points []point, y []float64) {
	for _, r := range g.rows {
		if r.done {
			points, y = append(points, r.at), append(y, r.cost)
		}
	}
	costs := slices.Sorted(slices.Values(y))
	for i, cost := range y {
		faster, _ := slices.BinarySearch(costs, cost)
		notSlower := sort.Search(len(costs), func(j int) bool { return costs[j] > cost })
		y[i] = -math.Log(float64(faster+notSlower) / float64(2*len(costs)))
	}
	return points, y
}

// condition takes in the times told so far. A pending trial is believed to be
// as predicted.
func (g *process) condition() {
	_, y := g.scores()
	// One imagined trial, with the mean and variance that scores tend to, serves
	// until there are real ones.
	n := float64(len(y) + 1)
	g.mean = (floats.Sum(y) + 1) / n
	g.whiten(y)
	g.spread = math.Sqrt((floats.Dot(g.whitened, g.whitened) + 1) / n)
	g.best = g.mean
	for i, r := range g.rows {
		// The posterior mean, given the rows up to this one.
		fitted := g.mean + floats.Dot(r.factor, g.whitened[:i]) + g.whitened[i]*(r.diagonal-g.kernel.noise()/r.diagonal)
		g.best = max(g.best, fitted)
	}
}

func (g *process) whiten(y []float64) {
	z := make([]float64, len(g.rows))
	for i, r := range g.rows {
		if r.done {
			z[i], y = (y[0]-g.mean-floats.Dot(r.factor, z[:i]))/r.diagonal, y[1:]
		}
	}
	g.whitened = z
}

// rate sets c.gain to the expected improvement on the best score.
func (g *process) rate(c *candidate) {
	g.catchUp(c)
	sigma := g.spread * math.Sqrt(max(1e-9, 1-c.explained))
	z := (g.mean + floats.Dot(c.solved, g.whitened) - g.best) / sigma
	c.gain = sigma * (z*math.Erfc(-z/math.Sqrt2)/2 + math.Exp(-z*z/2)/(math.Sqrt2*math.SqrtPi))
}
