package constraints

import (
	"fmt"
	"testing"

	"github.com/blastune/blastune/params"
)

func TestACombinationCountsAgainstTheFirstConstraintThatItBreaks(t *testing.T) {
	s := params.Space{
		Params: []params.Param{{Name: "A", Values: []int{1, 2}}, {Name: "B", Values: []int{1, 2}}},
		Constraints: []params.Constraint{
			{Name: "small A", Holds: func(c params.Config) bool { return c["A"] == 1 }},
			{Name: "small B", Holds: func(c params.Config) bool { return c["B"] == 1 }},
		},
	}
	if got := fmt.Sprint(Count(s, 4, 1000)); got != "{4 1 [{small A 2 A=2 B=1} {small B 1 A=1 B=2}]}" {
		t.Errorf("listed: %s", got)
	}
	if c := Count(s, 3, 1000); c.Examined != 1000 || c.Valid < 200 || c.Valid > 300 {
		t.Errorf("sampled: %v", c)
	}
}
