package cl

import (
	"errors"
	"fmt"
	"runtime"
	"unsafe"
)

// mutableArg is cl_mutable_dispatch_arg_khr.
type mutableArg struct {
	index uint32
	size  uintptr
	value unsafe.Pointer
}

// mutableConfig is cl_mutable_dispatch_config_khr.
type mutableConfig struct {
	command uintptr
	numArgs uint32
	_       [3]uint32
	args    *mutableArg
	_       [5]uintptr
}

// Update changes arguments of a recorded launch for later replays; the zero Arg
// leaves one as it is. The driver changes a [Mutable] buffer in place if it
// can. Otherwise its buffer is recorded anew.
func (b *CommandBuffer) Update(launch SyncPoint, args []Arg) error {
	if err := b.lockIn(true); err != nil {
		return err
	}
	defer b.mu.Unlock()
	if err := b.checkPoint(launch); err != nil {
		return err
	}
	c := b.commands[launch.index()]
	old := c.kernel
	if old == nil {
		return fmt.Errorf("cl: sync point %d names no launch: %w", launch, ErrInvalidValue)
	}
	k, err := old.capture(args, true)
	if err != nil {
		return err
	}
	c.kernel = k
	if b.native != nil && b.native.update(launch.index(), k) != nil {
		err = b.useNative(b.recordNative())
	}
	return errors.Join(err, old.releaseCaptured())
}

// update gives a command the arguments of k.
func (n *nativeBuffer) update(index int, k *Kernel) error {
	if n.mutable[index] == 0 {
		return ErrInvalidOperation
	}
	var pinner runtime.Pinner
	defer pinner.Unpin()
	args := make([]mutableArg, len(k.args))
	for i := range k.args {
		args[i] = mutableArg{index: uint32(i), size: uintptr(k.args[i].size), value: k.args[i].value(new(uintptr))}
		if args[i].value != nil {
			pinner.Pin(args[i].value)
		}
	}
	config := &mutableConfig{command: n.mutable[index], numArgs: uint32(len(args)), args: first(args)}
	pinner.Pin(config)
	if config.args != nil {
		pinner.Pin(config.args)
	}
	var dispatchConfig uint32 // the type of config
	return n.procs.update.call(n.handle, 1, uintptr(unsafe.Pointer(&dispatchConfig)), uintptr(unsafe.Pointer(&config)))
}
