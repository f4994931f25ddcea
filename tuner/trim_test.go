package tuner

import (
	"testing"

	"github.com/blastune/blastune/internal/tuning/sampling"
	"github.com/blastune/blastune/results"
)

// confirmedShape adds a shape whose final round had two finalists, each with one program. The
// default took a second, and the challenger won if it took less.
func confirmedShape(g *group, weight float64, defaultProgram, challengerProgram int, challengerSeconds float64) *shape {
	s := &shape{group: g, weight: weight}
	finalistWith := func(program int, seconds float64) finalist {
		t := &trial{shape: s, build: &build{programs: []int{program}}, status: results.OK, seconds: seconds}
		return finalist{trial: t, time: sampling.Estimate{Value: seconds}}
	}
	byDefault, challenger := finalistWith(defaultProgram, 1), finalistWith(challengerProgram, challengerSeconds)
	finalists := []finalist{byDefault, challenger}
	if challengerSeconds < 1 {
		finalists = []finalist{challenger, byDefault}
	}
	s.defaultTrial = byDefault.trial
	s.verdict = &verdict{winner: finalists[0], byDefault: byDefault, substitutes: s.substitutesAmong(finalists)}
	g.shapes = append(g.shapes, s)
	return s
}

// groupThatNeeds gives a group whose defaults use the programs from 0 to count-1, and have no substitutes.
func groupThatNeeds(count int) *group {
	g := &group{}
	for program := range count {
		confirmedShape(g, 0.1, program, 0, 2)
	}
	return g
}

func nothingElsewhere() []int { return nil }

func TestAProgramThatOtherShapesNeedTakesAWinnersPlace(t *testing.T) {
	g := groupThatNeeds(maxPrograms - 2)
	large, small := confirmedShape(g, 0.01, 0, 20, 0.6), confirmedShape(g, 0.01, 0, 21, 0.9)
	// Program 21 saves less than 20, but removing it would spare no compile.
	g.trimPrograms(func() []int { return []int{21, 30} })
	if large.servingTrial() != large.defaultTrial || small.servingTrial() == small.defaultTrial {
		t.Errorf("the named shapes' programs are %v, want the defaults' and 21", g.servingPrograms())
	}
}

func TestTheProgramThatSavesLeastIsRemovedFirst(t *testing.T) {
	g := groupThatNeeds(maxPrograms - 1)
	large, small := confirmedShape(g, 0.01, 0, 20, 0.6), confirmedShape(g, 0.01, 0, 21, 0.9)
	g.trimPrograms(nothingElsewhere)
	if large.servingTrial() == large.defaultTrial || small.servingTrial() != small.defaultTrial || len(g.servingPrograms()) != maxPrograms {
		t.Errorf("the programs are %v, want the defaults' and 20", g.servingPrograms())
	}
}

func TestANinthProgramStaysOnlyIfItIsNeeded(t *testing.T) {
	const ninth = 20
	for name, c := range map[string]struct {
		add   func(*group)
		stays bool
	}{
		"it gains little":              {func(g *group) { confirmedShape(g, 0.05, 0, ninth, 0.9) }, false},
		"it gains at a light shape":    {func(g *group) { confirmedShape(g, 0.05, 0, ninth, 0.5) }, false},
		"it gains at a heavy shape":    {func(g *group) { confirmedShape(g, 0.2, 0, ninth, 0.5) }, true},
		"it is stored already":         {func(g *group) { confirmedShape(g, 0.05, 0, ninth, 0.9).settled = true }, true},
		"a default has a substitute":   {func(g *group) { confirmedShape(g, 0.01, ninth, 0, 1.05) }, false},
		"a default's rivals are slow":  {func(g *group) { confirmedShape(g, 0.01, ninth, 0, 1.2) }, true},
		"a default had no final round": {func(g *group) { confirmedShape(g, 0.01, ninth, 0, 1.05).verdict = nil }, true},
	} {
		g := groupThatNeeds(maxPrograms)
		c.add(g)
		g.trimPrograms(nothingElsewhere)
		if programs := g.servingPrograms(); len(programs) < maxPrograms || (len(programs) > maxPrograms) != c.stays {
			t.Errorf("if %s, the programs are %v", name, programs)
		}
	}
}
