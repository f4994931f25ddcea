package engine

import "github.com/blastune/blastune/cl"

// Sync ties a run to other commands. Every field may be nil.
type Sync struct {
	// Wait lists events that must complete first.
	Wait []*cl.Event
	// First and Done receive the events of the first and the last launch. The time
	// from First's start to Done's end covers the whole plan.
	First, Done *cl.Event
	// Each, if it has a slot for each of the plan's launches, receives their events
	// in place of First and Done.
	Each []cl.Event
}

// Run enqueues a plan that was prepared for the call's request.
func (e *Engine) Run(p *Prepared, c *Call, s Sync) error {
	e.mu.Lock()
	defer e.mu.Unlock()
	if e.closed {
		return ErrClosed
	}
	return e.run(p, c, s)
}

func (e *Engine) run(p *Prepared, c *Call, s Sync) error {
	if len(p.launches) == 0 {
		return e.runNothing(s)
	}
	own, err := e.scratch.buffersFor(p)
	if err != nil {
		return err
	}
	wait := s.Wait
	for i := range p.launches {
		l := &p.launches[i]
		var first, done *cl.Event
		if i == 0 {
			first = s.First
		}
		if i == len(p.launches)-1 {
			done = s.Done
		}
		if len(s.Each) == len(p.launches) {
			first, done = &s.Each[i], nil
		}
		event := e.slotFor(first, done)
		if err := e.queue.Launch(l.kernel, l.size, l.bind(c, own), e.after(wait), event); err != nil {
			return err
		}
		if err := share(event, first, done); err != nil {
			return err
		}
		wait = nil
	}
	e.noteLaunched(p)
	return nil
}

// runNothing keeps the promises of Sync for a plan without launches.
func (e *Engine) runNothing(s Sync) error {
	if len(s.Wait) == 0 && s.First == nil && s.Done == nil {
		return nil
	}
	event := e.slotFor(s.First, s.Done)
	if err := e.queue.Marker(e.after(s.Wait), event); err != nil {
		return err
	}
	return share(event, s.First, s.Done)
}

// noteLaunched follows the enqueue of a plan. A CPU driver makes a kernel's machine
// code at its first launch, so this is when its programs become ready, and when their
// binaries are worth saving.
func (e *Engine) noteLaunched(p *Prepared) {
	if p.launched {
		return
	}
	p.launched = true
	if e.concurrent {
		e.library.servesCalls.Store(true)
	}
	for _, l := range p.launches {
		if !l.program.noteLaunched(l.name, l.size.Local) {
			continue
		}
		ran := new(cl.Event)
		if e.queue.Marker(nil, ran) != nil {
			return
		}
		e.saving.Go(func() {
			if ran.Wait() == nil {
				e.library.save(l.program)
			}
			_ = ran.Release() // nobody is left to tell
		})
	}
}
