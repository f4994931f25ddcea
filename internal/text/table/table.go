// Package table prints aligned columns and the figures that go in them.
package table

import (
	"fmt"
	"io"
	"math"
	"strings"
	"text/tabwriter"
	"unicode"

	"github.com/blastune/blastune/kernels"
)

// Write prints rows in columns. The first row is the heading.
func Write(w io.Writer, rows [][]string) error {
	columns := tabwriter.NewWriter(w, 0, 0, 2, ' ', 0)
	for _, row := range rows {
		cells := make([]string, len(row))
		for i, cell := range row {
			cells[i] = Plain(cell)
		}
		if _, err := io.WriteString(columns, strings.Join(cells, "\t")+"\n"); err != nil {
			return err
		}
	}
	return columns.Flush()
}

// Plain replaces control characters by spaces, so that text from a file or a
// driver cannot steer the terminal.
func Plain(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsControl(r) {
			return ' '
		}
		return r
	}, text)
}

// Seconds gives a time to three digits with its unit, or "-" for none.
func Seconds(s float64) string {
	switch {
	case s <= 0:
		return "-"
	case s < 0.9995e-3:
		return digits(s*1e6) + " µs"
	case s < 0.9995:
		return digits(s*1e3) + " ms"
	}
	return digits(s) + " s"
}

// Speed gives GFLOP/s for a level 3 problem and GB/s for a lower one, or "-" if
// the time or the problem's cost is unknown.
func Speed(p kernels.Problem, seconds float64) string {
	switch {
	case seconds <= 0 || p.Op.Level() == 0:
		return "-"
	case p.Op.Level() == 3:
		return digits(p.Flops()/seconds/1e9) + " GFLOP/s"
	}
	return digits(p.Bytes()/seconds/1e9) + " GB/s"
}

// digits keeps about three digits, and never uses an exponent.
func digits(x float64) string {
	switch {
	case x >= 99.95:
		return fmt.Sprintf("%.0f", x)
	case x >= 9.995:
		return fmt.Sprintf("%.1f", x)
	case x > 0 && x < 0.1:
		return fmt.Sprintf("%.*f", 2-int(math.Floor(math.Log10(x))), x)
	}
	return fmt.Sprintf("%.2f", x)
}
