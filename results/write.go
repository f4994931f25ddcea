package results

import (
	"bytes"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"

	"github.com/blastune/blastune/internal/fsutil/atomicfile"
)

// Writer appends to the last run of a journal file. Each record is with the
// operating system when Append returns, so it outlives the process.
type Writer struct {
	file *os.File
	run  *Run
}

// Create starts a run's journal in a folder.
func Create(dir string, h Header) (*Writer, error) {
	path, err := Save(dir, &Run{Header: h})
	if err != nil {
		return nil, err
	}
	return Reopen(path)
}

// Reopen goes on with the last run of a journal, after removing a torn last line.
func Reopen(path string) (*Writer, error) {
	j, err := ReadFile(path)
	if err != nil {
		return nil, err
	}
	file, err := os.OpenFile(path, os.O_RDWR, 0)
	if err != nil {
		return nil, err
	}
	// A last record can be whole and yet lack its newline.
	last := []byte{0}
	_, err = file.ReadAt(last, j.whole-1)
	if err == nil {
		err = file.Truncate(j.whole)
	}
	if err == nil {
		_, err = file.Seek(0, io.SeekEnd)
	}
	if err == nil && last[0] != '\n' {
		_, err = file.WriteString("\n")
	}
	if err != nil {
		return nil, errors.Join(err, file.Close())
	}
	return &Writer{file: file, run: j.Runs[len(j.Runs)-1]}, nil
}

// Path is the journal's path.
func (w *Writer) Path() string { return w.file.Name() }

// Run holds all that the run has recorded. It grows with each Append.
func (w *Writer) Run() *Run { return w.run }

// Append adds a record.
func (w *Writer) Append(r Record) error {
	l := r.line()
	data, err := l.encode()
	if err == nil {
		_, err = w.file.Write(data)
	}
	if err != nil {
		return fmt.Errorf("cannot add to the journal: %w", err)
	}
	w.run.add(l)
	return nil
}

// Close flushes the journal to disk.
func (w *Writer) Close() error { return errors.Join(w.file.Sync(), w.file.Close()) }

// Write writes runs as one journal.
func Write(w io.Writer, runs ...*Run) error {
	for _, r := range runs {
		for l := range r.lines() {
			data, err := l.encode()
			if err == nil {
				_, err = w.Write(data)
			}
			if err != nil {
				return err
			}
		}
	}
	return nil
}

// Save writes a run's journal into a folder and returns its path. It replaces an
// earlier copy of that run.
func Save(dir string, r *Run) (string, error) {
	var data bytes.Buffer
	if err := Write(&data, r); err != nil {
		return "", err
	}
	path := r.PathIn(dir)
	return path, atomicfile.Write(path, data.Bytes())
}

// PathIn is where [Create] and [Save] put the run's journal in a folder. Names sort
// by time, and hold no text from the header, which may be foreign.
func (h Header) PathIn(dir string) string {
	sum := sha256.Sum256(fmt.Appendf(nil, "%q %#v", h.ID, h.Device.Identity))
	return filepath.Join(dir, fmt.Sprintf("%s-%x%s", h.Started.UTC().Format("20060102-150405.000"), sum[:4], extension))
}
