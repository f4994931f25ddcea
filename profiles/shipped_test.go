package profiles_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"path/filepath"
	"strings"
	"testing"

	"github.com/blastune/blastune/internal/kernel/familytest"
	"github.com/blastune/blastune/internal/kernel/plan"
	"github.com/blastune/blastune/internal/kernel/registry"
	"github.com/blastune/blastune/internal/runtime/nearness"
	"github.com/blastune/blastune/internal/tuning/selection"
	"github.com/blastune/blastune/kernels"
	"github.com/blastune/blastune/profiles"
)

// A shipped profile covers each routine and precision of a default run. In each form, its
// entries, its selector and the defaults together make at most 8 programs.
func TestShippedProfilesCoverADefaultRunWithFewPrograms(t *testing.T) {
	const mostPrograms, shapes = 8, 200
	for _, path := range must(filepath.Glob("shipped/*.json")) {
		t.Run(filepath.Base(path), func(t *testing.T) {
			t.Parallel()
			profile, d := must(profiles.Load(path)), familytest.AVX512
			if strings.Contains(profile.Device.Name, "NVIDIA") {
				d = familytest.Hopper
			}
			d.Identity = profile.Device
			if d.CPU {
				d.LocalMemory = 1 << 20 // as PoCL has there
			}
			set := must(profiles.Only(d.Identity, profiles.Path(path)))
			random := rand.New(rand.NewPCG(1, 1))
			tunedProblems := map[string]int{}
			for _, standard := range selection.Standard(d) {
				var problems []kernels.Problem
				for _, e := range profile.Entries {
					if nearness.Class(e.Problem) == nearness.Class(standard) {
						problems = append(problems, e.Problem)
					}
				}
				tunedProblems[fmt.Sprint(standard.Op, " ", standard.Precision)] += len(problems) + len(set.Lookup(d, standard))
				for range shapes {
					problems = append(problems, withRandomShape(standard, random))
				}
				programs := map[plan.Source]bool{}
				for _, p := range problems {
					variant := append(set.Variants(d, p), registry.Defaults(d, p)...)[0]
					steps := must(registry.Plan(d, plan.Dense(p), variant))
					for _, source := range steps.Sources() {
						programs[source] = true
					}
				}
				if len(programs) > mostPrograms {
					t.Errorf("%s has %d programs", nearness.Class(standard), len(programs))
				}
			}
			for routine, count := range tunedProblems {
				if count == 0 {
					t.Errorf("%s has neither an entry nor a selector", routine)
				}
			}
		})
	}
}

// withRandomShape draws log-uniform sizes. Half of the shapes have multiples of 8.
func withRandomShape(p kernels.Problem, random *rand.Rand) kernels.Problem {
	sizes, unit := p.Shape.Sizes(), 1+7*random.IntN(2)
	for i := range sizes {
		sizes[i] = (int(math.Exp2([...]float64{1: 24, 2: 14, 3: 12}[len(sizes)]*random.Float64()))/unit + 1) * unit
	}
	p.Shape = kernels.ShapeOf(sizes...)
	return p
}
