package registry

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/blastune/blastune/internal/kernel/familytest"
	"github.com/blastune/blastune/internal/kernel/plan"
	"github.com/blastune/blastune/kernels"
)

// emptied gives the problem with each set of its sizes at 0.
func emptied(p kernels.Problem) (problems []kernels.Problem) {
	for zeros := 1; zeros < 1<<p.Op.Rank(); zeros++ {
		sizes, empty := p.Shape.Sizes(), p
		for i := range sizes {
			sizes[i] *= 1 - zeros>>i&1
		}
		empty.Shape = kernels.ShapeOf(sizes...)
		problems = append(problems, empty)
	}
	return problems
}

// A profile offers an empty call the variants that won at other shapes.
func TestEmptyCallsTakeAnyVariant(t *testing.T) {
	random := rand.New(rand.NewPCG(2, 2))
	for _, d := range familytest.Devices {
		for _, op := range kernels.Ops() {
			for _, precision := range op.Precisions() {
				tuned := randomProblem(op, random)
				tuned.Precision, tuned.Form = precision, tuned.Form&op.Forms(precision)
				offered := Defaults(d, tuned)
				for _, p := range emptied(tuned) {
					r := plan.Dense(p)
					for _, v := range offered {
						if f, _ := Lookup(v.Family); f.Space(d, p).Check(v.Config) == nil {
							plans(t, d, r, v)
						}
					}
					if !slices.ContainsFunc(Defaults(d, p), func(v kernels.Variant) bool { return plans(t, d, r, v) }) {
						t.Errorf("no default serves %s on %s", p, d.Name)
					}
				}
			}
		}
	}
}

// A journal or a profile may describe its device with any number of compute units.
func TestAnyNumberOfComputeUnitsIsPlanned(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 3))
	for _, d := range []kernels.Device{familytest.AVX2, familytest.Hopper} {
		for _, d.ComputeUnits = range []int{0, -1, 1 << 62} {
			for _, op := range kernels.Ops() {
				r := plan.Dense(randomProblem(op, random))
				if !slices.ContainsFunc(Defaults(d, r.Problem), func(v kernels.Variant) bool { return plans(t, d, r, v) }) {
					t.Errorf("no default serves %s on %d compute units of %s", r.Problem, d.ComputeUnits, d.Name)
				}
			}
		}
	}
}
