package profile

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"slices"
	"strconv"

	"github.com/blastune/blastune/internal/fsutil/atomicfile"
	"github.com/blastune/blastune/internal/text/table"
	"github.com/blastune/blastune/kernels"
	"github.com/blastune/blastune/profiles"
)

// Own gives the user's profile of a device.
func Own(device kernels.Identity) (*profiles.Profile, error) {
	path, err := profiles.UserPath(device)
	if err != nil {
		return nil, err
	}
	p, err := profiles.Load(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf(`you have no profile for %s: make one with "tune run"`, describe(device))
	}
	return p, err
}

// Export writes a profile to path. An earlier export of the same device keeps its
// other entries; any other file is left as it is, with an error.
func Export(p *profiles.Profile, path string) error {
	earlier, err := profiles.Load(path)
	switch {
	case errors.Is(err, fs.ErrNotExist):
	case err != nil:
		return fmt.Errorf("%s exists and is kept, so name another file: %w", path, err)
	case earlier.Device != p.Device:
		return fmt.Errorf("%s is the profile of %s: name another file", path, describe(earlier.Device))
	default:
		earlier.Merge(p)
		p = earlier
	}
	var text bytes.Buffer
	if err := p.Write(&text); err != nil {
		return err
	}
	return atomicfile.Write(path, text.Bytes())
}

// Imported says what became of a file's entries.
type Imported struct {
	File   string           `json:"file"`
	Device kernels.Identity `json:"device"`
	// Path is the user's profile that took them.
	Path     string `json:"path"`
	Added    int    `json:"added"`
	Replaced int    `json:"replaced"`
	// Kept counts the entries for which the user's own stayed.
	Kept   int   `json:"kept"`
	Serves []int `json:"serves"`
}

// Import merges profiles into the user's, each into that of its own device. Of two
// entries for one key the faster stays, or with replace the imported one. If a file
// cannot be read, nothing changes.
func Import(files []string, replace bool) ([]Imported, error) {
	loaded := make([]*profiles.Profile, len(files))
	for i, file := range files {
		var err error
		if loaded[i], err = profiles.Load(file); err != nil {
			return nil, err
		}
	}
	imports, devices := make([]Imported, len(files)), installed()
	for i, p := range loaded {
		imports[i] = Imported{File: files[i], Device: p.Device, Serves: served(p, devices)}
		if err := imports[i].merge(p, replace); err != nil {
			return nil, err
		}
	}
	return imports, nil
}

func (i *Imported) merge(p *profiles.Profile, replace bool) (err error) {
	if i.Path, err = profiles.UserPath(p.Device); err != nil {
		return err
	}
	times := map[profiles.Key]float64{}
	// Update reports a profile that cannot be read.
	if own, err := profiles.Load(i.Path); err == nil {
		for _, e := range own.Entries {
			times[e.Key] = e.Seconds
		}
	}
	p.Entries = slices.DeleteFunc(p.Entries, func(e profiles.Entry) bool {
		switch own, ok := times[e.Key]; {
		case !ok:
			i.Added++
		case replace || e.Seconds > 0 && e.Seconds < own:
			i.Replaced++
		default:
			i.Kept++
			return true
		}
		return false
	})
	return profiles.Update(i.Path, p)
}

// WriteImports prints imports as a table.
func WriteImports(w io.Writer, imports []Imported) error {
	rows := [][]string{{"file", "name", "serves", "added", "replaced", "kept", "profile"}}
	for _, i := range imports {
		rows = append(rows, []string{
			i.File, i.Device.Name, numbers(i.Serves), strconv.Itoa(i.Added), strconv.Itoa(i.Replaced), strconv.Itoa(i.Kept), i.Path,
		})
	}
	return table.Write(w, rows)
}
