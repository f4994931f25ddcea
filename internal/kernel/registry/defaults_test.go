package registry_test

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/blastune/blastune/internal/kernel/family"
	"github.com/blastune/blastune/internal/kernel/familytest"
	"github.com/blastune/blastune/internal/kernel/gemm"
	"github.com/blastune/blastune/internal/kernel/plan"
	"github.com/blastune/blastune/internal/kernel/registry"
	"github.com/blastune/blastune/internal/tuning/selection"
	"github.com/blastune/blastune/kernels"
)

// A tuned class has at most 8 programs. The defaults keep to that too, since they stay wherever tuning gains nothing.
func TestTheDefaultsOfAClassAreAFewProgramsThatSuitTheDevice(t *testing.T) {
	const mostPrograms, shapes = 8, 400
	for _, d := range familytest.Devices {
		t.Run(d.Name, func(t *testing.T) {
			t.Parallel()
			random := rand.New(rand.NewPCG(3, 3))
			problems := selection.Standard(d)
			for _, op := range []kernels.Op{kernels.Symv, kernels.Trmv, kernels.Tbmv} {
				problems = append(problems, kernels.Problem{Op: op, Precision: kernels.F32, Form: kernels.Upper, Shape: selection.TuningShapes(d, op)[0]})
			}
			for _, p := range problems {
				programs := map[plan.Source]bool{}
				for n := range shapes {
					p.Shape = randomShape(random, p.Op, n%2 == 0)
					v := registry.Defaults(d, p)[0]
					if f, _ := registry.Lookup(v.Family); f.Fit(d, p) == family.Fallback {
						t.Fatalf("%s falls back on %s", p, v)
					}
					steps, err := registry.Plan(d, plan.Dense(p), v)
					if err != nil {
						t.Fatalf("%s: %v", p, err)
					}
					for _, source := range steps.Sources() {
						programs[source] = true
					}
				}
				limit := mostPrograms
				if gemm.Pipelined.Fit(d, p) == family.Good {
					limit-- // it supplies no default, and could not be stored without a program of its own
				}
				if len(programs) > limit {
					t.Errorf("%s %s %s has %d programs, want at most %d", p.Op, p.Precision, p.Form, len(programs), limit)
				}
			}
		})
	}
}

// randomShape draws log-uniform sizes from 2. Round ones are multiples of 8.
func randomShape(random *rand.Rand, op kernels.Op, round bool) kernels.Shape {
	sizes := make([]int, op.Rank())
	for i := range sizes {
		sizes[i] = int(math.Exp2(1 + [...]float64{1: 24, 2: 13, 3: 11}[op.Level()]*random.Float64()))
		if round {
			sizes[i] = family.RoundUp(sizes[i], 8)
		}
	}
	return kernels.ShapeOf(sizes...)
}
