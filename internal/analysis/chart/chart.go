package chart

import (
	"image/color"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
)

const (
	// Width is that of a chart on a phone, or of three side by side on a page.
	Width       = 380
	usualHeight = 205
	margin      = 8
	lineHeight  = 14
	swatch      = 18
)

// Chart is one figure, ready to be written.
type Chart struct {
	Title, Subtitle string

	plot   *plot.Plot
	legend []key
	// height is that of the plot with its axes, and gutter is kept free for labels to its right.
	width, height, gutter vg.Length
}

// key is an entry of a legend.
type key struct {
	name  string
	paint func(c draw.Canvas, centre vg.Point)
}

func newChart(paint painter) *Chart {
	p := plot.New()
	p.BackgroundColor = nil
	for _, axis := range []*plot.Axis{&p.X, &p.Y} {
		label, tick := lettering(labelSize, muted, 0), lettering(smallSize, muted, 0)
		axis.Label.TextStyle.Font, axis.Label.TextStyle.Color, axis.Label.Padding = label.Font, label.Color, 4
		axis.Tick.Label.Font, axis.Tick.Label.Color = tick.Font, tick.Color
		axis.LineStyle, axis.Tick.LineStyle, axis.Tick.Length, axis.Padding = pen(grey, 0.7), pen(grey, 0.7), 3, 0
	}
	p.Add(paint)
	return &Chart{plot: p, width: Width, height: usualHeight}
}

// layOut places the legend's keys in lines, from the top left corner of the first.
func (c *Chart) layOut() (places []vg.Point, height vg.Length) {
	style := lettering(smallSize, ink, draw.XLeft)
	var at vg.Point
	for _, k := range c.legend {
		width := swatch + style.Width(c.keyName(k))
		if at.X > 0 && at.X+width > c.width-2*margin {
			at = vg.Point{Y: at.Y - lineHeight}
		}
		places, height = append(places, at), lineHeight-at.Y
		at.X += width + margin
	}
	return places, height
}

func (c *Chart) keyName(k key) string {
	return fit(k.name, lettering(smallSize, ink, draw.XLeft), c.width-2*margin-swatch)
}

func (c *Chart) size() (width, height vg.Length) {
	_, legend := c.layOut()
	return c.width, c.height + legend + vg.Length(1+len(c.subtitleLines()))*lineHeight + 3*margin
}

func (c *Chart) subtitleLines() []string {
	return wrap(c.Subtitle, lettering(smallSize, muted, draw.XLeft), c.width-2*margin)
}

func (c *Chart) draw(page draw.Canvas) {
	box(page, color.White, page.Min.X, page.Min.Y, page.Max.X, page.Max.Y)
	page = draw.Crop(page, margin, -margin, margin, -margin)
	at := vg.Point{X: page.Min.X, Y: page.Max.Y - lineHeight/2}
	title, subtitle := lettering(titleSize, ink, draw.XLeft), lettering(smallSize, muted, draw.XLeft)
	page.FillText(title, at, fit(c.Title, title, page.Size().X))
	for _, line := range c.subtitleLines() {
		at.Y -= lineHeight
		page.FillText(subtitle, at, line)
	}
	at.Y -= lineHeight + 1
	places, _ := c.layOut()
	for i, k := range c.legend {
		k.paint(page, at.Add(places[i]).Add(vg.Point{X: swatch/2 - 2}))
		page.FillText(lettering(smallSize, ink, draw.XLeft), at.Add(places[i]).Add(vg.Point{X: swatch}), c.keyName(k))
	}
	page.Max = vg.Point{X: page.Max.X - c.gutter, Y: page.Min.Y + c.height}
	c.plot.Draw(page)
}

// Wide reports whether the chart is wider than most.
func (c *Chart) Wide() bool { return c.width > Width }

// Resized gives the chart at another width, with text of the same size.
func (c *Chart) Resized(width float64) *Chart {
	resized := *c
	resized.width = vg.Length(width)
	return &resized
}
