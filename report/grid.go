package report

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/blastune/blastune/internal/analysis/study"
	"github.com/blastune/blastune/internal/text/table"
	"github.com/blastune/blastune/kernels"
	"github.com/blastune/blastune/results"
)

// grid is a table for people.
type grid struct {
	Caption string
	Heads   []string
	Rows    [][]cell
	// Omitted counts the rows past the limit.
	Omitted int
}

const (
	mostRows = 1000
	// longestCell is in bytes.
	longestCell = 4000
)

type cell struct {
	Text string
	// Aside follows the text, in small print.
	Aside string
	// Key is the number to sort by, if the cell has one.
	Key string
	// Tone is "good", "bad", "warn" or "flat" for text that is shown as a badge, and
	// "long" for text that may wrap.
	Tone string
	Link string
}

func (g *grid) add(row ...cell) {
	if len(g.Rows) == mostRows {
		g.Omitted++
		return
	}
	g.Rows = append(g.Rows, row)
}

func (g *grid) drop(column int) {
	g.Heads = slices.Delete(g.Heads, column, column+1)
	for i, row := range g.Rows {
		g.Rows[i] = slices.Delete(row, column, column+1)
	}
}

// trim drops the columns in which no row has a value.
func (g *grid) trim() {
	for i := range slices.Backward(g.Heads) {
		if !slices.ContainsFunc(g.Rows, func(row []cell) bool { return row[i] != nothing }) {
			g.drop(i)
		}
	}
}

// Numeric says which columns hold numbers.
func (g *grid) Numeric() []bool {
	numeric := make([]bool, len(g.Heads))
	for i := range numeric {
		numeric[i] = slices.ContainsFunc(g.Rows, func(row []cell) bool { return row[i].Key != "" })
	}
	return numeric
}

// caseGrid starts a table whose rows start with a case.
func (b *builder) caseGrid(caption string, heads ...string) *grid {
	first := []string{"Problem"}
	if b.several() {
		first = append(first, "Device")
	}
	return &grid{Caption: caption, Heads: append(first, heads...)}
}

func (b *builder) addCase(g *grid, c *study.Case, cells ...cell) {
	first := []cell{{Text: clip(c.Name, longestName)}}
	if b.several() {
		first = append(first, text(c.Device.Label))
	}
	g.add(append(first, cells...)...)
}

const longestName = 100

// clip makes text printable, but for its newlines, and cuts it to about limit bytes.
func clip(s string, limit int) string {
	if len(s) > limit {
		s = strings.ToValidUTF8(s[:limit], "") + "…"
	}
	return strings.Map(func(r rune) rune {
		if r != '\n' && !unicode.IsGraphic(r) {
			return ' '
		}
		return r
	}, s)
}

var nothing = cell{Text: "–"}

func text(s string) cell {
	if s == "" {
		return nothing
	}
	return cell{Text: clip(s, longestName)}
}

func long(s string) cell {
	if s == "" {
		return nothing
	}
	return cell{Text: clip(s, longestCell), Tone: "long"}
}

func number(shown string, value float64) cell {
	return cell{Text: shown, Key: strconv.FormatFloat(value, 'g', 6, 64)}
}

func count(n int) cell { return number(thousands(n), float64(n)) }

func thousands(n int) string {
	if n < 1000 {
		return strconv.Itoa(n)
	}
	return fmt.Sprintf("%s,%03d", thousands(n/1000), n%1000)
}

// plural gives "1 trial" or "2 trials".
func plural(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return thousands(n) + " " + noun + "s"
}

func percent(share float64) cell {
	if share > 0 && share < 0.005 {
		return number("<1%", share)
	}
	return number(fmt.Sprintf("%.0f%%", 100*share), share)
}

func seconds(s float64) cell {
	if !study.Plausible(s) {
		return nothing
	}
	return number(table.Seconds(s), s)
}

func timing(t results.Timing) cell {
	c := seconds(t.Median)
	if e := study.Estimate(t); e.N > 0 {
		c.Aside = fmt.Sprintf("±%.1f%%", 100*e.Spread())
	}
	return c
}

func speed(c *study.Case, s float64) cell {
	if !c.Costed() || !study.Plausible(s) {
		return nothing
	}
	return number(table.Speed(c.Problem, s), rate(c, s))
}

// work is in flops for level 3, and in bytes for the lower levels.
func work(p kernels.Problem) float64 {
	if p.Op.Level() == 3 {
		return p.Flops()
	}
	return p.Bytes()
}

func rate(c *study.Case, s float64) float64 { return work(c.Problem) / s / 1e9 }

// known reports whether a gain from a file is one that can be shown.
func known(g results.Gain) bool {
	return g.Low > 1e-9 && g.Low <= g.Ratio && g.Ratio <= g.High && g.High < 1e9
}

func ratio(g results.Gain) cell {
	if !known(g) {
		return nothing
	}
	c := number(fmt.Sprintf("%.2f×", g.Ratio), g.Ratio)
	if g.Low < g.High {
		c.Aside = fmt.Sprintf("%.2f–%.2f", g.Low, g.High)
	}
	if g.Low < g.High && g.Tie() {
		c.Aside += ", a tie"
	}
	return c
}

func verdict(g results.Gain, tie bool) cell {
	switch {
	case !known(g):
		return nothing
	case tie:
		return cell{Text: "tie", Tone: "flat"}
	case g.Low == g.High:
		return cell{Text: "no interval", Tone: "flat"}
	case g.Ratio > 1:
		return cell{Text: "faster", Tone: "good"}
	}
	return cell{Text: "slower", Tone: "bad"}
}

// mean is a geometric mean.
type mean struct {
	logs float64
	n    int
}

func (m *mean) add(v float64)  { m.logs, m.n = m.logs+math.Log(v), m.n+1 }
func (m *mean) value() float64 { return math.Exp(m.logs / float64(m.n)) }
func (m *mean) String() string { return fmt.Sprintf("%.2f×", m.value()) }
