package engine

import (
	"maps"
	"slices"
	"sync"

	"github.com/blastune/blastune/internal/kernel/plan"
	"github.com/blastune/blastune/kernels"
)

// planner remembers which plan serves each request, given one chooser.
type planner struct {
	choose Chooser
	// profiles is what UseProfiles loaded.
	profiles any

	mu     sync.Mutex
	chosen map[plan.Request]*builtPlan
	// served lists, for each routine, the variants that have served it, the latest first.
	served   map[kernels.Op][]kernels.Variant
	warnings []error
}

const (
	// maxChosen bounds a cache of plans. Programs stay compiled when it is emptied.
	maxChosen = 4096
	// maxServed, maxWarnings and maxPlanners bound the memory of a program that runs for long.
	maxServed, maxWarnings, maxPlanners = 32, 64, 8
)

func newPlanner(choose Chooser) *planner {
	if choose == nil {
		choose = func(kernels.Device, kernels.Problem) []kernels.Variant { return nil }
	}
	return &planner{choose: choose, chosen: map[plan.Request]*builtPlan{}, served: map[kernels.Op][]kernels.Variant{}}
}

// Profiles is a set of tuned variants.
type Profiles interface {
	Variants(kernels.Device, kernels.Problem) []kernels.Variant
}

// UseProfiles makes a new engine choose by the profiles that load reads. The engines of a
// context and device that give the same fingerprint share one copy, with the plans made
// from it, so only the first of them calls load. An empty fingerprint shares nothing.
func UseProfiles[P Profiles](e *Engine, fingerprint string, load func() (P, error)) (P, error) {
	l := e.library
	l.mu.Lock()
	shared := l.planners[fingerprint]
	l.mu.Unlock()
	if shared != nil {
		if profiles, ok := shared.profiles.(P); ok {
			e.planner = shared
			return profiles, nil
		}
	}
	profiles, err := load()
	if err != nil {
		return profiles, err
	}
	e.planner = newPlanner(profiles.Variants)
	e.planner.profiles = profiles
	if fingerprint != "" {
		l.mu.Lock()
		defer l.mu.Unlock()
		if len(l.planners) >= maxPlanners {
			clear(l.planners)
		}
		l.planners[fingerprint] = e.planner
	}
	return profiles, nil
}

func (p *planner) lookup(r plan.Request) *builtPlan {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.chosen[r]
}

func (p *planner) remember(r plan.Request, built *builtPlan) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if len(p.chosen) >= maxChosen {
		clear(p.chosen)
	}
	p.chosen[r] = built
	others := slices.DeleteFunc(slices.Clone(p.served[r.Op]), func(v kernels.Variant) bool { return sameVariant(v, built.variant) })
	p.served[r.Op] = slices.Insert(others[:min(len(others), maxServed-1)], 0, built.variant)
}

func sameVariant(a, b kernels.Variant) bool {
	return a.Family == b.Family && maps.Equal(a.Config, b.Config)
}

func (p *planner) servedVariants(op kernels.Op) []kernels.Variant {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.served[op]
}

func (p *planner) warn(warning error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	known := slices.ContainsFunc(p.warnings, func(w error) bool { return w.Error() == warning.Error() })
	if !known && len(p.warnings) < maxWarnings {
		p.warnings = append(p.warnings, warning)
	}
}

// Warnings lists what has made calls slower than they could be, each with the reason: a
// variant that should have served and cannot, a failed probe, a cache that cannot be written.
func (e *Engine) Warnings() []error {
	e.planner.mu.Lock()
	warnings := slices.Clone(e.planner.warnings)
	e.planner.mu.Unlock()
	return slices.DeleteFunc(append(warnings, e.library.probeError, e.CacheError()), func(w error) bool { return w == nil })
}
