package profiles

import (
	"bytes"
	"embed"
	"errors"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"
)

//go:embed shipped
var shipped embed.FS

// Source is a place that holds profiles. The zero Source holds none.
type Source struct {
	list func() ([]file, error)
}

// file is a profile that has not been read yet.
type file struct {
	name string
	open func() (io.ReadCloser, error)
	// alone marks a file that was named itself, and not found in a folder.
	alone bool
}

// Path is a profile's file, or a folder of *.json profiles.
func Path(name string) Source {
	return Source{func() ([]file, error) {
		info, err := os.Stat(name)
		if err != nil {
			return nil, named(name, err)
		}
		if !info.IsDir() {
			return []file{diskFile(name, true)}, nil
		}
		entries, err := os.ReadDir(name)
		var files []file
		for _, entry := range entries {
			if isProfile(entry) {
				files = append(files, diskFile(filepath.Join(name, entry.Name()), false))
			}
		}
		return files, named(name, err)
	}}
}

func diskFile(name string, alone bool) file {
	return file{name, func() (io.ReadCloser, error) { return os.Open(name) }, alone}
}

func isProfile(entry fs.DirEntry) bool {
	return entry.Type()&^fs.ModeSymlink == 0 && strings.EqualFold(path.Ext(entry.Name()), suffix) && !strings.HasPrefix(entry.Name(), ".")
}

// FS is every *.json file of a file system, such as an embed.FS, at any depth.
func FS(fsys fs.FS) Source {
	return Source{func() (files []file, err error) {
		if fsys == nil {
			return nil, errors.New("the file system of profiles is nil")
		}
		err = fs.WalkDir(fsys, ".", func(name string, entry fs.DirEntry, err error) error {
			if err == nil && isProfile(entry) {
				files = append(files, file{name: name, open: func() (io.ReadCloser, error) { return fsys.Open(name) }})
			}
			return named(name, err)
		})
		return files, err
	}}
}

// Reader is the profile that r holds. It reads r at once, so the source can be
// used many times.
func Reader(r io.Reader) Source {
	const name = "(reader)"
	data, err := []byte(nil), errors.New("the reader is nil")
	if r != nil {
		data, err = readText(r)
	}
	return Source{func() ([]file, error) {
		open := func() (io.ReadCloser, error) { return io.NopCloser(bytes.NewReader(data)), nil }
		return []file{{name, open, true}}, named(name, err)
	}}
}

// read returns the file's profile, and decodes its entries only if wanted says so.
func (f file) read(wanted func(*Profile) bool) (p *Profile, ok bool, err error) {
	r, err := f.open()
	if err != nil {
		return nil, false, named(f.name, err)
	}
	defer r.Close()
	if p, err = readHeader(r); err != nil || !wanted(p) {
		return p, false, named(f.name, err)
	}
	err = p.readEntries()
	return p, err == nil, named(f.name, err)
}
