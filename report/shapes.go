package report

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/blastune/blastune/internal/analysis/chart"
	"github.com/blastune/blastune/internal/analysis/study"
)

// shapeBlocks shows, for each routine with several tuned shapes, which program serves
// where and what it gains. All but the first two routines are folded.
func (b *builder) shapeBlocks() []block {
	const shown, most = 2, 24
	var blocks []block
	for _, d := range b.devices {
		for _, c := range d.Coverages() {
			if len(blocks) < most {
				blocks = append(blocks, block{Figures: b.coverageFigures(d, c)})
			}
		}
	}
	if len(blocks) <= shown {
		return blocks
	}
	return append(blocks[:shown:shown], folded("Maps of "+plural(len(blocks)-shown, "more routine"), "", blocks[shown:]...))
}

func (b *builder) coverageFigures(d *study.Device, c study.Coverage) (figures []figure) {
	name, file := c.Class.String(), c.Class.String()+b.suffix(d)
	counts := fmt.Sprintf("%s, from %s%s", plural(len(c.Shapes), "shape"), plural(len(c.Programs), "program"), b.onDevice(d))
	ratioAxis := chart.Axis{Label: "speed ÷ the default's", Log: true, Format: chart.Times}
	if c.OverPrevious {
		ratioAxis.Label = "speed ÷ the previous selector's"
	}
	gainsNote := "By the times of the final rounds."
	if c.Sampled {
		counts, gainsNote = "The selector's picks at "+counts, "Each shape was left out of the fit that chose its program. One shape's gain is noisy; their geometric mean is the selector's."
	}
	if c.Class.Op.Rank() > 1 {
		names := strings.Split(c.Class.Op.ShapeName(), "x")
		y, x := mapDimensions(c)
		shapes := byProgram(c, func(s study.Served) chart.Point {
			// A marker's area grows with the gain, up to fourfold.
			sizes := s.Problem.Shape.Sizes()
			return chart.Point{X: float64(sizes[x]), Y: float64(sizes[y]), Scale: 0.8 * math.Sqrt(min(max(s.Gain, 1), 4)), Hollow: s.Tie}
		})
		figures = append(figures, newFigure(chart.XY(chart.Axis{Label: names[x], Log: true}, chart.Axis{Label: names[y], Log: true}, shapes...), "Which program serves where: "+name,
			counts+". A larger marker gains more; a hollow one gains nothing.", "map", file))
	}
	gains := byProgram(c, func(s study.Served) chart.Point { return chart.Point{X: work(s.Problem), Y: s.Gain, Hollow: s.Tie} })
	figures = append(figures, newFigure(chart.XY(workAxis(c.Class.Op), ratioAxis, gains...), "Gain against size: "+name, gainsNote, "gains", file))
	if len(c.Curve) < 2 {
		return figures
	}
	curve := chart.Series{Name: "each shape runs the best of them", Style: chart.Joined}
	for n, gain := range c.Curve {
		curve.Points = append(curve.Points, chart.Point{X: float64(n), Y: gain})
	}
	heldOut := chart.Series{Name: "the selector, on new shapes", Ink: chart.Grey, Style: chart.Dashed}
	if c.HeldOut > 0 {
		heldOut.Points = []chart.Point{{Y: c.HeldOut}, {X: float64(len(c.Curve) - 1), Y: c.HeldOut}}
	}
	return append(figures, newFigure(chart.XY(chart.Axis{Label: "programs added", Whole: true}, ratioAxis, heldOut, curve), "Gain against the number of programs: "+name,
		"Geometric mean. No shape counts for more than it finally gained, and losses are left out.", "portfolio", file))
}

// mapDimensions picks the two sizes that a map shows: the first two, unless another pair
// keeps far more of the shapes apart, as when only K varies.
func mapDimensions(c study.Coverage) (y, x int) {
	distinct := func(y, x int) int {
		places := map[[2]int]bool{}
		for _, s := range c.Shapes {
			sizes := s.Problem.Shape.Sizes()
			places[[2]int{sizes[y], sizes[x]}] = true
		}
		return len(places)
	}
	y, x = 0, 1
	for other := range 2 {
		if c.Class.Op.Rank() == 3 && 2*distinct(other, 2) > 3*distinct(y, x) {
			y, x = other, 2
		}
	}
	return y, x
}

// byProgram has a series for each of the most used programs, one for the rest, and one for the shapes that
// are left to the default.
func byProgram(c study.Coverage, point func(study.Served) chart.Point) []chart.Series {
	const mostNamed = 8
	series := make([]chart.Series, min(len(c.Programs), mostNamed+1))
	for i := range series {
		series[i] = chart.Series{Name: c.Programs[i], Ink: i}
	}
	if len(c.Programs) > len(series) {
		series[mostNamed] = chart.Series{Name: plural(len(c.Programs)-mostNamed, "other"), Ink: chart.Grey}
	}
	defaults := chart.Series{Name: "the default", Ink: chart.Grey}
	for _, s := range c.Shapes[:min(len(c.Shapes), mostRows)] {
		of := &defaults
		if s.Program != study.DefaultProgram {
			of = &series[min(s.Program, mostNamed)]
		}
		of.Points = append(of.Points, point(s))
	}
	// The grey ones are drawn first, so that they hide no named program.
	named := min(len(series), mostNamed)
	return slices.Concat([]chart.Series{defaults}, series[named:], series[:named])
}
