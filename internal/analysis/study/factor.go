package study

import (
	"cmp"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"

	"gonum.org/v1/gonum/stat"

	"github.com/blastune/blastune/kernels"
	"github.com/blastune/blastune/results"
)

// Factor is a parameter, or a quantity that follows from the parameters, that
// takes several values among a family's variants.
type Factor struct {
	Name string
	// Labels names the values in ascending order.
	Labels []string
	// Importance is the share of the variance of the logarithm of time that the factor
	// explains alone, less what its number of values would explain by chance.
	Importance float64

	// levels indexes Labels, for each variant.
	levels []int32
}

// Sensitivity relates the times of the winner's family to its parameters.
type Sensitivity struct {
	// Factors holds the parameters that vary, the most important first.
	Factors []Factor
	// Timed counts the variants with a time.
	Timed int

	owner *Case
	// variants has the timed ones first.
	variants []*results.Trial
}

// FewestToRank is the fewest timed variants from which importance is worth showing.
const FewestToRank = 8

// mostFactors bounds the work for a file that declares any number of parameters.
const mostFactors = 128

// Sensitivity analyses the family of the tuned variant.
func (c *Case) Sensitivity() Sensitivity {
	a := Sensitivity{owner: c}
	for _, t := range c.Variants {
		if t.Variant.Family == c.Tuned.Variant.Family {
			if a.variants = append(a.variants, t); Seconds(t) > 0 {
				a.Timed++
			}
		}
	}
	if a.Timed == 0 {
		return a
	}
	logs := make([]float64, a.Timed)
	for i := range logs {
		logs[i] = math.Log(Seconds(a.variants[i]))
	}
	names := slices.Sorted(maps.Keys(c.Tuned.Variant.Config))
	for _, name := range names[:min(len(names), mostFactors)] {
		f := a.factor(name, func(v kernels.Variant) int { return v.Config[name] })
		if len(f.Labels) > 1 {
			f.Importance = explained(logs, f.levels, len(f.Labels))
			a.Factors = append(a.Factors, f)
		}
	}
	slices.SortStableFunc(a.Factors, func(f, g Factor) int { return cmp.Compare(g.Importance, f.Importance) })
	return a
}

func (a Sensitivity) factor(name string, value func(kernels.Variant) int) Factor {
	values, level := make([]int, len(a.variants)), map[int]int32{}
	for i, t := range a.variants {
		values[i] = value(t.Variant)
		level[values[i]] = 0
	}
	f := Factor{Name: name, levels: make([]int32, len(values))}
	label := a.owner.Search.labels(a.owner.Tuned.Variant.Family)[name]
	for i, v := range slices.Sorted(maps.Keys(level)) {
		level[v], f.Labels = int32(i), append(f.Labels, cmp.Or(label[v], strconv.Itoa(v)))
	}
	for i, v := range values {
		f.levels[i] = level[v]
	}
	return f
}

// explained is epsilon squared of a one-way analysis of variance.
func explained(y []float64, levels []int32, count int) float64 {
	sums, sizes := make([]float64, count), make([]float64, count)
	for i, v := range y {
		sums[levels[i]] += v
		sizes[levels[i]]++
	}
	within, freedom := 0.0, float64(len(y))
	for i, v := range y {
		off := v - sums[levels[i]]/sizes[levels[i]]
		within += off * off
	}
	for _, size := range sizes {
		freedom -= min(size, 1)
	}
	variance := stat.Variance(y, nil)
	if freedom < 1 || !(variance > 1e-12) {
		return 0
	}
	return max(1-within/freedom/variance, 0)
}

// labels gives the text that values stand for, by parameter. The search may be nil.
func (s *Search) labels(family string) map[string]map[int]string {
	if s == nil {
		return nil
	}
	labels := map[string]map[int]string{}
	for _, space := range s.Spaces {
		for _, p := range space.Params {
			if space.Family == family && len(p.Labels) == len(p.Values) {
				labels[p.Name] = map[int]string{}
				for i, v := range p.Values {
					labels[p.Name][v] = p.Labels[i]
				}
			}
		}
	}
	return labels
}

// Describer returns a function that gives a variant's parameters for people: with
// labels in place of the numbers that stand for them. The search may be nil.
func (s *Search) Describer() func(kernels.Variant) string {
	byFamily := map[string]map[string]map[int]string{}
	return func(v kernels.Variant) string {
		labels, known := byFamily[v.Family]
		if !known {
			labels = s.labels(v.Family)
			byFamily[v.Family] = labels
		}
		var pairs []string
		for _, name := range slices.Sorted(maps.Keys(v.Config)) {
			pairs = append(pairs, name+"="+cmp.Or(labels[name][v.Config[name]], strconv.Itoa(v.Config[name])))
		}
		return strings.Join(pairs, " ")
	}
}

// Grid is the best time for each pair of values of two factors.
type Grid struct {
	X, Y Factor
	// Cells[y][x] is that time over the family's best, 0 where nothing was tried, or [AllFailed].
	Cells [][]float64
}

// AllFailed marks a cell in which no variant has a time.
const AllFailed = -1

// Grid crosses two factors. Of one with many values, neighbours share a cell,
// which has the label of the first.
func (a Sensitivity) Grid(x, y Factor) Grid {
	const mostColumns, mostRows = 16, 12
	if len(y.Labels) > mostRows && len(x.Labels) < len(y.Labels) {
		x, y = y, x
	}
	g := Grid{X: x.coarsened(mostColumns), Y: y.coarsened(mostRows)}
	for range g.Y.Labels {
		g.Cells = append(g.Cells, make([]float64, len(g.X.Labels)))
	}
	for i, t := range a.variants { // the first in a cell is its best
		if cell := &g.Cells[g.Y.levels[i]][g.X.levels[i]]; *cell == 0 {
			*cell = cmp.Or(Seconds(t)/Seconds(a.variants[0]), AllFailed)
		}
	}
	return g
}

func (f Factor) coarsened(most int) Factor {
	each := (len(f.Labels) + most - 1) / most
	if each == 1 {
		return f
	}
	coarse := Factor{Name: f.Name + ", in ranges from", levels: make([]int32, len(f.levels))}
	for group := range slices.Chunk(f.Labels, each) {
		coarse.Labels = append(coarse.Labels, group[0])
	}
	for i, level := range f.levels {
		coarse.levels[i] = level / int32(each)
	}
	return coarse
}
