package profiles

import (
	"cmp"
	"fmt"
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
	// Stale, if set, says what has changed since the entry was tuned. It is still used.
	Stale string `json:"stale,omitempty"`
	// Skipped, if set, says why the entry cannot serve the call.
	Skipped string `json:"skipped,omitempty"`
}

// Lookup ranks the entries that differ from the problem at most in shape and batch
// count: exact ones in source order, then the others by distance. The first that
// is not skipped serves the call, unless the call's strides or scratch limit rule
// it out. If none does, the default serves.
func (s *Set) Lookup(device kernels.Device, p kernels.Problem) []Match {
	matches := s.rank(device.Identity, Key{Problem: p})
	for i := range matches {
		if m := &matches[i]; m.Skipped == "" {
			m.check(device, p)
		}
	}
	return matches
}

// Usable is [Set.Lookup] without the skipped entries.
func (s *Set) Usable(device kernels.Device, p kernels.Problem) []Match {
	return slices.DeleteFunc(s.Lookup(device, p), func(m Match) bool { return m.Skipped != "" })
}

// Variants lists the variants of [Set.Usable].
func (s *Set) Variants(device kernels.Device, p kernels.Problem) []kernels.Variant {
	var variants []kernels.Variant
	for _, m := range s.Usable(device, p) {
		variants = append(variants, m.Entry.Variant)
	}
	return variants
}

// LookupKernel returns the best entry for a user's kernel whose configuration is
// in space.
func (s *Set) LookupKernel(device kernels.Identity, key Key, space params.Space) (Match, bool) {
	for _, m := range s.rank(device, key) {
		if m.Skipped == "" && space.Check(m.Entry.Variant.Config) == nil {
			return m, true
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

func (s *Set) rank(device kernels.Identity, key Key) []Match {
	var matches []Match
	for _, f := range s.Profiles {
		for i := range f.Entries {
			e := &f.Entries[i]
			if !sameButForSize(e.Key, key) {
				continue
			}
			m := f.match(device, *e)
			if m.Distance = nearness.Distance(e.Problem, key.Problem); m.Distance > Radius {
				m.Skipped = fmt.Sprintf("its shape is farther than %g from the call's", Radius)
			}
			matches = append(matches, m)
		}
	}
	inexact := func(m Match) int {
		if m.Entry.Key == key {
			return 0
		}
		return 1
	}
	slices.SortStableFunc(matches, func(a, b Match) int {
		return cmp.Or(cmp.Compare(inexact(a), inexact(b)), cmp.Compare(a.Distance, b.Distance))
	})
	return matches
}

func sameButForSize(a, b Key) bool {
	if a.Shape.Rank() != b.Shape.Rank() {
		return false
	}
	a.Shape, a.Batch, a.Skew = b.Shape, b.Batch, b.Skew
	return a == b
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
	if err := family.Check(device, p, v.Config); err != nil || m.Entry.Problem == p {
		return err
	}
	// A variant that won at another shape may waste the device at this one.
	return family.Space(device, p).Check(v.Config)
}
