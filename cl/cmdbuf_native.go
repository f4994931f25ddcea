package cl

import (
	"errors"
	"fmt"
	"unsafe"
)

const (
	commandBufferFlags     = 0x1293
	commandUpdatableFields = 0x12B1

	simultaneousUse CommandBufferFlags = 1 << 0
)

// nativeBuffer is a finalized cl_command_buffer_khr.
type nativeBuffer struct {
	object
	procs   *replayProcs
	support CommandBufferSupport
	way     Way
	mutable []uintptr // the mutable-command handle of each command, or zero
}

// wrapNative takes over a reference to a driver's buffer for b's queues.
func (b *CommandBuffer) wrapNative(handle uintptr, way Way) *nativeBuffer {
	q := b.queues[0]
	n := &nativeBuffer{
		procs: q.device.platform.replayProcs(), support: q.device.CommandBuffers(),
		way: way, mutable: make([]uintptr, len(b.commands)),
	}
	n.init(&n.procs.class, handle, &q.object)
	return n
}

// nativeFlags returns the flags for the driver, or why it cannot take this buffer.
func (b *CommandBuffer) nativeFlags() (CommandBufferFlags, error) {
	if b.flags&Emulated != 0 {
		return 0, errors.New("emulation was asked for")
	}
	flags := b.flags | simultaneousUse
	for _, q := range b.queues {
		s := q.device.CommandBuffers()
		switch {
		case s.Revision == 0:
			return 0, fmt.Errorf("%s lacks cl_khr_command_buffer", q.device)
		case !s.Native:
			return 0, fmt.Errorf("revision %s of cl_khr_command_buffer is unknown", s.Revision)
		case len(b.queues) > 1 && !s.MultipleQueues:
			return 0, fmt.Errorf("%s cannot record to several queues", q.device)
		case b.flags&DeviceSideSync != 0 && !s.MultipleQueues:
			return 0, fmt.Errorf("%s lacks cl_khr_command_buffer_multi_device, which has device-side sync", q.device)
		}
		if !s.SimultaneousUse {
			flags &^= simultaneousUse
		}
		if s.mutableFields() == 0 {
			flags &^= Mutable
		}
	}
	return flags, nil
}

func (b *CommandBuffer) queueHandles() []uintptr {
	handles := make([]uintptr, len(b.queues))
	for i, q := range b.queues {
		handles[i] = q.handle
	}
	return handles
}

// recordNative gives the commands to the driver. An error says why that cannot be done.
func (b *CommandBuffer) recordNative() (*nativeBuffer, error) {
	flags, err := b.nativeFlags()
	if err != nil {
		return nil, err
	}
	if len(b.commands) == 0 {
		return nil, errors.New("it holds no command")
	}
	defer guardSignals()() // drivers may compile here
	queues, properties := b.queueHandles(), [...]uint64{commandBufferFlags, uint64(flags), 0}
	handle, err := b.queues[0].device.platform.replayProcs().create.create(
		uintptr(len(queues)), uintptr(unsafe.Pointer(&queues[0])), uintptr(unsafe.Pointer(&properties)))
	if err != nil {
		return nil, fmt.Errorf("the driver refused these queues and flags (%w)", err)
	}
	n := b.wrapNative(handle, ByDriver)
	r := recorder{nativeBuffer: n, frame: newFrame(), queues: queues, flags: flags, points: make([]uint32, len(b.commands))}
	defer r.frame.free()
	for i := 0; i < len(b.commands) && err == nil; i++ {
		err = r.record(i, b.commands[i])
	}
	if err == nil {
		err = n.procs.finalize.callOn(handle)
	}
	if err != nil {
		return nil, errors.Join(fmt.Errorf("the driver refused a command (%w)", err), n.release())
	}
	return n, nil
}

// recorder translates commands into the driver's recording calls.
type recorder struct {
	*nativeBuffer
	frame  *frame
	queues []uintptr
	flags  CommandBufferFlags
	points []uint32 // the driver's sync point of each command
}

func (r *recorder) record(index int, c *command) error {
	f := r.frame
	var queue, mutable uintptr
	if len(r.queues) > 1 {
		queue = r.queues[c.queue]
	}
	p, args := r.procs.barrier, []uintptr{r.handle, queue}
	if c.kind == commandLaunch || r.support.Revision >= draft(5) {
		args = append(args, 0) // the command's properties
	}
	switch c.kind {
	case commandLaunch:
		if r.flags&Mutable != 0 {
			copy(f.value[:], []uint64{commandUpdatableFields, r.support.mutableFields(), 0})
			args[2], mutable = address(&f.value), address(&f.out)
		}
		global, local := f.setRange(&c.space)
		p, args = r.procs.launch, append(args, c.kernel.handle, uintptr(c.space.Dims), 0, global, local)
	case commandCopy:
		p, args = r.procs.copy, append(args, c.src.handle, c.dst.handle, uintptr(c.srcOffset), uintptr(c.dstOffset), uintptr(c.size))
	case commandFill:
		copy(Bytes(f.value[:]), c.pattern)
		p, args = r.procs.fill, append(args, c.dst.handle, address(&f.value), uintptr(len(c.pattern)), uintptr(c.dstOffset), uintptr(c.size))
	case commandMarker:
	}
	f.points = f.points[:0]
	for _, point := range c.after {
		f.points = append(f.points, r.points[point.index()])
	}
	f.out = 0
	err := f.call(p, append(args, uintptr(len(f.points)), address(first(f.points)), address(&f.code), mutable)...)
	r.points[index], r.mutable[index] = uint32(f.code), f.out
	return err
}
