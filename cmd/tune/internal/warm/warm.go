package warm

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"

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

// Run caches the programs that serve the problems, and prints a line for each to progress.
// A problem that fails does not stop the others. A cache that cannot be written does.
func Run(ctx context.Context, d *profile.Device, problems []kernels.Problem, progress io.Writer) ([]Result, error) {
	requests := make([]plan.Request, len(problems))
	for i, p := range problems {
		requests[i] = d.Dense(p)
	}
	ctx, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	results, done := make([]Result, len(problems)), 0
	err := d.CompileAll(ctx, requests, func(c engine.Compiled) {
		r := &results[c.Index]
		*r = Result{Device: d.Device().Name, Problem: problems[c.Index], Seconds: c.Took.Seconds()}
		if c.Err != nil {
			r.Failure = c.Err.Error()
		} else {
			r.Variant = c.Prepared.Variant
		}
		done++
		fmt.Fprintf(progress, "%d/%d %s\n", done, len(problems), r.Problem)
		if err := d.CacheError(); err != nil {
			stop(err)
		}
	})
	if err := cmp.Or(d.CacheError(), err); err != nil {
		return nil, err
	}
	for _, warning := range d.Warnings() {
		fmt.Fprintf(progress, "warning: %s\n", table.Plain(warning.Error()))
	}
	return results, nil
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
