package measure

import (
	"github.com/blastune/blastune/internal/tuning/custom"
	"github.com/blastune/blastune/internal/tuning/worker"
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
	// Custom describes a user's kernel, which Problem and Variant then only name.
	//
	// Deprecated: Its type is internal, so applications leave it nil. They tune their
	// own kernels with packages spec and tuner.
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
	Variant kernels.Variant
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
}

func (j Job) internal() worker.Job {
	return worker.Job{Problem: j.Problem, Variant: j.Variant, Queue: j.Queue, Custom: j.Custom}
}

func internalJobs(jobs []Job) []worker.Job {
	converted := make([]worker.Job, len(jobs))
	for i, job := range jobs {
		converted[i] = job.internal()
	}
	return converted
}

func resultOf(r worker.Result) Result {
	return Result{
		Status: Status(r.Status), Message: r.Message, Variant: r.Variant, Seconds: r.Seconds, Low: r.Low, High: r.High,
		Samples: r.Samples, RelativeError: r.RelativeError, Cases: r.Cases, Compile: r.Compile,
	}
}
