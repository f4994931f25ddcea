package search_test

import (
	"fmt"
	"math"
	"testing"

	"github.com/blastune/blastune/params"
	"github.com/blastune/blastune/search"
)

// cube has the parameters P0, P1, ... with the values 1 to levels.
func cube(dimensions, levels int, constraints ...params.Constraint) params.Space {
	s := params.Space{Constraints: constraints}
	for d := range dimensions {
		p := params.Param{Name: fmt.Sprint("P", d)}
		for v := range levels {
			p.Values = append(p.Values, v+1)
		}
		s.Params = append(s.Params, p)
	}
	return s
}

var ordered = params.Constraint{Name: "P0 <= P1", Holds: func(c params.Config) bool { return c["P0"] <= c["P1"] }}

// valley takes the time 1 where P0 is 3, P1 is 4 and so on, and longer elsewhere.
func valley(c params.Config) float64 {
	sum := 0.0
	for d := range len(c) {
		sum += math.Pow(float64(c[fmt.Sprint("P", d)]-3-d%6), 2)
	}
	return 1 + sum/20
}

func newStrategy(t testing.TB, name string, s params.Space, o search.Options) search.Strategy {
	t.Helper()
	strategy, err := search.New(name, s, o)
	if err != nil {
		t.Fatal(err)
	}
	return strategy
}

// drive runs up to n trials in batches, and checks that each is new and allowed.
func drive(t testing.TB, strategy search.Strategy, s params.Space, n, batch int, time func(params.Config) float64) (tried []params.Config, best float64) {
	t.Helper()
	seen, best := map[string]bool{}, math.Inf(1)
	for len(tried) < n {
		asked := strategy.Ask(min(batch, n-len(tried)))
		if len(asked) == 0 {
			break
		}
		for _, c := range asked {
			if err := s.Check(c); err != nil || seen[c.String()] {
				t.Fatalf("proposed %v again or outside the space: %v", c, err)
			}
			seen[c.String()], tried = true, append(tried, c)
			seconds := time(c)
			if strategy.Tell(c, seconds); seconds > 0 {
				best = min(best, seconds)
			}
		}
	}
	return tried, best
}
