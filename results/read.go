package results

import (
	"bufio"
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
)

const (
	maxLine   = 16 << 20
	maxFile   = 1 << 30
	extension = ".jsonl"
)

var errLongFile = fmt.Errorf("the file is larger than a journal's limit of %d GiB: split it between runs", maxFile>>30)

// Journal is the content of a journal file. Journals joined end to end are a journal.
type Journal struct {
	Runs []*Run
	// Torn is set if the last line was cut short, and so left out.
	Torn bool

	// whole is the number of bytes before a torn line.
	whole int64
}

// Read reads a journal of up to 1 GiB, in lines of up to 16 MiB and 131,072
// objects. It holds at least one run.
func Read(r io.Reader) (*Journal, error) { return read(r, false) }

// ReadFile reads the journal at path. Its errors name the file.
func ReadFile(path string) (*Journal, error) { return readFile(path, false) }

// ReadHeader reads no more than the header of a journal's first run.
func ReadHeader(path string) (Header, error) {
	j, err := readFile(path, true)
	if err != nil {
		return Header{}, err
	}
	return j.Runs[0].Header, nil
}

// List gives the paths of the journals in a folder, oldest first if [Create] or
// [Save] named them. A folder that does not exist holds none.
func List(dir string) ([]string, error) {
	entries, err := os.ReadDir(dir)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	var paths []string
	for _, e := range entries {
		if !e.IsDir() && strings.HasSuffix(e.Name(), extension) {
			paths = append(paths, filepath.Join(dir, e.Name()))
		}
	}
	return paths, err
}

func readFile(path string, headerOnly bool) (*Journal, error) {
	f, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	if info, err := f.Stat(); err == nil && info.Size() > maxFile {
		return nil, fmt.Errorf("%s: %w", path, errors.Join(errLongFile, f.Close()))
	}
	j, err := read(f, headerOnly)
	if err = errors.Join(err, f.Close()); err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return j, nil
}

func read(r io.Reader, headerOnly bool) (*Journal, error) {
	j := &Journal{}
	lines := bufio.NewScanner(r)
	lines.Buffer(nil, maxLine)
	lines.Split(linesWithEnds)
	for number := 1; (!headerOnly || len(j.Runs) == 0) && lines.Scan(); number++ {
		if j.whole > maxFile {
			return nil, errLongFile
		}
		if err := j.add(lines.Bytes(), number); err != nil {
			return nil, err
		}
	}
	switch err := lines.Err(); {
	case errors.Is(err, bufio.ErrTooLong):
		return nil, fmt.Errorf("%w: %w", ErrNotJournal, errLongLine)
	case err != nil:
		return nil, err
	case len(j.Runs) == 0:
		return nil, fmt.Errorf("%w: the file is empty", ErrNotJournal)
	}
	return j, nil
}

// linesWithEnds keeps each line's newline, by which a whole line is known.
func linesWithEnds(data []byte, atEOF bool) (advance int, token []byte, err error) {
	if i := bytes.IndexByte(data, '\n'); i >= 0 {
		return i + 1, data[:i+1], nil
	}
	if atEOF && len(data) > 0 {
		return len(data), data, nil
	}
	return 0, nil, nil
}

func (j *Journal) add(text []byte, number int) error {
	if crowded(text) {
		return fmt.Errorf("line %d: %w", number, errCrowdedLine)
	}
	var l line
	err := json.Unmarshal(bytes.TrimPrefix(text, []byte("\ufeff")), &l)
	headed := len(j.Runs) > 0 || err != nil && bytes.Contains(text, []byte(formatName))
	ended := bytes.HasSuffix(text, []byte("\n"))
	switch {
	case len(bytes.TrimSpace(text)) == 0:
	case l.Format == formatName && l.Version > Version:
		return fmt.Errorf("the journal has format version %d and this program reads up to %d: use a newer Blastune", l.Version, Version)
	case err == nil && l.Format == formatName && l.Run != nil:
		j.Runs = append(j.Runs, &Run{Header: *l.Run})
	case !headed:
		return fmt.Errorf("%w: it does not start with a run's header", ErrNotJournal)
	case len(j.Runs) == 0 && !ended:
		return errors.New("the journal is truncated inside its first line: copy it again")
	case len(j.Runs) == 0:
		return fmt.Errorf("the header in line %d is damaged (%w): repair it, or copy the journal again", number, err)
	case err != nil && !ended:
		j.Torn = true
		return nil
	case err != nil:
		return fmt.Errorf("line %d is damaged (%w): repair or delete that line", number, err)
	default:
		j.Runs[len(j.Runs)-1].add(l)
	}
	j.whole += int64(len(text))
	return nil
}
