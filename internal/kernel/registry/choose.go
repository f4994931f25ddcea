package registry

import (
	"cmp"
	"fmt"
	"iter"
	"slices"

	"github.com/blastune/blastune/internal/kernel/family"
	"github.com/blastune/blastune/internal/kernel/plan"
	"github.com/blastune/blastune/kernels"
)

// For lists the families that fit the problem at least as well as least, best first.
func For(d kernels.Device, p kernels.Problem, least family.Fit) []*family.Family {
	fits := map[*family.Family]family.Fit{} // some take a cost model to work out
	found := slices.DeleteFunc(All(), func(f *family.Family) bool {
		fit := f.Fit(d, p)
		if fit < max(least, family.Fallback) {
			return true
		}
		fits[f] = fit
		return false
	})
	slices.SortStableFunc(found, func(a, b *family.Family) int { return cmp.Compare(fits[b], fits[a]) })
	return found
}

// Defaults lists what serves the problem without a profile: the default first,
// then the variants to fall back on if a driver refuses it.
func Defaults(d kernels.Device, p kernels.Problem) []kernels.Variant {
	return slices.Collect(EachDefault(d, p))
}

// Default is the first of the [Defaults]. It reports false if no family can run the problem.
func Default(d kernels.Device, p kernels.Problem) (kernels.Variant, bool) {
	for v := range EachDefault(d, p) {
		return v, true
	}
	return kernels.Variant{}, false
}

// EachDefault yields the [Defaults]. A caller that takes the first does not pay for the others.
func EachDefault(d kernels.Device, p kernels.Problem) iter.Seq[kernels.Variant] {
	return func(yield func(kernels.Variant) bool) {
		for _, f := range For(d, p, family.Fallback) {
			for c := range f.EachStart(d, p) {
				if !yield(f.Variant(c)) {
					return
				}
			}
		}
	}
}

// Plan checks a variant, which may come from an untrusted file, and plans a
// request with it. The error wraps [plan.ErrUnsuited] if the variant is sound but
// the request's layout or scratch limit rules it out.
func Plan(d kernels.Device, r plan.Request, v kernels.Variant) (plan.Plan, error) {
	f, ok := Lookup(v.Family)
	if !ok {
		return plan.Plan{}, fmt.Errorf("unknown kernel family %q", v.Family)
	}
	v = Upgrade(v)
	if err := f.Check(d, r.Problem, v.Config); err != nil {
		return plan.Plan{}, fmt.Errorf("variant %s: %w", v, err)
	}
	d = family.TargetOf(d, r.Problem).Device
	if p, ok := quickReturn(d, r); ok {
		return p, nil
	}
	p, err := f.Plan(d, r, v.Config)
	if err == nil && p.Scratch > r.Scratch {
		err = fmt.Errorf("%w: it needs %d bytes of scratch memory and may use %d", plan.ErrUnsuited, p.Scratch, r.Scratch)
	}
	return p, err
}
