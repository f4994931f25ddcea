package peers

import (
	"bytes"
	"debug/elf"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/blastune/blastune/internal/fsutil/home"
)

// loadCopy loads a copy of the library that shares no state with it.
func (l library) loadCopy(symbol string) (library, error) {
	path, err := l.file(symbol)
	if err != nil {
		return library{}, err
	}
	image, err := os.ReadFile(path)
	if err != nil {
		return library{}, err
	}
	unshare(image)
	// The cache, since the temporary folder may forbid running code.
	dir, err := home.Cache()
	if err == nil {
		err = os.MkdirAll(dir, 0o755)
	}
	if err != nil {
		return library{}, err
	}
	f, err := os.CreateTemp(dir, "*-"+filepath.Base(path))
	if err != nil {
		return library{}, err
	}
	defer os.Remove(f.Name())
	_, err = f.Write(image)
	if err = errors.Join(err, f.Close()); err != nil {
		return library{}, fmt.Errorf("copying %s: %w", path, err)
	}
	copied, err := load(f.Name())
	copied.path = l.path
	return copied, err
}

// unshare turns an ELF image's unique symbols into ordinary ones. GCC marks the
// static members of templates as unique, and the loader would keep one of each
// for both copies. Other formats have no such symbols.
func unshare(image []byte) {
	f, err := elf.NewFile(bytes.NewReader(image))
	if err != nil {
		return
	}
	table := f.SectionByType(elf.SHT_DYNSYM)
	if table == nil {
		return
	}
	const unique = elf.STB_LOOS
	info, size := uint64(4), uint64(elf.Sym64Size)
	if f.Class == elf.ELFCLASS32 {
		info, size = 12, elf.Sym32Size
	}
	for at := table.Offset + info; at < min(table.Offset+table.Size, uint64(len(image))); at += size {
		if elf.ST_BIND(image[at]) == unique {
			image[at] = elf.ST_INFO(elf.STB_GLOBAL, elf.ST_TYPE(image[at]))
		}
	}
}
