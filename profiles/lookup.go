package profiles

import (
	"fmt"
	"iter"
	"maps"
	"slices"
	"strings"

	"github.com/blastune/blastune/internal/kernel/registry"
	"github.com/blastune/blastune/internal/runtime/nearness"
	"github.com/blastune/blastune/kernels"
	"github.com/blastune/blastune/params"
)

// Radius is the largest [Match.Distance] at which an entry serves another shape:
// one size four times as large, or all three twice as large, are within it.
const Radius = 2.0

// Match is an entry as a candidate for one call.
type Match struct {
	// Entry's variant has defaults filled in for parameters that its family has
	// gained since it was tuned.
	Entry  Entry  `json:"entry"`
	Origin Origin `json:"origin"`
	Path   string `json:"path"`
	// Distance is the length of the vector of log₂ ratios between the entry's sizes
	// and batch count and the call's. It is 0 for an exact shape.
	Distance float64 `json:"distance"`
	// Selected is set if a [Selector] picked the variant. Entry then has the call's shape
	// and a predicted time, and Distance is that to the nearest shape that was sampled.
	Selected bool `json:"selected,omitempty"`
	// TakesDefault is set if the default won at the entry's shape, and the call has another shape.
	// Entry then has the default for the call's shape as its variant.
	TakesDefault bool `json:"takes_default,omitempty"`
	// Stale, if set, says what has changed since the entry was tuned. It is still used.
	Stale string `json:"stale,omitempty"`
	// Skipped, if set, says why the entry cannot serve the call.
	Skipped string `json:"skipped,omitempty"`
}

// Lookup ranks all that could serve a problem, in this order:
//
//  1. entries for exactly the problem, in source order;
//  2. by distance, entries of shapes within 0.5, and those within [Radius] that come
//     from an earlier source than the selector;
//  3. the picks of the first selector for the routine, precision and form;
//  4. the other entries that differ at most in shape and batch count, by distance.
//
// The defaults adapt to the shape. So an entry at which the default won offers other shapes their
// own default, and the entries after it are skipped.
//
// One exception spares the application compiles. The first few entries wait for a later match of the
// same profile if they need other programs at this shape than at their own. One that offers the
// default waits only for the selector's picks.
//
// The first that is not skipped serves the call, unless the call's strides or scratch
// limit rule it out. If none does, the default serves.
func (s *Set) Lookup(device kernels.Device, p kernels.Problem) []Match {
	return slices.Collect(s.checked(device, p))
}

// Usable is [Set.Lookup] without the skipped entries.
func (s *Set) Usable(device kernels.Device, p kernels.Problem) []Match {
	return slices.DeleteFunc(s.Lookup(device, p), func(m Match) bool { return m.Skipped != "" })
}

// Preferred gives the first few of [Set.Usable], which are those that a call tries. It
// takes a fraction of a millisecond, however many entries there are.
func (s *Set) Preferred(device kernels.Device, p kernels.Problem) (preferred []Match) {
	const wanted, mostSkipped = 3, 12
	skipped := 0
	for m := range s.checked(device, p) {
		if m.Skipped == "" {
			preferred = append(preferred, m)
		} else {
			skipped++
		}
		if len(preferred) == wanted || skipped == mostSkipped || m.Distance > Radius && !m.Selected {
			break
		}
	}
	return preferred
}

// Variants lists the variants of [Set.Preferred].
func (s *Set) Variants(device kernels.Device, p kernels.Problem) []kernels.Variant {
	var variants []kernels.Variant
	for _, m := range s.Preferred(device, p) {
		variants = append(variants, m.Entry.Variant)
	}
	return variants
}

// checked yields the matches of [Set.Lookup].
func (s *Set) checked(device kernels.Device, p kernels.Problem) iter.Seq[Match] {
	return knownProgramsFirst(device, p, s.byNearness(device, p))
}

// byNearness yields the matches of [Set.Lookup] in its numbered order.
func (s *Set) byNearness(device kernels.Device, p kernels.Problem) iter.Seq[Match] {
	return func(yield func(Match) bool) {
		key := Key{Problem: p}
		c := s.classOf(key)
		if c == nil {
			return
		}
		picksDue := c.selector != nil && p.Validate() == nil
		yieldPicks := func() bool {
			picksDue = false
			return !slices.ContainsFunc(c.pick(s.Profiles[c.found], device, p), func(m Match) bool { return !yield(m) })
		}
		defaultTaken := false
		for at, afterSelector := range c.ranked(s, key) {
			if afterSelector && picksDue && !yieldPicks() {
				return
			}
			m := s.matchAt(at, device.Identity, key)
			switch tuned := m.Entry; {
			case m.Skipped != "":
			case defaultTaken:
				m.Skipped = "the default won at a shape that is at least as near"
			case m.takeDefault(device, p):
				defaultTaken = true
				if picksDue && at.found == c.found && needsOtherPrograms(device, p, m.Entry.Variant, tuned) && !yieldPicks() {
					return
				}
			default:
				m.check(device, p)
			}
			if !yield(m) {
				return
			}
		}
		if picksDue {
			yieldPicks()
		}
	}
}

// takeDefault replaces the variant by p's own default, if the entry is for another shape
// and the default won there. It reports whether it did.
func (m *Match) takeDefault(device kernels.Device, p kernels.Problem) bool {
	if !m.Entry.defaultWon() || m.Entry.Problem == p || p.Validate() != nil {
		return false
	}
	if v, ok := registry.Default(device, p); ok {
		m.Entry.Variant, m.TakesDefault = v, true
	}
	return m.TakesDefault
}

// LookupKernel returns the best entry for a user's kernel whose configuration is
// in space.
func (s *Set) LookupKernel(device kernels.Identity, key Key, space params.Space) (Match, bool) {
	if c := s.classOf(key); c != nil {
		for at := range c.ranked(s, key) {
			if m := s.matchAt(at, device, key); m.Skipped == "" && space.Check(m.Entry.Variant.Config) == nil {
				return m, true
			}
		}
	}
	return Match{}, false
}

// Check says whether an entry of a profile is stale or skipped at its own shape.
// The configuration of a user's kernel is not checked.
func (f Found) Check(device kernels.Device, e Entry) Match {
	m := f.match(device.Identity, e)
	if e.SourceHash == "" {
		m.check(device, e.Problem)
	}
	return m
}

func (f Found) match(device kernels.Identity, e Entry) Match {
	m := Match{Entry: e, Origin: f.Origin, Path: f.Path}
	m.Entry.Variant.Config = maps.Clone(e.Variant.Config)
	if f.Device.Driver != device.Driver {
		m.addStale("tuned with driver %q", f.Device.Driver)
	}
	if f.Device.ComputeUnits != device.ComputeUnits {
		m.addStale("tuned on %d compute units", f.Device.ComputeUnits)
	}
	return m
}

func (s *Set) matchAt(at entryAt, device kernels.Identity, key Key) Match {
	f := s.Profiles[at.found]
	m := f.match(device, f.Entries[at.entry])
	if m.Distance = nearness.Distance(m.Entry.Problem, key.Problem); m.Distance > Radius {
		m.Skipped = fmt.Sprintf("its shape is farther than %g from the call's", Radius)
	}
	return m
}

func (m *Match) addStale(format string, args ...any) {
	m.Stale = strings.TrimPrefix(m.Stale+"; "+fmt.Sprintf(format, args...), "; ")
}

// check completes the variant, and marks it if it cannot serve p.
func (m *Match) check(device kernels.Device, p kernels.Problem) {
	if err := m.complete(device, p); err != nil {
		m.Skipped = err.Error()
	}
}

func (m *Match) complete(device kernels.Device, p kernels.Problem) error {
	if err := p.Validate(); err != nil {
		return err
	}
	v := &m.Entry.Variant
	family, ok := registry.Lookup(v.Family)
	if !ok {
		return fmt.Errorf("kernel family %q is unknown", v.Family)
	}
	if v.Version != family.Version {
		m.addStale("tuned with version %d of family %s, now %d", v.Version, family.Name, family.Version)
		if starts := family.Starts(device, p); len(starts) > 0 {
			config := maps.Clone(starts[0])
			maps.Copy(config, v.Config)
			v.Config = config
		}
	}
	if err := family.Check(device, p, v.Config); err != nil || m.Selected || m.Distance <= nearness.Close {
		return err
	}
	// A variant that won at another shape may waste the device at this one.
	return family.Space(device, p).Check(v.Config)
}
