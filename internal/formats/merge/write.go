package merge

import (
	"bytes"
	"os"
	"path/filepath"
	"slices"

	"github.com/blastune/blastune/internal/fsutil/atomicfile"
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
	// Entries counts the input's problems, and Changed those that were new or better.
	Entries int `json:"entries"`
	Changed int `json:"changed"`
	// OtherCache counts the entries that were left out because the stored one was
	// timed in another cache mode.
	OtherCache int    `json:"other_cache,omitempty"`
	Profile    string `json:"profile,omitempty"`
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
		path := r.PathIn(dir)
		if present, err := os.ReadFile(path); err == nil && !holdsMore(r.text, present) && isJournal(present) {
			continue
		}
		if err := atomicfile.Write(path, r.text); err != nil {
			return err
		}
	}
	return nil
}

func isJournal(text []byte) bool {
	_, err := results.Read(bytes.NewReader(text))
	return err == nil
}

func (in *Input) saveProfile(identity kernels.Identity, out string) (Device, error) {
	changes, runs := in.winners(identity)
	d := Device{Identity: identity, Runs: runs, Entries: len(changes.Entries)}
	if d.Entries+len(changes.Selectors)+changes.Unreadable() == 0 {
		return d, nil
	}
	path, err := profiles.UserPath(identity)
	if err != nil {
		return d, err
	}
	if d.Profile = path; out != "" {
		d.Profile = filepath.Join(out, profilesFolder, filepath.Base(path))
	}
	err = profiles.Edit(d.Profile, identity, func(p *profiles.Profile) {
		for _, verdict := range p.Offer(changes) {
			if verdict.Taken() {
				d.Changed++
			} else if verdict == profiles.KeptOtherCache {
				d.OtherCache++
			}
		}
	})
	return d, err
}

// winners gathers a device's best entries. A journal's outcomes serve only for the
// problems that no profile has, since a profile holds what its tuner finally chose.
func (in *Input) winners(identity kernels.Identity) (winners *profiles.Profile, runs int) {
	winners = &profiles.Profile{Device: identity}
	for _, r := range in.runs {
		if r.Device.Identity == identity {
			runs++
			winners.Offer(&profiles.Profile{Entries: entriesOf(r.Run)})
		}
	}
	stored := &profiles.Profile{}
	for _, p := range in.profiles {
		if p.Device == identity {
			stored.Offer(p)
		}
	}
	winners.Merge(stored)
	return winners, runs
}

func entriesOf(r *results.Run) (entries []profiles.Entry) {
	for _, o := range r.Outcomes {
		if t := o.Tuned.Time; t.Median > 0 && !o.Unconfirmed() && o.Problem.Validate() == nil {
			entries = append(entries, profiles.Entry{
				Key: profiles.Key{Problem: o.Problem}, Variant: o.Tuned.Variant,
				Seconds: t.Median, Low: t.Low, High: t.High, DefaultSeconds: o.Default.Time.Median,
				Cache: profiles.CacheModeOf(r.ColdCache),
			})
		}
	}
	return entries
}
