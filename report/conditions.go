package report

import (
	"fmt"
	"slices"
	"strings"

	"github.com/blastune/blastune/internal/analysis/study"
	"github.com/blastune/blastune/internal/formats/benchmark"
	"github.com/blastune/blastune/internal/version"
	"github.com/blastune/blastune/kernels"
	"github.com/blastune/blastune/results"
)

func (b *builder) conditions() *section {
	s := &section{ID: "conditions", Short: "Conditions", Question: "Under what conditions?"}
	devices := &grid{Caption: "Devices", Heads: []string{"Device", "Platform", "Driver", "Compute units", "Memory", "Largest work-group"}}
	runs := &grid{Caption: "Tuning runs", Heads: []string{"Started", "Device", "Command", "Tool", "Search", "Queue", "Caches", "Took", "Noise", "Drift"}}
	benches := &grid{Caption: "Benchmarks", Heads: []string{"Started", "Device", "Command", "Caches", "Implementations"}}
	warnings := &grid{Caption: "Warnings", Heads: []string{"Run", "Device", "Warning"}}
	for _, d := range b.devices {
		devices.add(text(d.Label), text(d.Platform), text(d.Driver), positive(d.ComputeUnits), memory(d.GlobalMemory), positive(d.MaxWorkGroup))
		for _, r := range slices.Backward(d.Runs) {
			runs.add(runRow(d, r)...)
			for _, warning := range warningsOf(r) {
				if !namesHidden(d, warning) {
					warnings.add(text(date(r.Started)), text(d.Label), long(warning))
				}
			}
		}
		for _, r := range slices.Backward(d.Benches) {
			benches.add(text(date(r.Started)), text(d.Label), long(shellLine(r.Command)), caches(r.ColdCache), long(implementations(r)))
		}
	}
	s.Answer = "This page was written by Blastune " + version.String() + "."
	if len(warnings.Rows) > 0 {
		s.Answer = fmt.Sprintf("The runs gave %s. %s", plural(len(warnings.Rows)+warnings.Omitted, "warning"), s.Answer)
	}
	s.add(block{Table: devices})
	for _, g := range []*grid{warnings, runs, benches} {
		if !b.several() {
			g.drop(slices.Index(g.Heads, "Device"))
		}
		s.add(block{Table: g})
	}
	if len(runs.Rows) > 0 && slices.Contains(runs.Heads, "Noise") {
		s.add(block{Note: "Noise is the typical change between timings of one control variant. Drift is the range of its time, over its first."})
	}
	return s
}

func runRow(d *study.Device, r *results.Run) []cell {
	search, queue, cache, took, noise := nothing, nothing, nothing, wallTime(study.Elapsed(r)), nothing
	if !study.Foreign(r) {
		search, queue, cache = text(r.Strategy), text(plural(max(r.Queues, 1), "queue")), caches(r.ColdCache)
		search.Aside, queue.Aside = fmt.Sprint("seed ", r.Seed), "in order"
		if r.OutOfOrder {
			queue.Aside = "out of order"
		}
		if study.Plausible(r.Budget) {
			took.Aside = "of " + duration(r.Budget)
		}
	}
	if r.End != nil && r.End.Noise > 0 {
		noise = number(fmt.Sprintf("%.1f%%", 100*r.End.Noise), r.End.Noise)
	}
	return []cell{text(date(r.Started)), text(d.Label), long(shellLine(r.Command)), text(r.Tool), search, queue, cache, took, noise, drift(r.Controls)}
}

// namesHidden reports whether a text is about a problem that the filter left out, and none that it kept.
func namesHidden(d *study.Device, text string) bool {
	return slices.ContainsFunc(d.Hidden, func(p kernels.Problem) bool { return strings.Contains(text, p.String()) }) &&
		!slices.ContainsFunc(d.Cases, func(c *study.Case) bool { return strings.Contains(text, c.Name) })
}

func warningsOf(r *results.Run) []string {
	if r.End == nil {
		return []string{"the run has not finished: it is under way, or was interrupted"}
	}
	return r.End.Warnings
}

func drift(controls []results.Control) cell {
	if len(controls) == 0 {
		return nothing
	}
	low, high := 1.0, 1.0
	for _, c := range controls {
		low, high = min(low, c.Drift), max(high, c.Drift)
	}
	return number(fmt.Sprintf("%.2f–%.2f×", low, high), high-low)
}

func caches(cold bool) cell {
	if cold {
		return text("cold")
	}
	return text("warm")
}

func positive(n int) cell {
	if n <= 0 {
		return nothing
	}
	return count(n)
}

func memory(bytes int) cell {
	if bytes <= 0 {
		return nothing
	}
	return number(fmt.Sprintf("%.1f GiB", float64(bytes)/(1<<30)), float64(bytes))
}

func implementations(r *benchmark.Run) string {
	var list []string
	for _, impl := range r.Impls {
		if impl.Missing != "" {
			list = append(list, impl.Name+": missing")
		} else {
			list = append(list, impl.Name+": "+impl.Detail)
		}
	}
	return strings.Join(list, "; ")
}
