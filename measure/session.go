package measure

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"sync"
	"time"

	"github.com/blastune/blastune/kernels"
)

// Session measures on one device. Its methods may be called from many
// goroutines; jobs run one at a time.
//
// A variant's failure is a [Result], never an error. An error means that the
// context ended, or that no variant could run: no worker starts, or the problem
// does not fit the device. The session stays usable after either.
type Session struct {
	options   Options
	device    kernels.Device
	compilers *compilers
	// temporary is a cache folder to remove at the end.
	temporary string
	// open ends at Close.
	open context.Context
	end  context.CancelCauseFunc

	mu     sync.Mutex
	worker *client
}

// ErrClosed is the error of a job that a session's Close has ended or preceded.
var ErrClosed = errors.New("the measuring session is closed")

// Open starts a worker on the device.
func Open(ctx context.Context, o Options) (_ *Session, err error) {
	if err := o.complete(); err != nil {
		return nil, err
	}
	s := &Session{options: o}
	if o.CacheDir == "" {
		if s.temporary, err = os.MkdirTemp("", "blastune-cache-"); err != nil {
			return nil, fmt.Errorf("no folder for program binaries: %w", err)
		}
		s.options.CacheDir = s.temporary
	}
	s.worker = &client{options: &s.options}
	if err := s.worker.start(ctx); err != nil {
		return nil, errors.Join(err, os.RemoveAll(s.temporary))
	}
	if s.device = s.worker.device; o.Compilers <= 0 {
		s.options.Compilers = compilersFor(s.device)
	}
	s.compilers = newCompilers(&s.options)
	s.open, s.end = context.WithCancelCause(context.Background())
	return s, nil
}

// Device describes the device, with its probed capabilities.
func (s *Session) Device() kernels.Device { return s.device }

// Compilers is the number of variants that compile at once.
func (s *Session) Compilers() int { return s.options.Compilers }

// Compile starts building, in order and in the background, what [Session.Trial]
// will need. On a CPU device a timing waits until all compiles have ended, so add
// jobs in batches there.
func (s *Session) Compile(jobs ...Job) { s.compilers.add(doCompile, jobs) }

// CompileCases is like Compile, for what [Session.Verify] will need.
func (s *Session) CompileCases(jobs ...Job) { s.compilers.add(doCompileCases, jobs) }

// Ready reports whether a trial of the job would find its compile ended, or never begun.
func (s *Session) Ready(job Job) bool {
	t := s.compilers.find(doCompile, job)
	if t == nil {
		return true
	}
	select {
	case <-t.done:
		return true
	default:
		return false
	}
}

// Discard abandons the compiles that have not ended.
func (s *Session) Discard() { s.compilers.discard() }

// Trial verifies a variant, at a moderate shape and at the job's, and times it.
// Best is the time to beat in seconds, or 0: a variant far above it is dropped
// after one launch, and one well above it gets few samples.
func (s *Session) Trial(ctx context.Context, job Job, best float64) (Result, error) {
	return s.single(ctx, doCompile, request{Action: doTrial, Jobs: []Job{job}, Best: best})
}

// Verify puts a variant through the awkward cases, and checks it at the job's
// shape. A winner must pass before it enters a profile.
func (s *Session) Verify(ctx context.Context, job Job) (Result, error) {
	return s.single(ctx, doCompileCases, request{Action: doVerify, Jobs: []Job{job}})
}

// single runs a request of one job, unless that has failed in its compiler.
func (s *Session) single(ctx context.Context, compiled action, r request) (_ Result, err error) {
	if r.Ahead, err = s.compilers.take(ctx, compiled, r.Jobs[0]); err != nil || r.Ahead.failed() {
		return r.Ahead, err
	}
	results, err := s.do(ctx, r)
	if err != nil {
		return Result{}, err
	}
	return results[0], nil
}

// Rounds times jobs of one problem side by side: each round takes one sample of
// each, in a turning order, so that drift hits all alike. It ends when every
// interval is tight or the budget is spent, but not before six rounds. Jobs are
// verified first, as in a trial. The results follow the order of the jobs.
func (s *Session) Rounds(ctx context.Context, jobs []Job, budget time.Duration) ([]Result, error) {
	if len(jobs) == 0 {
		return nil, nil
	}
	results, err := s.do(ctx, request{Action: doRounds, Jobs: jobs, Budget: budget})
	if err != nil || len(jobs) == 1 || !slices.ContainsFunc(results, Result.spoilsWorker) {
		return results, err
	}
	// One of them has spoilt the worker for all. Find it, and time the others again.
	var survivors []Job
	var places []int
	for i, job := range jobs {
		alone, err := s.Rounds(ctx, []Job{job}, 0)
		if err != nil {
			return nil, err
		}
		if results[i] = alone[0]; !alone[0].failed() {
			survivors, places = append(survivors, job), append(places, i)
		}
	}
	if len(survivors) == len(jobs) {
		return results, nil
	}
	again, err := s.Rounds(ctx, survivors, budget)
	for i, r := range again {
		results[places[i]] = r
	}
	return results, err
}

// do runs a request in the measuring worker.
func (s *Session) do(ctx context.Context, r request) ([]Result, error) {
	for _, job := range r.Jobs {
		if err := s.admit(job, r.Jobs[0]); err != nil {
			return nil, err
		}
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if err := errors.Join(context.Cause(s.open), context.Cause(ctx)); err != nil {
		return nil, err
	}
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	defer context.AfterFunc(s.open, func() { cancel(ErrClosed) })()
	if s.device.CPU && r.Action != doVerify {
		defer s.compilers.resume()
		if err := s.compilers.pause(ctx); err != nil {
			return nil, err
		}
	}
	return s.worker.do(ctx, r)
}

func (s *Session) admit(job, first Job) error {
	switch {
	case job.Queue < 0 || job.Queue >= s.options.Queues:
		return fmt.Errorf("no queue %d: the session has %d", job.Queue, s.options.Queues)
	case job.Problem != first.Problem:
		return fmt.Errorf("cannot time %s beside %s: give the jobs one problem", job.Problem, first.Problem)
	case job.Custom != nil:
		return nil
	}
	if err := job.Problem.Validate(); err != nil {
		return err
	}
	return s.device.Supports(job.Problem)
}

// Close ends the workers, also those that are at a job.
func (s *Session) Close() error {
	s.end(ErrClosed)
	s.mu.Lock()
	defer s.mu.Unlock()
	s.compilers.close()
	s.worker.stop()
	return os.RemoveAll(s.temporary)
}
