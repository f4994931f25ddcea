package study

import (
	"cmp"
	"slices"

	"github.com/blastune/blastune/kernels"
	"github.com/blastune/blastune/results"
)

// Causes lists the ways in which a trial can fail.
func Causes() []results.Status {
	return []results.Status{results.Constraint, results.Build, results.Wrong, results.Crash, results.Timeout}
}

// Failure counts the failures of one kind, and keeps the first as an example.
type Failure struct {
	Cause   results.Status
	Count   int
	Case    *Case
	Search  *Search
	Variant kernels.Variant
	Message string
	// Examined is set for a constraint that ruled variants out before the search: it
	// is the number of combinations of which Count broke it.
	Examined int
}

// Failures counts the failed trials of all the device's runs, by cause, problem and
// family. The most frequent of each cause come first.
func (d *Device) Failures() []Failure {
	type kind struct {
		cause  results.Status
		of     *Case
		family string
	}
	var failures []Failure
	index, causes := map[kind]int{}, Causes()
	for _, c := range d.Cases {
		for _, s := range slices.Backward(c.Searches) {
			for _, t := range s.Trials {
				if !slices.Contains(causes, t.Status) {
					continue
				}
				k := kind{t.Status, c, t.Variant.Family}
				if _, seen := index[k]; !seen {
					index[k] = len(failures)
					failures = append(failures, Failure{Cause: t.Status, Case: c, Search: s, Variant: t.Variant, Message: t.Message})
				}
				failures[index[k]].Count++
			}
		}
	}
	slices.SortStableFunc(failures, func(a, b Failure) int {
		return cmp.Or(slices.Index(causes, a.Cause)-slices.Index(causes, b.Cause), b.Count-a.Count)
	})
	return failures
}

// Rejections counts what each constraint of each family ruled out, over all problems.
func (d *Device) Rejections() []Failure {
	type kind struct{ family, constraint string }
	var rejections []Failure
	index, examined := map[kind]int{}, map[string]int{}
	for _, c := range d.Cases {
		if c.Search == nil {
			continue
		}
		for _, s := range c.Search.Spaces {
			examined[s.Family] += s.Examined
			for _, r := range s.Rejections {
				k := kind{s.Family, r.Constraint}
				if _, seen := index[k]; !seen {
					index[k] = len(rejections)
					example := kernels.Variant{Family: s.Family, Version: s.Version, Config: r.Example}
					rejections = append(rejections, Failure{Cause: results.Constraint, Case: c, Search: c.Search, Variant: example, Message: r.Constraint})
				}
				rejections[index[k]].Count += r.Count
			}
		}
	}
	for i := range rejections {
		rejections[i].Examined = max(examined[rejections[i].Variant.Family], 1)
	}
	return rejections
}
