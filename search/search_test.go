package search_test

import (
	"fmt"
	"math"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/blastune/blastune/params"
	"github.com/blastune/blastune/search"
)

func eachStrategy(t *testing.T, test func(t *testing.T, name string)) {
	for _, name := range search.Names() {
		t.Run(name, func(t *testing.T) { test(t, name) })
	}
}

func TestProposesEveryConfigurationOnce(t *testing.T) {
	never := params.Constraint{Name: "never", Holds: func(params.Config) bool { return false }}
	constant := func(time float64) func(params.Config) float64 { return func(params.Config) float64 { return time } }
	times := []func(params.Config) float64{valley, constant(1), constant(search.Failed), constant(math.NaN()), constant(math.Inf(1))}
	eachStrategy(t, func(t *testing.T, name string) {
		for _, s := range []params.Space{cube(3, 4, ordered), cube(0, 0), cube(2, 1), cube(2, 3, never)} {
			for i, time := range times {
				tried, _ := drive(t, newStrategy(t, name, s, search.Options{}), s, 1000, 1+2*i, time)
				if want := len(slices.Collect(s.All())); len(tried) != want {
					t.Errorf("times %d: tried %d of %d", i, len(tried), want)
				}
			}
		}
	})
}

func TestModelOutlastsItsMemory(t *testing.T) {
	s := cube(3, 9, ordered)
	if tried, _ := drive(t, newStrategy(t, "model", s, search.Options{}), s, 1000, 8, valley); len(tried) != 405 {
		t.Errorf("tried %d of 405", len(tried))
	}
}

func TestSeedDecidesTheProposals(t *testing.T) {
	s := cube(4, 8, ordered)
	eachStrategy(t, func(t *testing.T, name string) {
		run := func(seed uint64) []params.Config {
			tried, _ := drive(t, newStrategy(t, name, s, search.Options{Seed: seed}), s, 30, 3, valley)
			return tried
		}
		if !reflect.DeepEqual(run(1), run(1)) {
			t.Error("one seed gave two searches")
		}
		if name != "exhaustive" && reflect.DeepEqual(run(1), run(2)) {
			t.Error("two seeds gave one search")
		}
	})
}

func TestStartsComeFirstUnlessToldOrOutside(t *testing.T) {
	told, outside, fresh := params.Config{"P0": 1, "P1": 1}, params.Config{"P0": 3, "P1": 2}, params.Config{"P0": 2, "P1": 3}
	s := cube(2, 4, ordered)
	eachStrategy(t, func(t *testing.T, name string) {
		strategy := newStrategy(t, name, s, search.Options{Start: []params.Config{told, outside, fresh}})
		strategy.Tell(told, 1)
		strategy.Tell(outside, 1)
		if got := strategy.Ask(100); len(got) != 9 || got[0].String() != fresh.String() {
			t.Errorf("got %v", got)
		}
	})
}

func TestAmongNarrowsTheSpace(t *testing.T) {
	s := cube(9, 10)
	among := newStrategy(t, "random", s, search.Options{Seed: 5}).Ask(20)
	eachStrategy(t, func(t *testing.T, name string) {
		tried, _ := drive(t, newStrategy(t, name, s, search.Options{Among: among}), s, 100, 1, valley)
		stranger := func(c params.Config) bool {
			return !slices.ContainsFunc(among, func(a params.Config) bool { return reflect.DeepEqual(a, c) })
		}
		if len(tried) != len(among) || slices.ContainsFunc(tried, stranger) {
			t.Errorf("tried %v", tried)
		}
	})
}

func TestBillionPointsAreNotListed(t *testing.T) {
	checks := 0
	counted := params.Constraint{Name: "counted", Holds: func(params.Config) bool { checks++; return true }}
	s := cube(9, 10, counted, ordered)
	total := map[string]float64{}
	for _, name := range []string{"model", "annealing", "genetic", "local", "random"} {
		for seed := range uint64(3) {
			checks = 0
			_, best := drive(t, newStrategy(t, name, s, search.Options{Seed: seed, Trials: 120}), s, 120, 4, valley)
			if total[name] += best; checks > 100_000 {
				t.Errorf("%s checked %d points", name, checks)
			}
		}
	}
	for name, sum := range total {
		if name != "random" && sum > 0.75*total["random"] {
			t.Errorf("%s is hardly better than random: %v", name, total)
		}
	}
}

func TestFindsASpaceThatDrawsMiss(t *testing.T) {
	s := cube(12, 10) // one point in 10¹⁰ is allowed
	for d := range 10 {
		name := fmt.Sprint("P", d)
		s.Constraints = append(s.Constraints, params.Constraint{Name: name, Holds: func(c params.Config) bool { return c[name] == 7 }})
	}
	if tried, _ := drive(t, newStrategy(t, "model", s, search.Options{}), s, 12, 4, valley); len(tried) != 12 {
		t.Errorf("found %d of 12", len(tried))
	}
}

func TestExhaustiveGetsPastARefusedStretch(t *testing.T) {
	s := cube(15, 10)
	first := s.Params[0]
	s.Constraints = []params.Constraint{{Name: "not the first", Holds: func(c params.Config) bool { return c[first.Name] != first.Values[0] }}}
	if asked := newStrategy(t, "exhaustive", s, search.Options{}).Ask(1); len(asked) != 1 || s.Check(asked[0]) != nil {
		t.Errorf("got %v", asked)
	}
}

func TestModelLearnsFromFailures(t *testing.T) {
	s := cube(5, 10)
	fails := func(c params.Config) bool { return c["P0"] > 4 }
	tried, best := drive(t, newStrategy(t, "model", s, search.Options{Trials: 80}), s, 80, 1, func(c params.Config) float64 {
		if fails(c) {
			return search.Failed
		}
		return valley(c)
	})
	if failed := 60 - len(slices.DeleteFunc(tried[20:], fails)); failed > 15 || best > 1.1 {
		t.Errorf("%d of the last 60 trials failed, where chance gives 36, and the best time is %g", failed, best)
	}
}

func TestModelEndsBesideItsBest(t *testing.T) {
	s := cube(6, 10)
	strategy := newStrategy(t, "model", s, search.Options{Trials: 30})
	tried, best := drive(t, strategy, s, 27, 1, valley)
	leader := tried[slices.IndexFunc(tried, func(c params.Config) bool { return valley(c) == best })]
	for _, c := range strategy.Ask(3) {
		changed := slices.DeleteFunc(slices.Clone(s.Params), func(p params.Param) bool { return c[p.Name] == leader[p.Name] })
		if len(changed) != 1 {
			t.Errorf("%v is not one change from %v", c, leader)
		}
	}
}

func TestNewRefusesBadInput(t *testing.T) {
	if _, err := search.New("magic", cube(1, 2), search.Options{}); err == nil || !strings.Contains(err.Error(), "annealing") {
		t.Errorf("an unknown strategy gave %v", err)
	}
	if _, err := search.New("", cube(1, 0), search.Options{}); err == nil {
		t.Error("a parameter without values was accepted")
	}
}

// BenchmarkProposal times the proposals from trial 200 to 220 in a space of 10⁹ points.
func BenchmarkProposal(b *testing.B) {
	const proposals = 20
	s := cube(9, 10, ordered)
	for b.Loop() {
		b.StopTimer()
		strategy := newStrategy(b, "model", s, search.Options{})
		drive(b, strategy, s, 200, 1, valley)
		b.StartTimer()
		drive(b, strategy, s, proposals, 1, valley)
	}
	b.ReportMetric(b.Elapsed().Seconds()*1e3/float64(b.N*proposals), "ms/proposal")
}

func Example() {
	space := params.Space{Params: []params.Param{
		{Name: "Tile", Values: []int{8, 16, 32, 64, 128}},
		{Name: "Unroll", Values: []int{1, 2, 4, 8}},
	}}
	measure := func(c params.Config) float64 { return math.Hypot(float64(c["Tile"]-30), float64(c["Unroll"]-4)) }

	strategy, _ := search.New(search.Default, space, search.Options{Seed: 1, Trials: 16})
	var best params.Config
	for range 8 {
		for _, c := range strategy.Ask(2) {
			strategy.Tell(c, measure(c))
			if best == nil || measure(c) < measure(best) {
				best = c
			}
		}
	}
	fmt.Println(best)
	// Output: Tile=32 Unroll=4
}
