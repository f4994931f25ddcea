package chart

import (
	"image/color"
	"strings"
	"unicode"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/font"
	"gonum.org/v1/plot/text"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
)

const (
	titleSize = 12
	labelSize = 10
	smallSize = 9
)

var (
	ink   = rgb(0x1c2430)
	muted = rgb(0x5b6675)
	grey  = rgb(0xa9b2be)
	rule  = rgb(0xe6e9ee)

	// palette is Okabe and Ito's, less its yellow, which is too pale on white. Series
	// also differ in shape.
	palette = []color.NRGBA{rgb(0x0072b2), rgb(0xe69f00), rgb(0x009e73), rgb(0xcc79a7), rgb(0x56b4e9), rgb(0xd55e00), rgb(0x000000)}
	shapes  = [][]vg.Point{
		{{X: 1}, {X: .87, Y: .5}, {X: .5, Y: .87}, {Y: 1}, {X: -.5, Y: .87}, {X: -.87, Y: .5}, {X: -1}, {X: -.87, Y: -.5}, {X: -.5, Y: -.87}, {Y: -1}, {X: .5, Y: -.87}, {X: .87, Y: -.5}},
		{{X: .9, Y: .9}, {X: -.9, Y: .9}, {X: -.9, Y: -.9}, {X: .9, Y: -.9}},
		{{Y: 1.2}, {X: -1.15, Y: -.85}, {X: 1.15, Y: -.85}},
		{{X: 1.25}, {Y: 1.25}, {X: -1.25}, {Y: -1.25}},
		{{Y: -1.2}, {X: 1.15, Y: .85}, {X: -1.15, Y: .85}},
	}
)

// Colors is the number of series that colour alone tells apart.
const Colors = 7

// Grey is the ink for what is only background.
const Grey = -1

func rgb(hex uint32) color.NRGBA {
	return color.NRGBA{R: uint8(hex >> 16), G: uint8(hex >> 8), B: uint8(hex), A: 0xff}
}

func colorOf(index int) color.NRGBA {
	if index < 0 {
		return grey
	}
	return palette[index%len(palette)]
}

func pen(c color.Color, width vg.Length) draw.LineStyle {
	return draw.LineStyle{Color: c, Width: width}
}

func lettering(size vg.Length, c color.Color, x text.XAlignment) text.Style {
	return text.Style{
		Color: c, Font: font.Font{Typeface: "Liberation", Variant: "Sans", Size: size},
		XAlign: x, YAlign: draw.YCenter, Handler: plot.DefaultTextHandler,
	}
}

// fit makes one printable line of s, no wider than width.
func fit(s string, style text.Style, width vg.Length) string {
	const longest = 300
	var runes []rune
	for _, r := range s {
		if !unicode.IsGraphic(r) {
			r = ' '
		}
		if runes = append(runes, r); len(runes) == longest {
			break
		}
	}
	line := string(runes)
	for len(runes) > 0 && style.Width(line) > width {
		runes = runes[:len(runes)-1]
		line = strings.TrimSpace(string(runes)) + "…"
	}
	return line
}

// wrap breaks s into a few printable lines, at spaces.
func wrap(s string, style text.Style, width vg.Length) []string {
	const mostLines, longest = 4, 600
	lines := []string{""}
	for word := range strings.FieldsSeq(s[:min(len(s), longest)]) {
		last := &lines[len(lines)-1]
		if longer := strings.TrimSpace(*last + " " + word); *last == "" || len(lines) == mostLines || style.Width(longer) <= width {
			*last = longer
		} else {
			lines = append(lines, word)
		}
	}
	for i, line := range lines {
		lines[i] = fit(line, style, width)
	}
	return lines
}

// marker draws a series' shape, hollow or filled.
func marker(c draw.Canvas, at vg.Point, index int, hollow bool) {
	scaledMarker(c, at, index, hollow, 1)
}

func scaledMarker(c draw.Canvas, at vg.Point, index int, hollow bool, scale float64) {
	radius := vg.Length(3.2 * scale)
	var outline vg.Path
	for i, corner := range shapes[max(index, 0)%len(shapes)] {
		if p := at.Add(corner.Scale(radius)); i == 0 {
			outline.Move(p)
		} else {
			outline.Line(p)
		}
	}
	outline.Close()
	if c.SetColor(colorOf(index)); hollow {
		c.SetColor(color.White)
	}
	c.Fill(outline)
	if hollow {
		c.SetLineStyle(pen(colorOf(index), 1.1))
		c.Stroke(outline)
	}
}

func box(c draw.Canvas, fill color.Color, x0, y0, x1, y1 vg.Length) {
	c.SetColor(fill)
	c.Fill(vg.Rectangle{Min: vg.Point{X: x0, Y: y0}, Max: vg.Point{X: x1, Y: y1}}.Path())
}
