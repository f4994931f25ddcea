package cl

import (
	"errors"
	"fmt"
	"slices"
)

const (
	commandBufferQueues = 0x1294
	commandBufferState  = 0x1297

	stateRecording = 0
)

// AdoptCommandBuffer wraps an existing, finalized cl_command_buffer_khr of the
// platform, which it retains until Release. Only the driver knows its commands,
// so only the driver can replay and remap it.
func AdoptCommandBuffer(platform *Platform, handle uintptr) (*CommandBuffer, error) {
	if platform == nil || !slices.ContainsFunc(platform.devices, func(d *Device) bool { return d.CommandBuffers().Native }) {
		return nil, fmt.Errorf("cl: the platform has no known revision of cl_khr_command_buffer: %w", ErrInvalidOperation)
	}
	procs := platform.replayProcs()
	q := procs.class.inspect(handle)
	state, queues := q.count(commandBufferState), queryList[uintptr](q, commandBufferQueues)
	if q.err != nil {
		return nil, q.err
	}
	if state == stateRecording {
		return nil, fmt.Errorf("cl: finalize the command buffer before adopting it: %w", ErrInvalidOperation)
	}
	b, err := adoptQueuesOf(queues)
	if err != nil {
		return nil, err
	}
	if err := procs.class.retain.callOn(handle); err != nil {
		return nil, errors.Join(err, b.Release())
	}
	b.native = b.wrapNative(handle, ByDriver)
	return b, nil
}

// adoptQueuesOf makes an adopted command buffer, which owns its queues, without its native part.
func adoptQueuesOf(handles []uintptr) (*CommandBuffer, error) {
	if len(handles) == 0 {
		return nil, fmt.Errorf("cl: the command buffer has no queue: %w", ErrInvalidCommandBuffer)
	}
	b := &CommandBuffer{final: true, opaque: true, adopted: true}
	for _, handle := range handles {
		q, err := AdoptQueue(handle)
		if err == nil {
			err = b.addQueue(q)
		}
		if err != nil {
			return nil, errors.Join(err, b.Release())
		}
	}
	return b, nil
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
