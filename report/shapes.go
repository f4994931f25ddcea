package report

import (
	"fmt"
	"math"

	"github.com/blastune/blastune/internal/analysis/chart"
	"github.com/blastune/blastune/internal/analysis/study"
	"github.com/blastune/blastune/kernels"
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
	counts := fmt.Sprintf("%s on %s%s", plural(len(c.Shapes), "shape"), plural(len(c.Programs), "program"), b.onDevice(d))
	if c.Class.Op.Rank() > 1 {
		x, y := mapAxes(c.Class.Op)
		shapes := byProgram(c, func(s study.Served) chart.Point {
			// A marker's area grows with the gain, up to fourfold.
			return chart.Point{X: float64(s.Problem.Shape.N()), Y: float64(s.Problem.Shape.M()), Scale: 0.8 * math.Sqrt(min(max(s.Gain, 1), 4)), Hollow: s.Tie}
		})
		figures = append(figures, newFigure(chart.XY(x, y, shapes...), "Which program serves where: "+name,
			counts+". A larger marker gains more; a hollow one gains nothing.", "map", file))
	}
	gains := byProgram(c, func(s study.Served) chart.Point { return chart.Point{X: work(s.Problem), Y: s.Gain, Hollow: s.Tie} })
	return append(figures, newFigure(chart.XY(workAxis(c.Class.Op), chart.Axis{Label: "speed ÷ the default's", Log: true, Format: chart.Times}, gains...),
		"Gain against size: "+name, counts, "gains", file))
}

func mapAxes(op kernels.Op) (x, y chart.Axis) {
	x, y = chart.Axis{Label: "N (columns)", Log: true}, chart.Axis{Label: "M (rows)", Log: true}
	if op.ShapeName() == "NxK" {
		x.Label, y.Label = "K (diagonals)", "N (rows)"
	}
	return x, y
}

// byProgram has a series for each of the most used programs, and one for the rest.
func byProgram(c study.Coverage, point func(study.Served) chart.Point) []chart.Series {
	const mostNamed = 8
	series := make([]chart.Series, min(len(c.Programs), mostNamed+1))
	for i := range series {
		series[i] = chart.Series{Name: c.Programs[i], Ink: i}
	}
	if len(c.Programs) > len(series) {
		series[mostNamed] = chart.Series{Name: plural(len(c.Programs)-mostNamed, "other"), Ink: chart.Grey}
	}
	for _, s := range c.Shapes[:min(len(c.Shapes), mostRows)] {
		of := &series[min(s.Program, mostNamed)]
		of.Points = append(of.Points, point(s))
	}
	return series
}
