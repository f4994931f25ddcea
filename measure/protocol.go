package measure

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
const protocolVersion = 2

// build must be the same in a session and its workers, or they would mean
// different kernels by one variant.
func build() string {
	hash := sha256.New()
	for _, f := range registry.All() {
		fmt.Fprintln(hash, f.Name, f.Version)
	}
	return fmt.Sprintf("%s (protocol %d, kernels %.4x)", version.String(), protocolVersion, hash.Sum(nil))
}

// action is what a request asks for.
type action string

const (
	// doOpen comes first, and once.
	doOpen action = "open"
	// doCompile and doCompileCases build what doTrial and doVerify will need.
	doCompile      action = "compile"
	doCompileCases action = "compile-cases"
	doTrial        action = "trial"
	doRounds       action = "rounds"
	doVerify       action = "verify"
	// doAnswer replies to a message's Ask or Fetch.
	doAnswer action = "answer"
)

type request struct {
	Action   action
	Settings settings `json:",omitzero"`
	Jobs     []Job    `json:",omitempty"`
	// Ahead is what a compiler has found of the job, if it passed there.
	Ahead    Result            `json:",omitzero"`
	Best     float64           `json:",omitempty"`
	Budget   time.Duration     `json:",omitempty"`
	Variants []kernels.Variant `json:",omitempty"`
	Content  []byte            `json:",omitempty"`
}

// settings are the options that a worker needs.
type settings struct {
	Device, Queues   int
	CacheDir         string
	Cold, OutOfOrder bool
}

type message struct {
	Build string `json:",omitempty"`
	// Stage says what the worker does from now on.
	Stage *stage `json:",omitempty"`
	// Ask wants the variants that Options.Choose lists for a problem.
	Ask *kernels.Problem `json:",omitempty"`
	// Fetch wants data of a user's kernel.
	Fetch *custom.Part `json:",omitempty"`
	End   *reply       `json:",omitempty"`
}

// stage is a step of a job. A worker that stays silent for longer than Limit is killed.
type stage struct {
	Doing string
	Limit time.Duration
}

type reply struct {
	// Device answers doOpen.
	Device kernels.Device `json:",omitzero"`
	// Results has one element for each job.
	Results []Result `json:",omitempty"`
	// Error is a failure that is no variant's fault.
	Error string `json:",omitempty"`
}
