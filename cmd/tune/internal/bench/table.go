package bench

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/blastune/blastune/internal/formats/benchmark"
	"github.com/blastune/blastune/internal/text/table"
	"github.com/blastune/blastune/kernels"
)

type tablePrinter struct {
	*streams
	begun bool
}

// write leaves a failure to the streams, which keep it for Close.
func (p *tablePrinter) write(rows [][]string) { _ = table.Write(p, rows) }

func (p *tablePrinter) line(format string, args ...any) {
	fmt.Fprintln(p, table.Plain(fmt.Sprintf(format, args...)))
}

func (p *tablePrinter) Begin(run *benchmark.Run) {
	if p.begun {
		p.line("")
	}
	p.begun = true
	p.line("%s (%s, driver %s), %s caches", run.Device.Name, run.Device.Platform, run.Device.Driver, cacheMode(run))
	if run.BackToBack {
		p.line("a sample starts calls back to back for about %v, then waits", burstTime)
	}
	if l := run.Limits; l.Bandwidth > 0 {
		limits := []string{fmt.Sprintf("%.1f GB/s", l.Bandwidth/1e9)}
		for _, precision := range []kernels.Precision{kernels.F32, kernels.F64} {
			if rate := l.Rate(precision); rate > 0 {
				limits = append(limits, fmt.Sprintf("%.0f GFLOP/s in %s", rate/1e9, precision))
			}
		}
		p.line("limits: %s", strings.Join(limits, ", "))
	}
	rows := [][]string{{"impl", "empty launch", "detail"}}
	for _, i := range run.Impls {
		if i.Missing != "" {
			i.Detail = "missing: " + i.Missing
		}
		rows = append(rows, []string{i.Name, table.Seconds(i.EmptySeconds), i.Detail})
	}
	p.write(rows)
}

func (p *tablePrinter) Problem(outcomes []Outcome) {
	p.line("")
	p.line("%s", outcomes[0].Problem)
	rows := [][]string{{"impl", "time", "±", "speed", "roofline", "error", "net time", "net", "blastune is"}}
	for _, o := range outcomes {
		if o.Failure == "" {
			rows = append(rows, []string{
				o.Impl, table.Seconds(o.Seconds), fmt.Sprintf("%.1f%%", 50*(o.High-o.Low)/o.Seconds), table.Speed(o.Problem, o.Seconds),
				orDash("%.0f%%", 100*o.Roofline), fmt.Sprintf("%.1e", o.Error), table.Seconds(o.NetSeconds), orDash("%.2f×", o.NetSpeedup),
				interval(o.Speedup),
			})
		}
	}
	if len(rows) > 1 {
		p.write(rows)
	}
	for _, o := range outcomes {
		switch {
		case o.Failure != "":
			p.line("%s: %s", o.Impl, o.Failure)
		case o.Variant != "" && o.Impl != untuned && (o.Impl == benchmark.Blastune || o.Variant != outcomes[0].Variant):
			p.line("%s ran %s", o.Impl, o.Variant)
		}
	}
	switch o := outcomes[0]; {
	case o.EventSeconds > 0 && o.ProfileSeconds > 0:
		p.line("by events: %s, which is %.2f times the %s in its profile",
			table.Seconds(o.EventSeconds), o.EventSeconds/o.ProfileSeconds, table.Seconds(o.ProfileSeconds))
	case o.EventSeconds > 0:
		p.line("by events: %s", table.Seconds(o.EventSeconds))
	}
}

// End sums up a run of several problems.
func (p *tablePrinter) End(run *benchmark.Run) {
	summaries := summarize(run)
	heading := []string{"problem", benchmark.Blastune}
	var columns []string
	for _, s := range summaries {
		columns, heading = append(columns, s.impl), append(heading, "over "+s.impl)
	}
	rows := [][]string{heading}
	for _, r := range run.Results {
		if r.Impl == benchmark.Blastune {
			rows = append(rows, append([]string{r.String(), table.Speed(r.Problem, r.Seconds)}, slices.Repeat([]string{"-"}, len(columns))...))
		} else if r.Speedup.Ratio > 0 {
			rows[len(rows)-1][2+slices.Index(columns, r.Impl)] = ratio(r.Speedup)
		}
	}
	if len(rows) < 3 {
		return
	}
	for _, figure := range summaryFigures {
		row := []string{figure.name, ""}
		for _, s := range summaries {
			row = append(row, cmp.Or(figure.of(s), "-"))
		}
		if slices.ContainsFunc(row[2:], func(cell string) bool { return cell != "-" }) {
			rows = append(rows, row)
		}
	}
	p.line("")
	p.write(rows)
}

func orDash(format string, value float64) string {
	if value == 0 {
		return "-"
	}
	return fmt.Sprintf(format, value)
}

func ratio(r benchmark.Ratio) string {
	if r.Tie {
		return fmt.Sprintf("%.2f× tie", r.Ratio)
	}
	return fmt.Sprintf("%.2f×", r.Ratio)
}

func interval(r benchmark.Ratio) string {
	if r.Ratio == 0 {
		return "-"
	}
	return fmt.Sprintf("%s (%.2f–%.2f)", ratio(r), r.Low, r.High)
}
