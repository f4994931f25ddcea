package profile

import (
	"fmt"
	"io"

	"github.com/blastune/blastune/internal/text/table"
	"github.com/blastune/blastune/kernels"
	"github.com/blastune/blastune/profiles"
)

// Explanation says what serves a call whose operands are aligned and have no gaps, and why.
type Explanation struct {
	Device  kernels.Identity `json:"device"`
	Problem kernels.Problem  `json:"problem"`
	Variant kernels.Variant  `json:"variant"`
	// Match is the entry that serves, or nil if the default does.
	Match *profiles.Match `json:"match"`
	Why   string          `json:"why"`
	// Others lists the remaining entries of the same routine, precision and form, best first.
	Others []profiles.Match `json:"others"`
}

// Explain compiles what serves the problem, as an application's call would.
func (d *Device) Explain(p kernels.Problem) (Explanation, error) {
	prepared, err := d.Plan(p)
	if err != nil {
		return Explanation{}, err
	}
	e := Explanation{Device: d.Device().Identity, Problem: p, Variant: prepared.Variant, Others: []profiles.Match{}}
	usable := 0
	for _, m := range d.Set.Lookup(d.Device(), p) {
		if m.Skipped == "" {
			if usable++; usable-1 == prepared.Choice {
				e.Match = &m
				continue
			}
			if e.Match == nil {
				m.Skipped = "the driver refuses it, or it does not suit the call's layout or scratch limit"
			}
		}
		e.Others = append(e.Others, m)
	}
	e.Why = e.why()
	return e, nil
}

func (e *Explanation) why() string {
	switch {
	case e.Match == nil && len(e.Others) == 0:
		return "no profile has an entry for this routine, precision and form"
	case e.Match == nil:
		return "every entry for this routine, precision and form is skipped"
	case e.Match.Selected:
		return fmt.Sprintf("no entry is for this shape, and the selector expects this variant to be its fastest, at %s; the nearest shape that it timed is at a distance of %.2f",
			table.Seconds(e.Match.Entry.Seconds), e.Match.Distance)
	case e.Match.Entry.Problem == e.Problem:
		return "the profile has an entry for exactly this call"
	case e.Match.TakesDefault:
		return fmt.Sprintf("the default won at the nearest entry, at a distance of %.2f, so this shape takes its own default", e.Match.Distance)
	}
	return fmt.Sprintf("it is the nearest usable entry, at a distance of %.2f (at most %g)", e.Match.Distance, profiles.Radius)
}

// Write prints the explanation for people.
func (e Explanation) Write(w io.Writer) error {
	rows := [][]string{{"call", e.Problem.String() + " on " + e.Device.Name}, {"variant", e.Variant.String()}}
	if m := e.Match; m == nil {
		rows = append(rows, []string{"from", "the default"})
	} else {
		from := fmt.Sprintf("%s in %s (%s)%s", source(*m), m.Path, m.Origin, remarks(m.Stale, ""))
		if m.TakesDefault {
			from = "the default, as at " + from
		}
		rows = append(rows, []string{"from", from})
	}
	rows = append(rows, []string{"why", e.Why})
	for _, m := range e.Others {
		rows = append(rows, []string{
			"passed over", fmt.Sprintf("%s in %s, at a distance of %.2f%s", source(m), m.Path, m.Distance, remarks(m.Stale, m.Skipped)),
		})
	}
	return table.Write(w, rows)
}

func source(m profiles.Match) string {
	if m.Selected {
		return "a pick of the selector"
	}
	return m.Entry.String()
}
