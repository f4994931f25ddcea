package merge

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/blastune/blastune/internal/fsutil/textfile"
	"github.com/blastune/blastune/profiles"
	"github.com/blastune/blastune/results"
)

// Input is what some journals and profiles hold.
type Input struct {
	runs     []storedRun
	profiles []*profiles.Profile
	// Warnings names the journals that are incomplete.
	Warnings []string
}

// Read reads journals, profiles, and folders of them such as a BLASTUNE_HOME. Its
// error names every file that is neither.
func Read(paths []string) (*Input, error) {
	in := &Input{}
	var errs []error
	for _, path := range paths {
		files, err := filesOf(path)
		errs = append(errs, err)
		for _, file := range files {
			errs = append(errs, in.add(file))
		}
	}
	in.warnOfMissingSelectors()
	return in, errors.Join(errs...)
}

// warnOfMissingSelectors tells of journals that came without their profile. A journal
// holds a run's winners, but not the models of its selectors.
func (in *Input) warnOfMissingSelectors() {
	for _, r := range in.runs {
		madeOne := slices.ContainsFunc(r.Selectors, func(s results.Selector) bool { return s.Gain > 0 })
		if madeOne && !slices.ContainsFunc(in.profiles, func(p *profiles.Profile) bool { return p.Device == r.Device.Identity }) {
			in.Warnings = append(in.Warnings, fmt.Sprintf("a run on %s made selectors, which only its profile holds: merge that file too", r.Device.Name))
		}
	}
}

// filesOf looks into a folder and its profiles and results folders.
func filesOf(path string) (files []string, err error) {
	info, err := os.Stat(path)
	if err != nil {
		return nil, err
	}
	if !info.IsDir() {
		return []string{path}, nil
	}
	for _, dir := range []string{path, filepath.Join(path, profilesFolder), filepath.Join(path, resultsFolder)} {
		entries, err := os.ReadDir(dir)
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			return nil, err
		}
		for _, e := range entries {
			name := e.Name()
			ours := filepath.Ext(name) == ".jsonl" || filepath.Ext(name) == ".json" && filepath.Base(dir) != resultsFolder
			if ours && !e.IsDir() && !strings.HasPrefix(name, ".") {
				files = append(files, filepath.Join(dir, name))
			}
		}
	}
	if len(files) == 0 {
		return nil, fmt.Errorf("%s: the folder holds no journal or profile: name a BLASTUNE_HOME, or the files themselves", path)
	}
	return files, nil
}

// maxFile is a journal's limit.
const maxFile = 1 << 30

func (in *Input) add(path string) error {
	text, err := readText(path)
	switch {
	case err != nil:
		return err
	case len(text) == 0:
		return fmt.Errorf("%s: the file is empty: copy it again, or leave it out", path)
	}
	journal, err := results.Read(bytes.NewReader(text))
	if err == nil {
		in.addJournal(path, text, journal)
		return nil
	}
	if !errors.Is(err, results.ErrNotJournal) {
		return fmt.Errorf("%s: %w", path, err)
	}
	profile, err := profiles.Read(bytes.NewReader(text))
	switch {
	case errors.Is(err, profiles.ErrCorrupt):
		return fmt.Errorf("%s is truncated, or neither a journal nor a profile (\"tune import\" reads other tools' files): %w", path, err)
	case err != nil:
		return fmt.Errorf("profile %s: %w", path, err)
	}
	in.profiles = append(in.profiles, profile)
	return nil
}

func readText(path string) ([]byte, error) {
	f, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer f.Close()
	// The size spares reading a file that is plainly too large.
	if info, err := f.Stat(); err == nil && info.Size() > maxFile {
		return nil, fmt.Errorf("%s: %w: split it between runs", path, &textfile.TooLargeError{Limit: maxFile})
	}
	text, err := textfile.ReadAll(f, maxFile)
	if err != nil {
		return nil, fmt.Errorf("%s is neither a journal nor a profile: %w", path, err)
	}
	return text, nil
}

func (in *Input) addJournal(path string, text []byte, j *results.Journal) {
	in.runs = append(in.runs, splitRuns(text, j)...)
	if j.Torn {
		in.Warnings = append(in.Warnings, path+" is truncated inside its last line, which is left out: copy it again if the original is whole")
	} else if j.Runs[len(j.Runs)-1].End == nil {
		in.Warnings = append(in.Warnings, path+" is truncated, or its run is unfinished: resume that run and merge again")
	}
}
