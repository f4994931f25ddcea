package cl

import "errors"

// replayer holds what replays reuse, so that they allocate nothing.
type replayer struct {
	frame  frame
	last   Event   // the end of the latest replay, unless the queue's order tells
	start  Event   // its start
	events []Event // one for each command or queue
	waits  []*Event
}

func (r *replayer) release() error {
	err := errors.Join(r.last.Release(), r.start.Release())
	for i := range r.events {
		err = errors.Join(err, r.events[i].Release())
	}
	return err
}

// Enqueue replays the buffer. The replay acts as one command on each of the
// buffer's queues, and starts after the buffer's previous replay has ended.
// Drivers differ on the times in done: to time a replay, put a marker before it.
func (b *CommandBuffer) Enqueue(wait []*Event, done *Event) error {
	if err := b.lockIn(true); err != nil {
		return err
	}
	defer b.mu.Unlock()
	r := &b.replayer
	inOrder := len(b.queues) == 1 && b.queues[0].properties&OutOfOrder == 0
	if inOrder && b.native == nil && len(b.commands) > 0 {
		return b.replayInOrder(wait, done)
	}
	if r.events == nil {
		r.events = make([]Event, max(len(b.commands), len(b.queues)))
	}
	if !inOrder {
		if err := b.joinQueues(wait); err != nil {
			return err
		}
		r.waits = append(r.waits[:0], &r.start)
		wait = r.waits
	}
	if err := b.replay(wait); err != nil {
		return err
	}
	if err := b.holdBackQueues(); err != nil || done == nil {
		return err
	}
	return done.Set(&r.last)
}

// joinQueues stores in start an event for all that must precede a replay.
func (b *CommandBuffer) joinQueues(wait []*Event) error {
	r := &b.replayer
	r.waits = append(append(r.waits[:0], wait...), &r.last)
	for i, q := range b.queues[1:] {
		if q.properties&OutOfOrder != 0 {
			continue
		}
		if err := r.frame.enqueue(q, clEnqueueMarker, nil, &r.events[i], q.handle); err != nil {
			return err
		}
		r.waits = append(r.waits, &r.events[i])
	}
	q := b.queues[0]
	return r.frame.enqueue(q, clEnqueueMarker, r.waits, &r.start, q.handle)
}

// holdBackQueues makes the further queues wait for the replay's end.
func (b *CommandBuffer) holdBackQueues() error {
	if len(b.queues) == 1 {
		return nil
	}
	r := &b.replayer
	r.waits = append(r.waits[:0], &r.last)
	for i, q := range b.queues {
		if i > 0 {
			if err := r.frame.enqueue(q, clEnqueueMarker, r.waits, nil, q.handle); err != nil {
				return err
			}
		}
		// A queue may wait for another's command only once that is flushed.
		if err := r.frame.call(clFlush, q.handle); err != nil {
			return err
		}
	}
	return nil
}

// replay enqueues the commands after wait, and stores their end in last.
func (b *CommandBuffer) replay(wait []*Event) error {
	r := &b.replayer
	if n := b.native; n != nil {
		// The event is always asked for: PoCL 3.1 crashes without it.
		err := r.frame.enqueue(b.queues[0], n.procs.enqueue, wait, &r.last, 0, 0, n.handle)
		if pending := errors.Is(err, ErrInvalidOperation) && !n.support.SimultaneousUse; !pending || b.adopted {
			return err
		}
	}
	q := b.queues[0]
	if err := r.frame.enqueue(q, clEnqueueMarker, wait, &r.start, q.handle); err != nil {
		return err
	}
	for i, c := range b.commands {
		r.waits = append(r.waits[:0], &r.start)
		for _, point := range c.after {
			r.waits = append(r.waits, &r.events[point.index()])
		}
		if err := c.enqueue(&r.frame, b.queues[c.queue], r.waits, &r.events[i]); err != nil {
			return err
		}
	}
	r.waits = append(r.waits[:0], &r.start)
	for i := range b.commands {
		r.waits = append(r.waits, &r.events[i])
	}
	return r.frame.enqueue(q, clEnqueueMarker, r.waits, &r.last, q.handle)
}

// replayInOrder needs no events between the commands.
func (b *CommandBuffer) replayInOrder(wait []*Event, done *Event) error {
	for i, c := range b.commands {
		var event *Event
		if i == len(b.commands)-1 {
			event = done
		}
		if err := c.enqueue(&b.replayer.frame, b.queues[0], wait, event); err != nil {
			return err
		}
		wait = nil
	}
	return nil
}

func (c *command) enqueue(f *frame, q *Queue, wait []*Event, done *Event) error {
	switch c.kind {
	case commandLaunch:
		return f.launch(q, c.kernel, &c.space, wait, done)
	case commandCopy:
		return f.copy(q, c.dst, c.dstOffset, c.src, c.srcOffset, c.size, wait, done)
	case commandFill:
		return f.fill(q, c.dst, c.dstOffset, c.size, c.pattern, wait, done)
	default:
		return f.enqueue(q, clEnqueueMarker, wait, done, q.handle)
	}
}
