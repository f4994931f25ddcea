package spec

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"

	"github.com/blastune/blastune/internal/fsutil/textfile"
)

// Limits on the files of a Spec.
const (
	maxSpecBytes   = 256 << 10
	maxSourceBytes = 4 << 20
)

// Load reads a specification in Blastune's format or in T1, with the source files
// that it names.
func Load(name string) (*Spec, error) { return LoadFS(disk{}, filepath.ToSlash(name)) }

// LoadFS is [Load] on a file system, such as an embed.FS.
func LoadFS(fsys fs.FS, name string) (*Spec, error) {
	text, err := readText(fsys, name, maxSpecBytes)
	if err != nil {
		return nil, err
	}
	root, err := parseDocument(fsys, name, text)
	if err != nil {
		return nil, err
	}
	top := root.object()
	read := readNative
	if top.has("ConfigurationSpace") || top.has("KernelSpecification") {
		read = readT1
	}
	s := read(top)
	if root.err != nil {
		return nil, root.err
	}
	s.origin.file, s.origin.lines = name, root.lines
	return s, nil
}

// disk takes any path, where os.DirFS takes only those below its folder.
type disk struct{}

func (disk) Open(name string) (fs.File, error) { return os.Open(filepath.FromSlash(name)) }

// beside resolves a path that a file holds.
func beside(file, name string) string {
	if name = filepath.ToSlash(name); filepath.IsAbs(filepath.FromSlash(name)) {
		return name
	}
	return path.Join(path.Dir(file), name)
}

// readText gives UTF-8 with plain line ends, so that a file's hash is the same on every system.
func readText(fsys fs.FS, name string, limit int) ([]byte, error) {
	f, err := fsys.Open(name)
	if err != nil {
		return nil, err
	}
	defer f.Close()
	data, err := textfile.ReadAll(f, limit)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	if len(bytes.TrimSpace(data)) == 0 {
		return nil, fmt.Errorf("%s: %w", name, errEmpty)
	}
	return bytes.ReplaceAll(bytes.ReplaceAll(data, []byte("\r\n"), []byte("\n")), []byte("\r"), []byte("\n")), nil
}

var errEmpty = errors.New("the file is empty")

// dataFile holds a buffer's content as it lies in memory.
type dataFile struct {
	fsys fs.FS
	name string
}

func (f *dataFile) read(size int) ([]byte, error) {
	file, err := f.fsys.Open(f.name)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	data, err := io.ReadAll(io.LimitReader(file, int64(size)+1))
	switch {
	case err != nil:
		return nil, err
	case len(data) > size:
		return nil, fmt.Errorf("%s has more than the %d bytes that the buffer takes", f.name, size)
	case len(data) < size:
		return nil, fmt.Errorf("%s has %d bytes and the buffer takes %d", f.name, len(data), size)
	}
	return data, nil
}
