package foreign

import (
	"errors"
	"fmt"
	"strings"

	"github.com/blastune/blastune/kernels"
	"github.com/blastune/blastune/results"
)

// Space is one family's trials for one problem in one run, which is what other
// tools keep in one file.
type Space struct {
	results.Space
	Run *results.Run
	// Trials holds one trial for each configuration of Params that was tried: the
	// last, unless an earlier one gave a wrong result.
	Trials []results.Trial
}

// String names the problem, and the family if that says more.
func (s Space) String() string {
	if kernels.UserOp(s.Family) == s.Problem.Op {
		return s.Problem.String()
	}
	return fmt.Sprintf("%s: %s", s.Problem, s.Family)
}

// Spaces lists the spaces of the runs that have trials, and whose names hold
// every word of filter, in any letter case. Finding none is an error.
func Spaces(runs []*results.Run, filter string) ([]Space, error) {
	var all, chosen []Space
	for _, run := range runs {
		all = append(all, split(run)...)
	}
	for _, s := range all {
		if hasWords(s.String(), filter) {
			chosen = append(chosen, s)
		}
	}
	switch {
	case len(all) == 0:
		return nil, errors.New("it holds no trials: let the tuner run longer")
	case len(chosen) == 0:
		return nil, fmt.Errorf("no space matches %q: use words from one of %s", filter, Names(all))
	}
	return chosen, nil
}

// Names lists the first few spaces, for a message.
func Names(spaces []Space) string {
	const few = 8
	var names []string
	for _, s := range spaces[:min(few, len(spaces))] {
		names = append(names, fmt.Sprintf("%q", s))
	}
	if len(spaces) > few {
		names = append(names, fmt.Sprintf("and %d more", len(spaces)-few))
	}
	return strings.Join(names, ", ")
}

func hasWords(name, filter string) bool {
	padded := func(s string) string { return " " + strings.ToLower(strings.ReplaceAll(s, ":", " ")) + " " }
	for word := range strings.FieldsSeq(padded(filter)) {
		if !strings.Contains(padded(name), padded(word)) {
			return false
		}
	}
	return true
}

func split(run *results.Run) []Space {
	type key struct {
		problem kernels.Problem
		family  string
		version int
	}
	trials := map[key][]results.Trial{}
	for _, t := range run.Trials {
		k := key{t.Problem, t.Variant.Family, t.Variant.Version}
		trials[k] = append(trials[k], t)
	}
	var spaces []Space
	for _, s := range run.Spaces {
		k := key{s.Problem, s.Family, s.Version}
		if distinct := finalTrials(s, trials[k]); len(distinct) > 0 {
			spaces = append(spaces, Space{s, run, distinct})
		}
		delete(trials, k)
	}
	return spaces
}

// finalTrials keeps one trial for each configuration of s.
func finalTrials(s results.Space, trials []results.Trial) []results.Trial {
	positions := positionsOf(s)
	var kept []results.Trial
	index := make(map[string]int, len(trials))
	for _, t := range trials {
		at, inside := positions.of(t.Variant.Config)
		if !inside {
			continue
		}
		key := fmt.Sprint(at)
		i, seen := index[key]
		switch {
		case !seen:
			index[key], kept = len(kept), append(kept, t)
		case kept[i].Status != results.Wrong:
			kept[i] = t
		}
	}
	return kept
}

// Seconds is t's time, or 0 if it failed or has none.
func Seconds(t results.Trial) float64 {
	if t.Status != results.OK && t.Status != results.Slow {
		return 0
	}
	return max(0, t.Time.Median)
}
