package worker

import (
	"context"
	"fmt"
)

// This file serves the deprecated scheduling methods of package measure.

func keyOf(step Step, job Job) string { return fmt.Sprint(step, job.Problem, job.Variant) }

// CompileAhead starts [Compile] for a later [Session.Trial] of each job, or
// [CompileAwkward] for a later [Session.Verify].
func (s *Session) CompileAhead(step Step, jobs ...Job) {
	s.aheadMu.Lock()
	defer s.aheadMu.Unlock()
	for _, job := range jobs {
		if key := keyOf(step, job); s.ahead[key] == nil {
			s.ahead[key] = &Task{Step: step, Job: job, private: true}
			s.Submit(s.ahead[key])
		}
	}
}

// Ready reports whether a trial of the job would find its compile ended, or never begun.
func (s *Session) Ready(job Job) bool {
	t := s.findAhead(Compile, job)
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

func (s *Session) findAhead(step Step, job Job) *Task {
	s.aheadMu.Lock()
	defer s.aheadMu.Unlock()
	return s.ahead[keyOf(step, job)]
}

// takeAhead waits for a job's task and forgets it. Without one, or if no worker could
// take it, the result has no status, and the measuring worker compiles for itself.
func (s *Session) takeAhead(ctx context.Context, step Step, job Job) (Result, error) {
	t := s.findAhead(step, job)
	if t == nil {
		return Result{}, nil
	}
	if err := t.wait(ctx); err != nil {
		return Result{}, err
	}
	s.aheadMu.Lock()
	defer s.aheadMu.Unlock()
	delete(s.ahead, keyOf(step, job))
	return t.Result, nil
}
