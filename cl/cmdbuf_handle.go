package cl

import (
	"errors"
	"fmt"
)

const (
	commandBufferNumQueues = 0x1295
	commandBufferState     = 0x1297

	stateRecording = 0
)

// AdoptCommandBuffer wraps an existing, finalized cl_command_buffer_khr, which
// it retains until Release. It needs the queues that the buffer was made with,
// which not every driver reports. Only the driver knows the commands, so only
// the driver can replay and remap them.
func AdoptCommandBuffer(handle uintptr, queues ...*Queue) (*CommandBuffer, error) {
	b, err := NewCommandBuffer(0, queues...)
	if err != nil {
		return nil, err
	}
	if err := b.adopt(handle); err != nil {
		return nil, errors.Join(err, b.Release())
	}
	return b, nil
}

func (b *CommandBuffer) adopt(handle uintptr) error {
	if _, err := b.nativeFlags(); err != nil {
		return fmt.Errorf("cl: no command buffer can be adopted, as %w: %w", err, ErrInvalidOperation)
	}
	class := &b.queues[0].device.platform.replayProcs().class
	q := class.inspect(handle)
	state, queues := q.count(commandBufferState), q.count(commandBufferNumQueues)
	switch {
	case q.err != nil:
		return q.err
	case state == stateRecording:
		return fmt.Errorf("cl: finalize the command buffer before adopting it: %w", ErrInvalidOperation)
	case queues != len(b.queues):
		return fmt.Errorf("cl: the command buffer has %d queues, not %d: %w", queues, len(b.queues), ErrInvalidValue)
	}
	if err := class.retain.callOn(handle); err != nil {
		return err
	}
	b.final, b.adopted, b.native = true, true, b.wrapNative(handle, ByDriver)
	return nil
}

// Handle lends the cl_command_buffer_khr. It is zero if replay goes by ordinary
// enqueues. An Update that has to record again ends the loan.
func (b *CommandBuffer) Handle() uintptr { return lend(b) }

// Retain returns the cl_command_buffer_khr with a new reference, which the
// caller must release. Some drivers do not keep the commands' kernels and
// memory alive: replay it only while b lives.
func (b *CommandBuffer) Retain() (uintptr, error) { return retain(b) }

// RefCount returns the driver's reference count, for finding leaks.
func (b *CommandBuffer) RefCount() (int, error) { return references(b) }

// MutableHandle lends the cl_mutable_command_khr of a recorded launch. It is
// zero unless the buffer is [Mutable] and the driver has such handles.
func (b *CommandBuffer) MutableHandle(launch SyncPoint) uintptr {
	if b.lock() != nil {
		return 0
	}
	defer b.mu.Unlock()
	if b.native == nil || b.checkPoint(launch) != nil {
		return 0
	}
	return b.native.mutable[launch.index()]
}

func (b *CommandBuffer) acquire() (*object, error) {
	if err := b.lock(); err != nil {
		return nil, err
	}
	defer b.mu.Unlock()
	if b.native == nil {
		return nil, fmt.Errorf("cl: the command buffer has no handle, as %s: %w", b.reason, ErrInvalidOperation)
	}
	return &b.native.object, b.native.hold()
}
