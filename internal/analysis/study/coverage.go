package study

import (
	"fmt"
	"slices"

	"github.com/blastune/blastune/internal/analysis/listing"
	"github.com/blastune/blastune/internal/kernel/plan"
	"github.com/blastune/blastune/kernels"
	"github.com/blastune/blastune/results"
)

// Coverage says which program serves each shape of one routine, precision and form.
type Coverage struct {
	// Class is the problem without a shape.
	Class  kernels.Problem
	Shapes []Served
	// Programs names the programs, the most used first.
	Programs []string
}

// Served is one shape of a [Coverage].
type Served struct {
	Problem kernels.Problem
	// Program indexes the coverage's programs.
	Program int
	// Gain is 1 in a tie.
	Gain float64
	Tie  bool
}

// ClassOf leaves out of a problem all that is matched by nearness.
func ClassOf(p kernels.Problem) kernels.Problem {
	p.Shape, p.Batch, p.Skew = kernels.Shape{}, 0, 0
	return p
}

// Coverages lists the routines of which several shapes were tuned, those with the most shapes first.
func (d *Device) Coverages() (all []Coverage) {
	const fewestShapes = 4
	var classes []kernels.Problem
	choices := map[kernels.Problem][]choice{}
	for _, c := range d.Cases {
		if class := ClassOf(c.Problem); c.Costed() && (c.Basis == FinalRound || c.Basis == Profile) && Plausible(c.Gain.Ratio) {
			if choices[class] == nil {
				classes = append(classes, class)
			}
			choices[class] = append(choices[class], choice{c.Problem, c.Tuned.Variant, c.Gain})
		}
	}
	for _, class := range classes {
		if len(choices[class]) >= fewestShapes {
			all = append(all, d.coverage(class, choices[class]))
		}
	}
	slices.SortStableFunc(all, func(a, b Coverage) int { return len(b.Shapes) - len(a.Shapes) })
	return all
}

// choice is the variant that serves a problem.
type choice struct {
	problem kernels.Problem
	variant kernels.Variant
	gain    results.Gain
}

// program is what a variant compiles.
type program struct {
	variant kernels.Variant
	// sources is nil if they cannot be generated, as from a profile alone. Each variant
	// then counts as a program of its own.
	sources []plan.Source
	choices []choice
}

func (p program) is(other program) bool {
	return slices.Equal(p.sources, other.sources) && (p.sources != nil || p.variant.String() == other.variant.String())
}

func (d *Device) coverage(class kernels.Problem, choices []choice) Coverage {
	var programs []program
	for _, c := range choices {
		planned, _ := listing.Plan(d.Device, c.problem, c.variant) // see program.sources
		p := program{variant: c.variant, sources: planned.Sources()}
		at := slices.IndexFunc(programs, p.is)
		if at < 0 {
			at, programs = len(programs), append(programs, p)
		}
		programs[at].choices = append(programs[at].choices, c)
	}
	slices.SortStableFunc(programs, func(a, b program) int { return len(b.choices) - len(a.choices) })
	coverage := Coverage{Class: class}
	for i, p := range programs {
		coverage.Programs = append(coverage.Programs, fmt.Sprintf("%d: %s", i+1, p.variant.Family))
		for _, c := range p.choices {
			s := Served{Problem: c.problem, Program: i, Gain: c.gain.Ratio, Tie: c.gain.Tie()}
			if s.Tie {
				s.Gain = 1
			}
			coverage.Shapes = append(coverage.Shapes, s)
		}
	}
	return coverage
}
