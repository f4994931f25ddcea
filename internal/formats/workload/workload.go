package workload

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"

	"github.com/blastune/blastune/internal/fsutil/textfile"
	"github.com/blastune/blastune/internal/runtime/trace"
	"github.com/blastune/blastune/internal/tuning/selection"
	"github.com/blastune/blastune/kernels"
)

// maxSize holds some 100,000 rows.
const maxSize = 4 << 20

// Workload is the problems of an application.
type Workload struct {
	// Problems lists each once, in the order of the file.
	Problems []kernels.Problem
	Calls    map[kernels.Problem]float64
	// Notes says what in the file was left out or assumed.
	Notes []string
}

// Defaults fills in what the rows of a table leave out. A trace leaves nothing out.
type Defaults struct {
	// Precisions is nil for f32. With several, a row stands for a call in each.
	Precisions []kernels.Precision
	// Math is for the rows that can run in it.
	Math kernels.Math
}

// DefaultsOf reads --precision and --math.
func DefaultsOf(flags *selection.Flags) (d Defaults, err error) {
	for _, text := range flags.Precisions {
		p, err := kernels.ParsePrecision(text)
		if err != nil {
			return d, err
		}
		d.Precisions = selection.Distinct(append(d.Precisions, p))
	}
	d.Math, err = kernels.ParseMath(flags.Math)
	return d, err
}

// Load reads a trace or a table of up to 4 MiB. Its errors name the file.
func Load(path string, defaults Defaults) (*Workload, error) {
	f, err := os.Open(path)
	if err != nil {
		return nil, fmt.Errorf("workload: %w", err)
	}
	defer f.Close()
	w, err := read(f, defaults)
	if err != nil {
		return nil, fmt.Errorf("workload %s: %w", path, err)
	}
	return w, nil
}

// reader builds a workload from one file.
type reader struct {
	Workload
	defaults Defaults
	// usedPrecision and usedMath are set once a row has taken that default.
	usedPrecision, usedMath bool
	// empty counts the rows that have no work.
	empty int
}

func read(file io.Reader, defaults Defaults) (*Workload, error) {
	data, err := textfile.ReadAll(file, maxSize)
	if _, binary := errors.AsType[*textfile.NotTextError](err); binary {
		return nil, fmt.Errorf("%w: save the table as CSV", err)
	} else if err != nil {
		return nil, err
	}
	r := &reader{Workload: Workload{Calls: map[kernels.Problem]float64{}}, defaults: defaults}
	if bytes.HasPrefix(bytes.TrimSpace(data), []byte("{")) || bytes.Contains(data, []byte(`"blastune_trace"`)) {
		err = r.addTrace(data)
	} else {
		err = r.addTable(string(data))
	}
	if err != nil {
		return nil, err
	}
	if len(r.Problems) == 0 {
		return nil, errors.New("it holds no call with work to do: " + howToWrite)
	}
	if r.empty > 0 {
		r.note("rows left out because their count or a size is 0: %d", r.empty)
	}
	if len(defaults.Precisions) > 0 && !r.usedPrecision {
		r.note("--precision has no effect: every call names its own")
	}
	if defaults.Math != kernels.Strict && !r.usedMath {
		r.note("--math has no effect: it is for rows of gemm in f32 that name no math mode")
	}
	return &r.Workload, nil
}

const howToWrite = "write a header such as op,precision,shape,count and rows such as gemm,f32,512x512x512,100"

// note adds a note, unless the workload has it or has more than anyone would read.
func (r *reader) note(format string, args ...any) {
	const maxNotes = 20
	if text := fmt.Sprintf(format, args...); len(r.Notes) < maxNotes && !slices.Contains(r.Notes, text) {
		r.Notes = append(r.Notes, text)
	}
}

func (r *reader) addTrace(data []byte) error {
	t, err := trace.Read(bytes.NewReader(data))
	if err != nil {
		return err
	}
	if err := refuseUnknownFields(data); err != nil {
		return err
	}
	for _, call := range t.Calls {
		r.add(call.Problem, float64(call.Count))
	}
	if t.Dropped > 0 {
		r.note("%d calls did not fit into the trace, and are left out", t.Dropped)
	}
	return nil
}

// refuseUnknownFields takes a valid trace. A field that was added to a call, by hand or by
// a later version, may change its problem.
func refuseUnknownFields(data []byte) error {
	var file struct{ Calls []json.RawMessage }
	if err := json.Unmarshal(data, &file); err != nil {
		return err
	}
	for i, raw := range file.Calls {
		decoder := json.NewDecoder(bytes.NewReader(raw))
		decoder.DisallowUnknownFields()
		if err := decoder.Decode(new(trace.Call)); err != nil {
			return fmt.Errorf("call %d: %w, which may change the problem: delete it, or upgrade Blastune", i+1, err)
		}
	}
	return nil
}

// add takes a valid problem.
func (r *reader) add(p kernels.Problem, calls float64) {
	if calls <= 0 || selection.NothingToTime(p) != nil {
		r.empty++
		return
	}
	if r.Calls[p] == 0 {
		r.Problems = append(r.Problems, p)
	}
	r.Calls[p] += calls
}
