package benchmark

import (
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/blastune/blastune/internal/fsutil/atomicfile"
	"github.com/blastune/blastune/internal/fsutil/textfile"
)

const (
	format  = "blastune-bench"
	version = 1
	folder  = "bench"
	// maxSize and maxObjects bound a file and the memory that it decodes to.
	maxSize    = 16 << 20
	maxObjects = 100_000
)

type file struct {
	Format  string `json:"format"`
	Version int    `json:"version"`
	Run
}

// NewPath gives an unused path for a run, under the folder of the journals.
func NewPath(results string, r *Run) string {
	name := r.Started.UTC().Format("20060102T150405.000") + "-" + strings.ToLower(rand.Text()[:6]) + ".json"
	return filepath.Join(results, folder, name)
}

// Save replaces the file at path by the run, atomically.
func Save(path string, r *Run) error {
	data, err := json.Marshal(file{format, version, *r})
	if err != nil {
		return err
	}
	return atomicfile.Write(path, append(data, '\n'))
}

// List gives the paths of the runs under the folder of the journals, oldest first.
func List(results string) ([]string, error) {
	entries, err := os.ReadDir(filepath.Join(results, folder))
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	var paths []string
	for _, e := range entries {
		if !e.IsDir() && filepath.Ext(e.Name()) == ".json" {
			paths = append(paths, filepath.Join(results, folder, e.Name()))
		}
	}
	return paths, err
}

// Load reads the run at path. Its errors name the file.
func Load(path string) (*Run, error) {
	f, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer f.Close()
	r, err := read(f)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return r, nil
}

func read(r io.Reader) (*Run, error) {
	data, err := textfile.ReadAll(r, maxSize)
	if err != nil {
		return nil, err
	}
	// Counting first keeps a short file of many empty elements from filling memory.
	var head struct {
		Format                  string
		Version                 int
		Command, Impls, Results []skipped
	}
	err = json.Unmarshal(data, &head)
	switch {
	case err != nil:
		return nil, fmt.Errorf("not a run of tune bench: %w", err)
	case head.Format != format || head.Version < 1:
		return nil, errors.New("not a run of tune bench")
	case head.Version > version:
		return nil, fmt.Errorf("written in format %d by a later Blastune: upgrade to read it", head.Version)
	case len(head.Command)+len(head.Impls)+len(head.Results) > maxObjects:
		return nil, fmt.Errorf("more than a benchmark's limit of %d entries", maxObjects)
	}
	var f file
	if err := json.Unmarshal(data, &f); err != nil {
		return nil, fmt.Errorf("a damaged run of tune bench: %w", err)
	}
	return &f.Run, nil
}

// skipped decodes any value into no memory.
type skipped struct{}

func (*skipped) UnmarshalJSON([]byte) error { return nil }
