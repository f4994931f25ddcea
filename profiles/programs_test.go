package profiles_test

import (
	"testing"

	"github.com/blastune/blastune/internal/kernel/registry"
	"github.com/blastune/blastune/kernels"
	"github.com/blastune/blastune/profiles"
)

func TestAnEntryThatWouldAddAProgramGivesWay(t *testing.T) {
	gemv := func(n int) kernels.Problem {
		return kernels.Problem{Op: kernels.Gemv, Precision: kernels.F32, Shape: kernels.MN(1000, n)}
	}
	// This variant loads vectors only from aligned rows, which an odd n does not give.
	variant := registry.Defaults(gpu, gemv(1024))[0]
	entry := func(n int, label float64) profiles.Entry {
		return profiles.Entry{Key: profiles.Key{Problem: gemv(n)}, Variant: variant, Seconds: label}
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
		if got := labels(c.set, gemv(c.n)); got != c.want {
			t.Errorf("n = %d is served by %s, want %s", c.n, got, c.want)
		}
	}
}
