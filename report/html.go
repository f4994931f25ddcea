package report

import (
	"bytes"
	"crypto/sha256"
	_ "embed" // for the page's parts
	"encoding/base64"
	"html/template"
	"io"
	"sync"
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
	mostDetailed = 120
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
		"svg":   func(f figure) template.HTML { return template.HTML(f.chart.SVG()) },
		"label": func(f figure) string { return clip(f.chart.Title+". "+f.chart.Subtitle, longestCell) },
		"wide":  func(f []figure) bool { return f[0].chart.Wide() },
		"next":  func(i int) int { return i + 1 },
	}).Parse(pageSource))
})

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
