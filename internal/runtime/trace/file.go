package trace

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"math"
	"os"
	"slices"
	"strings"

	"github.com/blastune/blastune/internal/fsutil/textfile"
	"github.com/blastune/blastune/kernels"
)

const (
	formatVersion = 1
	// maxCalls bounds the distinct problems, in a file and in memory.
	maxCalls    = 10_000
	maxFileSize = 4 << 20
)

// ErrNotTrace marks a file that is not a trace at all, as opposed to a damaged one.
var ErrNotTrace = errors.New("not a Blastune trace")

// Call is a problem with the number of times that it was called.
type Call struct {
	kernels.Problem
	Count int64 `json:"count"`
}

// Trace lists each problem once, the most frequent first.
type Trace struct {
	Calls []Call
	// Dropped counts the calls of problems that no longer fitted.
	Dropped int64
}

// Load reads the trace at path. Its errors name the file.
func Load(path string) (*Trace, error) {
	f, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer f.Close()
	t, err := Read(f)
	if err != nil {
		return nil, fmt.Errorf("trace %s: %w", path, err)
	}
	return t, nil
}

// Read reads a trace of at most 4 MiB and 10,000 problems. An empty file is an empty trace.
func Read(r io.Reader) (*Trace, error) {
	data, err := textfile.ReadAll(r, maxFileSize)
	_, tooLarge := errors.AsType[*textfile.TooLargeError](err)
	switch {
	case errors.As(err, new(*textfile.NotTextError)):
		return nil, ErrNotTrace
	case err != nil && !tooLarge:
		return nil, err
	case len(data) == 0:
		return &Trace{}, nil
	case !bytes.Contains(data, []byte(`"blastune_trace"`)):
		return nil, ErrNotTrace
	case tooLarge:
		return nil, damaged(err)
	}
	var file struct {
		Version int             `json:"blastune_trace"`
		Dropped int64           `json:"dropped"`
		Calls   json.RawMessage `json:"calls"`
	}
	if err := json.Unmarshal(data, &file); err != nil {
		return nil, damaged(err)
	}
	if file.Version < 1 {
		return nil, damaged(errors.New("it has no format version"))
	}
	if file.Version > formatVersion {
		return nil, fmt.Errorf("it has format version %d and this Blastune reads %d: upgrade Blastune", file.Version, formatVersion)
	}
	calls, err := readCalls(file.Calls)
	if err != nil {
		return nil, damaged(err)
	}
	t := &Trace{Dropped: max(file.Dropped, 0)}
	t.add(calls)
	return t, nil
}

func damaged(err error) error { return fmt.Errorf("%w; delete the trace and record it again", err) }

func readCalls(list json.RawMessage) ([]Call, error) {
	decoder := json.NewDecoder(bytes.NewReader(list))
	if token, err := decoder.Token(); err != nil || token != json.Delim('[') {
		return nil, errors.New(`it has no list of "calls"`)
	}
	var calls []Call
	for decoder.More() {
		if len(calls) == maxCalls {
			return nil, fmt.Errorf("it has more than %d calls", maxCalls)
		}
		var c Call
		err := decoder.Decode(&c)
		if err == nil {
			err = c.Validate()
		}
		if err == nil && c.Count < 1 {
			err = errors.New(`its "count" is not positive`)
		}
		if err != nil {
			return nil, fmt.Errorf("call %d: %w", len(calls)+1, err)
		}
		calls = append(calls, c)
	}
	return calls, nil
}

// add sums calls into the trace.
func (t *Trace) add(calls []Call) {
	index := make(map[kernels.Problem]int, len(t.Calls))
	for i, c := range t.Calls {
		index[c.Problem] = i
	}
	for _, c := range calls {
		if i, ok := index[c.Problem]; ok {
			t.Calls[i].Count = sum(t.Calls[i].Count, c.Count)
		} else if len(t.Calls) < maxCalls {
			index[c.Problem] = len(t.Calls)
			t.Calls = append(t.Calls, c)
		} else {
			t.Dropped = sum(t.Dropped, c.Count)
		}
	}
	slices.SortStableFunc(t.Calls, func(a, b Call) int { return cmp.Compare(b.Count, a.Count) })
}

// sum saturates.
func sum(a, b int64) int64 { return a + min(b, math.MaxInt64-a) }

// encode writes one call on each line.
func (t *Trace) encode() ([]byte, error) {
	lines := make([]string, len(t.Calls))
	for i, c := range t.Calls {
		line, err := json.Marshal(c)
		if err != nil {
			return nil, err
		}
		lines[i] = string(line)
	}
	return fmt.Appendf(nil, "{\n\"blastune_trace\": %d,\n\"dropped\": %d,\n\"calls\": [\n%s\n]\n}\n",
		formatVersion, t.Dropped, strings.Join(lines, ",\n")), nil
}
