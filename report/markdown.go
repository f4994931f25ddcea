package report

import (
	"fmt"
	"io"
	"strings"
)

// WriteMarkdown writes the page's answers and tables, without plots or source.
func (r *Report) WriteMarkdown(w io.Writer) error {
	var out markdown
	d := r.document(0)
	out.paragraph("# Blastune report: ", d.Title)
	out.paragraph("", d.Subtitle)
	for _, s := range d.Sections {
		out.paragraph("## ", s.Question)
		if s.ID != "why" { // its answer speaks of plots
			out.paragraph("", s.Answer)
		}
		out.blocks(s.Blocks)
	}
	_, err := io.WriteString(w, strings.TrimSuffix(out.String(), "\n"))
	return err
}

type markdown struct{ strings.Builder }

// escaper keeps text from becoming markup, a link or the end of a cell.
var escaper = strings.NewReplacer(
	"&", "&amp;", "<", "&lt;", ">", "&gt;", "\n", " ", `\`, `\\`, "`", "\\`", "*", `\*`, "_", `\_`,
	"[", `\[`, "]", `\]`, "|", `\|`, "#", `\#`, "~", `\~`, "$", `\$`, "://", `\://`, "www.", `www\.`, "@", `\@`,
)

func (m *markdown) paragraph(markup, text string) {
	if text != "" {
		m.WriteString(markup + escaper.Replace(text) + "\n\n")
	}
}

func (m *markdown) blocks(blocks []block) {
	for _, b := range blocks {
		m.paragraph("", b.Note)
		if b.Table != nil {
			m.table(b.Table)
		}
		if b.Fold != nil {
			m.paragraph("### ", b.Fold.Title)
			m.blocks(b.Fold.Blocks)
		}
		for _, c := range b.Columns {
			m.paragraph("On ", c.Title+":")
			m.blocks(c.Blocks)
		}
		for _, e := range b.Examples {
			m.paragraph("**"+e.Cause+"**: ", e.Title+": "+e.Message)
			m.paragraph("Parameters: ", e.Variant)
			if e.Command != "" { // one line that starts with "tune", so it cannot close the fence
				m.WriteString("```sh\n" + e.Command + "\n```\n\n")
			}
		}
	}
}

func (m *markdown) table(g *grid) {
	m.paragraph("### ", g.Caption)
	m.row(g.Heads)
	for _, numeric := range g.Numeric() {
		if m.WriteString("|---"); numeric {
			m.WriteString(":")
		}
	}
	m.WriteString("|\n")
	for _, row := range g.Rows {
		cells := make([]string, len(row))
		for i, c := range row {
			if cells[i] = c.Text; c.Aside != "" {
				cells[i] += " (" + c.Aside + ")"
			}
		}
		m.row(cells)
	}
	m.WriteString("\n")
	if g.Omitted > 0 {
		m.paragraph("", fmt.Sprintf("%d more rows are left out.", g.Omitted))
	}
}

func (m *markdown) row(cells []string) {
	for _, c := range cells {
		m.WriteString("| " + escaper.Replace(c) + " ")
	}
	m.WriteString("|\n")
}
