package engine

import "github.com/blastune/blastune/cl"

// Enqueue runs a command that is no plan, such as a copy or the application's own
// kernel, in call order. The command must start after wait and store its event in
// done, either of which may be nil; it must not block or call the engine.
func (e *Engine) Enqueue(s Sync, command func(q *cl.Queue, wait []*cl.Event, done *cl.Event) error) error {
	e.mu.Lock()
	defer e.mu.Unlock()
	if e.closed {
		return ErrClosed
	}
	event := e.slotFor(s.First, s.Done)
	if err := command(e.queue, e.after(s.Wait), event); err != nil {
		return err
	}
	return share(event, s.First, s.Done)
}

// Tail stores in done an event that completes when all that the engine has
// enqueued has, and that other queues can wait for. After Close nothing is
// pending, and done is left as it is.
func (e *Engine) Tail(done *cl.Event) error {
	e.mu.Lock()
	defer e.mu.Unlock()
	if e.closed {
		return nil
	}
	var err error
	if e.chained {
		err = done.Set(&e.last)
	} else {
		err = e.queue.Marker(nil, done)
	}
	if err != nil {
		return err
	}
	return e.queue.Flush()
}

// InOrder reports whether the queue itself keeps commands in order.
func (e *Engine) InOrder() bool { return !e.chained }

// after is the wait list of the next command.
func (e *Engine) after(wait []*cl.Event) []*cl.Event {
	if !e.chained {
		return wait
	}
	e.waits = append(append(e.waits[:0], wait...), &e.last)
	return e.waits
}

// slotFor is where the next command stores its event: nil if nobody needs it.
func (e *Engine) slotFor(first, done *cl.Event) *cl.Event {
	switch {
	case e.chained:
		return &e.last
	case first != nil:
		return first
	}
	return done
}

// share hands a command's event to those who asked for it.
func share(event *cl.Event, askers ...*cl.Event) error {
	for _, asker := range askers {
		if asker != nil && asker != event {
			if err := asker.Set(event); err != nil {
				return err
			}
		}
	}
	return nil
}
