package compare

import (
	"fmt"
	"io"
	"math"
	"slices"

	"github.com/blastune/blastune/internal/text/table"
	"github.com/blastune/blastune/results"
)

// Write prints the comparison for people.
func (c Comparison) Write(w io.Writer) error {
	rows := [][]string{{"device", "problem", "A", "B", "time", "95% interval", "B is", "variant"}}
	var logs, pairs float64
	for _, r := range c.Rows {
		delta, interval, variant := "-", "-", "-"
		switch {
		case r.Verdict == Unchanged:
			pairs++
		case r.Ratio.Ratio > 0:
			logs, pairs, delta = logs+math.Log(r.Ratio.Ratio), pairs+1, change(r.Ratio.Ratio)
		}
		if r.Ratio.Ratio > 0 && r.Verdict != Untested && r.Verdict != Unchanged {
			interval = change(r.Ratio.Low) + " to " + change(r.Ratio.High)
		}
		if r.Instead != "" {
			variant = "lost; B would run " + r.Instead
		} else if r.Changed {
			variant = "changed"
		}
		rows = append(rows, []string{r.Device, r.Problem.String(), timing(r.A), timing(r.B), delta, interval, string(r.Verdict), variant})
	}
	if !slices.ContainsFunc(c.Rows, func(r Row) bool { return r.Device != c.Rows[0].Device }) {
		for i := range rows {
			rows[i] = rows[i][1:]
		}
	}
	if err := table.Write(w, rows); err != nil || pairs < 2 {
		return err
	}
	_, err := fmt.Fprintf(w, "geometric mean of %.0f times: %s\n", pairs, change(math.Exp(logs/pairs)))
	return err
}

func change(ratio float64) string { return fmt.Sprintf("%+.1f%%", 100*(ratio-1)) }

func timing(t results.Timing) string {
	if t.Low == t.High {
		return table.Seconds(t.Median)
	}
	return fmt.Sprintf("%s ± %.1f%%", table.Seconds(t.Median), 100*(t.High-t.Low)/2/t.Median)
}
