package report

import (
	"bytes"
	"crypto/sha256"
	_ "embed" // for the page's parts
	"encoding/base64"
	"html/template"
	"io"
	"sync"

	"github.com/blastune/blastune/internal/analysis/chart"
)

var (
	//go:embed page.html
	pageSource string
	//go:embed page.css
	style string
	//go:embed page.js
	script string
)

const (
	// largestPage is in bytes.
	largestPage = 9 << 20
	// mostDetailed cases get plots of their own on a page, if they fit.
	mostDetailed = 48
)

var pageTemplate = sync.OnceValue(func() *template.Template {
	sum := sha256.Sum256([]byte(script))
	return template.Must(template.New("page").Funcs(template.FuncMap{
		"style":  func() template.CSS { return template.CSS(style) },
		"script": func() template.JS { return template.JS(script) },
		// The browser may run our script and no other, and fetch nothing.
		"policy": func() string {
			return "default-src 'none'; img-src data:; style-src 'unsafe-inline'; script-src 'sha256-" + base64.StdEncoding.EncodeToString(sum[:]) + "'"
		},
		// Package chart escapes the text that it draws.
		"svg":   func(f figure, width int) template.HTML { return template.HTML(f.chart.Resized(float64(width)).SVG()) },
		"label": func(f figure) string { return clip(f.chart.Title+". "+f.chart.Subtitle, longestCell) },
		"rows":  figureRows,
		"next":  func(i int) int { return i + 1 },
	}).Parse(pageSource))
})

// figureRow is a row of figures that together fill a wide page. Where that makes them
// wider than on a phone, the page holds them at both widths.
type figureRow struct {
	Figures       []figure
	Width, Narrow int
}

// figureRows spreads figures evenly over rows of up to three, or of two if they are wide.
func figureRows(figures []figure) (rows []figureRow) {
	const pageWidth = 3 * chart.Width
	most := 3
	if figures[0].chart.Wide() {
		most = 2
	}
	for left := (len(figures) + most - 1) / most; left > 0; left-- {
		n := (len(figures) + left - 1) / left
		rows, figures = append(rows, figureRow{figures[:n], pageWidth / n, chart.Width}), figures[n:]
	}
	return rows
}

// WriteHTML writes the page. It loads nothing from elsewhere. Where plots for every
// problem would take it past 9 MiB, the last problems go without.
func (r *Report) WriteHTML(w io.Writer) error {
	var page bytes.Buffer
	for detailed := min(len(r.cases()), mostDetailed); ; detailed = detailed * largestPage / page.Len() * 4 / 5 {
		page.Reset()
		if err := pageTemplate().Execute(&page, r.document(max(detailed, 1))); err != nil {
			return err
		}
		if page.Len() <= largestPage || detailed <= 1 {
			_, err := page.WriteTo(w)
			return err
		}
	}
}
