package profiles

import (
	"bytes"
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"strings"

	"github.com/blastune/blastune/internal/fsutil/atomicfile"
	"github.com/blastune/blastune/internal/fsutil/home"
	"github.com/blastune/blastune/kernels"
)

const suffix = ".json"

// UserPath is where the user's profile of a device belongs. It need not exist.
func UserPath(device kernels.Identity) (string, error) {
	dir, err := home.Profiles()
	if err != nil {
		return "", err
	}
	return filepath.Join(dir, FileName(device)), nil
}

// FileName names a device's profile within a folder of profiles.
// It keeps only letters and digits of the name, which may come from an
// imported file, and tells identities apart by a hash.
func FileName(device kernels.Identity) string {
	words := strings.FieldsFunc(strings.ToLower(device.Name), func(r rune) bool {
		return (r < 'a' || r > 'z') && (r < '0' || r > '9')
	})
	sum := sha256.Sum256(fmt.Appendf(nil, "%q %q %q %d", device.Platform, device.Name, device.Driver, device.ComputeUnits))
	return strings.TrimPrefix(fmt.Sprintf("%.60s-%x%s", strings.Join(words, "-"), sum[:6], suffix), "-")
}

// Update puts the entries of changes into the profile at path, each in place of the
// one with its key. It works as [Edit] does, so without entries it shows whether a
// later update could succeed.
func Update(path string, changes *Profile) error {
	return Edit(path, changes.Device, func(p *Profile) { p.Merge(changes) })
}

// Edit reads the device's profile at path, lets change alter it, and writes it back,
// all under a lock that other processes respect. A missing file starts as an empty
// profile. Nothing is written if nothing changed. A file that is corrupt, of a newer
// format or of another device is left as it is, with an error.
func Edit(path string, device kernels.Identity, change func(*Profile)) error {
	path, lock, err := atomicfile.Lock(path)
	if err != nil {
		return fmt.Errorf("profile %s cannot be written (set BLASTUNE_HOME to a writable folder): %w", path, err)
	}
	defer lock.Close()
	p, err := Load(path)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		p = &Profile{Device: device}
	case err != nil:
		return err
	case p.Device != device:
		return fmt.Errorf("profile %s is for %s, not for %s: choose another file", path, describe(p.Device), describe(device))
	}
	before, _ := p.encode() // if this fails, so does the second call, unless change repairs the cause
	change(p)
	after, err := p.encode()
	if err == nil && !bytes.Equal(before, after) {
		err = atomicfile.Write(path, after)
	}
	return named(path, err)
}

func describe(d kernels.Identity) string {
	return fmt.Sprintf("%q (%q, driver %q, %d compute units)", d.Name, d.Platform, d.Driver, d.ComputeUnits)
}
