package chart

import (
	"fmt"
	"image/color"
	"math"

	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
)

// Failed marks a cell in which nothing ran right. A cell of 0 was not tried.
const Failed = -1

// Side is one side of a heat map.
type Side struct {
	Name   string
	Labels []string
}

// ramp runs from dark to light, so that it reads without colour vision.
var ramp = []color.NRGBA{rgb(0x08306b), rgb(0x1a66ab), rgb(0x5aa2cf), rgb(0xb3d3e8), rgb(0xeef4fb)}

// Heat draws ratios from 1 up, as cells[y][x]. The darkest cells are the nearest to 1.
func Heat(x, y Side, cells [][]float64) *Chart {
	const widestScale = 4
	top, failures := 1.1, false
	for _, row := range cells {
		for _, v := range row {
			top, failures = max(top, min(v, widestScale)), failures || v == Failed
		}
	}
	shade := func(v float64) float64 { return min(max(math.Log(v)/math.Log(top), 0), 1) }
	c := newChart(func(a area) {
		for j, row := range cells {
			for i, v := range row {
				low, high := a.at(float64(i)-0.5, float64(j)-0.5), a.at(float64(i)+0.5, float64(j)+0.5)
				if v != 0 {
					paintCell(a.Canvas, vg.Rectangle{Min: low, Max: high}, v, shade(v))
				}
			}
		}
	})
	for _, v := range []float64{1, math.Sqrt(top), top} {
		name := fmt.Sprintf("%.2f×", v)
		if v == widestScale {
			name = Times(v) + " or more"
		}
		c.legend = append(c.legend, key{name, square(blend(shade(v)))})
	}
	if failures {
		c.legend = append(c.legend, key{"all failed", func(c draw.Canvas, at vg.Point) { cross(c, at) }})
	}
	c.legend = append(c.legend, key{"blank: not tried", func(draw.Canvas, vg.Point) {}})
	c.plot.X.Tick.Label.Font.Size = smallSize - 1
	categories(&c.plot.X, x.Labels, 310/vg.Length(len(x.Labels)))
	categories(&c.plot.Y, y.Labels, 70)
	c.plot.X.Label.Text = fit(x.Name, c.plot.X.Label.TextStyle, 300)
	c.plot.Y.Label.Text = fit(y.Name, c.plot.Y.Label.TextStyle, usualHeight-axisHeight)
	return c
}

func paintCell(c draw.Canvas, r vg.Rectangle, v, shade float64) {
	centre := r.Min.Add(r.Max).Scale(0.5)
	if v == Failed {
		cross(c, centre)
		return
	}
	box(c, blend(shade), r.Min.X+0.6, r.Min.Y+0.6, r.Max.X-0.6, r.Max.Y-0.6)
	style := lettering(smallSize-1, ink, draw.XCenter)
	if shade < 0.42 {
		style.Color = color.White
	}
	digits := max(2-int(math.Log10(max(v, 1))), 0)
	if label := fmt.Sprintf("%.*f", digits, v); style.Width(label) < r.Size().X-2 {
		c.FillText(style, centre, label)
	}
}

func cross(c draw.Canvas, at vg.Point) {
	const arm = 2.5
	c.StrokeLine2(pen(rgb(0xd55e00), 1), at.X-arm, at.Y-arm, at.X+arm, at.Y+arm)
	c.StrokeLine2(pen(rgb(0xd55e00), 1), at.X-arm, at.Y+arm, at.X+arm, at.Y-arm)
}

func square(fill color.Color) func(draw.Canvas, vg.Point) {
	return func(c draw.Canvas, at vg.Point) { box(c, fill, at.X-5, at.Y-4, at.X+5, at.Y+4) }
}

func blend(shade float64) color.NRGBA {
	at := shade * float64(len(ramp)-1)
	i := min(int(at), len(ramp)-2)
	mix := func(a, b uint8) uint8 { return uint8(float64(a) + (at-float64(i))*(float64(b)-float64(a))) }
	return color.NRGBA{R: mix(ramp[i].R, ramp[i+1].R), G: mix(ramp[i].G, ramp[i+1].G), B: mix(ramp[i].B, ramp[i+1].B), A: 0xff}
}
