package tuned

import (
	"encoding/json"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/blastune/blastune/internal/kernel/familytest"
	"github.com/blastune/blastune/internal/kernel/plan"
	"github.com/blastune/blastune/internal/kernel/registry"
	"github.com/blastune/blastune/internal/runtime/selector"
	"github.com/blastune/blastune/kernels"
	"github.com/blastune/blastune/profiles"
)

func axpy(n int) kernels.Problem {
	return kernels.Problem{Op: kernels.Axpy, Precision: kernels.F32, Shape: kernels.N(n)}
}

func TestEveryUsableEntryAndPickIsListed(t *testing.T) {
	device := familytest.PlainGPU
	variants := registry.Defaults(device, axpy(1<<20))[:2]
	// The second variant is the faster from 40,000 elements on.
	var sampled []kernels.Problem
	columns := []selector.Column{{Variant: 0}, {Variant: 1}}
	for n := 1 << 10; n <= 1<<20; n *= 4 {
		sampled = append(sampled, axpy(n))
		columns[0].Seconds = append(columns[0].Seconds, 1+2*float64(n)/40e3)
		columns[1].Seconds = append(columns[1].Seconds, 2+float64(n)/40e3)
	}
	model, err := json.Marshal(selector.Fit(device, sampled, columns))
	if err != nil {
		t.Fatal(err)
	}
	profile := &profiles.Profile{
		Device: device.Identity,
		Entries: []profiles.Entry{
			{Key: profiles.Key{Problem: axpy(7)}, Variant: variants[0]},
			{Key: profiles.Key{Problem: axpy(8)}, Variant: kernels.Variant{Family: "gone"}},
		},
		Selectors: []profiles.Selector{{Problem: kernels.Problem{Op: kernels.Axpy, Precision: kernels.F32}, Variants: variants, Model: model}},
	}
	got := Problems(&profiles.Set{Profiles: []profiles.Found{{Profile: profile}, {Profile: profile}}}, device)
	if want := []kernels.Problem{axpy(7), axpy(1 << 10), axpy(1 << 16)}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestTheListedProblemsCompileWhatAGemmSelectorPicks(t *testing.T) {
	device := familytest.Hopper
	device.Identity = kernels.Identity{Platform: "NVIDIA CUDA", Name: "NVIDIA H200", ComputeUnits: 132}
	set, err := profiles.Only(device.Identity, profiles.Path("testdata/h200-sgemm.json"))
	if err != nil {
		t.Fatal(err)
	}
	programsOf := func(p kernels.Problem) []plan.Source {
		steps, err := registry.Plan(device, plan.Dense(p), append(set.Variants(device, p), registry.Defaults(device, p)...)[0])
		if err != nil {
			t.Fatal(err)
		}
		return steps.Sources()
	}
	var compiled []plan.Source
	for _, p := range Problems(set, device) {
		compiled = append(compiled, programsOf(p)...)
	}
	random, selected := rand.New(rand.NewPCG(1, 1)), 0
	size := func() int { return int(math.Exp2(3 + 7*random.Float64())) }
	for range 200 {
		p := kernels.Problem{Op: kernels.Gemm, Precision: kernels.F32, Shape: kernels.MNK(size(), size(), size())}
		if m := set.Preferred(device, p); len(m) > 0 && m[0].Selected {
			selected++
		}
		if slices.ContainsFunc(programsOf(p), func(s plan.Source) bool { return !slices.Contains(compiled, s) }) {
			t.Errorf("%v would still compile", p)
		}
	}
	if selected == 0 {
		t.Error("the selector served no shape")
	}
}
