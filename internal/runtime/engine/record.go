package engine

import (
	"errors"

	"github.com/blastune/blastune/cl"
	"github.com/blastune/blastune/internal/kernel/plan"
)

// Recorder appends an engine's plans to a command buffer, one after another. They
// use scratch memory of their own, which the command buffer keeps alive. It is for
// one goroutine at a time.
type Recorder struct {
	engine     *Engine
	buffer     *cl.CommandBuffer
	after      []cl.SyncPoint
	own        ownBuffers
	held       int
	unlaunched []*Prepared
}

// NewRecorder starts to record on the engine's queue, which must be one of the
// buffer's, after the given commands.
func (e *Engine) NewRecorder(buffer *cl.CommandBuffer, after []cl.SyncPoint) *Recorder {
	return &Recorder{engine: e, buffer: buffer, after: after}
}

// Choose is [Engine.Choose] that keeps all the recording's scratch memory within
// the request's limit.
func (r *Recorder) Choose(request plan.Request) (*Prepared, error) {
	p, err := r.engine.Choose(request)
	if available := max(r.scratchSize(), request.Scratch-r.held); err == nil && p.Scratch > available {
		request.Scratch = available
		return r.engine.Choose(request)
	}
	return p, err
}

func (r *Recorder) scratchSize() int {
	if r.own.scratch == nil {
		return 0
	}
	return r.own.scratch.Size()
}

// Run records a plan that was prepared for the call's request.
func (r *Recorder) Run(p *Prepared, c *Call) error {
	if err := r.provide(p); err != nil {
		return err
	}
	r.engine.mu.Lock()
	defer r.engine.mu.Unlock()
	if r.engine.closed {
		return ErrClosed
	}
	for i := range p.launches {
		l := &p.launches[i]
		if err := r.Launch(l.kernel, l.size, l.bind(c, r.own)); err != nil {
			return err
		}
	}
	r.unlaunched = append(r.unlaunched, p)
	return nil
}

// provide allocates the buffers that a plan needs.
func (r *Recorder) provide(p *Prepared) (err error) {
	context := r.engine.queue.Context()
	if p.counter && r.own.counter == nil {
		if r.own.counter, err = newCounter(context); err != nil {
			return err
		}
	}
	if p.Scratch <= r.scratchSize() {
		return nil
	}
	larger, err := context.NewBuffer(cl.ReadWrite, p.Scratch)
	if err != nil {
		return err
	}
	smaller := r.own.scratch
	r.own.scratch, r.held = larger, r.held+p.Scratch
	return smaller.Release()
}

// Launch records a kernel.
func (r *Recorder) Launch(k *cl.Kernel, size cl.Range, args []cl.Arg) error {
	point, err := r.buffer.Launch(r.engine.queue, k, size, args, r.after...)
	if err == nil {
		r.after = []cl.SyncPoint{point}
	}
	return err
}

// Last gives a command that ends after all those that were recorded or waited for.
func (r *Recorder) Last() (cl.SyncPoint, error) {
	if len(r.after) == 1 {
		return r.after[0], nil
	}
	return r.buffer.Barrier(r.engine.queue, r.after...)
}

// Close leaves the scratch memory to the command buffer.
func (r *Recorder) Close() error {
	return errors.Join(r.own.scratch.Release(), r.own.counter.Release())
}

// Replay enqueues the finalized command buffer in call order.
func (r *Recorder) Replay(s Sync) error {
	e := r.engine
	// A command buffer's own event need not cover its work, so a marker starts it.
	if s.First != nil {
		if err := e.Enqueue(Sync{Wait: s.Wait, First: s.First}, (*cl.Queue).Marker); err != nil {
			return err
		}
		s.Wait, s.First = nil, nil
	}
	err := e.Enqueue(s, func(_ *cl.Queue, wait []*cl.Event, done *cl.Event) error { return r.buffer.Enqueue(wait, done) })
	if err != nil || r.unlaunched == nil {
		return err
	}
	e.mu.Lock()
	defer e.mu.Unlock()
	if e.closed {
		return nil
	}
	for _, p := range r.unlaunched {
		e.noteLaunched(p)
	}
	r.unlaunched = nil
	return nil
}
