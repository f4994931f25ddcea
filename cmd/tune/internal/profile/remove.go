package profile

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strconv"
	"strings"

	"github.com/blastune/blastune/internal/fsutil/atomicfile"
	"github.com/blastune/blastune/internal/text/problemtext"
	"github.com/blastune/blastune/internal/text/table"
	"github.com/blastune/blastune/kernels"
	"github.com/blastune/blastune/profiles"
)

// A Pattern selects the problems that have all the parts that it gives, so "gemm:f16"
// selects every shape and form.
type Pattern func(kernels.Problem) bool

// ParsePattern reads a problem of which any part but the routine may be left out. The
// routine may be the name of a user's kernel. As in other commands, the routine, precision,
// shape and form may be lists, which select every combination.
func ParsePattern(text string) (Pattern, error) {
	parts, err := problemtext.Split(text)
	if err != nil {
		return nil, err
	}
	for _, list := range []string{parts.Routine, parts.Precision, parts.Shape, parts.Form} {
		// An empty item would stand for a part that was left out, and match everything.
		if list != "" && slices.Contains(strings.Split(list, ","), "") {
			return nil, fmt.Errorf("the list %q has an empty item: remove the extra comma", list)
		}
	}
	var alternatives []Pattern
	one := parts
	for one.Routine = range strings.SplitSeq(parts.Routine, ",") {
		for one.Precision = range strings.SplitSeq(parts.Precision, ",") {
			for one.Shape = range strings.SplitSeq(parts.Shape, ",") {
				for one.Form = range strings.SplitSeq(parts.Form, ",") {
					alternative, err := patternOf(one)
					if err != nil {
						return nil, err
					}
					alternatives = append(alternatives, alternative)
				}
			}
		}
	}
	return anyOf(alternatives), nil
}

func anyOf(patterns []Pattern) Pattern {
	return func(p kernels.Problem) bool {
		return slices.ContainsFunc(patterns, func(matches Pattern) bool { return matches(p) })
	}
}

// patternOf takes parts that hold no lists.
func patternOf(parts problemtext.Parts) (Pattern, error) {
	var want kernels.Problem
	var errs [5]error
	if _, _, err := kernels.ParseRoutine(parts.Routine, ""); err != nil && parts.Precision == "" {
		want.Op = kernels.Op(parts.Routine)
	} else {
		want.Op, want.Precision, errs[0] = kernels.ParseRoutine(parts.Routine, parts.Precision)
	}
	want.Shape, errs[1] = kernels.ParseShape(cmp.Or(parts.Shape, "0"))
	want.Form, errs[2] = kernels.ParseForm(cmp.Or(parts.Form, "N"))
	want.Math, errs[3] = kernels.ParseMath(parts.Math)
	want.Batch, want.Skew, errs[4] = parts.Numbers()
	return func(p kernels.Problem) bool {
		return strings.EqualFold(string(p.Op), string(want.Op)) && (want.Precision == "" || p.Precision == want.Precision) &&
			(parts.Shape == "" || p.Shape == want.Shape) && (parts.Form == "" || p.Form == want.Form) && (parts.Math == "" || p.Math == want.Math) &&
			(parts.Batch == "" || p.Batch == want.Batch) && (parts.Skew == "" || p.Skew == want.Skew)
	}, cmp.Or(errs[:]...)
}

// Removed says what a profile has lost.
type Removed struct {
	Path string `json:"path"`
	// Problems has no shape for a selector.
	Problems []kernels.Problem `json:"problems"`
	// Left counts the remaining entries and selectors.
	Left int `json:"left"`
}

// OwnPaths lists the user's profiles that serve a device: its own, and those of other drivers.
func OwnPaths(device kernels.Identity) ([]string, error) {
	set, err := profiles.Discover(device)
	if err != nil {
		return nil, err
	}
	var paths []string
	for _, f := range set.Profiles {
		if f.Origin == profiles.FromUser {
			paths = append(paths, f.Path)
		}
	}
	if len(paths) == 0 {
		return nil, fmt.Errorf(`you have no profile for %s: "tune profile list" shows those that you have`, describe(device))
	}
	return paths, nil
}

// Remove takes the entries that match any pattern out of the profiles at paths. Without
// patterns it deletes the files. Removing nothing is an error.
func Remove(paths []string, patterns []Pattern) (all []Removed, _ error) {
	for _, path := range paths {
		// Loading first makes sure that no other kind of file is deleted.
		p, err := profiles.Load(path)
		if err != nil {
			return all, err
		}
		removed := Removed{Path: path, Problems: []kernels.Problem{}}
		if len(patterns) == 0 {
			err = removed.deleteFile(p)
		} else {
			err = profiles.Edit(path, p.Device, func(p *profiles.Profile) { removed.deleteEntries(p, patterns) })
		}
		if err != nil {
			return all, err
		}
		if len(patterns) == 0 || len(removed.Problems) > 0 {
			all = append(all, removed)
		}
	}
	if len(all) == 0 {
		return nil, errors.New(`no entry matches: "tune profile show" lists them`)
	}
	return all, nil
}

func (r *Removed) deleteFile(p *profiles.Profile) error {
	_, lock, err := atomicfile.Lock(r.Path)
	if err != nil {
		return err
	}
	r.deleteEntries(p, []Pattern{func(kernels.Problem) bool { return true }})
	return errors.Join(os.Remove(r.Path), lock.Close())
}

// deleteEntries also deletes selectors, which match only patterns without a shape.
func (r *Removed) deleteEntries(p *profiles.Profile, patterns []Pattern) {
	selected := anyOf(patterns)
	take := func(problem kernels.Problem) bool {
		matches := selected(problem)
		if matches {
			r.Problems = append(r.Problems, problem)
		}
		return matches
	}
	p.Entries = slices.DeleteFunc(p.Entries, func(e profiles.Entry) bool { return take(e.Problem) })
	p.Selectors = slices.DeleteFunc(p.Selectors, func(s profiles.Selector) bool { return take(s.Problem) })
	r.Left = len(p.Entries) + len(p.Selectors)
}

// WriteRemovals prints removals as a table.
func WriteRemovals(w io.Writer, removals []Removed) error {
	rows := [][]string{{"removed", "left", "profile"}}
	for _, r := range removals {
		rows = append(rows, []string{strconv.Itoa(len(r.Problems)), strconv.Itoa(r.Left), r.Path})
	}
	return table.Write(w, rows)
}
