package profiles_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/blastune/blastune/internal/kernel/familytest"
	"github.com/blastune/blastune/internal/kernel/registry"
	"github.com/blastune/blastune/internal/runtime/selector"
	"github.com/blastune/blastune/kernels"
	"github.com/blastune/blastune/profiles"
)

// axpySelector has sampled lengths from 2¹⁰ to 2²⁰. Up to 2¹⁵ the variant with an Unroll
// of 1 is the faster, and from there that with 8.
func axpySelector(gain float64) profiles.Selector {
	s := profiles.Selector{Problem: kernels.Problem{Op: kernels.Axpy, Precision: kernels.F32}, Gain: gain}
	var problems []kernels.Problem
	columns := []selector.Column{{Variant: 0}, {Variant: 1}}
	for n := 1 << 10; n <= 1<<20; n *= 2 {
		problems = append(problems, axpyKey(n).Problem)
		columns[0].Seconds = append(columns[0].Seconds, 1+2*float64(n)/(1<<15))
		columns[1].Seconds = append(columns[1].Seconds, 2+float64(n)/(1<<15))
	}
	for _, unroll := range []int{1, 8} {
		v := axpyEntry(1<<20, 0).Variant
		v.Config["Unroll"], s.Variants = unroll, append(s.Variants, v)
	}
	s.Model = must(json.Marshal(selector.Fit(gpu, problems, columns)))
	return s
}

func withSelector(s profiles.Selector, entries ...profiles.Entry) *profiles.Profile {
	p := profileOf(entries...)
	p.PutSelectors(s)
	return p
}

func rewritten(p *profiles.Profile) (text string, read *profiles.Profile) {
	var b bytes.Buffer
	if err := p.Write(&b); err != nil {
		panic(err)
	}
	return b.String(), must(profiles.Read(&b))
}

func TestASelectorServesWhatNoCloseOrEarlierEntryDoes(t *testing.T) {
	_, stored := rewritten(withSelector(axpySelector(1.2), axpyEntry(1<<18, 1)))
	s := setOf(profileOf(axpyEntry(1<<11, 2)), stored)
	for n, want := range map[int]string{
		1 << 18: "entry 1", 300_000: "entry 1", 1 << 19: "Unroll 8", 1 << 14: "Unroll 1", 1 << 12: "entry 2", 1 << 26: "", 0: "",
	} {
		preferred, usable, got := s.Preferred(gpu, axpyKey(n).Problem), s.Usable(gpu, axpyKey(n).Problem), ""
		switch {
		case len(preferred) == 0:
		case preferred[0].Selected:
			got = fmt.Sprint("Unroll ", preferred[0].Entry.Variant.Config["Unroll"])
		default:
			got = fmt.Sprint("entry ", preferred[0].Entry.Seconds)
		}
		if got != want || fmt.Sprint(preferred) != fmt.Sprint(usable[:min(len(usable), 3)]) {
			t.Errorf("n = %d is served by %q, want %q; of %v it prefers %v", n, got, want, usable, preferred)
		}
	}
}

func TestUnusableSelectorsAreKeptAndNeverServe(t *testing.T) {
	text, _ := rewritten(withSelector(axpySelector(1.2)))
	for old, edit := range map[string]string{`"format":1`: `"format":2`, `"precision":"f32"`: `"precision":7`, `"Unroll":`: `"Unroll":-`} {
		if !strings.Contains(text, old) {
			t.Fatalf("%s is not in %s", old, text)
		}
		edited := strings.ReplaceAll(text, old, edit)
		p := must(profiles.Read(strings.NewReader(edited)))
		if again, _ := rewritten(p); again != edited || len(setOf(p).Usable(gpu, axpyKey(1<<14).Problem)) > 0 {
			t.Errorf("with %s it serves, or became %s", edit, again)
		}
	}
}

func TestOfTwoSelectorsTheCurrentOneStaysAndThenTheBetter(t *testing.T) {
	stale := axpySelector(3)
	stale.Variants[0].Version--
	p := withSelector(stale)
	for _, step := range []struct {
		offered profiles.Selector
		want    float64
	}{{axpySelector(1.1), 1.1}, {stale, 1.1}, {axpySelector(1.3), 1.3}, {axpySelector(1.2), 1.3}} {
		if p.Offer(withSelector(step.offered)); len(p.Selectors) != 1 || p.Selectors[0].Gain != step.want {
			t.Errorf("after an offer of %g: %+v", step.offered.Gain, p.Selectors)
		}
	}
}

// crowded has 5,000 entries for one routine, precision and form.
func crowded() (*profiles.Set, func() kernels.Problem) {
	random := rand.New(rand.NewPCG(1, 1))
	draw := func() kernels.Problem {
		return kernels.Problem{Op: kernels.Gemm, Precision: kernels.F32, Shape: kernels.MNK(200+random.IntN(2000), 200+random.IntN(2000), 200+random.IntN(2000))}
	}
	p := profileOf()
	for range 5000 {
		problem := draw()
		p.Entries = append(p.Entries, profiles.Entry{Key: profiles.Key{Problem: problem}, Variant: registry.Defaults(gpu, problem)[0]})
	}
	text, _ := rewritten(p)
	return must(profiles.Only(gpu.Identity, profiles.Reader(strings.NewReader(text)))), draw
}

func TestManyEntriesAreRankedByDistanceAlsoAfterAChange(t *testing.T) {
	s, draw := crowded()
	p := draw()
	all := s.Lookup(gpu, p)
	if len(all) < 4990 || !slices.IsSortedFunc(all, func(a, b profiles.Match) int { return int((a.Distance - b.Distance) * 1e9) }) {
		t.Errorf("%d matches, or they are out of order", len(all))
	}
	s.Profiles[0].Put(profiles.Entry{Key: profiles.Key{Problem: p}, Variant: all[0].Entry.Variant})
	if got := s.Preferred(gpu, p); len(got) != 3 || got[0].Entry.Problem != p {
		t.Errorf("got %+v", got)
	}
}

func TestAFrozenSetRanksAsAnyOtherDoes(t *testing.T) {
	s, draw := crowded()
	p := draw()
	want := s.Lookup(gpu, p)
	s.Freeze()
	if got := s.Lookup(gpu, p); !slices.EqualFunc(got, want, func(a, b profiles.Match) bool { return a.Entry.Key == b.Entry.Key }) {
		t.Errorf("%d matches differ from the %d before", len(got), len(want))
	}
}

func BenchmarkANewShapeAmong5000Entries(b *testing.B) {
	s, draw := crowded()
	s.Freeze() // as a handle does
	s.Variants(gpu, draw())
	for b.Loop() {
		s.Variants(gpu, draw())
	}
}

// The selector has as many samples and variants as the tuner stores at most.
func BenchmarkANewShapeWithASelector(b *testing.B) {
	s, draw := crowded()
	d := familytest.Hopper
	var problems []kernels.Problem
	for range 224 {
		problems = append(problems, draw())
	}
	stored := profiles.Selector{Problem: kernels.Problem{Op: kernels.Gemm, Precision: kernels.F32}}
	var columns []selector.Column
	for i, defaults := 0, registry.Defaults(d, problems[0]); i < 24; i++ {
		stored.Variants = append(stored.Variants, defaults[i%8])
		family, _ := registry.Lookup(defaults[i%8].Family)
		columns = append(columns, selector.Column{Variant: i, Estimate: family.Estimator(d, defaults[i%8].Config)})
		for _, p := range problems {
			columns[i].Seconds = append(columns[i].Seconds, p.Flops())
		}
	}
	stored.Model = must(json.Marshal(selector.Fit(d, problems, columns)))
	s.Profiles[0].PutSelectors(stored)
	s.Profiles[0].Entries = nil
	if m := s.Preferred(d, draw()); len(m) == 0 || !m[0].Selected {
		b.Fatalf("got %+v", m)
	}
	for b.Loop() {
		s.Variants(d, draw())
	}
}

func TestAPartialSelectorLeavesOtherShapesToTheDefault(t *testing.T) {
	s := axpySelector(1.1)
	var problems []kernels.Problem
	var column selector.Column
	// The variant takes 1 s at every length, and so beats the default only at the long ones.
	for n := 1 << 10; n <= 1<<20; n *= 2 {
		problems = append(problems, axpyKey(n).Problem)
		column.Seconds, column.Defaults = append(column.Seconds, 1), append(column.Defaults, float64(n)/(1<<15))
	}
	s.Model = must(json.Marshal(selector.Fit(gpu, problems, []selector.Column{column})))
	set := &profiles.Set{Profiles: []profiles.Found{{Profile: withSelector(s)}}}
	if short := set.Lookup(gpu, axpyKey(3000).Problem); len(short) != 1 || !strings.Contains(short[0].Skipped, "beat the default") {
		t.Errorf("a short vector gets %+v", short)
	}
	if long := set.Usable(gpu, axpyKey(700_000).Problem); len(long) != 1 || !long[0].Selected {
		t.Errorf("a long vector gets %+v", long)
	}
}

func TestASelectorLeavesOneRowOrColumnToGemv(t *testing.T) {
	d, gemm := familytest.Hopper, func(m, n int) kernels.Problem {
		return kernels.Problem{Op: kernels.Gemm, Precision: kernels.F32, Shape: kernels.MNK(m, n, 512)}
	}
	sample := gemm(2, 2)
	s := profiles.Selector{
		Problem: kernels.Problem{Op: kernels.Gemm, Precision: kernels.F32}, Variants: registry.Defaults(d, sample)[:1],
		Model: must(json.Marshal(selector.Fit(d, []kernels.Problem{sample}, []selector.Column{{Seconds: []float64{1}}}))),
	}
	set := &profiles.Set{Profiles: []profiles.Found{{Profile: withSelector(s)}}}
	for p, served := range map[kernels.Problem]bool{gemm(2, 3): true, gemm(1, 3): false, gemm(3, 1): false} {
		if got := set.Usable(d, p); (len(got) > 0) != served {
			t.Errorf("%v gets %+v", p, got)
		}
	}
}
