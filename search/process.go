package search

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
)

// process is a Gaussian process over speeds. Its Cholesky factor depends only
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

// speeds returns the finished rows' speeds, with the fastest as 1. Speed, unlike
// time, spends the model on the good trials. A failure counts as a slow trial:
// as zero it would also condemn its neighbours, and the best variants often lie
// next to a limit.
func (g *process) speeds() (points []point, y []float64) {
	var costs []float64
	for _, r := range g.rows {
		if r.succeeded() {
			costs = append(costs, r.cost)
		}
	}
	if len(costs) == 0 {
		costs = []float64{0}
	}
	slices.Sort(costs)
	speed := func(cost float64) float64 { return math.Exp(K["power"] * (costs[0] - cost)) }
	floor := speed(costs[int(float64(len(costs)-1)*K["clip"])])
	failed := min(K["failmax"], floor)
	for _, r := range g.rows {
		if r.succeeded() {
			points, y = append(points, r.at), append(y, max(speed(r.cost), failed))
		} else if r.done {
			points, y = append(points, r.at), append(y, failed)
		}
	}
	return points, y
}

// condition takes in the times told so far. A pending trial is believed to be
// as predicted.
func (g *process) condition() {
	_, y := g.speeds()
	n, w := float64(len(y)), K["pw"]
	g.mean = (floats.Sum(y) + w*K["pm"]) / (n + w)
	if K["gls"] > 0 {
		ones := make([]float64, len(y))
		floats.AddConst(1, ones)
		u, z := g.whiten(ones, 0), g.whiten(y, 0)
		g.mean = (floats.Dot(u, z) + w*K["pm"]) / (floats.Dot(u, u) + w)
	}
	g.whitened = g.whiten(y, g.mean)
	g.spread = K["explore"] * math.Sqrt((floats.Dot(g.whitened, g.whitened)+K["sw"]*0.0625)/(n+K["sw"]))
	g.best = g.mean
	for i, r := range g.rows {
		// The posterior mean, given the rows up to this one.
		fitted := g.mean + floats.Dot(r.factor, g.whitened[:i]) + g.whitened[i]*(r.diagonal-g.kernel.noise()/r.diagonal)
		g.best = max(g.best, fitted)
	}
}

func (g *process) whiten(y []float64, mean float64) []float64 {
	z := make([]float64, len(g.rows))
	for i, r := range g.rows {
		if r.done {
			z[i], y = (y[0]-mean-floats.Dot(r.factor, z[:i]))/r.diagonal, y[1:]
		}
	}
	return z
}

// score sets c.gain to the expected improvement on the best speed.
func (g *process) score(c *candidate) {
	g.catchUp(c)
	sigma := g.spread * math.Sqrt(max(1e-9, 1-c.explained))
	z := (g.mean + floats.Dot(c.solved, g.whitened) - g.best) / sigma
	c.gain = sigma * (z*math.Erfc(-z/math.Sqrt2)/2 + math.Exp(-z*z/2)/(math.Sqrt2*math.SqrtPi))
}
