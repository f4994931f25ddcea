package worker

import (
	"strings"

	"github.com/blastune/blastune/internal/tuning/custom"
	"github.com/blastune/blastune/internal/tuning/oracle"
	"github.com/blastune/blastune/internal/tuning/sampling"
	"github.com/blastune/blastune/kernels"
)

// Job is a variant to run on a problem.
type Job struct {
	Problem kernels.Problem
	// Variant's zero value stands for what an application would get: the first
	// usable variant of Options.Choose, or else the default.
	Variant kernels.Variant
	// Queue is the index of the queue to run on, below Options.Queues.
	Queue int
	// Best is the time to beat in seconds, or 0. A variant far above it is dropped after
	// one launch, and one well above it gets few samples.
	Best float64 `json:",omitempty"`
	// Custom is set for a user's kernel, which Problem and Variant then only name.
	Custom *custom.Job `json:",omitempty"`
}

// Status says how a job ended.
type Status string

const (
	// OK variants gave right results.
	OK Status = "ok"
	// Slow variants were right, and dropped early as far slower than the best.
	// Their time is rough.
	Slow Status = "slow"
	// Invalid variants break a constraint or do not suit the problem.
	Invalid Status = "constraint"
	// BuildFailed variants were refused by the compiler.
	BuildFailed Status = "build"
	// LaunchFailed variants were refused by the driver, or it could not time them.
	LaunchFailed Status = "launch"
	// Wrong variants gave a wrong result or wrote where they must not.
	Wrong Status = "wrong"
	// Crashed variants killed their worker or its OpenCL context.
	Crashed Status = "crash"
	// TimedOut variants did not end in time, and their worker was killed.
	TimedOut Status = "timeout"
)

// Result is the outcome of a job.
type Result struct {
	Status Status
	// Message gives the cause of any status but OK.
	Message string
	// Variant is the one that ran.
	Variant kernels.Variant `json:",omitzero"`
	// Seconds is the median time of the whole plan, and Low and High bound its 95%
	// confidence interval. They are positive if the job was timed and is OK or Slow.
	Seconds, Low, High float64
	// Samples holds the timings in seconds, in the order taken.
	Samples []float64
	// RelativeError is the largest error on full-mantissa data, as a fraction of the
	// magnitude of the terms that were summed.
	RelativeError float64
	// Cases counts the verification cases that passed.
	Cases int
	// Compile is the time in seconds that building its programs took.
	Compile float64
	// Launches counts the kernels of one run.
	Launches int
}

// Failed reports whether the job has ended without a time.
func (r Result) Failed() bool { return r.Status != "" && r.Status != OK && r.Status != Slow }

// spoilsWorker reports whether the variant may have damaged its process's memory
// or OpenCL context, for which the next one must not be blamed.
func (r Result) spoilsWorker() bool {
	return r.Status == Wrong || r.Status == Crashed || r.Status == TimedOut
}

func (r *Result) add(passed oracle.Report) {
	r.Cases, r.RelativeError = r.Cases+passed.Cases, max(r.RelativeError, passed.RelativeError)
}

func (r *Result) setSamples(samples []float64) {
	e := sampling.Median(samples)
	r.Samples, r.Seconds, r.Low, r.High = samples, e.Value, e.Low, e.High
}

// shorten keeps a compiler's log from swamping a journal.
func shorten(text string) string {
	const limit = 1000
	if len(text) <= limit {
		return text
	}
	return strings.ToValidUTF8(text[:limit], "") + "…"
}
