package registry

import (
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/blastune/blastune/internal/kernel/familytest"
	"github.com/blastune/blastune/internal/kernel/plan"
	"github.com/blastune/blastune/kernels"
)

// reservedWord matches the type names that OpenCL C reserves, and its keywords without
// underscores, which our kernels never use as keywords. Most compilers accept the type
// names as identifiers, but Apple's does not.
var reservedWord = regexp.MustCompile(`^(bool(2|3|4|8|16)|(quad|ulonglong)(2|3|4|8|16)?|complex|imaginary|(float|double)\d+x\d+|` +
	`global|local|constant|private|generic|kernel|read_only|write_only|read_write|uniform|pipe|vec_step|` +
	`image[123]d\w*_t|(sampler|event|queue|ndrange|clk_event|reserve_id)_t)$`)

func reservedWordsIn(source string) (found []string) {
	for _, word := range token.FindAllString(source, -1) {
		if reservedWord.MatchString(word) && !slices.Contains(found, word) {
			found = append(found, word)
		}
	}
	return found
}

func TestNoKernelUsesAReservedName(t *testing.T) {
	if got := reservedWordsIn("typedef float4 quad; // complex\nint quads, local;"); !slices.Equal(got, []string{"quad", "local"}) {
		t.Fatalf("the check finds %v", got)
	}
	sources, seen := map[plan.Source]string{}, map[string]bool{}
	for _, d := range []kernels.Device{familytest.AVX512, familytest.PlainGPU, familytest.Hopper} {
		for _, op := range kernels.Ops() {
			for _, p := range branchingProblems(op) {
				for _, f := range All() {
					if starts := f.Starts(d, p); len(starts) > 0 {
						addSources(sources, d, p, f.Variant(starts[0]))
						seen[f.Name] = true
					}
				}
			}
		}
	}
	for source, family := range sources {
		text, err := source.Text()
		if found := reservedWordsIn(text); err != nil || len(found) > 0 {
			t.Fatalf("a kernel of %s uses the reserved names %s (error: %v)", family, strings.Join(found, ", "), err)
		}
	}
	for _, f := range All() {
		if !seen[f.Name] {
			t.Errorf("no kernel of %s was checked", f.Name)
		}
	}
}

// branchingProblems reach the branches of the templates that serve a routine.
func branchingProblems(op kernels.Op) (problems []kernels.Problem) {
	forms := []kernels.Form{0, kernels.TransA, kernels.TransB, kernels.Upper, kernels.Lower | kernels.TransA, kernels.BiasPerRow | kernels.GELU}
	for _, precision := range []kernels.Precision{kernels.BF16, kernels.F16, kernels.F32, kernels.F64, kernels.C128, "f32-f16-f32"} {
		for _, form := range forms {
			for _, math := range []kernels.Math{kernels.Strict, kernels.SplitF16} {
				for _, sizes := range [][]int{{2048, 2048, 2048}, {8, 4096, 4096}, {1, 64, 64}} {
					p := kernels.Problem{Op: op, Precision: precision, Math: math, Form: form, Shape: kernels.ShapeOf(sizes[:op.Rank()]...)}
					if p.Validate() == nil {
						problems = append(problems, p)
					}
				}
			}
		}
	}
	return problems
}

// addSources notes the family of each program that a variant launches, with any alpha.
func addSources(sources map[plan.Source]string, d kernels.Device, p kernels.Problem, v kernels.Variant) {
	r := plan.Dense(p)
	for _, r.ZeroAlpha = range []bool{false, p.Op.HasAlpha()} {
		planned, _ := Plan(d, r, v) // a variant that declines has no steps
		for _, step := range planned.Steps {
			if launch, ok := step.(plan.Launch); ok {
				sources[launch.Source] = v.Family
			}
		}
	}
}
