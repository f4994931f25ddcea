package measure

import (
	"context"
	"fmt"
	"sync"
)

// task is a job that is compiled ahead.
type task struct {
	action action
	job    Job
	// done is closed once result is set. A task that was discarded, or that no
	// worker could take, has no status.
	done   chan struct{}
	result Result
}

func keyOf(a action, job Job) string {
	return fmt.Sprint(a, job.Problem, job.Variant)
}

// compilers is a pool of workers that take tasks in order. A worker starts when
// there is first a task for it.
type compilers struct {
	mu sync.Mutex
	// tasks holds those whose result has not been taken, and queue those not started.
	tasks   map[string]*task
	queue   []*task
	running map[*task]context.CancelFunc
	idle    []*client
	paused  bool
	closed  bool
	working sync.WaitGroup
}

func newCompilers(o *Options) *compilers {
	c := &compilers{tasks: map[string]*task{}, running: map[*task]context.CancelFunc{}}
	for range o.Compilers {
		c.idle = append(c.idle, &client{options: o})
	}
	return c
}

func (c *compilers) add(a action, jobs []Job) {
	c.mu.Lock()
	defer c.mu.Unlock()
	for _, job := range jobs {
		if key := keyOf(a, job); c.tasks[key] == nil && !c.closed {
			t := &task{action: a, job: job, done: make(chan struct{})}
			c.tasks[key], c.queue = t, append(c.queue, t)
		}
	}
	c.dispatch()
}

// dispatch hands tasks to idle workers, the most recently used first. It needs the lock.
func (c *compilers) dispatch() {
	for !c.paused && len(c.queue) > 0 && len(c.idle) > 0 {
		t, worker := c.queue[0], c.idle[len(c.idle)-1]
		c.queue, c.idle = c.queue[1:], c.idle[:len(c.idle)-1]
		ctx, cancel := context.WithCancel(context.Background())
		c.running[t] = cancel
		c.working.Go(func() {
			defer cancel()
			// After an error the measuring worker compiles, and reports its own.
			if results, err := worker.do(ctx, request{Action: t.action, Jobs: []Job{t.job}}); err == nil {
				t.result = results[0]
			}
			c.mu.Lock()
			defer c.mu.Unlock()
			delete(c.running, t)
			close(t.done)
			c.idle = append(c.idle, worker)
			c.dispatch()
		})
	}
}

func (c *compilers) find(a action, job Job) *task {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.tasks[keyOf(a, job)]
}

// take waits for a job's task and forgets it. Without one, the result has no status.
func (c *compilers) take(ctx context.Context, a action, job Job) (Result, error) {
	t := c.find(a, job)
	if t == nil {
		return Result{}, nil
	}
	if err := t.wait(ctx); err != nil {
		return Result{}, err
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	delete(c.tasks, keyOf(a, job))
	return t.result, nil
}

func (t *task) wait(ctx context.Context) error {
	select {
	case <-t.done:
		return nil
	case <-ctx.Done():
		return context.Cause(ctx)
	}
}

// pause waits until every task has ended, and starts no other before resume.
func (c *compilers) pause(ctx context.Context) error {
	for {
		var unfinished *task
		c.mu.Lock()
		for unfinished = range c.running {
			break
		}
		c.paused = unfinished == nil
		c.mu.Unlock()
		if unfinished == nil {
			return nil
		}
		if err := unfinished.wait(ctx); err != nil {
			return err
		}
	}
}

func (c *compilers) resume() {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.paused = false
	c.dispatch()
}

// discard drops all tasks, and kills the workers that are at one.
func (c *compilers) discard() {
	c.mu.Lock()
	defer c.mu.Unlock()
	for _, t := range c.queue {
		close(t.done)
	}
	for _, cancel := range c.running {
		cancel()
	}
	c.queue = nil
	clear(c.tasks)
}

func (c *compilers) close() {
	c.mu.Lock()
	c.closed = true
	c.mu.Unlock()
	c.discard()
	c.working.Wait()
	var stopping sync.WaitGroup
	for _, worker := range c.idle {
		stopping.Go(worker.stop)
	}
	stopping.Wait()
}
