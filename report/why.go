package report

import (
	"cmp"
	"fmt"
	"hash/crc32"
	"maps"
	"slices"
	"strings"

	"github.com/blastune/blastune/internal/analysis/chart"
	"github.com/blastune/blastune/internal/analysis/listing"
	"github.com/blastune/blastune/internal/analysis/study"
	"github.com/blastune/blastune/internal/kernel/registry"
	"github.com/blastune/blastune/internal/text/table"
	"github.com/blastune/blastune/kernels"
	"github.com/blastune/blastune/results"
)

func foldID(c *study.Case) string {
	return fmt.Sprintf("why-%s-%x", slug(c.Name), crc32.ChecksumIEEE([]byte(c.Name)))
}

// mostListed problems are listed openly, and the rest inside one fold.
const mostListed = 12

func (b *builder) why() *section {
	s := &section{ID: "why", Short: "Why", Question: "Why this variant?"}
	won := slices.Concat(b.where(func(c *study.Case) bool { return c.Searched() && !isTie(c) }), b.where(isTie))
	if len(won) == 0 {
		s.Answer = "There is no winner to explain."
		return s
	}
	s.Answer = "Open a problem for its winner, the parameters that decide its speed, the spread of all variants, and the source."
	won = won[:min(len(won), mostRows)]
	left := b.detailed
	var rest []block
	for i, group := range byProblem(won) {
		f := &fold{ID: foldID(group[0]), Title: clip(group[0].Name, longestName), Open: i == 0}
		var columns []column
		var hints []string
		for _, c := range group {
			blocks, hint := b.explain(c, left > 0)
			left, columns, hints = left-1, append(columns, column{clip(c.Device.Label, longestName), blocks}), append(hints, hint)
		}
		if f.Blocks, f.Hint = columns[0].Blocks, hints[0]; b.several() {
			f.Blocks = []block{{Columns: columns}}
		}
		if len(group) > 1 {
			f.Hint = "on " + plural(len(group), "device")
		}
		if i < mostListed {
			s.add(block{Fold: f})
		} else {
			rest = append(rest, block{Fold: f})
		}
	}
	s.add(folded(thousands(len(rest))+" more", "", rest...))
	if left < 0 && b.detailed > 0 {
		s.add(block{Note: fmt.Sprintf(`To keep the page small, the last %s have no plots or source. "tune report --only WORDS" shows them.`, plural(-left, "winner"))})
	}
	return s
}

// explain gives what is known of a case's winner, and one line that sums it up.
func (b *builder) explain(c *study.Case, detailed bool) (blocks []block, hint string) {
	a := c.Sensitivity()
	hint = fmt.Sprintf("%s, %s", clip(c.Tuned.Variant.Family, longestName), table.Seconds(c.Tuned.Time.Median))
	ranked := a.Timed >= study.FewestToRank && len(a.Factors) > 0
	if ranked && a.Factors[0].Importance > 0 {
		hint += "; " + clip(a.Factors[0].Name, longestName) + " matters most"
	}
	var part section
	part.add(block{Table: winnerGrid(c, detailed)})
	if !detailed {
		return part.Blocks, hint
	}
	if timed := c.Timed(); c.Basis == study.FinalRound && len(timed) > 0 && timed[0].Variant.String() != c.Tuned.Variant.String() {
		part.add(block{Note: "The search's fastest variant did not win. Finalists are timed again side by side, and the choice changes only for a significant gain."})
	}
	var figures []figure
	add := func(kind, title, detail string, drawn *chart.Chart) {
		figures = append(figures, newFigure(drawn, title, c.Name+"; "+detail, kind, c.Name+b.suffix(c.Device)))
	}
	note := fmt.Sprintf("Ranking the parameters takes %d timed variants of the winner's family, and it has %d.", study.FewestToRank, a.Timed)
	if ranked {
		note = parameterCharts(c, a, add)
	}
	if timed := c.Timed(); len(timed) > 0 {
		add("spread", "Spread of all variants", plural(len(timed), "variant")+" with a time", spreadChart(c))
	}
	if progress, ok := b.convergence[c]; ok {
		add("search", "Progress of the search", plural(progress.Trials, "trial"), searchChart(progress))
	}
	part.add(block{Figures: figures}, block{Note: note}, source(c))
	return part.Blocks, hint
}

// parameterCharts adds the importance and the heat maps, and says what it could not draw.
func parameterCharts(c *study.Case, a study.Sensitivity, add func(kind, title, detail string, drawn *chart.Chart)) (note string) {
	const mostBars = 16
	var bars []chart.Bar
	for _, f := range a.Factors[:min(len(a.Factors), mostBars)] {
		bars = append(bars, chart.Bar{Label: f.Name, Share: f.Importance})
	}
	add("importance", "Importance of each parameter", plural(a.Timed, "variant")+" of "+c.Tuned.Variant.Family,
		chart.Shares("variance of log time that it explains alone", bars))
	const cells = "best time in a cell ÷ best of all"
	group, hasGroup := a.WorkGroup()
	if unrolling, ok := a.Unrolling(); ok && hasGroup {
		add("unrolling", "Work-group size against unrolling", cells, heatChart(a.Grid(group, unrolling)))
	} else {
		note = "There is no map of work-group size against unrolling: these variants do not vary in both."
	}
	if len(a.Factors) > 1 {
		add("pair", "The two parameters that matter most", cells, heatChart(a.Grid(a.Factors[0], a.Factors[1])))
	}
	return note
}

func heatChart(g study.Grid) *chart.Chart {
	return chart.Heat(chart.Side{Name: g.X.Name, Labels: g.X.Labels}, chart.Side{Name: g.Y.Name, Labels: g.Y.Labels}, g.Cells)
}

func spreadChart(c *study.Case) *chart.Chart {
	var samples []chart.Sample
	for _, t := range c.Timed() {
		i := slices.IndexFunc(samples, func(s chart.Sample) bool { return s.Name == t.Variant.Family })
		if i < 0 && len(samples) == chart.Colors {
			i, samples[chart.Colors-1].Name = chart.Colors-1, "other families"
		} else if i < 0 {
			i, samples = len(samples), append(samples, chart.Sample{Name: t.Variant.Family})
		}
		samples[i].Values = append(samples[i].Values, study.Seconds(t))
	}
	marks := []chart.Mark{{Name: "winner", Value: searchTime(c, c.Tuned)}}
	if c.Kept() {
		marks[0].Name = "winner, the default"
	} else if study.Plausible(c.Baseline.Time.Median) {
		marks = append(marks, chart.Mark{Name: baselineName(c), Value: searchTime(c, c.Baseline)})
	}
	return chart.Histogram(timeAxis, "variants", samples, marks...)
}

// searchTime places a finalist among the other variants, which had no second timing.
func searchTime(c *study.Case, m results.Measured) float64 {
	return cmp.Or(c.SearchTiming(m.Variant).Median, m.Time.Median)
}

func baselineName(c *study.Case) string {
	if c.Basis == study.BestTrial {
		return "median"
	}
	return "default"
}

// winnerGrid keeps the final round's times apart from the search's, which were taken at
// other samples and with fewer samples.
func winnerGrid(c *study.Case, runnersUp bool) *grid {
	g, describe := &grid{Heads: []string{"Variant", "Final time", "Search time", "Parameters"}}, c.Search.Describer()
	listed := map[string]bool{}
	row := func(role string, v kernels.Variant, final results.Timing) {
		if listed[v.String()] {
			return
		}
		listed[v.String()] = true
		if !hasFinalTime(c) {
			final = results.Timing{}
		}
		searched, winner, lead := c.SearchTiming(v), c.Tuned.Variant, v.Family
		if v.Family == winner.Family && !maps.Equal(v.Config, winner.Config) {
			v.Config, lead = maps.Clone(v.Config), "as the winner, but"
			maps.DeleteFunc(v.Config, func(name string, value int) bool { return winner.Config[name] == value })
		}
		g.add(cell{Text: role}, timing(final), timing(searched), long(strings.TrimSpace(lead+" "+describe(v))))
	}
	row("winner", c.Tuned.Variant, c.Tuned.Time)
	if c.Baseline.Variant.Family != "" {
		row(baselineName(c), c.Baseline.Variant, c.Baseline.Time)
	}
	const most = 3
	for i, t := range c.Timed()[:min(len(c.Timed()), most)] {
		if runnersUp {
			row(fmt.Sprintf("search rank %d", i+1), t.Variant, results.Timing{})
		}
	}
	return g
}

// source generates the winner's source again, from the device's recorded limits.
// A user's kernel gets only a command, since a path from a journal is not safe to open.
func source(c *study.Case) block {
	if c.Search != nil && study.Foreign(c.Search.Run) {
		return block{Note: "Another tuner's results hold no source."}
	}
	v := c.Tuned.Variant
	if f, ok := registry.Lookup(v.Family); ok && c.Costed() && f.Version != v.Version {
		return block{Note: fmt.Sprintf("The winner was measured with version %d of its family's source, and this Blastune generates version %d.", v.Version, f.Version)}
	}
	f := &fold{Title: "Source and launch plan"}
	if command := kernelCommand(c, c.Search, v); command != "" {
		f.Blocks = append(f.Blocks, block{Code: command})
	}
	const longestSource = 60_000
	if generated, err := listing.New(c.Device.Device, c.Problem, v); err == nil {
		f.Blocks = append(f.Blocks, block{Code: clip(strings.ReplaceAll(generated.Text(), "\t", "    "), longestSource)})
	} else if c.Costed() {
		f.Blocks = append(f.Blocks, block{Note: "It cannot be generated here: " + clip(err.Error(), longestCell)})
	}
	if len(f.Blocks) == 0 {
		return block{}
	}
	return block{Fold: f}
}
