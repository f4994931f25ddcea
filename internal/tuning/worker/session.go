package worker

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
	options    Options
	device     kernels.Device
	background *background
	// ahead holds the tasks that [Session.CompileAhead] has begun, by keyOf.
	ahead   map[string]*Task
	aheadMu sync.Mutex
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
	s := &Session{options: o, ahead: map[string]*Task{}}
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
		s.options.Compilers = compilersFor(s.device, o.Memory)
	}
	s.background = newBackground(&s.options, s.device)
	s.open, s.end = context.WithCancelCause(context.Background())
	return s, nil
}

// Device describes the device, with its probed capabilities.
func (s *Session) Device() kernels.Device { return s.device }

// Compilers is the number of variants that compile at once.
func (s *Session) Compilers() int { return s.options.Compilers }

// Memory is the number of bytes of the host's memory that the workers may take.
func (s *Session) Memory() int { return s.options.Memory }

// Calibrate checks the device's timer, and measures the cost of a launch.
func (s *Session) Calibrate(ctx context.Context) (Calibration, error) {
	end, err := s.do(ctx, request{Action: doCalibrate})
	return end.Calibration, err
}

// Sweep screens and times jobs, of any problems, one after another. It gives the
// results of the first few: it stops when the budget is spent or the worker is
// lost. An error is that of the first job without a result. Patience is the most
// time to spend on the samples of one job beyond the first three.
//
// Routines are timed on shared operands, and are not checked at their own shapes.
func (s *Session) Sweep(ctx context.Context, jobs []Job, budget, patience time.Duration) ([]Result, error) {
	end, err := s.do(ctx, request{Action: doSweep, Jobs: jobs, Budget: budget, Patience: patience, Shallow: true})
	return end.Results, err
}

// Mix times passes side by side, on the host's clock. A pass lists indexes into jobs,
// and enqueues them back to back as an application would; each problem has operands of
// its own. There is a result for each pass, and none if any job fails. All jobs must
// be routines that [Mixable] accepts.
func (s *Session) Mix(ctx context.Context, jobs []Job, passes [][]int, budget time.Duration) ([]Result, error) {
	end, err := s.do(ctx, request{Action: doMix, Jobs: jobs, Passes: passes, Budget: budget, Shallow: true})
	if slices.ContainsFunc(end.Results, Result.Failed) {
		return nil, err
	}
	return end.Results, err
}

// Trial verifies a variant, at a moderate shape and at the job's, and times it.
func (s *Session) Trial(ctx context.Context, job Job) (Result, error) {
	return s.single(ctx, Compile, request{Action: doTrial, Jobs: []Job{job}})
}

// Verify puts a variant through the awkward cases, and checks it at the job's shape.
func (s *Session) Verify(ctx context.Context, job Job) (Result, error) {
	return s.single(ctx, CompileAwkward, request{Action: doVerify, Jobs: []Job{job}})
}

// single runs a request of one job, unless that has failed in its compiler.
func (s *Session) single(ctx context.Context, compiled Step, r request) (_ Result, err error) {
	if r.Ahead, err = s.takeAhead(ctx, compiled, r.Jobs[0]); err != nil || r.Ahead.Failed() {
		return r.Ahead, err
	}
	if r.Action == doTrial {
		r.Ahead.Cases = 0 // the measuring worker screens for itself
	}
	end, err := s.do(ctx, r)
	if err != nil {
		return Result{}, err
	}
	return end.Results[0], nil
}

// Rounds times jobs of one problem side by side, as timing.Interleave does. Each is
// screened first and, unless shallow is set, checked at its own shape. The results
// follow the order of the jobs.
func (s *Session) Rounds(ctx context.Context, jobs []Job, budget time.Duration, shallow bool) ([]Result, error) {
	if len(jobs) == 0 {
		return nil, nil
	}
	if i := slices.IndexFunc(jobs, func(j Job) bool { return j.Problem != jobs[0].Problem }); i >= 0 {
		return nil, fmt.Errorf("cannot time %s beside %s: give the jobs one problem", jobs[i].Problem, jobs[0].Problem)
	}
	end, err := s.do(ctx, request{Action: doRounds, Jobs: jobs, Budget: budget, Shallow: shallow})
	results := end.Results
	if err != nil || len(jobs) == 1 || !slices.ContainsFunc(results, Result.spoilsWorker) {
		return results, err
	}
	// One of them has spoilt the worker for all. Find it, and time the others again.
	var survivors []Job
	var places []int
	for i, job := range jobs {
		alone, err := s.Rounds(ctx, []Job{job}, 0, shallow)
		if err != nil {
			return nil, err
		}
		if results[i] = alone[0]; !alone[0].Failed() {
			survivors, places = append(survivors, job), append(places, i)
		}
	}
	if len(survivors) == len(jobs) {
		return results, nil
	}
	again, err := s.Rounds(ctx, survivors, budget, shallow)
	for i, r := range again {
		results[places[i]] = r
	}
	return results, err
}

// do runs a request in the measuring worker.
func (s *Session) do(ctx context.Context, r request) (reply, error) {
	for _, job := range r.Jobs {
		if err := s.admit(job); err != nil {
			return reply{}, err
		}
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if err := errors.Join(context.Cause(s.open), context.Cause(ctx)); err != nil {
		return reply{}, err
	}
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	defer context.AfterFunc(s.open, func() { cancel(ErrClosed) })()
	if s.device.CPU && r.Action != doVerify {
		defer s.background.resume()
		if err := s.background.pause(ctx); err != nil {
			return reply{}, err
		}
	}
	return s.worker.do(ctx, r)
}

func (s *Session) admit(job Job) error {
	switch {
	case job.Queue < 0 || job.Queue >= s.options.Queues:
		return fmt.Errorf("no queue %d: the session has %d", job.Queue, s.options.Queues)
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
	s.background.close()
	s.worker.stop()
	return os.RemoveAll(s.temporary)
}
