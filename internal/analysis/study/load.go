package study

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"

	"github.com/blastune/blastune/internal/formats/benchmark"
	"github.com/blastune/blastune/internal/formats/foreign"
	"github.com/blastune/blastune/internal/fsutil/home"
	"github.com/blastune/blastune/internal/fsutil/textfile"
	"github.com/blastune/blastune/profiles"
	"github.com/blastune/blastune/results"
)

// Inputs holds what files held.
type Inputs struct {
	Runs     []*results.Run
	Benches  []*benchmark.Run
	Profiles []*profiles.Profile
	// Notes tells of files that were left out.
	Notes []string

	// files holds the name of each run's file.
	files map[*results.Run]string
}

// maxFolder bounds the bytes that are read from one folder, newest files first.
const maxFolder = 128 << 20

// Load reads journals, other tuners' results, benchmarks, profiles, and folders of
// results. No paths stand for the user's own folder. A file that was named must be
// readable; in a folder, one that is not gets a note.
func Load(paths ...string) (*Inputs, error) {
	in := &Inputs{files: map[*results.Run]string{}}
	if len(paths) == 0 {
		dir, err := home.Results()
		if err != nil {
			return nil, err
		}
		if err := in.addFolder(dir); err != nil {
			return nil, err
		}
		return in, in.errIfEmpty(fmt.Errorf(`there are no results in %s yet: "tune run" makes some, or name a file`, dir))
	}
	for _, path := range paths {
		add := in.addFile
		if info, err := os.Stat(path); err == nil && info.IsDir() {
			add = in.addFolder
		}
		if err := add(path); err != nil {
			return nil, err
		}
	}
	return in, in.errIfEmpty(fmt.Errorf("%s holds no journals or benchmarks: name a folder of results, or files", paths[0]))
}

// errIfEmpty returns err, with the notes, if nothing was read.
func (in *Inputs) errIfEmpty(err error) error {
	if len(in.Runs)+len(in.Benches)+len(in.Profiles) > 0 {
		return nil
	}
	for _, note := range in.Notes {
		err = fmt.Errorf("%w\n%s", err, note)
	}
	return err
}

// addFolder reads a folder of results, or a home that has one.
func (in *Inputs) addFolder(dir string) error {
	if info, err := os.Stat(filepath.Join(dir, "results")); err == nil && info.IsDir() {
		dir = filepath.Join(dir, "results")
	}
	journals, err := results.List(dir)
	benches, benchErr := benchmark.List(dir)
	if err = errors.Join(err, benchErr); err != nil {
		return err
	}
	paths := slices.Concat(journals, benches)
	var size int64
	for i, path := range slices.Backward(paths) {
		if size > maxFolder {
			in.Notes = append(in.Notes, fmt.Sprintf("the %d oldest files in %s are left out: name them to include them", i+1, dir))
			break
		}
		if info, err := os.Stat(path); err == nil {
			size += info.Size()
		}
		if err := in.addFile(path); err != nil {
			in.Notes = append(in.Notes, "left out "+err.Error())
		}
	}
	return nil
}

var profileStart = regexp.MustCompile(`^\s*\{\s*"version":[^,]*,\s*"device":\s*\{`)

func (in *Inputs) addFile(path string) error {
	switch start := startOf(path); {
	case bytes.Contains(start, []byte(`"blastune-bench"`)):
		b, err := benchmark.Load(path)
		if err == nil {
			in.Benches = append(in.Benches, b)
		}
		return err
	case profileStart.Match(start):
		p, err := profiles.Load(path)
		if err == nil {
			in.addProfile(path, p)
		}
		return err
	}
	runs, err := foreign.Load(path)
	if err == nil {
		for _, run := range runs {
			in.Runs, in.files[run] = append(in.Runs, run), filepath.Base(path)
		}
	} else if p, notProfile := loadIfRegular(path); notProfile == nil {
		// A program may have put the keys of a profile in another order.
		in.addProfile(path, p)
		return nil
	}
	return err
}

func (in *Inputs) addProfile(path string, p *profiles.Profile) {
	entries := len(p.Entries) + p.Unreadable()
	p.Entries = slices.DeleteFunc(p.Entries, func(e profiles.Entry) bool {
		return !Plausible(e.Seconds) || e.SourceHash == "" && e.Validate() != nil
	})
	if in.Profiles = append(in.Profiles, p); len(p.Entries) < entries {
		in.Notes = append(in.Notes, fmt.Sprintf("left out %d of the %d entries of %s: they name no known problem, or have no time", entries-len(p.Entries), entries, path))
	}
}

var errNotRegular = errors.New("not a regular file")

func loadIfRegular(path string) (*profiles.Profile, error) {
	if !isRegular(path) {
		return nil, errNotRegular
	}
	return profiles.Load(path)
}

// isRegular is false for a pipe, which can be read only once.
func isRegular(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.Mode().IsRegular()
}

// startOf gives a file's first bytes. The file's reader reports any error.
func startOf(path string) []byte {
	if !isRegular(path) {
		return nil
	}
	f, err := os.Open(path)
	if err != nil {
		return nil
	}
	defer f.Close()
	start, _ := textfile.ReadAll(f, 256)
	return start
}

// CheckOutput is an error if writing to out would replace one of the inputs, or a device or a pipe.
func CheckOutput(out string, inputs []string) error {
	target, missing := os.Stat(out)
	if missing == nil && !target.Mode().IsRegular() {
		return fmt.Errorf("%s is not a regular file: name one, or use standard output", out)
	}
	for _, path := range inputs {
		if info, err := os.Stat(path); err == nil && missing == nil && os.SameFile(info, target) {
			return fmt.Errorf("%s is one of the inputs: write to another file", out)
		}
	}
	return nil
}
