package report

import (
	"fmt"
	"slices"
	"time"

	"github.com/blastune/blastune/internal/analysis/chart"
	"github.com/blastune/blastune/internal/analysis/study"
)

var verdictTones = map[study.Verdict]string{study.Exhausted: "good", study.Levelled: "good", study.Improving: "warn", study.TooFew: "flat"}

func (b *builder) budget() *section {
	s := &section{ID: "budget", Short: "Budget", Question: "Was the budget enough?"}
	g := b.caseGrid(fmt.Sprintf("When each search came within %.0f%% of its best", 100*study.Near),
		"Verdict", "Trials", "Of the space", "Found at trial", "Found after", "Last trial after")
	verdicts := map[study.Verdict]int{}
	for _, c := range b.all {
		progress, ok := b.convergence[c]
		if !ok {
			continue
		}
		verdicts[progress.Verdict]++
		covered := nothing
		if progress.Size > 0 {
			covered = percent(min(float64(len(c.Variants))/progress.Size, 1))
		}
		b.addCase(g, c, cell{Text: string(progress.Verdict), Tone: verdictTones[progress.Verdict]},
			count(progress.Trials), covered, count(progress.Found.Trial), wallTime(progress.Found.Elapsed), wallTime(progress.Elapsed))
	}
	switch open := verdicts[study.Improving] + verdicts[study.TooFew]; {
	case len(b.convergence) == 0 && len(b.where(isUnsearched)) > 0:
		s.Answer = "No: it ended before any problem was searched."
	case len(b.convergence) == 0:
		s.Answer = "There is no search to follow: no trial has a time."
	case open == 0:
		s.Answer = "Probably yes: every search tried all variants, or gained nothing in its last quarter."
	case len(b.convergence) == 1 && verdicts[study.Improving] == 1:
		s.Answer = "Perhaps not: the search still improved in its last quarter."
	case len(b.convergence) == 1:
		s.Answer = fmt.Sprintf("It is too early to tell: the search had fewer than %d trials.", study.EnoughTrials)
	default:
		s.Answer = fmt.Sprintf("A larger budget may gain more on %d of %s.", open, plural(len(b.convergence), "problem"))
		if n := verdicts[study.Improving]; n > 0 {
			s.Answer += fmt.Sprintf(" %d still improved in the last quarter of the search.", n)
		}
		if n := verdicts[study.TooFew]; n > 0 {
			s.Answer += fmt.Sprintf(" %d had fewer than %d trials.", n, study.EnoughTrials)
		}
	}
	var figures []figure
	for _, d := range b.devices[:min(len(b.devices), mostFigures)] {
		figures = append(figures, b.progressFigures(d)...)
	}
	s.add(block{Figures: figures[:min(len(figures), mostFigures)]}, block{Table: g})
	return s
}

// searchAxis gives the axis of a search, and a sample's place on it: wall time, or
// the count of trials if the tuner recorded no wall time.
func searchAxis(elapsed float64) (chart.Axis, func(study.Sample) float64) {
	name, unit := "s", time.Second
	switch {
	case elapsed == 0:
		return chart.Axis{Label: "trials"}, func(m study.Sample) float64 { return float64(m.Trial) }
	case elapsed > 3*time.Hour.Seconds():
		name, unit = "h", time.Hour
	case elapsed > 10*time.Minute.Seconds():
		name, unit = "min", time.Minute
	}
	return chart.Axis{Label: "time since the run began (" + name + ")"}, func(m study.Sample) float64 { return m.Elapsed / unit.Seconds() }
}

// bestSoFar gives the best time so far, held to the end of the search.
func bestSoFar(progress study.Convergence) []study.Sample {
	last := study.Sample{Trial: progress.Trials, Elapsed: progress.Elapsed, Seconds: progress.Improvements[len(progress.Improvements)-1].Seconds}
	return append(slices.Clone(progress.Improvements), last)
}

// progressFigures shows a device's searches, as many to a figure as colours allow.
func (b *builder) progressFigures(d *study.Device) (figures []figure) {
	cases := b.where(func(c *study.Case) bool { return c.Device == d && b.convergence[c].Trials > 0 })
	if len(cases) == 0 {
		return nil
	}
	subtitle := d.Label
	if most := 3 * chart.Colors; len(cases) > most {
		cases, subtitle = cases[:most], fmt.Sprintf("%s; the first %d of %s", d.Label, most, plural(len(cases), "searched problem"))
	}
	parts := (len(cases) + chart.Colors - 1) / chart.Colors
	for part := range slices.Chunk(cases, (len(cases)+parts-1)/parts) {
		elapsed, clocked := 0.0, true
		for _, c := range part {
			elapsed, clocked = max(elapsed, b.convergence[c].Elapsed), clocked && b.convergence[c].Elapsed > 0
		}
		if !clocked {
			elapsed = 0
		}
		x, place := searchAxis(elapsed)
		var series []chart.Series
		for i, c := range part {
			s, samples := chart.Series{Name: c.Name, Ink: i, Style: chart.Steps}, bestSoFar(b.convergence[c])
			for _, m := range samples {
				s.Points = append(s.Points, chart.Point{X: place(m), Y: 100 * samples[len(samples)-1].Seconds / m.Seconds})
			}
			series = append(series, s)
		}
		c := chart.XY(x, chart.Axis{Label: "speed (% of the final best)"}, series...)
		figures = append(figures, newFigure(c, "Best so far", subtitle, "budget"+b.suffix(d)))
	}
	return figures
}

var timeAxis = chart.Axis{Label: "time of a call", Log: true, Format: chart.Metric("s")}

// searchChart shows every trial of one search.
func searchChart(progress study.Convergence) *chart.Chart {
	x, place := searchAxis(progress.Elapsed)
	points := func(samples []study.Sample) []chart.Point {
		list := make([]chart.Point, len(samples))
		for i, m := range samples {
			list[i] = chart.Point{X: place(m), Y: m.Seconds}
		}
		return list
	}
	return chart.XY(x, timeAxis,
		chart.Series{Name: "a trial", Ink: chart.Grey, Style: chart.Cloud, Points: points(progress.Timed)},
		chart.Series{Name: "best so far", Style: chart.Steps, Points: points(bestSoFar(progress))})
}
