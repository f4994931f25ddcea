package tuned

import (
	"cmp"
	"slices"

	"github.com/blastune/blastune/internal/kernel/plan"
	"github.com/blastune/blastune/internal/kernel/registry"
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
			for _, p := range examples(s, device) {
				add(p)
			}
		}
	}
	return problems
}

// examples asks the selector as the runtime does, but without the entries that would come first.
func examples(s profiles.Selector, device kernels.Device) (problems []kernels.Problem) {
	model, err := selector.Decode(s.Model, s.Problem, len(s.Variants))
	if err != nil {
		return nil // it serves no call either
	}
	for _, sample := range model.Samples {
		problems = append(problems, sample.In(s.Problem))
	}
	slices.SortStableFunc(problems, func(a, b kernels.Problem) int { return cmp.Compare(a.Bytes(), b.Bytes()) })
	// A gathered set keeps its index, where a literal one would decode the model for every sample.
	alone, _ := profiles.Only(device.Identity) // without sources nothing can fail
	alone.Profiles = []profiles.Found{{Profile: &profiles.Profile{Device: device.Identity, Selectors: []profiles.Selector{s}}}}
	// programs holds, by variant, those of the problems that are kept.
	programs := map[string][]plan.Source{}
	return slices.DeleteFunc(problems, func(p kernels.Problem) bool {
		picks := alone.Variants(device, p)
		if len(picks) == 0 {
			return true
		}
		steps, _ := registry.Plan(device, plan.Dense(p), picks[0]) // without a plan it has no programs
		name := picks[0].String()
		known, repeated := programs[name]
		added := slices.DeleteFunc(steps.Sources(), func(source plan.Source) bool { return slices.Contains(known, source) })
		programs[name] = append(known, added...)
		return repeated && len(added) == 0
	})
}
