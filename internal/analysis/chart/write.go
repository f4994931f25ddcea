package chart

import (
	"fmt"
	"io"
	"strings"

	"golang.org/x/text/encoding/charmap"
	"gonum.org/v1/plot/font"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
	"gonum.org/v1/plot/vg/vgimg"
	"gonum.org/v1/plot/vg/vgpdf"
	"gonum.org/v1/plot/vg/vgsvg"
)

// Formats lists the formats that Write knows.
func Formats() []string { return []string{"svg", "png", "pdf"} }

// Write draws the chart in one of the [Formats].
func (c *Chart) Write(w io.Writer, format string) (err error) {
	const dpi = 200
	switch format {
	case "svg":
		_, err = io.WriteString(w, c.SVG())
	case "png":
		canvas := vgimg.NewWith(vgimg.UseWH(c.size()), vgimg.UseDPI(dpi))
		c.draw(draw.New(canvas))
		_, err = vgimg.PngCanvas{Canvas: canvas}.WriteTo(w)
	case "pdf":
		canvas := vgpdf.New(c.size())
		c.draw(draw.New(western{canvas}))
		_, err = canvas.WriteTo(w)
	default:
		err = fmt.Errorf("unknown plot format %q: use %s", format, strings.Join(Formats(), ", "))
	}
	return err
}

// SVG gives the chart as one element, which serves as a file and inside a page.
func (c *Chart) SVG() string {
	canvas := &measuring{Canvas: vgsvg.New(c.size())}
	c.draw(draw.New(canvas))
	var drawn, out strings.Builder
	_, _ = canvas.WriteTo(&drawn) // a Builder takes all
	_, element, _ := strings.Cut(drawn.String(), "<svg ")
	// The font is named once, and each text is given its width, so that the layout holds
	// with any stand-in. Drawn text cannot match, since it is escaped.
	const eachFont = `style="font-family:Liberation Sans;font-variant:normal;font-weight:normal;font-style:normal;`
	out.WriteString(`<svg font-family="Liberation Sans,Arial,Helvetica,sans-serif" `)
	for i, part := range strings.Split(strings.ReplaceAll(element, eachFont, `style="`), "<text ") {
		if i > 0 {
			fmt.Fprintf(&out, `<text textLength="%.1f" lengthAdjust="spacingAndGlyphs" `, canvas.widths[i-1])
		}
		out.WriteString(part)
	}
	return out.String()
}

// measuring keeps the width of each text that it draws.
type measuring struct {
	*vgsvg.Canvas
	widths []vg.Length
}

func (m *measuring) FillString(face font.Face, at vg.Point, s string) {
	m.widths = append(m.widths, face.Width(s))
	m.Canvas.FillString(face, at, s)
}

// western hands text to the PDF canvas in the code page of its embedded fonts.
type western struct{ *vgpdf.Canvas }

func (w western) FillString(face font.Face, at vg.Point, s string) {
	var encoded []byte
	for _, r := range s {
		b, ok := charmap.Windows1252.EncodeRune(r)
		if !ok {
			b = '?'
		}
		encoded = append(encoded, b)
	}
	w.Canvas.FillString(face, at, string(encoded))
}
