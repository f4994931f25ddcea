package study

import (
	"fmt"
	"slices"

	"github.com/blastune/blastune/internal/runtime/nearness"
	"github.com/blastune/blastune/kernels"
	"github.com/blastune/blastune/results"
)

// Coverage says which program serves each shape of one routine, precision and form.
type Coverage struct {
	// Class is the problem without a shape.
	Class kernels.Problem
	// Sampled is set if the shapes are those at which a selector was judged. Otherwise
	// they have entries, and their gains come from final rounds.
	Sampled bool
	// OverPrevious is set if the gains are over an earlier selector, not over the defaults.
	OverPrevious bool
	Shapes       []Served
	// Programs names the programs, the most used first.
	Programs []string
	// Curve[n] is the mean gain that the best n programs give, if no shape loses.
	Curve []float64
	// HeldOut is a selector's mean gain at shapes that it was not fitted to, or 0.
	HeldOut float64
}

// DefaultProgram is the Program of a shape that a selector leaves to the default.
const DefaultProgram = -1

// Served is one shape of a [Coverage].
type Served struct {
	Problem kernels.Problem
	// Program indexes the coverage's programs, or is [DefaultProgram].
	Program int
	// Gain is 1 if an entry ties with the default.
	Gain float64
	Tie  bool

	variant kernels.Variant
}

// Coverages lists the routines of which several shapes were tuned and some gained. Those
// tuned by entries come first, with the most shapes first, then those whose selector
// gained, and last those whose selector only ties with the defaults.
func (d *Device) Coverages() (all []Coverage) {
	var classes []kernels.Problem
	cases := map[kernels.Problem][]*Case{}
	for _, c := range d.Cases {
		if class := nearness.Class(c.Problem); c.Costed() && (c.Basis == FinalRound || c.Basis == Profile) && Plausible(c.Gain.Ratio) {
			if cases[class] == nil {
				classes = append(classes, class)
			}
			cases[class] = append(cases[class], c)
		}
	}
	slices.SortStableFunc(classes, func(a, b kernels.Problem) int { return len(cases[b]) - len(cases[a]) })
	for _, class := range classes {
		all = append(all, d.entryCoverage(class, cases[class]))
	}
	var ties []Coverage
	for _, s := range d.Selectors {
		if s.Gained() {
			all = append(all, d.selectorCoverage(s))
		} else {
			ties = append(ties, d.selectorCoverage(s))
		}
	}
	all = append(all, ties...)
	const fewestShapes = 3
	return slices.DeleteFunc(all, func(c Coverage) bool {
		return len(c.Shapes) < fewestShapes || !slices.ContainsFunc(c.Shapes, func(s Served) bool { return !s.Tie })
	})
}

func (d *Device) entryCoverage(class kernels.Problem, cases []*Case) Coverage {
	coverage, table := Coverage{Class: class}, speedTable{programs: programs{device: d.Device}}
	for _, c := range cases {
		s := Served{Problem: c.Problem, Gain: c.Gain.Ratio, Tie: c.Gain.Tie(), variant: c.Tuned.Variant}
		if s.Tie {
			s.Gain = 1
		}
		coverage.Shapes = append(coverage.Shapes, s)
		table.shapes++
		baseline := c.SearchTiming(c.Baseline.Variant).Median
		for _, t := range c.Timed() {
			table.add(s, t.Variant, t.Time.Median, baseline)
		}
	}
	coverage.Curve = table.curve()
	coverage.numberPrograms(d.Device)
	return coverage
}

func (d *Device) selectorCoverage(s Selector) Coverage {
	coverage := Coverage{Class: s.Problem, Sampled: true, OverPrevious: s.OverPrevious}
	if !s.OverPrevious {
		coverage.HeldOut = s.Gain
	}
	problemOf := func(t results.SampleTiming) kernels.Problem {
		p := s.Problem
		p.Shape, p.Batch = t.Shape, t.Batch
		return p
	}
	type comparison struct {
		Served
		baseline float64
	}
	table, compared := speedTable{programs: programs{device: d.Device}}, map[kernels.Problem]comparison{}
	for _, pick := range s.Picks {
		p := problemOf(pick.SampleTiming)
		if p.Validate() != nil || p.Bytes() == 0 || pick.Variant >= len(s.Portfolio) || !Plausible(pick.Seconds) || !Plausible(pick.Baseline) {
			continue
		}
		served := Served{Problem: p, Program: DefaultProgram, Gain: 1, Tie: true}
		if pick.Variant >= 0 {
			gain := pick.Baseline / pick.Seconds
			served = Served{Problem: p, Gain: gain, Tie: gain < 1+Near, variant: s.Portfolio[pick.Variant]}
		}
		coverage.Shapes, compared[p] = append(coverage.Shapes, served), comparison{served, pick.Baseline}
		table.add(served, served.variant, pick.Seconds, pick.Baseline)
	}
	for _, sweep := range s.sweeps {
		for _, t := range sweep.Timings {
			if c, found := compared[problemOf(t)]; found && sweep.Problem == s.Problem && t.Variant >= 0 && t.Variant < len(sweep.Variants) {
				table.add(c.Served, sweep.Variants[t.Variant], t.Seconds, c.baseline)
			}
		}
	}
	table.shapes = len(compared)
	coverage.Curve = table.curve()
	coverage.numberPrograms(d.Device)
	return coverage
}

// numberPrograms sets Programs, and each shape's index into it.
func (c *Coverage) numberPrograms(d kernels.Device) {
	all, uses := programs{device: d}, map[int]int{}
	for i := range c.Shapes {
		if s := &c.Shapes[i]; s.Program != DefaultProgram {
			s.Program = all.index(s.Problem, s.variant)
			uses[s.Program]++
		}
	}
	order := make([]int, len(all.list))
	for i := range order {
		order[i] = i
	}
	slices.SortStableFunc(order, func(a, b int) int { return uses[b] - uses[a] })
	for rank, i := range order {
		c.Programs = append(c.Programs, fmt.Sprintf("%d: %s", rank+1, all.list[i].variant.Family))
	}
	for i := range c.Shapes {
		if s := &c.Shapes[i]; s.Program != DefaultProgram {
			s.Program = slices.Index(order, s.Program)
		}
	}
}
