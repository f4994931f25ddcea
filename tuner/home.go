package tuner

import (
	"cmp"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/blastune/blastune/internal/fsutil/home"
	"github.com/blastune/blastune/profiles"
)

// folders says where a run keeps its state.
type folders struct {
	// profile is the path of the device's profile.
	profile  string
	journals string
	// cache is empty if there is no place for program binaries.
	cache string
}

const homeRemedy = "make room there, or set BLASTUNE_HOME to a writable folder"

// checkHome refuses to start a run whose winners could not be kept.
func (r *run) checkHome() error {
	root := home.At(r.Home)
	dir, errProfiles := root.Profiles()
	journals, errJournals := root.Results()
	if err := cmp.Or(errProfiles, errJournals); err != nil {
		return err
	}
	r.profile, r.journals = filepath.Join(dir, profiles.FileName(r.device.Identity)), journals
	r.cache, _ = root.Cache() // without one, the workers use a temporary folder
	return r.readOriginal()
}

// readOriginal reads the profile that the run will write, and shows that it can be written.
func (r *run) readOriginal() error {
	return profiles.Edit(r.profile, r.device.Identity, func(p *profiles.Profile) { r.original = *p })
}

// discoverProfiles finds what serves the device now. A home of the caller's stands in for
// the user's.
func (r *run) discoverProfiles() (err error) {
	r.known = &profiles.Set{}
	// Another tuner may have changed the profile while this one waited for the device.
	if err := r.readOriginal(); err != nil || r.Fresh {
		return err
	}
	var own []profiles.Source
	if _, err := os.Stat(r.profile); r.Home != "" && !errors.Is(err, fs.ErrNotExist) {
		own = append(own, profiles.Path(r.profile))
	}
	r.known, err = profiles.Discover(r.device.Identity, own...)
	if err != nil {
		return err
	}
	if r.Home != "" {
		r.known.Profiles = slices.DeleteFunc(r.known.Profiles, func(f profiles.Found) bool { return f.Origin == profiles.FromUser })
	}
	for _, warning := range r.known.Warnings {
		r.warn("%v", warning)
	}
	return nil
}
