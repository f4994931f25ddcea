package profiles

import (
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/blastune/blastune/internal/kernel/family"
	"github.com/blastune/blastune/internal/kernel/level2/gemv"
	"github.com/blastune/blastune/internal/kernel/plan"
	"github.com/blastune/blastune/internal/kernel/registry"
	"github.com/blastune/blastune/internal/runtime/selector"
	"github.com/blastune/blastune/kernels"
)

// reach is the largest distance from its nearest sample at which a selector serves.
const reach = 5.0

// boundModel is a selector's model with the choices that a device can run.
type boundModel struct {
	device kernels.Device
	*selector.Model
	choices map[*selector.Choice]boundChoice
	// err says why the model cannot serve.
	err error
}

type boundChoice struct {
	// match holds the completed variant, and says whether it is stale.
	match  Match
	family *family.Family
	// fit is how well the family suited a shape where it was timed.
	fit family.Fit
	// programs are those that the variant generated where it was timed.
	programs []plan.Source
}

func bindModel(s *Selector, f Found, device kernels.Device) *boundModel {
	b := &boundModel{device: device, choices: map[*selector.Choice]boundChoice{}}
	if b.Model, b.err = selector.Decode(s.Model, s.Problem, len(s.Variants)); b.err != nil {
		return b
	}
	var kept []selector.Choice
	var bound []boundChoice
	skipped := "it has no variants"
	for _, c := range b.Choices {
		example := b.Samples[c.Example].In(s.Problem)
		m := f.match(device.Identity, Entry{Key: Key{Problem: example}, Variant: s.Variants[c.Variant], Cache: s.Cache})
		if m.check(device, example); m.Skipped != "" {
			skipped = m.Skipped
			continue
		}
		v := m.Entry.Variant
		family, _ := registry.Lookup(v.Family)
		c.Estimate, m.Selected = family.Estimator(device, v.Config), true
		kept, bound = append(kept, c), append(bound, boundChoice{match: m, family: family, fit: family.Fit(device, example), programs: programsOf(device, example, v)})
	}
	if b.Choices = kept; len(kept) == 0 {
		b.err = errors.New(skipped)
	}
	for i := range kept {
		b.choices[&kept[i]] = bound[i]
	}
	return b
}

// pick gives the variant that the class's selector expects to be fastest for a valid
// problem, and the runner-up in case a call's layout rules that out.
func (c *class) pick(f Found, device kernels.Device, p kernels.Problem) []Match {
	model := c.bound.Load()
	if model == nil || model.device != device {
		model = bindModel(c.selector, f, device)
		c.bound.Store(model)
	}
	skip := func(distance float64, why string) []Match {
		return []Match{{Entry: Entry{Key: Key{Problem: p}}, Origin: f.Origin, Path: f.Path, Selected: true, Distance: distance, Skipped: why}}
	}
	switch {
	case model.err != nil:
		return skip(0, model.err.Error())
	case slices.Contains(p.Shape.Sizes(), 0):
		return nil
	case p.Op == kernels.Gemm && gemv.IsGemv(p):
		return skip(0, "a product with one row or column is left to gemv")
	}
	ranked, distance := model.Predict(p)
	if distance > reach {
		return skip(distance, fmt.Sprintf("the selector's samples are all farther than %g from the call's shape", reach))
	}
	suited := model.suited(ranked, p)
	if len(suited) == 0 && model.Partial() {
		return skip(distance, "the selector has no variant that beat the default near this shape")
	}
	var picked []Match
	for _, prediction := range suited {
		m := model.choices[prediction.Choice].match
		m.Entry.Problem, m.Entry.Seconds, m.Distance = p, prediction.Seconds, distance
		m.Entry.Variant.Config = maps.Clone(m.Entry.Variant.Config)
		picked = append(picked, m)
	}
	return picked
}

// suited keeps the first predictions whose variants generate, at this shape too, the programs
// that they were timed with. Any other would add to the application's compiles, so it
// serves only if there are none, and never in a partial model.
func (b *boundModel) suited(ranked []selector.Prediction, p kernels.Problem) (suited []selector.Prediction) {
	const wanted = 2
	var others []selector.Prediction
	request, fits := plan.Dense(p), map[*family.Family]family.Fit{}
	for _, prediction := range ranked {
		c := b.choices[prediction.Choice]
		if _, known := fits[c.family]; !known {
			fits[c.family] = c.family.Fit(b.device, p)
		}
		// A family that is meant for other shapes was never timed at one like this.
		if fits[c.family] < min(family.Good, c.fit) {
			continue
		}
		switch steps, err := registry.Plan(b.device, request, c.match.Entry.Variant); {
		case err != nil:
		case !slices.Equal(steps.Sources(), c.programs):
			others = append(others, prediction)
		default:
			if suited = append(suited, prediction); len(suited) == wanted {
				return suited
			}
		}
	}
	if len(suited) == 0 && !b.Partial() {
		return others[:min(len(others), wanted)]
	}
	return suited
}
