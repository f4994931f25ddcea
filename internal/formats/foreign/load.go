package foreign

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"

	"github.com/blastune/blastune/internal/fsutil/textfile"
	"github.com/blastune/blastune/results"
)

// errUnknownFormat marks a file that is in none of the formats, as opposed to a
// damaged file in one of them.
var errUnknownFormat = errors.New("not a Blastune journal, Kernel Tuner cache, T4 results or CLBlast tuner output")

// Load reads a Blastune journal, a Kernel Tuner cache, T4 results or CLBlast
// tuner output, gzipped or not. It tells them apart by content, and its errors
// name the file. Another tool's file gives one run of one problem, whose Op is
// the kernel's name. That run has at least one trial, and no outcomes.
func Load(path string) ([]*results.Run, error) {
	f, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer func() { _ = f.Close() }()
	var runs []*results.Run
	if err = checkFile(f); err == nil {
		runs, err = read(f)
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return runs, nil
}

// textOf gives a file's content, unpacked and in UTF-8.
func textOf(r io.Reader) (*bufio.Reader, error) {
	plain, err := decompress(r)
	if err != nil {
		return nil, err
	}
	return bufio.NewReader(textfile.NewReader(plain)), nil
}

func read(r io.Reader) ([]*results.Run, error) {
	content, err := textOf(r)
	if err != nil {
		return nil, explain(err)
	}
	start, _ := content.Peek(64)
	if err := textfile.RefuseBinary(start); err != nil {
		return nil, fmt.Errorf("%w: %w", errUnknownFormat, err)
	}
	if !bytes.Contains(start, []byte(`"blastune-journal"`)) {
		run, err := readDocument(content)
		return []*results.Run{run}, explain(err)
	}
	journal, err := results.Read(content)
	if err != nil {
		return nil, explain(err)
	}
	return journal.Runs, nil
}
