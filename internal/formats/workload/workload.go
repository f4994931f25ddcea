package workload

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"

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
	// Notes says what in the file was left out.
	Notes []string
}

// Load reads a trace or a table of up to 4 MiB. Its errors name the file.
func Load(path string) (*Workload, error) {
	f, err := os.Open(path)
	if err != nil {
		return nil, fmt.Errorf("workload: %w", err)
	}
	defer f.Close()
	w, err := read(f)
	if err != nil {
		return nil, fmt.Errorf("workload %s: %w", path, err)
	}
	return w, nil
}

func read(r io.Reader) (*Workload, error) {
	data, err := textfile.ReadAll(r, maxSize)
	if err != nil {
		return nil, err
	}
	w := &Workload{Calls: map[kernels.Problem]float64{}}
	if bytes.HasPrefix(bytes.TrimSpace(data), []byte("{")) {
		err = w.addTrace(data)
	} else {
		err = w.addTable(string(data))
	}
	if err == nil && len(w.Problems) == 0 {
		err = errors.New("it holds no call with work to do: " + layout)
	}
	return w, err
}

const layout = "write a header such as op,precision,shape,count and rows such as gemm,f32,512x512x512,100"

func (w *Workload) addTrace(data []byte) error {
	t, err := trace.Read(bytes.NewReader(data))
	if err != nil {
		return err
	}
	for _, call := range t.Calls {
		if err := w.add(call.Problem, float64(call.Count)); err != nil {
			return err
		}
	}
	if t.Dropped > 0 {
		w.Notes = append(w.Notes, fmt.Sprintf("%d calls did not fit into the trace, and are not tuned for", t.Dropped))
	}
	return nil
}

func (w *Workload) add(p kernels.Problem, calls float64) error {
	if err := p.Validate(); err != nil {
		return err
	}
	if empty := selection.NothingToTime(p) != nil; calls <= 0 || empty {
		return nil
	}
	if w.Calls[p] == 0 {
		w.Problems = append(w.Problems, p)
	}
	w.Calls[p] += calls
	return nil
}
