package tuned

import (
	"cmp"
	"slices"

	"github.com/blastune/blastune/internal/runtime/selector"
	"github.com/blastune/blastune/kernels"
	"github.com/blastune/blastune/profiles"
)

// Problems lists, once each, the problems of the set's usable entries, and for each of a
// selector's choices the smallest sampled problem at which it is picked.
func Problems(set *profiles.Set, device kernels.Device) (problems []kernels.Problem) {
	seen := map[kernels.Problem]bool{}
	add := func(p kernels.Problem) {
		if !seen[p] && device.Supports(p) == nil {
			problems, seen[p] = append(problems, p), true
		}
	}
	for _, found := range set.Profiles {
		for _, e := range found.Entries {
			// An entry with a hash of its source is for a user's kernel.
			if e.SourceHash == "" && found.Check(device, e).Skipped == "" {
				add(e.Problem)
			}
		}
		for _, s := range found.Selectors {
			for _, p := range examples(s) {
				add(p)
			}
		}
	}
	return problems
}

func examples(s profiles.Selector) (problems []kernels.Problem) {
	model, err := selector.Decode(s.Model, s.Problem, len(s.Variants))
	if err != nil {
		return nil // it serves no call either
	}
	for _, sample := range model.Samples {
		problems = append(problems, sample.In(s.Problem))
	}
	slices.SortStableFunc(problems, func(a, b kernels.Problem) int { return cmp.Compare(a.Bytes(), b.Bytes()) })
	type choice struct{ variant, example int }
	picked := map[choice]bool{}
	return slices.DeleteFunc(problems, func(p kernels.Problem) bool {
		ranked, _ := model.Predict(p)
		if len(ranked) == 0 {
			return true
		}
		best := choice{ranked[0].Variant, ranked[0].Example}
		repeated := picked[best]
		picked[best] = true
		return repeated
	})
}
