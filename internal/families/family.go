package families

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"github.com/blastune/blastune/internal/plan"
	"github.com/blastune/blastune/kernels"
	"github.com/blastune/blastune/params"
)

// Fit says how well an algorithm suits a device and a problem.
type Fit int

const (
	// Unable families cannot run there.
	Unable Fit = iota
	// Fallback families give right results, but are not worth tuning there.
	Fallback
	// Good families are tuned.
	Good
	// Best families are tuned, and supply the default.
	Best
)

// Target is a problem on a device.
type Target struct {
	Device kernels.Device
	kernels.Problem
}

// targetOf bounds the number of compute units, which families divide by. A device's
// description may come from a file.
func targetOf(d kernels.Device, p kernels.Problem) Target {
	d.ComputeUnits = min(max(d.ComputeUnits, 1), 1<<20)
	return Target{d, p}
}

// Family is one algorithm. Make one with [Define].
type Family struct {
	Name string
	// Version rises whenever a change of the source can change a variant's speed.
	Version int
	Op      kernels.Op
	// Also lists the routines that the same algorithm serves beside Op.
	Also []kernels.Op

	params []params.Param
	fit    func(Target) Fit
	// rules lists the constraints, with those on the shape if shaped is set.
	rules  func(t Target, shaped bool) []params.Constraint
	starts func(Target) []params.Config
	plan   func(kernels.Device, plan.Request, params.Config) (plan.Plan, error)
}

// Fit says how well the family suits the problem on the device.
func (f *Family) Fit(d kernels.Device, p kernels.Problem) Fit {
	if p.Op != f.Op && !slices.Contains(f.Also, p.Op) {
		return Unable
	}
	return f.fit(targetOf(d, p))
}

// Space holds the variants that are worth trying for the problem: those that run
// on the device, less those that waste it at this shape.
func (f *Family) Space(d kernels.Device, p kernels.Problem) params.Space {
	return params.Space{Params: f.params, Constraints: f.rules(targetOf(d, p), true)}
}

// Check reports why a configuration cannot run on the device at the problem's
// precision and form. One that passes is right at every shape.
func (f *Family) Check(d kernels.Device, p kernels.Problem, c params.Config) error {
	if f.Fit(d, p) == Unable {
		return fmt.Errorf("family %s cannot run %s on %s", f.Name, p, d.Name)
	}
	return params.Space{Params: f.params, Constraints: f.rules(targetOf(d, p), false)}.Check(c)
}

// Starts lists promising points of the space, best first. The first is the
// family's default. It is empty if the family cannot run.
func (f *Family) Starts(d kernels.Device, p kernels.Problem) []params.Config {
	if f.Fit(d, p) == Unable {
		return nil
	}
	space := f.Space(d, p)
	var starts []params.Config
	for _, c := range f.starts(targetOf(d, p)) {
		seen := slices.ContainsFunc(starts, func(s params.Config) bool { return maps.Equal(s, c) })
		if !seen && space.Check(c) == nil {
			starts = append(starts, c)
		}
	}
	return starts
}

// Variant names a configuration of the family's present version.
func (f *Family) Variant(c params.Config) kernels.Variant {
	return kernels.Variant{Family: f.Name, Version: f.Version, Config: c}
}

// For lists the families that fit the problem at least as well as least, best first.
func For(d kernels.Device, p kernels.Problem, least Fit) []*Family {
	found := slices.DeleteFunc(All(), func(f *Family) bool { return f.Fit(d, p) < max(least, Fallback) })
	slices.SortStableFunc(found, func(a, b *Family) int { return cmp.Compare(b.Fit(d, p), a.Fit(d, p)) })
	return found
}

// Defaults lists what serves the problem without a profile: the default first,
// then the variants to fall back on if a driver refuses it.
func Defaults(d kernels.Device, p kernels.Problem) []kernels.Variant {
	var variants []kernels.Variant
	for _, f := range For(d, p, Fallback) {
		for _, c := range f.Starts(d, p) {
			variants = append(variants, f.Variant(c))
		}
	}
	return variants
}

// Plan checks a variant, which may come from an untrusted file, and plans a
// request with it. The error wraps [plan.ErrUnsuited] if the variant is sound but
// the request's layout or scratch limit rules it out.
func Plan(d kernels.Device, r plan.Request, v kernels.Variant) (plan.Plan, error) {
	f, ok := Lookup(v.Family)
	if !ok {
		return plan.Plan{}, fmt.Errorf("unknown kernel family %q", v.Family)
	}
	if err := f.Check(d, r.Problem, v.Config); err != nil {
		return plan.Plan{}, fmt.Errorf("variant %s: %w", v, err)
	}
	d = targetOf(d, r.Problem).Device
	if p, ok := quickReturn(d, r); ok {
		return p, nil
	}
	p, err := f.plan(d, r, v.Config)
	if err == nil && p.Scratch > r.Scratch {
		err = fmt.Errorf("%w: it needs %d bytes of scratch memory and may use %d", plan.ErrUnsuited, p.Scratch, r.Scratch)
	}
	return p, err
}
