package profiles

import (
	"fmt"
	"slices"

	"github.com/blastune/blastune/internal/kernel/family"
	"github.com/blastune/blastune/internal/kernel/plan"
	"github.com/blastune/blastune/internal/kernel/registry"
	"github.com/blastune/blastune/kernels"
)

// reach is the largest distance from its nearest sample at which a selector serves.
const reach = 5.0

// pick gives the variant that the class's selector expects to be fastest for a valid
// problem, and the runner-up in case a call's layout rules that out.
func (c *class) pick(f Found, device kernels.Device, p kernels.Problem) []Match {
	const wanted, mostExamined = 2, 12
	none := Match{Entry: Entry{Key: Key{Problem: p}}, Origin: f.Origin, Path: f.Path, Selected: true}
	model, err := c.model()
	if err != nil {
		none.Skipped = err.Error()
		return []Match{none}
	}
	if slices.Contains(p.Shape.Sizes(), 0) {
		return nil
	}
	ranked, distance := model.Predict(p)
	if none.Distance = distance; distance > reach {
		none.Skipped = fmt.Sprintf("the selector's samples are all farther than %g from the call's shape", reach)
		return []Match{none}
	}
	var picked, others []Match
	for _, prediction := range ranked[:min(len(ranked), mostExamined)] {
		m := f.match(device.Identity, Entry{
			Key: Key{Problem: p}, Variant: c.selector.Variants[prediction.Variant], Seconds: prediction.Seconds, Cache: c.selector.Cache,
		})
		m.Selected, m.Distance = true, distance
		m.check(device, p)
		if f, ok := registry.Lookup(m.Entry.Variant.Family); ok && f.Fit(device, p) == family.Fallback && len(registry.For(device, p, family.Good)) > 0 {
			continue // its family is for other shapes, so it was never timed at one like this
		}
		// At this shape the variant may generate a program that is not in the portfolio.
		if m.Skipped != "" || !samePrograms(device, m.Entry.Variant, p, model.Samples[prediction.Example].In(p)) {
			others = append(others, m)
		} else if picked = append(picked, m); len(picked) == wanted {
			break
		}
	}
	if len(picked) == 0 {
		return others[:min(len(others), wanted)]
	}
	return picked
}

// samePrograms takes a variant that has passed its family's check for p.
func samePrograms(d kernels.Device, v kernels.Variant, p, example kernels.Problem) bool {
	f, _ := registry.Lookup(v.Family)
	if example.Skew = 0; f.Check(d, example, v.Config) != nil || slices.Contains(example.Shape.Sizes(), 0) {
		return false
	}
	here, err := f.Plan(d, plan.Dense(p), v.Config)
	there, errThere := f.Plan(d, plan.Dense(example), v.Config)
	return err == nil && errThere == nil && slices.Equal(here.Sources(), there.Sources())
}
