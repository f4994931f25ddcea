package report

import (
	"fmt"
	"slices"

	"github.com/blastune/blastune/internal/analysis/study"
	"github.com/blastune/blastune/results"
)

// Report is a set of results, arranged by device and problem. Where several runs
// cover a problem, its result comes from the latest of those that got furthest.
type Report struct {
	inputs  *study.Inputs
	devices []*study.Device
	// filter holds the words of [Report.Only].
	filter string
}

// New makes a report of runs, which must not change while it is in use.
func New(runs ...*results.Run) *Report { return of(&study.Inputs{Runs: runs}, "") }

// Load makes a report of files: journals, stored benchmarks, profiles, Kernel Tuner
// caches, T4 results, CLBlast tuner output, and folders of results. No paths stand
// for the user's own results. Finding none is an error.
func Load(paths ...string) (*Report, error) {
	inputs, err := study.Load(paths...)
	if err != nil {
		return nil, err
	}
	return of(inputs, ""), nil
}

func of(inputs *study.Inputs, filter string) *Report {
	return &Report{inputs, inputs.Devices(filter), filter}
}

// Only keeps the problems that have every one of the words, such as "gemm f32", in
// their name or their device's. Finding none is an error.
func (r *Report) Only(words string) (*Report, error) {
	if words == "" {
		return r, nil
	}
	narrow := of(r.inputs, words)
	if len(narrow.devices) > 0 {
		return narrow, nil
	}
	if cases := r.cases(); len(cases) > 0 {
		return nil, fmt.Errorf("no problem matches %q: use whole words from a name such as %q", words, cases[0].Name)
	}
	return nil, fmt.Errorf("no problem matches %q: the results hold none", words)
}

// Warnings tells of files in a folder that were left out.
func (r *Report) Warnings() []string { return slices.Clone(r.inputs.Notes) }

// cases lists all problems in order, with the devices of each side by side.
func (r *Report) cases() (all []*study.Case) {
	for _, d := range r.devices {
		all = append(all, d.Cases...)
	}
	slices.SortStableFunc(all, func(a, b *study.Case) int { return study.Order(a.Problem, b.Problem) })
	return all
}

// byProblem groups the cases that have the same name.
func byProblem(cases []*study.Case) (groups [][]*study.Case) {
	index := map[string]int{}
	for _, c := range cases {
		if _, seen := index[c.Name]; !seen {
			index[c.Name], groups = len(groups), append(groups, nil)
		}
		groups[index[c.Name]] = append(groups[index[c.Name]], c)
	}
	return groups
}

func (r *Report) several() bool { return len(r.devices) > 1 }

func (r *Report) filtered() bool { return r.filter != "" }
