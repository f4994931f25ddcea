package profiles

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"

	"github.com/blastune/blastune/internal/fsutil/home"
	"github.com/blastune/blastune/kernels"
)

// Origin says how a profile was found.
type Origin string

// The origins, in the order in which they are searched.
const (
	FromProgram     Origin = "program"
	FromEnvironment Origin = "environment" // BLASTUNE_PROFILE
	FromUser        Origin = "user"
	FromShipped     Origin = "shipped"
)

// Found is a profile with the place that it came from.
type Found struct {
	*Profile
	Origin Origin
	Path   string
}

// Set is a list of profiles in lookup order. The zero Set is empty. Its methods, but for
// Freeze, only read it, so they are safe from many goroutines.
type Set struct {
	Profiles []Found
	// Warnings names the files that were passed over, wholly or in part, each with the reason.
	Warnings []error

	lazy *lazyIndex
}

// Discover gathers the profiles that can serve a device: those of the given
// sources, of BLASTUNE_PROFILE, the user's and the shipped ones. Within a source,
// the device's own profile precedes those of the same platform and name with
// another driver or number of compute units, whose entries count as stale.
//
// A file that cannot be read is an error in a given source, and a warning in others.
func Discover(device kernels.Identity, given ...Source) (*Set, error) {
	return gather(&device, given)
}

// All gathers the profiles of every device from the same places as [Discover].
func All(given ...Source) (*Set, error) { return gather(nil, given) }

// Only is [Discover] for the given sources alone.
func Only(device kernels.Identity, given ...Source) (*Set, error) { return gatherGiven(&device, given) }

func gatherGiven(device *kernels.Identity, given []Source) (*Set, error) {
	s := &Set{lazy: &lazyIndex{}}
	for _, source := range given {
		if failures := s.add(FromProgram, source, device); len(failures) > 0 {
			return nil, errors.Join(failures...)
		}
	}
	return s, nil
}

func gather(device *kernels.Identity, given []Source) (*Set, error) {
	s, err := gatherGiven(device, given)
	if err != nil {
		return nil, err
	}
	var failures []error
	if path := os.Getenv("BLASTUNE_PROFILE"); path != "" {
		for _, err := range s.add(FromEnvironment, Path(path), device) {
			failures = append(failures, fmt.Errorf("BLASTUNE_PROFILE: %w", err))
		}
	}
	// A user who has no folder for profiles has tuned nothing.
	if dir, err := home.Profiles(); err == nil {
		failures = append(failures, slices.DeleteFunc(s.add(FromUser, Path(dir), device), func(err error) bool {
			return errors.Is(err, fs.ErrNotExist)
		})...)
	}
	failures = append(failures, s.add(FromShipped, FS(shipped), device)...)
	s.Warnings = append(s.Warnings, failures...)
	return s, nil
}

// add appends a source's profiles for the device, or for all devices if it is nil.
func (s *Set) add(origin Origin, source Source, device *kernels.Identity) (failures []error) {
	if source.list == nil {
		return nil
	}
	files, err := source.list()
	if err != nil {
		return []error{err}
	}
	start := len(s.Profiles)
	for _, f := range files {
		p, ok, err := f.read(func(p *Profile) bool {
			return device == nil || p.Serves(*device)
		})
		switch {
		case err != nil:
			failures = append(failures, err)
		case ok:
			s.Profiles = append(s.Profiles, Found{p, origin, f.name})
			if n := p.Unreadable(); n > 0 {
				s.Warnings = append(s.Warnings, fmt.Errorf("profile %s: this version cannot read %d of its entries, and does not use them", f.name, n))
			}
		case f.alone:
			s.Warnings = append(s.Warnings, fmt.Errorf("profile %s is for %s, not for %s", f.name, describe(p.Device), describe(*device)))
		}
	}
	if device != nil {
		slices.SortStableFunc(s.Profiles[start:], func(a, b Found) int {
			return cmp.Compare(remoteness(a.Device, *device), remoteness(b.Device, *device))
		})
	}
	return failures
}

// remoteness ranks identities of one name. A change of hardware matters more than
// one of driver.
func remoteness(tuned, device kernels.Identity) int {
	rank := 0
	if tuned.ComputeUnits != device.ComputeUnits {
		rank += 2
	}
	if tuned.Driver != device.Driver {
		rank++
	}
	return rank
}
