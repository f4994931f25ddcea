package measure

import (
	"context"
	"time"

	"github.com/blastune/blastune/internal/tuning/worker"
	"github.com/blastune/blastune/kernels"
)

// WorkerMain must be the first call in the main function, or TestMain, of a program
// that opens sessions without naming a worker. In a worker it never returns.
func WorkerMain() { worker.Main() }

// Session measures on one device. Its methods may be called from many
// goroutines; jobs run one at a time.
//
// A variant's failure is a [Result], never an error. An error means that the
// context ended, or that no variant could run: no worker starts, or the problem
// does not fit the device. The session stays usable after either.
type Session struct {
	workers *worker.Session
}

// ErrClosed is the error of a job that a session's Close has ended or preceded.
var ErrClosed = worker.ErrClosed

// Open starts a worker on the device.
func Open(ctx context.Context, o Options) (*Session, error) {
	workers, err := worker.Open(ctx, worker.Options{
		Device: o.Device, Worker: o.Worker, Compilers: o.Compilers, CacheDir: o.CacheDir, Cold: o.Cold,
		Queues: o.Queues, OutOfOrder: o.OutOfOrder, Timeout: o.Timeout, Choose: o.Choose,
	})
	if err != nil {
		return nil, err
	}
	return &Session{workers: workers}, nil
}

// Device describes the device, with its probed capabilities.
func (s *Session) Device() kernels.Device { return s.workers.Device() }

// Compilers is the number of worker processes that the machine can run at once.
func (s *Session) Compilers() int { return s.workers.Compilers() }

// Trial verifies a variant, at a moderate shape and at the job's, and times it.
// Best is the time to beat in seconds, or 0: a variant far above it is dropped
// after one launch, and one well above it gets few samples.
func (s *Session) Trial(ctx context.Context, job Job, best float64) (Result, error) {
	j := job.internal()
	j.Best = best
	r, err := s.workers.Trial(ctx, j)
	return resultOf(r), err
}

// Verify puts a variant through the awkward cases, and checks it at the job's
// shape. A winner must pass before it enters a profile.
func (s *Session) Verify(ctx context.Context, job Job) (Result, error) {
	r, err := s.workers.Verify(ctx, job.internal())
	return resultOf(r), err
}

// Rounds times jobs of one problem side by side: each round gives one sample of each,
// in a shuffled order, so that drift hits all alike. It ends when the budget is spent,
// but not before six rounds, or four of a job that has taken over a second. Jobs are
// verified first, as in a trial. The results follow the order of the jobs.
func (s *Session) Rounds(ctx context.Context, jobs []Job, budget time.Duration) ([]Result, error) {
	timed, err := s.workers.Rounds(ctx, internalJobs(jobs), budget, false)
	var results []Result
	for _, r := range timed {
		results = append(results, resultOf(r))
	}
	return results, err
}

// Close ends the workers, also those that are at a job.
func (s *Session) Close() error { return s.workers.Close() }

// Compile starts building, in order and in the background, what [Session.Trial]
// will need. On a CPU device a timing waits until all compiles have ended.
//
// Deprecated: Trial compiles what it needs. To search many variants, use package
// tuner, which takes a caller's own strategy and compiles in parallel.
func (s *Session) Compile(jobs ...Job) { s.workers.CompileAhead(worker.Compile, internalJobs(jobs)...) }

// CompileCases is like Compile, for what [Session.Verify] will need.
//
// Deprecated: Verify compiles what it needs.
func (s *Session) CompileCases(jobs ...Job) {
	s.workers.CompileAhead(worker.CompileAwkward, internalJobs(jobs)...)
}

// Ready reports whether a trial of the job would find its compile ended, or never begun.
//
// Deprecated: It is of use only with [Session.Compile].
func (s *Session) Ready(job Job) bool { return s.workers.Ready(job.internal()) }

// Discard abandons the compiles that have not ended.
//
// Deprecated: It is of use only with [Session.Compile].
func (s *Session) Discard() { s.workers.Discard() }
