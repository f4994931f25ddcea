package profile

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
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
	Kept int `json:"kept"`
	// OtherCache counts those among Kept that were timed in another cache mode.
	OtherCache int      `json:"other_cache,omitempty"`
	Serves     []int    `json:"serves"`
	Warnings   []string `json:"warnings,omitempty"`
}

// ImportOptions configure [Import].
type ImportOptions struct {
	// Replace takes an imported entry even where the user's is better.
	Replace bool
	// Adopt lets a profile serve Device, or if that is zero the installed device of a
	// similar name.
	Adopt  bool
	Device kernels.Identity
}

// adopt renames p's device, unless p serves already.
func (o ImportOptions) adopt(p *profiles.Profile, devices []kernels.Identity) error {
	device := o.Device
	if device.Name == "" {
		if len(served(p, devices)) > 0 {
			return nil
		}
		i := similar(p.Device, devices)
		if i < 0 {
			return fmt.Errorf("no installed device has a name like %q: name the one that adopts it with --device", p.Device.Name)
		}
		device = devices[i]
	}
	if !p.Serves(device) {
		p.Device = adopted(p.Device, device)
	}
	return nil
}

// Import merges profiles into the user's, each into that of its own device. Of two
// entries for one key the better stays: see [profiles.Profile.Offer]. If a file cannot
// be read, nothing changes.
func Import(files []string, o ImportOptions) ([]Imported, error) {
	loaded, devices := make([]*profiles.Profile, len(files)), installed()
	for i, file := range files {
		var err error
		if loaded[i], err = profiles.Load(file); err != nil {
			return nil, err
		}
		if !o.Adopt {
			continue
		}
		if err := o.adopt(loaded[i], devices); err != nil {
			return nil, fmt.Errorf("%s: %w", file, err)
		}
	}
	imports := make([]Imported, len(files))
	for i, p := range loaded {
		imports[i] = Imported{File: files[i], Device: p.Device, Serves: served(p, devices)}
		if len(imports[i].Serves) == 0 {
			imports[i].Warnings = append(imports[i].Warnings, servesNothing(files[i], p.Device, devices))
		}
		if n := p.Unreadable(); n > 0 {
			imports[i].Warnings = append(imports[i].Warnings, fmt.Sprintf("%s: this version cannot read %d of its entries, which are kept but not used", files[i], n))
		}
		if err := imports[i].merge(p, o.Replace); err != nil {
			return nil, err
		}
	}
	return imports, nil
}

func (i *Imported) merge(p *profiles.Profile, replace bool) (err error) {
	if i.Path, err = profiles.UserPath(p.Device); err != nil {
		return err
	}
	return profiles.Edit(i.Path, p.Device, func(own *profiles.Profile) {
		if replace {
			held := len(own.Entries)
			own.Merge(p)
			i.Added = len(own.Entries) - held
			i.Replaced = len(p.Entries) - i.Added
			return
		}
		for _, verdict := range own.Offer(p) {
			i.count(verdict)
		}
	})
}

func (i *Imported) count(verdict profiles.Verdict) {
	switch verdict {
	case profiles.Added:
		i.Added++
	case profiles.Replaced:
		i.Replaced++
	case profiles.KeptOtherCache:
		i.Kept++
		i.OtherCache++
	default:
		i.Kept++
	}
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
