package cl

import (
	"errors"
	"fmt"
	"runtime"
	"slices"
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
	command       uintptr
	numArgs       uint32
	_             [2]uint32
	dims          uint32
	args          *mutableArg
	_             [3]uintptr
	global, local *[3]int
}

// Update changes a recorded launch for later replays. The zero Range and the
// zero Arg leave a value as it is. The driver changes a [Mutable] buffer in
// place if it can. Otherwise its buffer is recorded anew.
func (b *CommandBuffer) Update(launch SyncPoint, r Range, args []Arg) error {
	if err := b.lockIn(true); err != nil {
		return err
	}
	defer b.mu.Unlock()
	if err := b.checkPoint(launch); err != nil {
		return err
	}
	c := b.commands[launch.index()]
	old := *c
	if old.kernel == nil {
		return fmt.Errorf("cl: sync point %d names no launch: %w", launch, ErrInvalidValue)
	}
	if r == (Range{}) {
		r = old.space
	}
	empty, err := r.check()
	if err != nil {
		return err
	}
	k, err := old.kernel.capture(args, true)
	if err != nil {
		return err
	}
	c.kernel = k
	c.setRange(r, empty)
	if b.native != nil && !b.native.update(b.native.mutable[launch.index()], &old, c) {
		err = b.useNative(b.recordNative())
	}
	return errors.Join(err, old.kernel.releaseCaptured())
}

// update reports whether the driver could change a launch from old to c.
func (n *nativeBuffer) update(handle uintptr, old, c *command) bool {
	if handle == 0 || c.kind != commandLaunch {
		return false
	}
	var pinner runtime.Pinner
	defer pinner.Unpin()
	config := &mutableConfig{command: handle}
	pinner.Pin(config)
	if r := &c.space; *r != old.space {
		// An update has no way to say that the driver shall choose the local size.
		if !n.support.MutableRange || r.Dims != old.space.Dims || r.Local[0] == 0 {
			return false
		}
		pinner.Pin(r)
		config.dims, config.global, config.local = uint32(r.Dims), &r.Global, &r.Local
	}
	if !slices.Equal(c.kernel.args, old.kernel.args) {
		if !n.support.MutableArguments {
			return false
		}
		config.setArgs(c.kernel.args, &pinner)
	}
	var dispatchConfig uint32 // the type of config
	return n.procs.update.call(n.handle, 1, uintptr(unsafe.Pointer(&dispatchConfig)), uintptr(unsafe.Pointer(&config))) == nil
}

func (m *mutableConfig) setArgs(args []Arg, pinner *runtime.Pinner) {
	list := make([]mutableArg, len(args))
	for i := range args {
		list[i] = mutableArg{index: uint32(i), size: uintptr(args[i].size), value: args[i].value(new(uintptr))}
		pinner.Pin(list[i].value)
	}
	m.numArgs, m.args = uint32(len(list)), &list[0]
	pinner.Pin(m.args)
}
