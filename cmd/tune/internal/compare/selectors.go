package compare

import (
	"slices"

	"github.com/blastune/blastune/internal/analysis/study"
	"github.com/blastune/blastune/results"
)

// addSelectors adds a row for each selector of A that B's profiles lack, or have with another gain.
// A selector's gain is over the defaults, so a lost one counts as one with a gain of 1.
func (c *Comparison) addSelectors(a, b *study.Device) {
	for _, s := range a.Selectors {
		row, gainOfB := Row{Device: a.Label, Problem: s.Problem, Verdict: Untested, Changed: true}, 1.0
		switch i := slices.IndexFunc(b.Selectors, func(other study.Selector) bool { return other.Problem == s.Problem }); {
		case s.Gain == 0 || len(b.Profiles) == 0:
			continue
		case i < 0:
			row.Instead = "the defaults, in place of a selector"
		case b.Selectors[i].Gain == 0 || b.Selectors[i].Gain == s.Gain || a.Identity != b.Identity:
			continue
		default:
			gainOfB = b.Selectors[i].Gain
		}
		ratio := s.Gain / gainOfB
		row.Ratio = results.Gain{Ratio: ratio, Low: ratio, High: ratio}
		c.Rows = append(c.Rows, row)
	}
}
