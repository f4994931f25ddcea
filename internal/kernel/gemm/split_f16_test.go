package gemm

import (
	"errors"
	"slices"
	"testing"

	"github.com/blastune/blastune/internal/kernel/family"
	"github.com/blastune/blastune/internal/kernel/familytest"
	"github.com/blastune/blastune/internal/kernel/plan"
)

func TestSplitF16ServesOnlyWhereItGains(t *testing.T) {
	for problem, want := range map[string]family.Fit{
		"f32 2048x2048x2048 split-f16": family.Best,
		"f32 512x512x512 split-f16":    family.Good,
		"f32 8x8192x8192 split-f16":    family.Good,
		"f32 4096x4096x4096":           family.Unable,
	} {
		p := request(t, problem).Problem
		if got := SplitF16.Fit(familytest.Hopper, p); got != want {
			t.Errorf("%s has the fit %d, want %d", problem, got, want)
		}
		if got := SplitF16.Fit(familytest.Ampere, p); got != family.Unable {
			t.Errorf("%s has the fit %d without wgmma", problem, got)
		}
	}
}

func TestSplitF16CoversAnySizeWithinTheScratchLimit(t *testing.T) {
	for _, problem := range []string{"4096x4096x4096 TT", "8192x8192x8192 TN", "70001x50003x9001 NT", "300x500x2000000", "1000x1001x1002 batch 500"} {
		r := request(t, "f32 "+problem+" split-f16")
		p, err := SplitF16.Plan(familytest.Hopper, r, SplitF16.Starts(familytest.Hopper, r.Problem)[0])
		if err != nil || p.Scratch > r.Scratch {
			t.Errorf("%s takes %d bytes of scratch memory: %v", problem, p.Scratch, err)
			continue
		}
		// The decision to fall back must precede all writes to C.
		if names := kernelsOf(p); !slices.Equal(names[:4], []string{"clear", "find_maxima", "split", "gemm"}) {
			t.Errorf("%s starts with %v", problem, names[:4])
		}
		var products float64
		for _, step := range p.Steps[:len(p.Steps)-1] {
			if l, _ := step.(plan.Launch); l.Kernel == "gemm" {
				sizes, _ := l.Args[0].(plan.Ints) // m, n, k and the batch come first
				products += float64(sizes[0] * sizes[1] * sizes[2] * sizes[3])
			}
		}
		if 2*products != r.Flops() {
			t.Errorf("the blocks of %s have %g multiply-adds, want %g", problem, products, r.Flops()/2)
		}
	}
}

func TestSplitF16DeclinesATinyScratchLimit(t *testing.T) {
	r := request(t, "f32 4096x4096x4096 split-f16")
	r.Scratch = 1 << 20
	if _, err := SplitF16.Plan(familytest.Hopper, r, SplitF16.Starts(familytest.Hopper, r.Problem)[0]); !errors.Is(err, plan.ErrUnsuited) {
		t.Errorf("got %v, want it to leave the call to strict f32", err)
	}
}
