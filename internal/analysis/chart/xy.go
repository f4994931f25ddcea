package chart

import (
	"cmp"
	"slices"

	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
)

// Point is one datum.
type Point struct {
	X, Y float64
	// Scale, if not 0, multiplies the size of its marker.
	Scale  float64
	Hollow bool
}

// Style says how a series is drawn.
type Style int

// The styles.
const (
	// Markers marks each point.
	Markers Style = iota
	// Joined also joins them.
	Joined
	// Steps holds each value until the next, and marks where it reaches the last.
	Steps
	// Line has no markers.
	Line
	// Dashed is a broken Line.
	Dashed
	// Cloud is small dots, of which those that would overlap are left out.
	Cloud
)

// Series is a set of points. One without a name is left out of the legend.
type Series struct {
	Name string
	// Ink picks the colour and the marker: an index from 0, or [Grey].
	Ink    int
	Style  Style
	Points []Point
}

// XY draws series on two numeric axes, in their order.
func XY(x, y Axis, series ...Series) *Chart {
	c := newChart(func(a area) {
		a.verticalRules()
		a.horizontalRules()
		for _, s := range series {
			at := make([]vg.Point, len(s.Points))
			for i, p := range s.Points {
				at[i] = a.at(p.X, p.Y)
			}
			s.paint(a.Canvas, at)
		}
	})
	var xs, ys span
	for _, s := range series {
		for _, p := range s.Points {
			xs.add(p.X)
			ys.add(p.Y)
		}
		if s.Name != "" && len(s.Points) > 0 {
			c.legend = append(c.legend, key{s.Name, s.paintKey})
		}
	}
	x.apply(&c.plot.X, xs)
	y.apply(&c.plot.Y, ys)
	return c
}

func (s Series) paint(c draw.Canvas, at []vg.Point) {
	line := pen(colorOf(s.Ink), 1.5)
	switch s.Style {
	case Cloud:
		cloud(c, s.Ink, at)
	case Steps:
		if len(at) > 0 {
			c.StrokeLines(line, stairs(at))
			marker(c, at[slices.IndexFunc(at, func(p vg.Point) bool { return p.Y == at[len(at)-1].Y })], s.Ink, false)
		}
	case Line:
		c.StrokeLines(line, at)
	case Dashed:
		line.Dashes, line.Width = []vg.Length{5, 2.5}, 1.2
		c.StrokeLines(line, at)
	case Joined:
		c.StrokeLines(line, at)
		fallthrough
	case Markers:
		for i, p := range at {
			scaledMarker(c, p, s.Ink, s.Points[i].Hollow, cmp.Or(s.Points[i].Scale, 1))
		}
	}
}

func (s Series) paintKey(c draw.Canvas, centre vg.Point) {
	s.Points = []Point{{}}
	if s.Style == Line || s.Style == Dashed {
		s.paint(c, []vg.Point{centre.Sub(vg.Point{X: 6}), centre.Add(vg.Point{X: 6})})
	} else {
		s.paint(c, []vg.Point{centre})
	}
}

// stairs leaves out steps too small to see.
func stairs(at []vg.Point) (corners []vg.Point) {
	for i, p := range at {
		if i == 0 {
			corners = append(corners, p)
		} else if last := corners[len(corners)-1]; i == len(at)-1 || max(p.Y-last.Y, last.Y-p.Y) > 0.3 {
			corners = append(corners, vg.Point{X: p.X, Y: last.Y}, p)
		}
	}
	return slices.Compact(corners)
}

// cloud draws at most one dot in each cell of a grid, all as one path, so that a
// file's size does not grow with the data.
func cloud(c draw.Canvas, ink int, at []vg.Point) {
	const cell, half = 4, 1.1
	taken := map[[2]int]bool{}
	var dots vg.Path
	for _, p := range at {
		if place := [2]int{int(p.X / cell), int(p.Y / cell)}; !taken[place] {
			taken[place] = true
			dots.Move(p.Sub(vg.Point{X: half}))
			dots.Line(p.Add(vg.Point{X: half}))
		}
	}
	c.SetLineStyle(pen(colorOf(ink), 2*half))
	c.Stroke(dots)
}
