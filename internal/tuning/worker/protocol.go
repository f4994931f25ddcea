package worker

import (
	"crypto/sha256"
	"fmt"
	"time"

	"github.com/blastune/blastune/internal/kernel/registry"
	"github.com/blastune/blastune/internal/tuning/custom"
	"github.com/blastune/blastune/internal/version"
	"github.com/blastune/blastune/kernels"
)

// A session and a worker exchange JSON values, one a line. The worker starts with
// a message that names its build. It then answers each request with messages, of
// which the last has End set.

// protocolVersion rises with every change of the types in this file.
const protocolVersion = 3

// build must be the same in a session and its workers, or they would mean
// different kernels by one variant.
func build() string {
	hash := sha256.New()
	for _, f := range registry.All() {
		fmt.Fprintln(hash, f.Name, f.Version)
	}
	return fmt.Sprintf("%s (protocol %d, kernels %.4x)", version.String(), protocolVersion, hash.Sum(nil))
}

// action is what a request asks for: one of these, or a [Step].
type action string

const (
	// doOpen comes first, and once.
	doOpen      action = "open"
	doCalibrate action = "calibrate"
	doTrial     action = "trial"
	doSweep     action = "sweep"
	doRounds    action = "rounds"
	doMix       action = "mix"
	doVerify    action = "verify"
	// doAnswer replies to a message's Ask or Fetch.
	doAnswer action = "answer"
)

type request struct {
	Action   action
	Settings settings `json:",omitzero"`
	Jobs     []Job    `json:",omitempty"`
	// Ahead is what a compiler has found of the job, if it passed there.
	Ahead Result `json:",omitzero"`
	// Budget is the time for the whole request, and Patience that for one job's samples.
	Budget, Patience time.Duration `json:",omitempty"`
	// Shallow leaves out the check at the job's own shape.
	Shallow bool `json:",omitempty"`
	// Passes lists, for doMix, sequences of indexes into Jobs.
	Passes   [][]int           `json:",omitempty"`
	Variants []kernels.Variant `json:",omitempty"`
	Content  []byte            `json:",omitempty"`
}

// settings are the options that a worker needs.
type settings struct {
	Device, Queues   int
	CacheDir         string
	Cold, OutOfOrder bool
	// Memory is the number of bytes of the host's memory that operands may take.
	Memory int
}

type message struct {
	Build string `json:",omitempty"`
	// Stage says what the worker does from now on.
	Stage *stage `json:",omitempty"`
	// Ask wants the variants that Options.Choose lists for a problem.
	Ask *kernels.Problem `json:",omitempty"`
	// Fetch wants data of a user's kernel.
	Fetch *custom.Part `json:",omitempty"`
	// Result is that of a sweep's next job. Each is sent as it ends, so that a worker that
	// dies loses no other, and the session knows which job killed it.
	Result *Result `json:",omitempty"`
	End    *reply  `json:",omitempty"`
}

// stage is a step of a job. A worker that stays silent for longer than Limit is killed.
type stage struct {
	Doing string
	Limit time.Duration
}

type reply struct {
	// Device answers doOpen.
	Device kernels.Device `json:",omitzero"`
	// Calibration answers doCalibrate.
	Calibration Calibration `json:",omitzero"`
	// Results has one element for each job, or for each pass of a mix.
	Results []Result `json:",omitempty"`
	// Full is set if the worker holds so many programs that it should be replaced.
	Full bool `json:",omitempty"`
	// Error is a failure that is no variant's fault.
	Error string `json:",omitempty"`
}
