package tuner

import (
	"github.com/blastune/blastune/internal/kernel/plan"
	"github.com/blastune/blastune/internal/kernel/registry"
	"github.com/blastune/blastune/internal/runtime/nearness"
	"github.com/blastune/blastune/kernels"
	"github.com/blastune/blastune/profiles"
)

// addUntuned gives each group the workload's problems of its class that are not tuned themselves.
func (r *run) addUntuned() {
	// Looking one up takes a tenth of a millisecond, and a few thousand show which programs the rest need.
	const most = 3000
	if r.target.Calls == nil || r.Shard.Count > 1 {
		return // a shard does not know the winners that will serve them
	}
	groups := map[profiles.Key]*group{}
	for _, g := range r.groups {
		groups[g.class] = g
	}
	for _, p := range r.target.Problems {
		if g := groups[profiles.Key{Problem: nearness.Class(p)}]; g != nil && r.byProblem[p] == nil && len(g.untuned) < most {
			g.untuned = append(g.untuned, p)
		}
	}
}

// reserveForUntuned makes room in the portfolio for the programs that the untuned problems would add.
// Other winners leave other problems without a suitable neighbour, so that may take a few passes.
func (r *run) reserveForUntuned(g *group) {
	const passes = 3
	for range passes {
		needed := r.programsOfUntuned(g, func(s *shape) *trial { return s.portfolioBest })
		reserved := union(g.reserved, needed)
		if len(reserved) >= g.limit() {
			return // no room would be left for the tuned shapes
		}
		g.reserved = reserved
		if programs := union(g.programs, needed); len(programs) <= g.limit() {
			g.programs = programs
			return
		}
		g.choosePortfolio()
	}
}

// programsOfUntuned lists the programs that the untuned problems need of their own, if each shape's
// winner gets an entry: a default's, or one that no winner has at its own shape. A winner may be nil.
func (r *run) programsOfUntuned(g *group, winnerAt func(*shape) *trial) (programs []int) {
	if len(g.untuned) == 0 {
		return nil
	}
	var ofWinners portfolio
	entries := &profiles.Profile{Device: r.device.Identity}
	for _, s := range g.shapes {
		if t := winnerAt(s); t.timed() {
			entry := profiles.Entry{Key: s.key, Variant: t.variant, Seconds: t.seconds}
			if t == s.defaultTrial {
				entry.DefaultSeconds = t.seconds // equal times say that the default won
			}
			entries.Entries = append(entries.Entries, entry)
			ofWinners.programs = union(ofWinners.programs, t.build.programs)
		}
	}
	d, set := r.device.Device, &profiles.Set{Profiles: append([]profiles.Found{{Profile: entries}}, r.known.Profiles...)}
	set.Freeze()
	for _, p := range g.untuned {
		var variant kernels.Variant
		takesDefault := true
		if matches := set.Preferred(d, p); len(matches) > 0 {
			variant, takesDefault = matches[0].Entry.Variant, matches[0].TakesDefault
		} else {
			variant, _ = registry.Default(d, p)
		}
		if f, _ := r.routineFootprint(plan.Dense(p), variant); takesDefault || !ofWinners.covers(&build{programs: f.programs}) {
			programs = union(programs, f.programs)
		}
	}
	return programs
}

// programsOfEntry lists the programs that an entry with this trial's variant makes an application compile.
// In a run for all shapes that ends without a whole selector, the entry also serves its less aligned
// neighbours, for which a variant may generate other programs.
func (r *run) programsOfEntry(t *trial) []int {
	programs, s := t.build.programs, t.shape
	if s.group.selector == nil || !s.group.selector.defaultsServe || t == s.defaultTrial {
		return programs
	}
	// Adding these to aligned sizes gives each alignment below that of a 16-byte load, even for 2-byte elements.
	for _, extra := range []int{1, 2, 4} {
		neighbour, sizes := s.key.Problem, s.key.Shape.Sizes()
		for i := range sizes {
			sizes[i] += extra
		}
		neighbour.Shape = kernels.ShapeOf(sizes...)
		f, _ := r.routineFootprint(plan.Dense(neighbour), t.variant)
		programs = union(programs, f.programs)
	}
	return programs
}
