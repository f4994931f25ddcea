package chart

import (
	"fmt"
	"slices"

	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
)

// axisHeight is the space that a labelled horizontal axis takes.
const axisHeight = 34

// Ratio is a positive ratio with its interval.
type Ratio struct {
	// Series indexes the chart's series.
	Series           int
	Value, Low, High float64
	Tie              bool
}

// Row is a label and its ratios.
type Row struct {
	Label  string
	Ratios []Ratio
}

// Ratios draws each ratio as a bar from 1, with a whisker. The marker of a tie is
// hollow. The axis also holds the ratios of others, so that charts can share it.
func Ratios(label string, series []string, rows, others []Row) *Chart {
	const lane, gap = 10, 8
	lanes, xs := 1, span{0.95, 1.15, true}
	labels, used, ties := make([]string, len(rows)), make([]bool, len(series)), false
	for i, row := range rows {
		lanes, labels[len(rows)-1-i] = max(lanes, len(row.Ratios)), row.Label
		for _, r := range row.Ratios {
			used[r.Series], ties = true, ties || r.Tie
		}
	}
	for _, row := range slices.Concat(rows, others) {
		for _, r := range row.Ratios {
			xs.add(max(r.Low, r.Value/2), r.Value, min(r.High, r.Value*2))
		}
	}
	c := newChart(func(a area) {
		a.verticalRules()
		a.StrokeLine2(pen(muted, 1), a.x(1), a.Min.Y, a.x(1), a.Max.Y)
		for i, row := range rows {
			if y := a.y(float64(i) + 0.5); lanes > 1 {
				a.StrokeLine2(pen(rule, 0.7), a.Min.X, y, a.Max.X, y)
			}
			top := a.y(float64(len(rows)-1-i)) + vg.Length(len(row.Ratios)-1)*lane/2
			for k, r := range row.Ratios {
				r.paint(a, top-vg.Length(k)*lane)
			}
		}
	})
	for i, name := range series {
		if used[i] {
			c.legend = append(c.legend, key{name, func(c draw.Canvas, at vg.Point) { marker(c, at, i, false) }})
		}
	}
	if ties {
		c.legend = append(c.legend, key{"hollow: a tie", func(c draw.Canvas, at vg.Point) { marker(c, at, Grey, true) }})
	}
	Axis{Label: label, Log: true, Format: Times}.apply(&c.plot.X, xs)
	categories(&c.plot.Y, labels, 190)
	c.width, c.height, c.gutter = 480, axisHeight+max(vg.Length(len(rows)*(lanes*lane+gap)), 36), 34
	return c
}

func (r Ratio) paint(a area, y vg.Length) {
	pale := colorOf(r.Series)
	pale.R, pale.G, pale.B = 170+pale.R/3, 170+pale.G/3, 170+pale.B/3
	box(a.Canvas, pale, a.x(1), y-3.5, a.x(r.Value), y+3.5)
	a.StrokeLine2(pen(ink, 0.8), a.x(r.Low), y, a.x(r.High), y)
	marker(a.Canvas, vg.Point{X: a.x(r.Value), Y: y}, r.Series, r.Tie)
	end := max(a.x(max(r.High, 1)), a.x(r.Value)+2)
	a.FillText(lettering(smallSize, ink, draw.XLeft), vg.Point{X: end + 4, Y: y}, fmt.Sprintf("%.2f×", r.Value))
}

// Bar is a label with a fraction from 0 to 1.
type Bar struct {
	Label string
	Share float64
}

// Shares draws fractions as horizontal bars, from the top.
func Shares(label string, bars []Bar) *Chart {
	labels, xs := make([]string, len(bars)), span{0, 0.1, true}
	for i, b := range bars {
		labels[len(bars)-1-i] = b.Label
		xs.add(b.Share)
	}
	c := newChart(func(a area) {
		a.verticalRules()
		half := min((a.y(0)-a.y(-0.5))*0.7, 8)
		for i, b := range bars {
			y := a.y(float64(len(bars) - 1 - i))
			box(a.Canvas, colorOf(0), a.x(0), y-half, a.x(b.Share), y+half)
			a.FillText(lettering(smallSize, ink, draw.XLeft), vg.Point{X: a.x(b.Share) + 4, Y: y}, fmt.Sprintf("%.0f%%", 100*b.Share))
		}
	})
	Axis{Label: label, Format: func(v float64) string { return Number(100*v) + "%" }}.apply(&c.plot.X, xs)
	categories(&c.plot.Y, labels, 130)
	c.height, c.gutter = max(usualHeight+lineHeight, axisHeight+vg.Length(12*len(bars))), 20
	return c
}
