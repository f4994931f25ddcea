package report

import (
	"cmp"
	"slices"
	"strings"

	"github.com/blastune/blastune/internal/analysis/chart"
	"github.com/blastune/blastune/internal/analysis/study"
)

// A document is what the page, the Markdown and the plot files are all made from.
type document struct {
	Title, Subtitle string
	Facts           []fact
	Notes           []string
	Sections        []*section
}

// fact is a headline figure.
type fact struct{ Value, Label string }

// section answers one question.
type section struct {
	ID, Short, Question, Answer string
	Blocks                      []block
}

// block has one of its fields set.
type block struct {
	Note     string
	Figures  []figure
	Table    *grid
	Examples []example
	Code     string
	Fold     *fold
	// Columns stand side by side on a wide page.
	Columns []column
}

// fold is shown on request.
type fold struct {
	ID, Title, Hint string
	Open            bool
	Blocks          []block
}

type column struct {
	Title  string
	Blocks []block
}

// figure is a chart, and a name for its file.
type figure struct {
	name  string
	chart *chart.Chart
}

// example is a failure with the way to reproduce it.
type example struct{ Cause, Title, Message, Variant, Command string }

func newFigure(c *chart.Chart, title, subtitle string, name ...string) figure {
	c.Title, c.Subtitle = title, subtitle
	return figure{slug(strings.Join(name, " ")), c}
}

// slug keeps only what is safe in a file name and a link on every system.
func slug(text string) string {
	const longest = 100
	words := strings.FieldsFunc(strings.ToLower(text), func(r rune) bool { return (r < 'a' || r > 'z') && (r < '0' || r > '9') })
	joined := strings.Join(words, "-")
	return joined[:min(len(joined), longest)]
}

func (s *section) add(blocks ...block) {
	for _, b := range blocks {
		if b.Table != nil {
			b.Table.trim()
		}
		if b.Note != "" || len(b.Figures)+len(b.Examples) > 0 || b.Fold != nil || b.Table != nil && len(b.Table.Rows) > 0 {
			s.Blocks = append(s.Blocks, b)
		}
	}
}

// builder makes a document.
type builder struct {
	*Report
	all         []*study.Case
	convergence map[*study.Case]study.Convergence
	// detailed bounds the cases that get plots of their own.
	detailed int
}

func (r *Report) document(detailed int) *document {
	b := &builder{Report: r, all: r.cases(), convergence: map[*study.Case]study.Convergence{}, detailed: detailed}
	// A workload's problems go by their share of its time. Others have none, and keep their order.
	slices.SortStableFunc(b.all, func(x, y *study.Case) int { return cmp.Compare(workloadTime(y), workloadTime(x)) })
	for _, c := range b.all {
		if progress, ok := c.Convergence(); ok {
			b.convergence[c] = progress
		}
	}
	return &document{
		Title: b.title(), Subtitle: b.subtitle(), Facts: b.facts(), Notes: r.inputs.Notes,
		Sections: []*section{b.gain(), b.limit(), b.budget(), b.why(), b.failures(), b.conditions()},
	}
}

// workloadTime is the time that a workload spends in a problem without tuning.
func workloadTime(c *study.Case) float64 { return c.Calls * c.Baseline.Time.Median }

// folded hides blocks until the reader asks for them. It is empty if they are.
func folded(title, hint string, blocks ...block) block {
	var inside section
	if inside.add(blocks...); len(inside.Blocks) == 0 {
		return block{}
	}
	return block{Fold: &fold{Title: title, Hint: hint, Blocks: inside.Blocks}}
}

// walk visits blocks and those inside them, in order.
func walk(blocks []block, visit func(block)) {
	for _, b := range blocks {
		visit(b)
		if b.Fold != nil {
			walk(b.Fold.Blocks, visit)
		}
		for _, c := range b.Columns {
			walk(c.Blocks, visit)
		}
	}
}
