package report

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/blastune/blastune/internal/analysis/chart"
	"github.com/blastune/blastune/internal/analysis/study"
)

func (b *builder) gain() *section {
	s := &section{ID: "gain", Short: "Gain", Question: "What did I gain?", Answer: b.gainAnswer()}
	s.add(block{Figures: slices.Concat(b.gainFigures(), b.peerFigures())}, block{Table: b.workloadGrid()})
	s.add(block{Table: b.gainGrid(false)}, block{Table: b.gainGrid(true)}, block{Table: b.sideBySide()}, block{Table: b.peerGrid()})
	if b.hasRoutines() && !slices.ContainsFunc(b.all, func(c *study.Case) bool { return len(c.Peers) > 0 }) {
		s.add(block{Note: `No other library was benchmarked. "tune bench --against clblast,cublas" adds them to this page.`})
	}
	return s
}

func (b *builder) hasRoutines() bool { return slices.ContainsFunc(b.all, (*study.Case).Costed) }

func (b *builder) meanGains() (overDefault, overMedian mean) {
	for _, c := range b.all {
		switch {
		case !known(c.Gain):
		case c.Basis == study.BestTrial:
			overMedian.add(c.Gain.Ratio)
		default:
			overDefault.add(c.Gain.Ratio)
		}
	}
	return overDefault, overMedian
}

func (b *builder) gainAnswer() string {
	var best *study.Case
	var faster, failed int
	for _, c := range b.all {
		if c.Failure != "" {
			failed++
		}
		if known(c.Gain) && c.Gain.Low > 1 && c.Basis != study.BestTrial {
			if faster++; best == nil || c.Gain.Ratio > best.Gain.Ratio {
				best = c
			}
		}
	}
	var parts []string
	overDefault, overMedian := b.meanGains()
	switch {
	case best != nil:
		parts = append(parts, fmt.Sprintf("Tuning beat the default on %d of %s, most on %s (%.2f×).",
			faster, plural(overDefault.n, "problem"), clip(best.Name, longestName), best.Gain.Ratio))
	case overDefault.n > 0:
		parts = append(parts, "No variant was significantly faster than the default.")
	}
	if overMedian.n > 0 {
		parts = append(parts, fmt.Sprintf("With no default on record, the best trial runs at %s the speed of the median variant%s.", &overMedian, meanOf(overMedian)))
	}
	for _, p := range b.peerMeans() {
		if p.name != defaultPeer {
			parts = append(parts, fmt.Sprintf("Against %s: %d faster, %d tied, %d slower.", clip(p.name, longestName), p.wins, p.ties, p.n-p.wins-p.ties))
		}
	}
	if failed > 0 {
		parts = append(parts, fmt.Sprintf("There is no result for %s.", plural(failed, "problem")))
	}
	if len(parts) == 0 {
		return "There is nothing to compare yet: no problem has two timed variants."
	}
	return strings.Join(parts, " ")
}

// gainGrid lists the cases whose baseline is the median variant, or the others.
func (b *builder) gainGrid(median bool) *grid {
	g := b.caseGrid("Default and tuned: time in kernels, with 95% intervals", "Default", "Tuned", "Gain", "Verdict", "Speed", "Choice")
	if median {
		g = b.caseGrid("Best trials, which had no final round and may be a little lucky", "Median variant", "Best trial", "Gain", "Verdict", "Speed", "Family")
	}
	for _, c := range b.all {
		if (c.Basis == study.BestTrial) != median || c.Basis == "" && c.Failure == "" {
			continue
		}
		said, choice := verdict(c.Gain, c.Gain.Tie()), text(c.Tuned.Variant.Family)
		switch {
		case c.Failure != "":
			said, choice = cell{Text: "no result", Tone: "bad"}, long(c.Failure)
		case c.Kept():
			choice.Aside = "the default"
		}
		if c.Failure == "" {
			choice.Link = foldID(c)
		}
		b.addCase(g, c, timing(c.Baseline.Time), timing(c.Tuned.Time), ratio(c.Gain), said, speed(c, c.Tuned.Time.Median), choice)
	}
	return g
}

func (b *builder) workloadGrid() *grid {
	g := &grid{Caption: "Whole workloads: time in kernels over all calls", Heads: []string{"Run", "Device", "Default", "Tuned", "Gain", "Verdict"}}
	for _, d := range b.devices {
		for _, r := range d.Runs {
			if standard, tuned, gain := r.Workload(); tuned > 0 {
				g.add(text(date(r.Started)), text(d.Label), seconds(standard), seconds(tuned), ratio(gain), verdict(gain, gain.Tie()))
			}
		}
	}
	return g
}

// sideBySide has a column for each device, and a row for each problem that several have.
func (b *builder) sideBySide() *grid {
	const mostColumns = 12
	devices := b.devices[:min(len(b.devices), mostColumns)]
	g := &grid{Caption: "Devices side by side: the best time, and its ratio to the fastest device's", Heads: []string{"Problem"}}
	for _, d := range devices {
		g.Heads = append(g.Heads, clip(d.Label, longestName))
	}
	for _, group := range byProblem(b.all) {
		times, timed := make([]float64, len(devices)), []float64{}
		for _, c := range group {
			if i := slices.Index(devices, c.Device); i >= 0 && c.Best().Median > 0 {
				times[i], timed = c.Best().Median, append(timed, c.Best().Median)
			}
		}
		if len(timed) < 2 {
			continue
		}
		row := []cell{text(group[0].Name)}
		for _, t := range times {
			c := seconds(t)
			if t > 0 {
				c.Aside = fmt.Sprintf("%.2f×", t/slices.Min(timed))
			}
			row = append(row, c)
		}
		g.add(row...)
	}
	return g
}

// gainFigures has a series for each device.
func (b *builder) gainFigures() (figures []figure) {
	for devices := range slices.Chunk(b.devices, chart.Colors) {
		var names []string
		for _, d := range devices {
			names = append(names, d.Label)
		}
		for _, baseline := range []string{"default", "median variant"} {
			var rows []chart.Row
			for _, group := range byProblem(b.all) {
				row := chart.Row{Label: group[0].Name}
				for _, c := range group {
					if i := slices.Index(devices, c.Device); i >= 0 && known(c.Gain) && (c.Basis == study.BestTrial) == (baseline != "default") {
						row.Ratios = append(row.Ratios, chart.Ratio{Series: i, Value: c.Gain.Ratio, Low: c.Gain.Low, High: c.Gain.High, Tie: c.Gain.Tie()})
					}
				}
				rows = append(rows, row)
			}
			figures = append(figures, ratioFigures("gain", "Gain over the "+baseline, "Time in kernels; whiskers are 95% intervals",
				"tuned speed ÷ speed of the "+baseline, names, rows)...)
		}
	}
	return figures[:min(len(figures), mostFigures)]
}

// mostFigures bounds each group of figures that sum up many problems.
const mostFigures = 24

// ratioFigures spreads the rows that have ratios over figures of a readable height.
func ratioFigures(name, title, subtitle, axis string, series []string, rows []chart.Row) (figures []figure) {
	rows = slices.DeleteFunc(rows, func(r chart.Row) bool { return len(r.Ratios) == 0 })
	if len(rows) == 0 {
		return nil
	}
	const mostPerFigure = 20
	rows = rows[:min(len(rows), mostFigures*mostPerFigure)]
	parts := (len(rows) + mostPerFigure - 1) / mostPerFigure
	for part := range slices.Chunk(rows, (len(rows)+parts-1)/parts) {
		numbered := title
		if parts > 1 {
			numbered += " (" + strconv.Itoa(len(figures)+1) + " of " + strconv.Itoa(parts) + ")"
		}
		figures = append(figures, newFigure(chart.Ratios(axis, series, part, rows), numbered, subtitle, name))
	}
	return figures
}
