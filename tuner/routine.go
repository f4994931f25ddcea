package tuner

import (
	"math"
	"slices"

	"github.com/blastune/blastune/internal/kernel/family"
	"github.com/blastune/blastune/internal/kernel/registry"
	"github.com/blastune/blastune/internal/runtime/nearness"
	"github.com/blastune/blastune/internal/tuning/selection"
	"github.com/blastune/blastune/kernels"
	"github.com/blastune/blastune/measure"
	"github.com/blastune/blastune/profiles"
)

// routines makes subjects of the target's problems, the costliest first: they get
// the first tries, and shards that take turns at them get like amounts of work.
func (r *run) routines() []subject {
	var loads []load
	for _, p := range selection.Distinct(r.target.Problems) {
		loads = append(loads, load{Problem: p, calls: r.target.Calls[p]})
	}
	loads = r.costliest(r.breakDown(r.costliest(loads, "problems")), "problems with their parts")
	everywhere := &profiles.Set{}
	if !r.Fresh {
		everywhere, _ = profiles.All() // only a source that is passed in can fail
	}
	subjects := make([]subject, len(loads))
	for i, l := range loads {
		subjects[i] = r.routine(l)
		subjects[i].hints = slices.Concat(r.nearest(r.known, l.Problem), r.nearest(everywhere, l.Problem))
	}
	return subjects
}

// costliest sorts loads, and cuts a workload's down to a number that can be tuned.
func (r *run) costliest(loads []load, what string) []load {
	const most = 100
	slices.SortStableFunc(loads, byCost)
	if len(loads) <= most || r.target.Calls == nil {
		return loads
	}
	r.note("the workload has %d %s: tuning the %d that take the most time", len(loads), what, most)
	return loads[:most]
}

// roughSeconds guesses a problem's time, well enough to put problems in order.
func roughSeconds(p kernels.Problem) float64 {
	const flops, bytes, launch = 2e12, 2e11, 2e-6
	return max(p.Flops()/flops, p.Bytes()/bytes) + launch
}

func (r *run) routine(l load) subject {
	d, p := r.device.Device, l.Problem
	s := subject{
		key: profiles.Key{Problem: p}, spaces: spacesOf(d, p), defaults: registry.Defaults(d, p), calls: l.calls, composite: l.composite,
		job: func(v kernels.Variant) measure.Job { return measure.Job{Problem: p, Variant: v} },
	}
	if usable := r.known.Usable(d, p); len(usable) > 0 {
		m := usable[0]
		if family, ok := registry.Lookup(m.Entry.Variant.Family); ok {
			s.previous = family.Variant(m.Entry.Variant.Config)
		}
		s.stored = m.Path == r.profile && m.Entry.Key == s.key && m.Stale == ""
		if m.Origin == profiles.FromEnvironment && m.Path != r.profile && m.Entry.Key == s.key {
			r.warnings = append(r.warnings, "BLASTUNE_PROFILE overrules the result for "+p.String()+": unset it to use the result")
		}
	}
	return s
}

func spacesOf(d kernels.Device, p kernels.Problem) []space {
	tuned := registry.For(d, p, family.Good)
	if len(tuned) == 0 {
		tuned = registry.For(d, p, family.Fallback)
	}
	spaces := make([]space, len(tuned))
	for i, f := range tuned {
		spaces[i] = space{Space: f.Space(d, p), family: f.Name, version: f.Version, starts: f.Starts(d, p)}
	}
	return spaces
}

// nearest lists the winners at the shapes closest to p's, however far those are.
func (r *run) nearest(set *profiles.Set, p kernels.Problem) []kernels.Variant {
	const enough = 3
	var variants []kernels.Variant
	for _, m := range set.Lookup(r.device.Device, p) {
		f, ok := registry.Lookup(m.Entry.Variant.Family)
		if ok && f.Fit(r.device.Device, p) >= family.Good && len(variants) < enough {
			variants = append(variants, m.Entry.Variant)
		}
	}
	return variants
}

// distance is how far apart the shapes of two problems are, in doublings. It is
// infinite if they differ in anything else.
func distance(a, b kernels.Problem) float64 {
	resized := a
	if resized.Shape, resized.Batch = b.Shape, b.Batch; resized != b || a.Shape.Rank() != b.Shape.Rank() {
		return math.Inf(1)
	}
	return nearness.Distance(a, b)
}
