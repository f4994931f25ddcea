package cl

import (
	"errors"
	"fmt"
	"slices"
	"sync"
)

const commandBufferName = "command buffer"

// CommandBufferFlags is a set of options for a command buffer.
type CommandBufferFlags uint64

// The options of a command buffer.
const (
	// Mutable asks the driver for mutable-command handles, with which
	// [CommandBuffer.Update] may not have to record the buffer again.
	Mutable CommandBufferFlags = 1 << 1
	// DeviceSideSync asks that the devices wait for each other without the host.
	// If the driver refuses, replay goes by ordinary enqueues.
	DeviceSideSync CommandBufferFlags = 1 << 2
	// Emulated replays by ordinary enqueues, whatever the driver offers.
	Emulated CommandBufferFlags = 1 << 32
)

// Way says how a command buffer replays.
type Way uint8

// The ways to replay.
const (
	ByEnqueues Way = iota // one ordinary enqueue for each command
	ByDriver              // a buffer recorded with cl_khr_command_buffer
	ByRemap               // such a buffer, copied by clRemapCommandBufferKHR
)

func (w Way) String() string {
	switch w {
	case ByDriver:
		return "native command buffer"
	case ByRemap:
		return "remapped native command buffer"
	default:
		return "ordinary enqueues"
	}
}

// CommandBuffer is a list of commands, recorded once and replayed many times.
// It uses cl_khr_command_buffer where it can and ordinary enqueues elsewhere,
// with the same results; see [CommandBuffer.Way].
//
// Commands recorded to an in-order queue run in that order. Across queues, and
// on an out-of-order queue, only sync points and barriers order them. The
// buffer keeps its queues, kernels and memory alive until its Release.
type CommandBuffer struct {
	mu        sync.Mutex
	queues    []*Queue // held; none after Release
	flags     CommandBufferFlags
	commands  []*command
	orderings []ordering // one for each queue, while recording
	final     bool
	adopted   bool // only the driver knows the commands

	native *nativeBuffer // nil if replay goes by enqueues
	reason string        // why native is nil

	replayer replayer
}

// NewCommandBuffer starts a recording for one or more queues of one context.
func NewCommandBuffer(flags CommandBufferFlags, queues ...*Queue) (*CommandBuffer, error) {
	if len(queues) == 0 {
		return nil, fmt.Errorf("cl: a command buffer needs at least one queue: %w", ErrInvalidValue)
	}
	if unknown := flags &^ (Mutable | DeviceSideSync | Emulated); unknown != 0 {
		return nil, fmt.Errorf("cl: unknown command buffer flags %#x: %w", uint64(unknown), ErrInvalidValue)
	}
	b := &CommandBuffer{flags: flags, orderings: make([]ordering, len(queues)), reason: "it is not finalized"}
	for _, q := range queues {
		if err := b.addQueue(q); err != nil {
			return nil, errors.Join(err, b.Release())
		}
	}
	return b, nil
}

func (b *CommandBuffer) addQueue(q *Queue) error {
	if _, err := q.acquire(); err != nil {
		return err
	}
	b.queues = append(b.queues, q)
	if !b.queues[0].context.Same(q.context) {
		return fmt.Errorf("cl: queue %d of the command buffer %w", len(b.queues)-1, ErrWrongContext)
	}
	if b.indexOf(q) != len(b.queues)-1 {
		return fmt.Errorf("cl: a command buffer takes each queue once: %w", ErrInvalidValue)
	}
	return nil
}

// indexOf returns the place of q among the buffer's queues, or -1.
func (b *CommandBuffer) indexOf(q *Queue) int {
	return slices.IndexFunc(b.queues, func(own *Queue) bool { return own.handle == q.handle })
}

// lock locks a buffer that is not released.
func (b *CommandBuffer) lock() error {
	if b == nil {
		return fmt.Errorf("cl: the %s is nil: %w", commandBufferName, ErrInvalidCommandBuffer)
	}
	b.mu.Lock()
	if len(b.queues) == 0 {
		b.mu.Unlock()
		return fmt.Errorf("cl: %s %w", commandBufferName, ErrReleased)
	}
	return nil
}

// lockIn locks a buffer that is finalized, or one that is not.
func (b *CommandBuffer) lockIn(final bool) error {
	if err := b.lock(); err != nil || b.final == final {
		return err
	}
	b.mu.Unlock()
	if final {
		return fmt.Errorf("cl: the command buffer is still recording; call Finalize first: %w", ErrInvalidOperation)
	}
	return fmt.Errorf("cl: the command buffer is already finalized: %w", ErrInvalidOperation)
}

// Finalize ends the recording and chooses the way to replay.
func (b *CommandBuffer) Finalize() error {
	if err := b.lockIn(false); err != nil {
		return err
	}
	defer b.mu.Unlock()
	b.final, b.orderings = true, nil
	return b.useNative(b.recordNative())
}

// useNative replaces the driver's buffer, or notes why there is none.
func (b *CommandBuffer) useNative(native *nativeBuffer, refusal error) error {
	old := b.native
	b.native, b.reason = native, ""
	if refusal != nil {
		b.reason = refusal.Error()
	}
	if old == nil {
		return nil
	}
	return old.release()
}

// Way says how the buffer replays and, if by ordinary enqueues, why.
func (b *CommandBuffer) Way() (way Way, reason string) {
	if err := b.lock(); err != nil {
		return ByEnqueues, err.Error()
	}
	defer b.mu.Unlock()
	if b.native == nil {
		return ByEnqueues, b.reason
	}
	return b.native.way, ""
}

// Queues returns the queues that the buffer was made with.
func (b *CommandBuffer) Queues() []*Queue {
	if b.lock() != nil {
		return nil
	}
	defer b.mu.Unlock()
	return slices.Clone(b.queues)
}

// Release gives up the buffer and what it holds. Replays already enqueued still run.
func (b *CommandBuffer) Release() error {
	if b.lock() != nil {
		return nil
	}
	defer b.mu.Unlock()
	err := errors.Join(b.useNative(nil, nil), b.replayer.release())
	for _, c := range b.commands {
		err = errors.Join(err, c.release())
	}
	for _, q := range b.queues {
		q.drop()
	}
	b.queues, b.commands = nil, nil
	return err
}
