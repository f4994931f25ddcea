package bench

import (
	"errors"
	"fmt"
	"strings"

	"github.com/montanaflynn/stats"

	"github.com/blastune/blastune/internal/formats/benchmark"
)

// summary is Blastune's speed over one baseline's, across a run.
type summary struct {
	impl string
	// ratios has one for each problem at which both have a time.
	ratios   []float64
	problems int
	// ours and theirs are the times of those problems, each taken as often as the workload calls it.
	ours, theirs float64
	// weighted is set if the workload calls some problem more than once.
	weighted bool
}

// summarize gives a summary for each baseline that was loaded.
func summarize(run *benchmark.Run) (summaries []summary) {
	for _, i := range run.Impls {
		if i.Name == benchmark.Blastune || i.Missing != "" {
			continue
		}
		s := summary{impl: i.Name}
		var ours float64
		for _, r := range run.Results {
			switch {
			case r.Impl == benchmark.Blastune:
				s.problems, ours = s.problems+1, r.Seconds
			case r.Impl == i.Name && r.Speedup.Ratio > 0:
				s.ratios, s.weighted = append(s.ratios, r.Speedup.Ratio), s.weighted || r.Count > 1
				s.ours, s.theirs = s.ours+r.Count*ours, s.theirs+r.Count*r.Seconds
			}
		}
		summaries = append(summaries, s)
	}
	return summaries
}

// summaryFigures lists what a summary shows. A figure that does not apply is empty.
var summaryFigures = []struct {
	name string
	of   func(summary) string
}{
	{"geometric mean", summary.geometricMean},
	{"median", func(s summary) string { return s.spread(stats.Median) }},
	{"worst", func(s summary) string { return s.spread(stats.Min) }},
	{"weighted by calls", summary.total},
}

// geometricMean says how many ratios it has, if some problems gave none.
func (s summary) geometricMean() string {
	mean, err := stats.GeometricMean(s.ratios)
	switch {
	case err != nil:
		return ""
	case len(s.ratios) < s.problems:
		return fmt.Sprintf("%.2f× (%d of %d)", mean, len(s.ratios), s.problems)
	}
	return fmt.Sprintf("%.2f×", mean)
}

// spread gives a statistic that says more than the ratios themselves only if they are several.
func (s summary) spread(statistic func(stats.Float64Data) (float64, error)) string {
	value, err := statistic(s.ratios)
	if err != nil || len(s.ratios) < 3 {
		return ""
	}
	return fmt.Sprintf("%.2f×", value)
}

func (s summary) total() string {
	if !s.weighted {
		return ""
	}
	return fmt.Sprintf("%.2f×", s.theirs/s.ours)
}

func (s summary) String() string {
	var figures []string
	for _, figure := range summaryFigures {
		if text := figure.of(s); text != "" {
			figures = append(figures, figure.name+" "+text)
		}
	}
	return fmt.Sprintf("blastune over %s: %s", s.impl, strings.Join(figures, ", "))
}

// checkSlower is the gate of --fail-slower. Ties pass, and so do two runs of the same
// variant, which can differ only by noise. A gate that could compare nothing fails.
func checkSlower(run *benchmark.Run, tolerance float64) error {
	var slower []string
	var ours benchmark.Result
	compared := false
	for _, r := range run.Results {
		if r.Impl == benchmark.Blastune {
			ours = r
		}
		// Other arithmetic and recorded calls are shown only for information.
		if r.Speedup.Ratio == 0 || besideSplitModes(r.Impl) || r.Impl == replay {
			continue
		}
		compared = true
		if excess := 1/r.Speedup.Ratio - 1; excess > tolerance && !r.Speedup.Tie && !sameVariant(ours, r) {
			slower = append(slower, fmt.Sprintf("%s (%+.1f%% on %s)", r.Problem, 100*excess, r.Impl))
		}
	}
	switch {
	case !compared:
		return errors.New("--fail-slower compared nothing: no baseline gave a time")
	case len(slower) > 0:
		return fmt.Errorf("blastune is more than %.6g%% slower: %s", 100*tolerance, strings.Join(slower, ", "))
	}
	return nil
}

func sameVariant(a, b benchmark.Result) bool {
	return a.VariantName() != "" && a.VariantName() == b.VariantName()
}
