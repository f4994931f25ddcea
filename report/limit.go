package report

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/montanaflynn/stats"

	"github.com/blastune/blastune/internal/analysis/chart"
	"github.com/blastune/blastune/internal/analysis/study"
	"github.com/blastune/blastune/kernels"
)

func (b *builder) limit() *section {
	s := &section{ID: "limit", Short: "Limit", Question: "How near is the limit?"}
	g := b.caseGrid("Share of the device's measured limits", slices.Concat([]string{"Of the limit", "Speed", "Flops per byte", "Bound by", "Least time"}, timeKinds, []string{"Caches"})...)
	var shares []float64
	for _, c := range timedRoutines(b.all) {
		if floor, best := c.Device.Limits.Floor(c.Problem), c.Best().Median; study.Plausible(floor) {
			bound := "arithmetic"
			if c.Problem.Bytes()/c.Device.Limits.Bandwidth >= floor {
				bound = "memory"
			}
			shares = append(shares, floor/best)
			row := []cell{percent(floor / best), speed(c, best), number(fmt.Sprintf("%.2f", intensity(c)), intensity(c)), text(bound), seconds(floor)}
			times := slices.Repeat([]cell{nothing}, len(timeKinds))
			times[slices.Index(timeKinds, timeKind(c))] = seconds(best)
			b.addCase(g, c, slices.Concat(row, times, []cell{caches(c.Cold())})...)
		}
	}
	var figures []figure
	for _, d := range b.devices[:min(len(b.devices), mostFigures)] {
		figures = append(figures, b.roofline(d)...)
	}
	s.add(block{Figures: append(figures, b.sizeFigures()...)}, block{Table: g})
	median, _ := stats.Median(shares) // no shares is a case below
	switch {
	case len(timedRoutines(b.all)) == 0 && b.hasRoutines():
		s.Answer = "No BLAS routine has a winner to set against the limits."
	case len(timedRoutines(b.all)) == 0:
		s.Answer = "This needs a timed BLAS routine: the flops and bytes of other kernels are not known."
	case len(shares) == 0:
		s.Answer = `No limit applies here. Half-precision and split products on tensor cores have none; for other problems, "tune run" and "tune bench" measure the limits.`
	case len(shares) == 1:
		s.Answer = fmt.Sprintf("The best variant reaches %s of what the device's memory and arithmetic allow.", percent(median).Text)
	default:
		s.Answer = fmt.Sprintf("The best variants reach %s to %s of what the device's memory and arithmetic allow; the median is %s.",
			percent(slices.Min(shares)).Text, percent(slices.Max(shares)).Text, percent(median).Text)
	}
	if len(shares) > 0 {
		s.add(block{Note: "The limits are what small test kernels reached, or a faster winner. They are too low if the device was busy then. " +
			"Data that fits a cache can pass 100%. Small problems are bound by the launch instead. " +
			"Half-precision and split products on tensor cores have no roof."})
	}
	return s
}

func timedRoutines(cases []*study.Case) []*study.Case {
	return slices.DeleteFunc(slices.Clone(cases), func(c *study.Case) bool {
		return !c.Costed() || c.Best().Median == 0 || !c.Searched() && c.Tuned.Time.Median > 0
	})
}

func intensity(c *study.Case) float64 { return c.Problem.Flops() / c.Problem.Bytes() }

func routine(c *study.Case) string {
	name := fmt.Sprint(c.Problem.Op, " ", c.Problem.Precision)
	if c.Problem.Math != kernels.Strict {
		name += " " + string(c.Problem.Math)
	}
	return name
}

// seriesSet collects points by the name of their series, in the order of first mention.
type seriesSet []chart.Series

func (set *seriesSet) add(name string, style chart.Style, p chart.Point) {
	i := slices.IndexFunc(*set, func(s chart.Series) bool { return s.Name == name })
	if i < 0 {
		i, *set = len(*set), append(*set, chart.Series{Name: name, Ink: len(*set), Style: style})
	}
	(*set)[i].Points = append((*set)[i].Points, p)
}

func (b *builder) roofline(d *study.Device) []figure {
	cases := slices.DeleteFunc(timedRoutines(d.Cases), func(c *study.Case) bool { return c.Problem.Flops() == 0 })
	if len(cases) == 0 && (d.Limits.Bandwidth == 0 || !b.hasRoutines()) {
		return nil
	}
	cases = cases[:min(len(cases), mostRows)]
	points := rooflinePoints(cases, routine)
	if len(points) > chart.Colors+3 {
		points = rooflinePoints(cases, func(c *study.Case) string {
			return fmt.Sprint("level ", c.Problem.Op.Level(), " ", c.Problem.Precision)
		})
	}
	left, right := math.Inf(1), 0.0
	for _, c := range cases {
		left, right = min(left, intensity(c)), max(right, intensity(c))
	}
	var roofs []chart.Series
	subtitle, bandwidth := d.Label, d.Limits.Bandwidth/1e9
	for i, precision := range []kernels.Precision{kernels.F32, kernels.F64} {
		used := len(cases) == 0 || slices.ContainsFunc(cases, func(c *study.Case) bool { return (c.Problem.Precision.Real() == kernels.F64) == (i == 1) })
		if peak := d.Limits.Rate(precision) / 1e9; used && peak > 0 && bandwidth > 0 {
			ridge := peak / bandwidth
			from := min(left/2, ridge/8)
			roofs = append(roofs, chart.Series{
				Name: fmt.Sprintf("%s limit: %.0f GFLOP/s", precision, peak), Ink: chart.Grey, Style: []chart.Style{chart.Line, chart.Dashed}[i],
				Points: []chart.Point{{X: from, Y: from * bandwidth}, {X: ridge, Y: peak}, {X: max(right*2, ridge*8), Y: peak}},
			})
			subtitle = fmt.Sprintf("%s; memory limit: %.0f GB/s", d.Label, bandwidth)
		}
	}
	if len(roofs)+len(points) == 0 {
		return nil
	}
	c := chart.XY(chart.Axis{Label: "arithmetic intensity (flops per byte)", Log: true}, chart.Axis{Label: "speed (GFLOP/s)", Log: true}, append(roofs, points...)...)
	return []figure{newFigure(c, "Roofline", subtitle, "roofline"+b.suffix(d))}
}

func rooflinePoints(cases []*study.Case, name func(*study.Case) string) (set seriesSet) {
	for _, c := range cases {
		set.add(name(c), chart.Markers, chart.Point{X: intensity(c), Y: c.Problem.Flops() / c.Best().Median / 1e9})
	}
	return set
}

// sizeFigures has a figure for each routine with several sizes. Without any, it
// has one for each of the first routines.
func (b *builder) sizeFigures() (figures []figure) {
	var names []string
	groups := map[string][]*study.Case{}
	for _, c := range timedRoutines(b.all) {
		if groups[routine(c)] == nil {
			names = append(names, routine(c))
		}
		groups[routine(c)] = append(groups[routine(c)], c)
	}
	varied := slices.DeleteFunc(slices.Clone(names), func(name string) bool {
		return !slices.ContainsFunc(groups[name], func(c *study.Case) bool { return work(c.Problem) != work(groups[name][0].Problem) })
	})
	if len(varied) == 0 {
		varied = names[:min(len(names), 2)]
	}
	for _, name := range varied[:min(len(varied), mostFigures)] {
		figures = append(figures, b.sizeFigure(name, groups[name][:min(len(groups[name]), mostRows/10)]))
	}
	return figures
}

// sizeFigure compares devices if there are several, and else implementations.
func (b *builder) sizeFigure(name string, cases []*study.Case) figure {
	slices.SortStableFunc(cases, func(a, b *study.Case) int { return cmp.Compare(work(a.Problem), work(b.Problem)) })
	several := slices.ContainsFunc(cases, func(c *study.Case) bool { return c.Device != cases[0].Device })
	// A line through shapes that differ in more than their size would zigzag.
	style := chart.Joined
	if slices.ContainsFunc(cases, func(c *study.Case) bool {
		sizes := c.Problem.Shape.Sizes()
		return c.Problem.Form != cases[0].Problem.Form || slices.Min(sizes) != slices.Max(sizes)
	}) {
		style = chart.Markers
	}
	var set seriesSet
	for _, c := range cases {
		add := func(series string, s float64) {
			if study.Plausible(s) {
				set.add(series, style, chart.Point{X: work(c.Problem), Y: rate(c, s)})
			}
		}
		if several {
			add(c.Device.Label, c.Best().Median)
			continue
		}
		if hasFinalTime(c) {
			add("tuned", c.Tuned.Time.Median)
			add("default", c.Baseline.Time.Median)
		} else if c.Basis == study.BestTrial {
			add("best trial", c.Tuned.Time.Median)
		}
		add("Blastune*", c.Benched.Seconds)
		for _, p := range c.Peers {
			if p.Impl != defaultPeer {
				add(p.Impl+"*", p.Seconds)
			}
		}
	}
	subtitle := cases[0].Device.Label
	if several {
		subtitle = "The best variant on each device"
	} else if slices.ContainsFunc(set, func(s chart.Series) bool { return strings.HasSuffix(s.Name, "*") }) {
		subtitle += "; * whole calls, the others time in kernels"
	}
	y := chart.Axis{Label: "speed (GB/s)", Log: several}
	if cases[0].Problem.Op.Level() == 3 {
		y.Label = "speed (GFLOP/s)"
	}
	return newFigure(chart.XY(workAxis(cases[0].Problem.Op), y, set...), "Speed against size: "+name, subtitle, "size", name)
}

// workAxis shows what [work] gives.
func workAxis(op kernels.Op) chart.Axis {
	if op.Level() == 3 {
		return chart.Axis{Label: "work in a call", Log: true, Format: chart.Metric("flop")}
	}
	return chart.Axis{Label: "data moved in a call", Log: true, Format: chart.Metric("B")}
}
