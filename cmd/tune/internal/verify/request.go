package verify

import (
	"context"
	"slices"
	"time"

	"github.com/blastune/blastune/internal/tuning/selection"
	"github.com/blastune/blastune/kernels"
	"github.com/blastune/blastune/measure"
	"github.com/blastune/blastune/profiles"
)

// Request is what to check on one device.
type Request struct {
	device   selection.Device
	flags    selection.Flags
	problems []kernels.Problem
	// named is set if the problems were named one by one.
	named bool

	// Timeout is how long one launch may take. If it is 0, it follows the problem's size, and a
	// check that runs out of time is tried once more.
	Timeout time.Duration
	// open starts a worker. Tests replace it to inject time-outs.
	open func(context.Context, measure.Options) (session, error)
}

// NewRequest resolves the flags, and specs as in [selection.Flags.Expand]. Without
// either it takes the routines that are tuned by default; a routine that a flag
// names comes in all its precisions.
func NewRequest(d selection.Device, flags selection.Flags, specs []string) (Request, error) {
	if len(specs) > 0 {
		problems, err := flags.Expand(specs, d.Device, selection.Tuning)
		return Request{device: d, flags: flags, problems: problems, named: true, open: openSession}, err
	}
	defaults := selection.Defaults{AllForms: true, Shapes: func(d kernels.Device, op kernels.Op) []kernels.Shape {
		shapes := selection.TuningShapes(d, op)
		return shapes[min(1, len(shapes)-1):][:1]
	}}
	if len(flags.Ops) == 0 {
		defaults.Ops, defaults.Precisions = selection.Tuning.Ops, []kernels.Precision{kernels.F32, kernels.F64}
	}
	problems, err := flags.Problems(d.Device, defaults)
	if len(flags.Trans) == 0 {
		problems = outermostForms(problems)
	}
	return Request{device: d, flags: flags, problems: problems, open: openSession}, err
}

// outermostForms keeps the plainest form of each problem and the one with most parts.
func outermostForms(problems []kernels.Problem) (kept []kernels.Problem) {
	sibling := func(i int, p kernels.Problem) bool {
		if i < 0 || i >= len(problems) {
			return false
		}
		p.Form = problems[i].Form
		return p == problems[i]
	}
	for i, p := range problems {
		if !sibling(i-1, p) || !sibling(i+1, p) {
			kept = append(kept, p)
		}
	}
	return kept
}

// covers reports whether a profile entry is named, or meets the flags that were typed.
func (r Request) covers(entry kernels.Problem) bool {
	if r.named {
		return slices.Contains(r.problems, entry)
	}
	f := r.flags
	return meets(r, entry, len(f.Ops) > 0, func(p kernels.Problem) kernels.Op { return p.Op }) &&
		meets(r, entry, len(f.Precisions) > 0, func(p kernels.Problem) kernels.Precision { return p.Precision }) &&
		meets(r, entry, len(f.Shapes) > 0, func(p kernels.Problem) kernels.Shape { return p.Shape }) &&
		meets(r, entry, len(f.Trans) > 0, func(p kernels.Problem) kernels.Form { return p.Form }) &&
		meets(r, entry, f.Batch > 0, func(p kernels.Problem) int { return p.Batch }) &&
		meets(r, entry, r.problems[0].Math != kernels.Strict, func(p kernels.Problem) kernels.Math { return p.Math })
}

func meets[T comparable](r Request, entry kernels.Problem, typed bool, field func(kernels.Problem) T) bool {
	return !typed || slices.ContainsFunc(r.problems, func(p kernels.Problem) bool { return field(p) == field(entry) })
}

// items lists the checks: the problems, then the entries. Only those that are
// skipped have a status.
func (r Request) items(device kernels.Device, set *profiles.Set) (items []Item) {
	for _, p := range r.problems {
		items = append(items, Item{Device: r.device.Index, Problem: p})
	}
	for _, found := range set.Profiles {
		for _, e := range found.Entries {
			if e.SourceHash != "" || !r.covers(e.Problem) {
				continue
			}
			m := found.Check(device, e)
			item := Item{Device: r.device.Index, Problem: e.Problem, Variant: m.Entry.Variant, Origin: m.Origin, Profile: m.Path}
			if err := device.Supports(e.Problem); err != nil && m.Skipped == "" {
				m.Skipped = err.Error()
			}
			if m.Skipped != "" {
				item.Status, item.Message = Skipped, m.Skipped
			}
			items = append(items, item)
		}
	}
	return items
}
