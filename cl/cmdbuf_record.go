package cl

import (
	"fmt"
	"slices"
)

// SyncPoint names a recorded command, in its buffer and in every remapped copy.
// Later commands can wait for it. The zero SyncPoint names none, and is skipped.
type SyncPoint uint32

func (p SyncPoint) index() int { return int(p) - 1 }

type commandKind uint8

const (
	commandMarker commandKind = iota
	commandLaunch
	commandCopy
	commandFill
)

// command is one recorded command. It holds its buffers and owns its kernel.
type command struct {
	kind  commandKind
	queue int // an index of the buffer's queues
	// after lists all that it waits for, the queue's own order included, so
	// that it means the same on any other queue.
	after []SyncPoint

	kernel *Kernel // with this command's arguments: some drivers read them at replay
	space  Range

	dst, src                   *Buffer
	dstOffset, srcOffset, size int
	pattern                    []byte
}

func (c *command) setRange(r Range, empty bool) {
	c.kind, c.space = commandLaunch, r
	if empty {
		c.kind = commandMarker
	}
}

// ordering is what the next command of one queue may have to wait for.
type ordering struct {
	fence SyncPoint   // the last barrier; on an in-order queue, the last command
	open  []SyncPoint // the commands since
}

// Launch records a launch of k on q, which may be nil for the first queue. The
// kernel's arguments are captured now: args, then those set earlier. If code
// outside this package has the kernel's handle, args must give them all.
func (b *CommandBuffer) Launch(q *Queue, k *Kernel, r Range, args []Arg, after ...SyncPoint) (SyncPoint, error) {
	return b.record(q, after, func(context *Context, c *command) error {
		if _, err := context.holdMember(k); err != nil {
			return err
		}
		defer k.drop()
		empty, err := r.check()
		if err != nil {
			return err
		}
		c.setRange(r, empty)
		c.kernel, err = k.capture(args, false)
		return err
	})
}

// Copy records a [Queue.Copy] on q, which may be nil for the first queue.
func (b *CommandBuffer) Copy(q *Queue, dst *Buffer, dstOffset int, src *Buffer, srcOffset, size int, after ...SyncPoint) (SyncPoint, error) {
	return b.record(q, after, func(context *Context, c *command) error {
		if err := context.holdRange(dst, dstOffset, size); err != nil {
			return err
		}
		c.dst = dst
		if err := context.holdRange(src, srcOffset, size); err != nil {
			return err
		}
		c.src, c.dstOffset, c.srcOffset, c.size = src, dstOffset, srcOffset, size
		if size > 0 {
			c.kind = commandCopy
		}
		return nil
	})
}

// Fill records a [Queue.Fill] on q, which may be nil for the first queue.
func (b *CommandBuffer) Fill(q *Queue, dst *Buffer, offset, size int, pattern []byte, after ...SyncPoint) (SyncPoint, error) {
	return b.record(q, after, func(context *Context, c *command) error {
		if err := checkPattern(offset, size, pattern); err != nil {
			return err
		}
		if err := context.holdRange(dst, offset, size); err != nil {
			return err
		}
		c.dst, c.dstOffset, c.size, c.pattern = dst, offset, size, slices.Clone(pattern)
		if size > 0 {
			c.kind = commandFill
		}
		return nil
	})
}

// Barrier records a command that holds back the later ones of q until those in
// after, and all earlier ones of q, have ended. q may be nil for the first queue.
func (b *CommandBuffer) Barrier(q *Queue, after ...SyncPoint) (SyncPoint, error) {
	return b.record(q, after, nil)
}

// record appends the command that describe fills in, or a barrier if that is nil.
func (b *CommandBuffer) record(q *Queue, after []SyncPoint, describe func(*Context, *command) error) (SyncPoint, error) {
	if err := b.lockIn(false); err != nil {
		return 0, err
	}
	defer b.mu.Unlock()
	c := new(command)
	if q != nil {
		if c.queue = b.indexOf(q); c.queue < 0 {
			return 0, fmt.Errorf("cl: the queue is not one of the command buffer's: %w", ErrInvalidQueue)
		}
	}
	for _, p := range after {
		if err := b.checkPoint(p); p != 0 && err != nil {
			return 0, err
		}
	}
	if describe != nil {
		if err := describe(b.queues[0].context, c); err != nil {
			_ = c.release() // err says more
			return 0, err
		}
	}
	b.commands = append(b.commands, c)
	point := SyncPoint(len(b.commands))
	fence := describe == nil || b.queues[c.queue].properties&OutOfOrder == 0
	c.after = append(b.orderings[c.queue].add(point, fence), after...)
	slices.Sort(c.after)
	c.after = slices.DeleteFunc(slices.Compact(c.after), func(p SyncPoint) bool { return p == 0 })
	return point, nil
}

// add notes a new command and returns what the queue makes it wait for.
func (o *ordering) add(point SyncPoint, fence bool) []SyncPoint {
	after := []SyncPoint{o.fence}
	if fence {
		after = append(after, o.open...)
		*o = ordering{fence: point}
	} else {
		o.open = append(o.open, point)
	}
	return after
}

func (b *CommandBuffer) checkPoint(p SyncPoint) error {
	if p == 0 || p.index() >= len(b.commands) {
		return fmt.Errorf("cl: sync point %d names none of the buffer's %d commands: %w", p, len(b.commands), ErrInvalidValue)
	}
	return nil
}

// clone returns a copy with holds and a kernel of its own.
func (c *command) clone() (*command, error) {
	cloned := *c
	if c.kernel != nil {
		var err error
		if cloned.kernel, err = c.kernel.capture(nil, true); err != nil {
			return nil, err
		}
	}
	for _, b := range []*Buffer{c.dst, c.src} {
		if b != nil {
			b.share()
		}
	}
	return &cloned, nil
}

func (c *command) release() error {
	for _, b := range []*Buffer{c.dst, c.src} {
		if b != nil {
			b.drop()
		}
	}
	return c.kernel.releaseCaptured()
}
