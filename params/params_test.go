package params_test

import (
	"errors"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/blastune/blastune/params"
)

var space = params.Space{
	Params:      []params.Param{{Name: "Tile", Values: []int{2, 4}}, {Name: "Unroll", Values: []int{1, 4}}},
	Constraints: []params.Constraint{{Name: "Unroll divides Tile", Holds: func(c params.Config) bool { return c["Tile"]%c["Unroll"] == 0 }}},
}

func TestAllYieldsTheAllowedInOrder(t *testing.T) {
	var got []string
	for c := range space.All() {
		got = append(got, c.String())
	}
	if want := []string{"Tile=2 Unroll=1", "Tile=4 Unroll=1", "Tile=4 Unroll=4"}; !slices.Equal(got, want) || space.Size() != 4 {
		t.Errorf("got %q of %g, want %q of 4", got, space.Size(), want)
	}
}

func TestCheckNamesTheCause(t *testing.T) {
	for text, want := range map[string]string{
		"Tile=2":              "Unroll is missing",
		"Tile=3 Unroll=1":     "Tile is 3",
		"Tile=2,Unroll=1,X=1": `"X" is unknown`,
		"Tile=2 Unroll=4":     "Unroll divides Tile",
	} {
		c, _ := params.ParseConfig(text)
		err := space.Check(c)
		_, violation := errors.AsType[*params.Violation](err)
		if err == nil || !strings.Contains(err.Error(), want) || violation != strings.Contains(want, "divides") {
			t.Errorf("%s: got %v, want %q", text, err, want)
		}
	}
}

func TestValidateNamesTheCause(t *testing.T) {
	one := []int{1}
	for want, s := range map[string]params.Space{
		"no name":     {Params: []params.Param{{Values: one}}},
		"twice":       {Params: []params.Param{{Name: "A", Values: one}, {Name: "A", Values: one}}},
		"no values":   {Params: []params.Param{{Name: "A"}}},
		"value twice": {Params: []params.Param{{Name: "A", Values: []int{1, 2, 1}}}},
		"2 labels":    {Params: []params.Param{{Name: "A", Values: one, Labels: []string{"x", "y"}}}},
		"no function": {Constraints: []params.Constraint{{Name: "c"}}},
	} {
		if err := s.Validate(); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func FuzzParseConfig(f *testing.F) {
	for _, seed := range []string{"A=1 B=-2", "A=1,A=2", "=1", "A", "A=1.5", ""} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		if c, err := params.ParseConfig(text); err == nil {
			if again, err := params.ParseConfig(c.String()); err != nil || !maps.Equal(c, again) {
				t.Errorf("%q reads back as %v, %v", c, again, err)
			}
		}
	})
}
