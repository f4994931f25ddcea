package tuner

import (
	"slices"
	"sync"

	"github.com/blastune/blastune/internal/kernel/family"
	"github.com/blastune/blastune/internal/kernel/plan"
	"github.com/blastune/blastune/internal/kernel/registry"
	"github.com/blastune/blastune/internal/tuning/worker"
	"github.com/blastune/blastune/kernels"
	"github.com/blastune/blastune/params"
	"github.com/blastune/blastune/profiles"
)

// routines makes subjects of loads.
func (r *run) routines(loads []load) []subject {
	everywhere := &profiles.Set{}
	if !r.Fresh {
		everywhere, _ = profiles.All() // only a source that is passed in can fail
	}
	subjects := make([]subject, len(loads))
	for i, l := range loads {
		s := r.routine(l.Problem)
		s.calls, s.composite, s.wraps = l.calls, l.composite, wrapped(r.device.Device, l.Problem)
		// What other devices use is a good place to start.
		s.hints = slices.Concat(r.known.Variants(r.device.Device, l.Problem), everywhere.Variants(r.device.Device, l.Problem))
		subjects[i] = s
	}
	return subjects
}

func (r *run) routine(p kernels.Problem) subject {
	d, request := r.device.Device, plan.Dense(p)
	s := subject{
		key: profiles.Key{Problem: p}, spaces: spacesOf(d, p), defaults: registry.Defaults(d, p),
		job:       func(v kernels.Variant) worker.Job { return worker.Job{Problem: p, Variant: v} },
		footprint: func(v kernels.Variant) (footprint, error) { return r.routineFootprint(request, v) },
	}
	for _, m := range r.known.Preferred(d, p) {
		family, ok := registry.Lookup(m.Entry.Variant.Family)
		if !ok {
			continue
		}
		exact := m.Entry.Key == s.key && !m.Selected
		s.previousVariant, s.stored = family.Variant(m.Entry.Variant.Config), exact && m.Path == r.profile && m.Stale == ""
		if exact && m.Origin == profiles.FromEnvironment && m.Path != r.profile {
			r.warn("BLASTUNE_PROFILE overrules the result for %s: unset it to use the result", p)
		}
		break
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
		spaces[i] = space{Space: f.Space(d, p), family: f.Name, version: f.Version, starts: sync.OnceValue(func() []params.Config { return f.Starts(d, p) })}
	}
	return spaces
}

// routineFootprint plans a variant for a call. If it cannot run the call, the footprint has no programs.
func (r *run) routineFootprint(request plan.Request, v kernels.Variant) (footprint, error) {
	steps, err := registry.Plan(r.device.Device, request, v)
	return r.programs.footprintOf(steps), err
}
