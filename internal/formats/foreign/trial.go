package foreign

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"strings"
	"time"

	"gonum.org/v1/gonum/floats"

	"github.com/blastune/blastune/kernels"
	"github.com/blastune/blastune/results"
)

const millisecond = 1e-3

// failedTime is what old versions of Kernel Tuner record for a failure.
const failedTime = 1e20

// trial is what became of one configuration, in the file's unit of time.
type trial struct {
	time, compile float64
	samples       []float64
	// unit, if not 0, replaces the file's unit for time alone. It is in seconds.
	unit float64
	// score is the value of an objective other than time.
	score float64
	// failure is the cause in the other tool's words, or empty.
	failure string
}

func (t *trial) timed() bool { return t.failure == "" && t.time > 0 && t.time < failedTime }

func (t *trial) result(unit float64) results.Trial {
	r := results.Trial{Status: results.OK, Compile: min(max(0, t.compile), failedTime) * unit}
	seconds := t.time * cmp.Or(t.unit, unit)
	if !t.timed() || seconds <= 0 {
		r.Status, r.Message = statusOf(t.failure), cmp.Or(t.failure, "no valid time")
		return r
	}
	r.Time.Median = seconds
	if len(t.samples) > 0 && floats.Min(t.samples) >= 0 && floats.Max(t.samples) < failedTime {
		// Samples in another unit than the file states would give a false interval.
		if floats.Scale(unit, t.samples); liesNear(seconds, t.samples) {
			r.Time.Samples = t.samples
		}
	}
	return r
}

// statusOf reads Kernel Tuner's and T4's names for failures.
func statusOf(failure string) results.Status {
	says := func(word string) bool { return strings.Contains(strings.ToLower(failure), word) }
	switch {
	case says("compil"):
		return results.Build
	case says("constraint"), says("invalidconfig"):
		return results.Constraint
	case says("correctness"):
		return results.Wrong
	case says("timeout"):
		return results.Timeout
	}
	return results.Crash
}

// run gives the document as a journal would hold it. Wall time is not recorded
// in every format, so it is taken as the sum of compiling and running.
func (d *document) run() *results.Run {
	name := cmp.Or(d.kernel, "kernel")
	problem := kernels.Problem{Op: kernels.UserOp(name), Precision: d.precision, Shape: kernels.ShapeOf(d.size...)}
	run := &results.Run{
		Header: results.Header{Tool: string(d.format), Started: timestamp(d.started), Problems: []kernels.Problem{problem}},
		Spaces: []results.Space{{Problem: problem, Family: name, Params: d.table.params()}},
		Trials: make([]results.Trial, len(d.trials)),
	}
	run.Device.Name = cmp.Or(d.device, "unnamed device")
	elapsed := 0.0
	for i := range d.trials {
		t := d.trials[i].result(d.unit)
		elapsed += t.Compile + max(t.Time.Median, floats.Sum(t.Time.Samples))
		t.Problem, t.Variant, t.Elapsed = problem, kernels.Variant{Family: name, Config: d.table.config(i)}, elapsed
		run.Trials[i] = t
	}
	if !d.unfinished {
		run.End = &results.End{Elapsed: elapsed}
	}
	// A cache that has grown since it was last read is still the same run.
	sum := sha256.Sum256(fmt.Append(nil, d.format, problem, d.started, run.Trials[0].Variant, run.Trials[0].Time))
	run.ID = fmt.Sprintf("%x", sum[:8])
	return run
}

// timestamp reads Python's and RFC 3339 dates. Any other text gives the zero time.
func timestamp(s string) time.Time {
	t, _ := time.Parse(time.RFC3339, strings.Replace(s, " ", "T", 1))
	return t
}
