package warm

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"time"

	"github.com/blastune/blastune/cl"
	"github.com/blastune/blastune/cmd/tune/internal/profile"
	"github.com/blastune/blastune/internal/fsutil/home"
	"github.com/blastune/blastune/internal/kernel/plan"
	"github.com/blastune/blastune/internal/runtime/engine"
	"github.com/blastune/blastune/internal/text/table"
	"github.com/blastune/blastune/kernels"
)

// Result is the outcome for one problem.
type Result struct {
	Device  string          `json:"device"`
	Problem kernels.Problem `json:"problem"`
	Variant kernels.Variant `json:"variant"`
	Seconds float64         `json:"seconds"`
	Failure string          `json:"failure,omitempty"`
}

// Tuned lists the problems that the device's profiles have usable entries for.
func Tuned(d *profile.Device) []kernels.Problem {
	var problems []kernels.Problem
	for _, contents := range d.Show() {
		for _, e := range contents.Entries {
			if e.SourceHash == "" && e.Skipped == "" && d.Device().Supports(e.Problem) == nil && !slices.Contains(problems, e.Problem) {
				problems = append(problems, e.Problem)
			}
		}
	}
	return problems
}

// CacheDir gives the cache's folder, or an error if nothing can be stored there.
func CacheDir() (string, error) {
	dir, err := home.Cache()
	if err != nil {
		return "", err
	}
	var probe *os.File
	if err = os.MkdirAll(dir, 0o755); err == nil {
		probe, err = os.CreateTemp(dir, ".tmp-*")
	}
	if err != nil {
		return "", fmt.Errorf("the cache cannot be written (set BLASTUNE_HOME to a writable folder): %w", err)
	}
	return dir, errors.Join(probe.Close(), os.Remove(probe.Name()))
}

// Run caches the programs that serve the problems, and prints a line for each to
// progress. A problem that fails does not stop the others.
func Run(ctx context.Context, d *profile.Device, problems []kernels.Problem, progress io.Writer) ([]Result, error) {
	var results []Result
	for i, p := range problems {
		if err := ctx.Err(); err != nil {
			return results, err
		}
		fmt.Fprintf(progress, "%d/%d %s\n", i+1, len(problems), p)
		r, start := Result{Device: d.Device().Name, Problem: p}, time.Now()
		prepared, err := d.Plan(p)
		if err == nil {
			r.Variant = prepared.Variant
			// A CPU driver makes machine code only when a kernel runs.
			if d.Device().CPU {
				err = runOnZeros(d.Engine, prepared, p)
			}
		}
		if err != nil {
			r.Failure = err.Error()
		}
		r.Seconds = time.Since(start).Seconds()
		results = append(results, r)
	}
	return results, nil
}

func runOnZeros(e *engine.Engine, prepared *engine.Prepared, p kernels.Problem) error {
	call, layouts := engine.Call{Problem: p, Scalars: [plan.MaxScalars]complex128{1}}, plan.Dense(p).Layouts
	for i, o := range p.Operands() {
		size := max(o.Rows*o.Cols, 1) * max(p.Batch, 1) * o.Size
		buffer, err := e.Queue().Context().NewBuffer(cl.ReadWrite, size)
		if err != nil {
			return err
		}
		defer buffer.Release()
		if err := e.Queue().Fill(buffer, 0, size, make([]byte, o.Size), nil, nil); err != nil {
			return err
		}
		call.Operands[i] = engine.Operand{Buffer: buffer, Size: o.Size, Stride: layouts[i].Stride, BatchStride: layouts[i].BatchStride}
	}
	defer e.Settle()
	return errors.Join(e.Run(prepared, &call, engine.Sync{}), e.Queue().Finish())
}

// Write prints results as a table.
func Write(w io.Writer, results []Result) error {
	rows := [][]string{{"device", "problem", "took", "variant"}}
	for _, r := range results {
		outcome := r.Variant.String()
		if r.Failure != "" {
			outcome = "failed: " + r.Failure
		}
		rows = append(rows, []string{r.Device, r.Problem.String(), table.Seconds(r.Seconds), outcome})
	}
	return table.Write(w, rows)
}

// Err reports how many of the results are failures.
func Err(results []Result) error {
	failed := slices.DeleteFunc(slices.Clone(results), func(r Result) bool { return r.Failure == "" })
	if len(failed) == 0 {
		return nil
	}
	return fmt.Errorf("%d of %d problems failed, first %s: %s", len(failed), len(results), failed[0].Problem, failed[0].Failure)
}
