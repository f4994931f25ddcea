package profiles

import (
	"fmt"
	"hash/maphash"
	"io"
	"os"
	"slices"

	"github.com/blastune/blastune/internal/fsutil/home"
)

var fingerprintSeed = maphash.MakeSeed()

// Fingerprint sums up the files that [Discover] would read or, unless discover is set, those
// that [Only] would. While it stays the same in a process, so does their result for a device.
// It is far cheaper than they are. It is empty if a file cannot be read twice, as a pipe cannot.
func Fingerprint(discover bool, given ...Source) string {
	var sum maphash.Hash
	sum.SetSeed(fingerprintSeed)
	fmt.Fprintln(&sum, discover, len(given))
	sources := slices.Clone(given)
	if discover {
		var environment, user Source
		if path := os.Getenv("BLASTUNE_PROFILE"); path != "" {
			environment = Path(path)
		}
		if dir, err := home.Profiles(); err == nil {
			user = Path(dir)
		}
		sources = append(sources, environment, user)
	}
	for _, source := range sources {
		if !source.writeTo(&sum) {
			return ""
		}
	}
	return fmt.Sprintf("%016x", sum.Sum64())
}

// writeTo writes the source's files, with their names and errors.
func (s Source) writeTo(w io.Writer) (ok bool) {
	var files []file
	var err error
	if s.list != nil {
		files, err = s.list()
	}
	fmt.Fprintln(w, len(files), err)
	buffer := make([]byte, 16<<10)
	for _, f := range files {
		if info, err := os.Stat(f.name); err == nil && !info.Mode().IsRegular() {
			return false
		}
		r, err := f.open()
		if err != nil {
			return false
		}
		// Reading a profile refuses one that is larger.
		const most = 1 << 30
		size, err := io.CopyBuffer(w, io.LimitReader(r, most), buffer)
		fmt.Fprintln(w, f.name, f.alone, size, err, r.Close())
	}
	return true
}
