package report

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/blastune/blastune/internal/analysis/chart"
	"github.com/blastune/blastune/internal/analysis/study"
	"github.com/blastune/blastune/internal/tuning/sampling"
	"github.com/blastune/blastune/kernels"
	"github.com/blastune/blastune/results"
)

func (b *builder) gain() *section {
	s := &section{ID: "gain", Short: "Gain", Question: "What did I gain?", Answer: b.gainAnswer()}
	changed, ties := b.where(hasChanged), b.where(isTie)
	unsearched, unconfirmed := b.where(isUnsearched), b.where(func(c *study.Case) bool { return c.Basis == study.Unconfirmed })
	s.add(block{Table: b.workloadGrid()})
	s.add(b.selectorBlocks()...)
	s.add(b.shapeBlocks()...)
	s.add(block{Figures: slices.Concat(b.gainFigures(), b.peerFigures())})
	s.add(block{Table: b.gainGrid("Default and tuned, from the final round", changed)},
		folded(plural(len(ties), "problem")+" with no gain", "nothing was significantly faster than the default", block{Table: b.gainGrid("", ties)}),
		folded(plural(len(unsearched), "problem")+" not searched", "no variant was compared with the default", block{Table: b.unsearchedGrid(unsearched)}),
		folded(plural(len(unconfirmed), "problem")+" with no final round", "the budget ended first, so the profile is unchanged", block{Table: b.unsearchedGrid(unconfirmed)}),
		block{Table: b.bestTrialGrid()}, block{Table: b.failureGrid()})
	for _, kind := range timeKinds {
		s.add(block{Table: b.sideBySide(kind)})
	}
	s.add(block{Table: b.peerGrid()})
	if b.hasRoutines() && !slices.ContainsFunc(b.all, func(c *study.Case) bool { return len(c.Peers) > 0 }) {
		s.add(block{Note: `No other library was benchmarked. "tune bench --against clblast,cublas" adds them to this page.`})
	}
	return s
}

func (b *builder) where(keep func(*study.Case) bool) []*study.Case {
	return slices.DeleteFunc(slices.Clone(b.all), func(c *study.Case) bool { return !keep(c) })
}

// hasFinalTime reports whether a winner was timed again, beside the default.
func hasFinalTime(c *study.Case) bool { return c.Basis == study.FinalRound || c.Basis == study.Profile }

func isUnsearched(c *study.Case) bool { return c.Basis == study.NotSearched }

func isTie(c *study.Case) bool { return hasFinalTime(c) && (c.Kept() || known(c.Gain) && c.Gain.Tie()) }

func hasChanged(c *study.Case) bool { return hasFinalTime(c) && !isTie(c) }

func isFaster(c *study.Case) bool {
	return hasChanged(c) && known(c.Gain) && sampling.Side(c.Gain.Low, c.Gain.High) > 0
}

func (b *builder) hasRoutines() bool { return slices.ContainsFunc(b.all, (*study.Case).Costed) }

// fasterCases gives the mean gain of the problems that got significantly faster, and the
// number that were compared with the default. A tie's ratio is noise, so it is left out.
func (b *builder) fasterCases() (faster mean, compared int) {
	for _, c := range b.all {
		if isFaster(c) {
			faster.add(c.Gain.Ratio)
		}
		if hasFinalTime(c) && (known(c.Gain) || c.Kept()) {
			compared++
		}
	}
	return faster, compared
}

func (b *builder) gainOverMedian() (m mean) {
	for _, c := range b.all {
		if c.Basis == study.BestTrial && known(c.Gain) {
			m.add(c.Gain.Ratio)
		}
	}
	return m
}

func (b *builder) gainAnswer() string {
	parts := b.selectorAnswer()
	switch faster, compared := b.fasterCases(); {
	case faster.n > 0:
		best := slices.MaxFunc(b.where(isFaster), func(x, y *study.Case) int { return cmp.Compare(x.Gain.Ratio, y.Gain.Ratio) })
		parts = append(parts, fmt.Sprintf("Tuning beat the default on %s of %s. The largest gain is %.2f×, on %s.",
			thousands(faster.n), plural(compared, "searched problem"), best.Gain.Ratio, clip(best.Name, longestName)))
	case compared > 0:
		parts = append(parts, "No variant was significantly faster than the default.")
	}
	if n := len(b.where(isUnsearched)); n > 0 {
		parts = append(parts, fmt.Sprintf("The search did not cover %s.", plural(n, "problem")))
	}
	overMedian, failed := b.gainOverMedian(), len(b.where(func(c *study.Case) bool { return c.Failure != "" }))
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

// gainGrid puts the gain beside the problem, so that a phone shows both.
func (b *builder) gainGrid(caption string, cases []*study.Case) *grid {
	g := &grid{Caption: caption, Heads: []string{"Problem", "Gain", "Device", "Default", "Tuned", "Speed", "Calls", "Caches", "Family"}}
	for _, c := range cases {
		gain, family := ratio(c.Gain), text(c.Tuned.Variant.Family)
		if family.Link = foldID(c); c.Kept() {
			gain, family.Aside = nothing, "the default"
		}
		g.add(text(c.Name), gain, b.deviceCell(c.Device), timing(c.Baseline.Time), timing(c.Tuned.Time), speed(c, c.Tuned.Time.Median), calls(c), caches(c.Cold()), family)
	}
	return g
}

func (b *builder) bestTrialGrid() *grid {
	g := &grid{
		Caption: "Best trials of the search, which had no final round and may be a little lucky",
		Heads:   []string{"Problem", "Over the median", "Device", "Median variant", "Best trial", "Speed", "Caches", "Family"},
	}
	for _, c := range b.where(func(c *study.Case) bool { return c.Basis == study.BestTrial }) {
		family := text(c.Tuned.Variant.Family)
		family.Link = foldID(c)
		g.add(text(c.Name), ratio(c.Gain), b.deviceCell(c.Device), timing(c.Baseline.Time), timing(c.Tuned.Time), speed(c, c.Tuned.Time.Median), text(cacheOf(c)), family)
	}
	return g
}

func (b *builder) unsearchedGrid(cases []*study.Case) *grid {
	g := b.caseGrid("", "Calls", "The default's time")
	for _, c := range cases {
		b.addCase(g, c, calls(c), seconds(c.Baseline.Time.Median))
	}
	return g
}

func (b *builder) failureGrid() *grid {
	g := b.caseGrid("Problems with no result", "Cause")
	for _, c := range b.where(func(c *study.Case) bool { return c.Failure != "" }) {
		b.addCase(g, c, long(c.Failure))
	}
	return g
}

// deviceCell is empty if there is one device, so that its column is dropped.
func (b *builder) deviceCell(d *study.Device) cell {
	if !b.several() {
		return nothing
	}
	return text(d.Label)
}

func calls(c *study.Case) cell {
	const most = 1e15
	if !(c.Calls >= 1 && c.Calls < most) {
		return nothing
	}
	return count(int(c.Calls))
}

// workloadRuns lists a device's runs for a workload, unless the filter hides a part of one.
func workloadRuns(d *study.Device) []*results.Run {
	hidden := map[kernels.Problem]bool{}
	for _, p := range d.Hidden {
		hidden[p] = true
	}
	return slices.DeleteFunc(slices.Clone(d.Runs), func(r *results.Run) bool {
		_, tuned, _ := r.Workload()
		return !(tuned > 0) || slices.ContainsFunc(r.Outcomes, func(o results.Outcome) bool { return hidden[o.Problem] })
	})
}

func (b *builder) workloadGrid() *grid {
	g := &grid{Caption: "The whole workload: the time of all its calls", Heads: []string{"Run", "Gain", "Device", "Default", "Tuned", "Caches"}}
	for _, d := range b.devices {
		for _, r := range slices.Backward(workloadRuns(d)) {
			standard, tuned, gain := r.Workload()
			g.add(text(date(r.Started)), ratio(gain), b.deviceCell(d), seconds(standard), seconds(tuned), caches(r.ColdCache))
		}
	}
	return g
}

// timeKinds names the ways in which a best time is taken. They never share a column: a
// search's best is a little lucky, and a benchmark includes the launch.
var timeKinds = []string{"Final time", "Search time", "Benchmark time"}

func timeKind(c *study.Case) string {
	switch {
	case hasFinalTime(c):
		return timeKinds[0]
	case c.Tuned.Time.Median > 0:
		return timeKinds[1]
	}
	return timeKinds[2]
}

// sideBySide has a column for each device, and a row for each problem that several have.
func (b *builder) sideBySide(kind string) *grid {
	const mostColumns = 12
	devices := b.devices[:min(len(b.devices), mostColumns)]
	g := &grid{Caption: "Devices side by side: " + strings.ToLower(kind) + ", and its ratio to the fastest device's", Heads: []string{"Problem"}}
	for _, d := range devices {
		g.Heads = append(g.Heads, clip(d.Label, longestName))
	}
	for _, group := range byProblem(b.where(func(c *study.Case) bool { return timeKind(c) == kind })) {
		times, cold, timed := make([]float64, len(devices)), make([]bool, len(devices)), []float64{}
		for _, c := range group {
			if i := slices.Index(devices, c.Device); i >= 0 && c.Best().Median > 0 {
				times[i], cold[i], timed = c.Best().Median, c.Cold(), append(timed, c.Best().Median)
			}
		}
		if len(timed) < 2 {
			continue
		}
		row := []cell{text(group[0].Name)}
		for i, t := range times {
			c := seconds(t)
			if t > 0 {
				c.Aside = fmt.Sprintf("%.2f×", t/slices.Min(timed))
			}
			if cold[i] {
				c.Aside += ", cold"
			}
			row = append(row, c)
		}
		g.add(row...)
	}
	return g
}

// gainFigures has a series for each device. It leaves out ties, and of many problems it
// shows the first, which in a workload take the most time.
func (b *builder) gainFigures() (figures []figure) {
	for devices := range slices.Chunk(b.devices, chart.Colors) {
		var names []string
		for _, d := range devices {
			names = append(names, d.Label)
		}
		for _, baseline := range []string{"default", "median variant"} {
			rows := gainRows(devices, b.where(func(c *study.Case) bool {
				return known(c.Gain) && (baseline == "default" && hasChanged(c) || baseline != "default" && c.Basis == study.BestTrial)
			}))
			subtitle := "Time in kernels; whiskers are 95% intervals"
			if len(rows) > 2*rowsPerFigure {
				rows, subtitle = rows[:2*rowsPerFigure], fmt.Sprintf("%s; the first %d of %s rows of the table", subtitle, 2*rowsPerFigure, thousands(len(rows)))
			}
			figures = append(figures, ratioFigures("gain", "Gain over the "+baseline, subtitle, "speed ÷ the "+baseline+"'s", names, rows)...)
		}
	}
	return figures[:min(len(figures), mostFigures)]
}

func gainRows(devices []*study.Device, cases []*study.Case) (rows []chart.Row) {
	for _, group := range byProblem(cases) {
		row := chart.Row{Label: group[0].Name}
		for _, c := range group {
			if i := slices.Index(devices, c.Device); i >= 0 {
				row.Ratios = append(row.Ratios, chart.Ratio{Series: i, Value: c.Gain.Ratio, Low: c.Gain.Low, High: c.Gain.High, Tie: c.Gain.Tie()})
			}
		}
		if !slices.ContainsFunc(group, func(c *study.Case) bool { return !c.Cold() }) {
			row.Label += ", cold"
		}
		if len(row.Ratios) > 0 {
			rows = append(rows, row)
		}
	}
	return rows
}

const rowsPerFigure = 20

// mostFigures bounds each group of figures that sum up many problems.
const mostFigures = 24

// ratioFigures spreads the rows that have ratios over figures of a readable height.
func ratioFigures(name, title, subtitle, axis string, series []string, rows []chart.Row) (figures []figure) {
	rows = slices.DeleteFunc(rows, func(r chart.Row) bool { return len(r.Ratios) == 0 })
	if len(rows) == 0 {
		return nil
	}
	rows = rows[:min(len(rows), mostFigures*rowsPerFigure)]
	parts := (len(rows) + rowsPerFigure - 1) / rowsPerFigure
	for part := range slices.Chunk(rows, (len(rows)+parts-1)/parts) {
		numbered := title
		if parts > 1 {
			numbered += " (" + strconv.Itoa(len(figures)+1) + " of " + strconv.Itoa(parts) + ")"
		}
		figures = append(figures, newFigure(chart.Ratios(axis, series, part, rows), numbered, subtitle, name))
	}
	return figures
}
