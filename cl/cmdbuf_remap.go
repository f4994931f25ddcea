package cl

import (
	"errors"
	"fmt"
	"slices"
	"unsafe"
)

// Remap returns a finalized copy of b whose commands go to other queues of the
// same context, one for each of b's. Their devices may differ, provided that
// the kernels' programs are built for them. Sync points keep their meaning, and
// [CommandBuffer.MutableHandle] gives the copy's handle for each.
//
// The driver makes the copy if it can. Otherwise the commands are recorded anew.
func (b *CommandBuffer) Remap(queues ...*Queue) (*CommandBuffer, error) {
	return b.remap(false, queues)
}

// RemapAutomatic is [CommandBuffer.Remap] to any number of queues. The driver
// spreads the commands over them; else b's queues take the new ones in turn.
func (b *CommandBuffer) RemapAutomatic(queues ...*Queue) (*CommandBuffer, error) {
	return b.remap(true, queues)
}

func (b *CommandBuffer) remap(automatic bool, queues []*Queue) (*CommandBuffer, error) {
	if err := b.lockIn(true); err != nil {
		return nil, err
	}
	defer b.mu.Unlock()
	if !automatic && len(queues) != len(b.queues) {
		return nil, fmt.Errorf("cl: the command buffer has %d queues, not %d; RemapAutomatic changes their number: %w",
			len(b.queues), len(queues), ErrInvalidValue)
	}
	target, err := NewCommandBuffer(b.flags, queues...)
	if err != nil {
		return nil, err
	}
	target.final, target.orderings = true, nil
	if err := b.copyTo(target, automatic); err != nil {
		return nil, errors.Join(err, target.Release())
	}
	return target, nil
}

func (b *CommandBuffer) copyTo(target *CommandBuffer, automatic bool) error {
	if !b.queues[0].context.Same(target.queues[0].context) {
		return fmt.Errorf("cl: the queue to remap to %w", ErrWrongContext)
	}
	for _, c := range b.commands {
		clone, err := c.clone()
		if err != nil {
			return err
		}
		clone.queue %= len(target.queues)
		target.commands = append(target.commands, clone)
	}
	native, err := b.remapNative(target, automatic)
	if target.adopted = b.adopted; err != nil && b.adopted {
		return fmt.Errorf("cl: an adopted command buffer needs the driver to remap it, but %w: %w", err, ErrInvalidOperation)
	}
	if err != nil {
		native, err = target.recordNative()
	}
	return target.useNative(native, err)
}

// remapNative lets the driver copy b for target's queues.
func (b *CommandBuffer) remapNative(target *CommandBuffer, automatic bool) (*nativeBuffer, error) {
	n := b.native
	if n == nil || !n.support.RemapQueues || automatic && !n.support.AutomaticRemap {
		return nil, errors.New("it cannot")
	}
	if _, err := target.nativeFlags(); err != nil {
		return nil, err
	}
	var flag uintptr
	if automatic {
		flag = 1
	}
	handles := slices.DeleteFunc(slices.Clone(n.mutable), func(h uintptr) bool { return h == 0 })
	mapped, queues := make([]uintptr, len(handles)), target.queueHandles()
	defer guardSignals()() // drivers may compile here
	handle, err := n.procs.remap.create(n.handle, flag, uintptr(len(queues)), uintptr(unsafe.Pointer(&queues[0])),
		uintptr(len(handles)), uintptr(unsafe.Pointer(first(handles))), uintptr(unsafe.Pointer(first(mapped))))
	if err != nil {
		return nil, err
	}
	remapped := target.wrapNative(handle, ByRemap)
	// PoCL 7.1 accepts the handles and maps none.
	if slices.Contains(mapped, 0) {
		return nil, errors.Join(errors.New("it left mutable handles unmapped"), remapped.release())
	}
	for i, h := range n.mutable {
		if h != 0 {
			remapped.mutable[i], mapped = mapped[0], mapped[1:]
		}
	}
	return remapped, nil
}
