package merge

import (
	"errors"
	"io/fs"
	"path/filepath"
	"slices"

	"github.com/blastune/blastune/internal/fsutil/home"
	"github.com/blastune/blastune/kernels"
	"github.com/blastune/blastune/profiles"
	"github.com/blastune/blastune/results"
)

// The folders of a BLASTUNE_HOME.
const profilesFolder, resultsFolder = "profiles", "results"

// Device says what was merged for one identity.
type Device struct {
	Identity kernels.Identity `json:"device"`
	Runs     int              `json:"runs"`
	// Entries counts the input's problems, and Changed those that were new or faster.
	Entries int    `json:"entries"`
	Changed int    `json:"changed"`
	Profile string `json:"profile,omitempty"`
}

// Write merges the input into a folder that is laid out as a BLASTUNE_HOME, or into
// the user's own folders if out is empty. Merging the same input again changes nothing.
func (in *Input) Write(out string) ([]Device, error) {
	if err := in.saveRuns(out); err != nil {
		return nil, err
	}
	var devices []Device
	for _, identity := range in.identities() {
		d, err := in.saveProfile(identity, out)
		if err != nil {
			return devices, err
		}
		devices = append(devices, d)
	}
	return devices, nil
}

func (in *Input) identities() (identities []kernels.Identity) {
	add := func(identity kernels.Identity) {
		if !slices.Contains(identities, identity) {
			identities = append(identities, identity)
		}
	}
	for _, p := range in.profiles {
		add(p.Device)
	}
	for _, r := range in.runs {
		add(r.Device.Identity)
	}
	return identities
}

// saveRuns never replaces a copy of a run by one that has come less far.
func (in *Input) saveRuns(out string) (err error) {
	dir := filepath.Join(out, resultsFolder)
	if out == "" {
		if dir, err = home.Results(); err != nil {
			return err
		}
	}
	for _, r := range in.runs {
		if present, err := results.ReadFile(r.PathIn(dir)); err == nil && length(present.Runs[0]) >= length(r) {
			continue
		}
		if _, err := results.Save(dir, r); err != nil {
			return err
		}
	}
	return nil
}

func length(r *results.Run) int {
	n := len(r.Spaces) + len(r.Trials) + len(r.Controls) + len(r.Outcomes)
	if r.End != nil {
		n++
	}
	return n
}

func (in *Input) saveProfile(identity kernels.Identity, out string) (Device, error) {
	changes, runs := in.winners(identity)
	d := Device{Identity: identity, Runs: runs, Entries: len(changes.Entries)}
	if d.Entries+changes.Unreadable() == 0 {
		return d, nil
	}
	path, err := profiles.UserPath(identity)
	if err != nil {
		return d, err
	}
	if d.Profile = path; out != "" {
		d.Profile = filepath.Join(out, profilesFolder, filepath.Base(path))
	}
	present, err := profiles.Load(d.Profile)
	if err == nil {
		changes.Entries = improvements(changes.Entries, present.Entries)
	} else if !errors.Is(err, fs.ErrNotExist) {
		return d, err
	}
	d.Changed = len(changes.Entries)
	return d, profiles.Update(d.Profile, changes)
}

// winners gathers a device's best entries. A journal's outcomes serve for the
// problems that no profile has.
func (in *Input) winners(identity kernels.Identity) (winners *profiles.Profile, runs int) {
	winners = &profiles.Profile{Device: identity}
	for _, r := range in.runs {
		if r.Device.Identity == identity {
			runs++
			winners.Put(improvements(entriesOf(r), winners.Entries)...)
		}
	}
	stored := &profiles.Profile{}
	for _, p := range in.profiles {
		if p.Device == identity {
			better := *p
			better.Entries = improvements(p.Entries, stored.Entries)
			stored.Merge(&better)
		}
	}
	winners.Merge(stored)
	return winners, runs
}

func entriesOf(r *results.Run) (entries []profiles.Entry) {
	for _, o := range r.Outcomes {
		if t := o.Tuned.Time; t.Median > 0 && o.Problem.Validate() == nil {
			entries = append(entries, profiles.Entry{
				Key: profiles.Key{Problem: o.Problem}, Variant: o.Tuned.Variant,
				Seconds: t.Median, Low: t.Low, High: t.High, DefaultSeconds: o.Default.Time.Median,
			})
		}
	}
	return entries
}

// improvements lists the offered entries that are new, or beat the present one.
func improvements(offered, present []profiles.Entry) []profiles.Entry {
	byKey := make(map[profiles.Key]profiles.Entry, len(present))
	for _, e := range present {
		byKey[e.Key] = e
	}
	return slices.DeleteFunc(slices.Clone(offered), func(e profiles.Entry) bool {
		holder, held := byKey[e.Key]
		return held && !beats(e, holder)
	})
}

// beats prefers a family's newer source, whose time is the one that still holds,
// and otherwise the shorter time.
func beats(a, b profiles.Entry) bool {
	if a.Variant.Family == b.Variant.Family && a.Variant.Version != b.Variant.Version {
		return a.Variant.Version > b.Variant.Version
	}
	return a.Seconds > 0 && (a.Seconds < b.Seconds || b.Seconds <= 0)
}
