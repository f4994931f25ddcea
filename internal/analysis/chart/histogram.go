package chart

import (
	"math"

	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
)

// Sample is a named set of values.
type Sample struct {
	Name   string
	Values []float64
}

// Mark is a named value.
type Mark struct {
	Name  string
	Value float64
}

// Histogram stacks the samples' counts along x, with a vertical line for each mark.
func Histogram(x Axis, counted string, samples []Sample, marks ...Mark) *Chart {
	var xs, ys span
	total := 0
	for _, s := range samples {
		xs.add(s.Values...)
		total += len(s.Values)
	}
	for _, m := range marks {
		xs.add(m.Value)
	}
	bins := min(max(int(3*math.Sqrt(float64(total))), 16), 48)
	// tops[i][b] is the height of bin b with the first i samples in it.
	tops := [][]float64{make([]float64, bins)}
	c := newChart(func(a area) {
		a.horizontalRules()
		for i := range samples {
			for b, top := range tops[i+1] {
				if left, right := a.X(float64(b)/float64(bins)), a.X(float64(b+1)/float64(bins)); top > tops[i][b] {
					bottom := a.y(tops[i][b])
					box(a.Canvas, colorOf(i), left+0.4, bottom, right-0.4, max(a.y(top), bottom+0.8))
				}
			}
		}
		for i, m := range marks {
			a.StrokeLine2(markPen(i), a.x(m.Value), a.Min.Y, a.x(m.Value), a.Max.Y)
		}
	})
	x.apply(&c.plot.X, xs)
	for i, s := range samples {
		top := append([]float64{}, tops[i]...)
		for _, v := range s.Values {
			top[min(int(place(c.plot.X, v)*float64(bins)), bins-1)]++
		}
		ys.add(top...)
		tops, c.legend = append(tops, top), append(c.legend, key{s.Name, square(colorOf(i))})
	}
	for i, m := range marks {
		c.legend = append(c.legend, key{m.Name, func(c draw.Canvas, at vg.Point) { c.StrokeLine2(markPen(i), at.X-6, at.Y, at.X+6, at.Y) }})
	}
	ys.add(4) // keeps the ticks at whole numbers
	Axis{Label: counted}.apply(&c.plot.Y, ys)
	return c
}

func markPen(i int) draw.LineStyle {
	line := pen(ink, 1.1)
	if i > 0 {
		line.Dashes = []vg.Length{3, 2}
	}
	return line
}
