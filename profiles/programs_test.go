package profiles_test

import (
	"encoding/json"
	"testing"

	"github.com/blastune/blastune/internal/kernel/registry"
	"github.com/blastune/blastune/internal/runtime/selector"
	"github.com/blastune/blastune/kernels"
	"github.com/blastune/blastune/profiles"
)

func gemvOf(n int) kernels.Problem {
	return kernels.Problem{Op: kernels.Gemv, Precision: kernels.F32, Shape: kernels.MN(1000, n)}
}

func TestAnEntryThatWouldAddAProgramGivesWay(t *testing.T) {
	// This variant loads vectors only from aligned rows, which an odd n does not give.
	variant := registry.Defaults(gpu, gemvOf(1024))[0]
	entry := func(n int, label float64) profiles.Entry {
		return profiles.Entry{Key: profiles.Key{Problem: gemvOf(n)}, Variant: variant, Seconds: label}
	}
	aligned, unaligned := entry(1024, 1), entry(1301, 2)
	both, onlyAligned := setOf(profileOf(aligned, unaligned)), setOf(profileOf(aligned, entry(1280, 3)))
	apart := setOf(profileOf(aligned), profileOf(unaligned))
	apart.Profiles[1].Path = "another.json"
	for _, c := range []struct {
		set  *profiles.Set
		n    int
		want string
	}{{both, 1024, "[1 2]"}, {both, 1025, "[2 1]"}, {both, 1296, "[1 2]"}, {both, 1303, "[2 1]"}, {onlyAligned, 1025, "[1 3]"}, {apart, 1025, "[1 2]"}} {
		if got := labels(c.set, gemvOf(c.n)); got != c.want {
			t.Errorf("n = %d is served by %s, want %s", c.n, got, c.want)
		}
	}
}

func TestANeighboursDefaultGivesWayOnlyToItsOwnProfilesSelectorAndToSaveAProgram(t *testing.T) {
	samples := []kernels.Problem{gemvOf(501), gemvOf(2001)}
	fitted := profiles.Selector{
		Problem: kernels.Problem{Op: kernels.Gemv, Precision: kernels.F32}, Variants: registry.Defaults(gpu, samples[0])[:1],
		Model: must(json.Marshal(selector.Fit(gpu, samples, []selector.Column{{Seconds: []float64{1, 4}}}))),
	}
	entry := profiles.Entry{Key: profiles.Key{Problem: gemvOf(1024)}, Variant: registry.Defaults(gpu, gemvOf(1024))[0], Seconds: 1, DefaultSeconds: 1}
	together, apart := setOf(withSelector(fitted, entry)), setOf(profileOf(entry), withSelector(fitted))
	for _, c := range []struct {
		set      *profiles.Set
		n        int
		selected bool
	}{{together, 1028, false}, {together, 1025, true}, {apart, 1025, false}} {
		if m := c.set.Preferred(gpu, gemvOf(c.n))[0]; m.Selected != c.selected || m.TakesDefault == c.selected {
			t.Errorf("n = %d is served by %+v", c.n, m)
		}
	}
}
