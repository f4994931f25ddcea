package worker

import (
	"context"
	"sync"
	"time"

	"github.com/blastune/blastune/kernels"
)

// Step is a kind of work that several workers can do at once.
type Step string

const (
	// Compile builds what a timing of the job needs.
	Compile Step = "compile"
	// CompileAwkward builds what CheckAwkward needs.
	CompileAwkward Step = "compile-awkward"
	// CheckAwkward is the first half of [Session.Verify]. It launches kernels, so it must
	// not overlap a timing.
	CheckAwkward Step = "check-awkward"
	// CheckOwnShape is the second half.
	CheckOwnShape Step = "check-own-shape"
)

// Task is a step for a job, done in the background.
type Task struct {
	Step Step
	Job  Job
	// Result and Err are set when the task has ended. Err is no fault of the variant.
	Result Result
	Err    error

	done chan struct{}
	// private tasks are not returned by Collect.
	private bool
}

// Submit starts a task as soon as a worker and enough memory are free. On a CPU device
// a timing waits until all tasks have ended, so submit them in batches there.
func (s *Session) Submit(t *Task) { s.background.add(t) }

// Collect returns the tasks that have ended since the last call. If there are none,
// it waits at most limit for one.
func (s *Session) Collect(ctx context.Context, limit time.Duration) []*Task {
	b := s.background
	if ended := b.takeEnded(); len(ended) > 0 || limit <= 0 {
		return ended
	}
	timeout := time.NewTimer(limit)
	defer timeout.Stop()
	select {
	case <-b.wake:
	case <-timeout.C:
	case <-ctx.Done():
	}
	return b.takeEnded()
}

// Discard abandons the tasks that have not ended. Collect will not return them.
func (s *Session) Discard() {
	s.background.discard()
	s.aheadMu.Lock()
	defer s.aheadMu.Unlock()
	clear(s.ahead)
}

// background is a pool of workers that take tasks in order. A worker starts when
// there is first a task for it.
type background struct {
	device kernels.Device
	// wake holds a token while ended is not empty.
	wake chan struct{}

	mu           sync.Mutex
	queue, ended []*Task
	running      map[*Task]context.CancelFunc
	idle         []*client
	// freeBytes is the memory that further tasks may take for their operands.
	freeBytes      int
	paused, closed bool
	working        sync.WaitGroup
}

func newBackground(o *Options, d kernels.Device) *background {
	b := &background{
		device: d, wake: make(chan struct{}, 1), running: map[*Task]context.CancelFunc{},
		freeBytes: min(o.operandMemory()/2, d.GlobalMemory/2),
	}
	for range o.Compilers {
		b.idle = append(b.idle, &client{options: o, background: !d.CPU})
	}
	return b
}

func (b *background) add(t *Task) {
	b.mu.Lock()
	defer b.mu.Unlock()
	if t.done = make(chan struct{}); b.closed {
		close(t.done)
		return
	}
	b.queue = append(b.queue, t)
	b.dispatch()
}

func (b *background) takeEnded() (ended []*Task) {
	b.mu.Lock()
	defer b.mu.Unlock()
	select {
	case <-b.wake:
	default:
	}
	ended, b.ended = b.ended, nil
	return ended
}

// dispatch hands tasks to idle workers, the most recently used first. It needs the lock.
func (b *background) dispatch() {
	for !b.paused && len(b.queue) > 0 && len(b.idle) > 0 {
		t, worker, bytes := b.queue[0], b.idle[len(b.idle)-1], 0
		if t.Step == CheckOwnShape && t.Job.Custom == nil {
			bytes = bytesToVerify(b.device, t.Job.Problem)
		}
		if bytes > max(b.freeBytes, 0) && len(b.running) > 0 {
			return
		}
		b.queue, b.idle, b.freeBytes = b.queue[1:], b.idle[:len(b.idle)-1], b.freeBytes-bytes
		ctx, cancel := context.WithCancel(context.Background())
		b.running[t] = cancel
		b.working.Go(func() {
			defer cancel()
			end, err := worker.do(ctx, request{Action: action(t.Step), Jobs: []Job{t.Job}})
			if t.Err = err; err == nil {
				t.Result = end.Results[0]
			}
			b.mu.Lock()
			defer b.mu.Unlock()
			b.idle, b.freeBytes = append(b.idle, worker), b.freeBytes+bytes
			b.end(t, ctx.Err() == nil)
			b.dispatch()
		})
	}
}

// end needs the lock.
func (b *background) end(t *Task, wanted bool) {
	delete(b.running, t)
	close(t.done)
	if wanted && !t.private {
		b.ended = append(b.ended, t)
		select {
		case b.wake <- struct{}{}:
		default:
		}
	}
}

func (t *Task) wait(ctx context.Context) error {
	select {
	case <-t.done:
		return nil
	case <-ctx.Done():
		return context.Cause(ctx)
	}
}

// pause waits until every task has ended, and starts no other before resume.
func (b *background) pause(ctx context.Context) error {
	for {
		var unfinished *Task
		b.mu.Lock()
		for unfinished = range b.running {
			break
		}
		b.paused = unfinished == nil
		b.mu.Unlock()
		if unfinished == nil {
			return nil
		}
		if err := unfinished.wait(ctx); err != nil {
			return err
		}
	}
}

func (b *background) resume() {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.paused = false
	b.dispatch()
}

// discard drops all tasks, and kills the workers that are at one.
func (b *background) discard() {
	b.mu.Lock()
	defer b.mu.Unlock()
	for _, t := range b.queue {
		close(t.done)
	}
	for _, cancel := range b.running {
		cancel()
	}
	b.queue, b.ended = nil, nil
}

func (b *background) close() {
	b.mu.Lock()
	b.closed = true
	b.mu.Unlock()
	b.discard()
	b.working.Wait()
	var stopping sync.WaitGroup
	for _, worker := range b.idle {
		stopping.Go(worker.stop)
	}
	stopping.Wait()
}
