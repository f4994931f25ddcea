package cl

import "slices"

const (
	platformReplayCapabilities = 0x0908
	deviceReplayCapabilities   = 0x12A9
	deviceNumSyncDevices       = 0x12AB
	deviceSyncDevices          = 0x12AC
	deviceMutableFields        = 0x12B0

	mutableRange     = 1<<1 | 1<<2 // global and local sizes
	mutableArguments = 1 << 3
)

// CommandBufferSupport says what a device's driver offers for command buffers.
// A [CommandBuffer] works without any of it.
type CommandBufferSupport struct {
	// The revisions of cl_khr_command_buffer and of its multi_device and
	// mutable_dispatch extensions, as the driver states them.
	Revision        Revision `json:"revision"`
	MultiDevice     Revision `json:"multi_device"`
	MutableDispatch Revision `json:"mutable_dispatch"`

	// Native is true if this package knows Revision. The extensions are drafts
	// whose signatures change, so a feature of an unknown revision counts as absent.
	Native           bool `json:"native"`
	SimultaneousUse  bool `json:"simultaneous_use"`  // a pending buffer may be enqueued again
	MutableArguments bool `json:"mutable_arguments"` // recorded arguments can change in place
	MutableRange     bool `json:"mutable_range"`     // and so can recorded ranges
	MultipleQueues   bool `json:"multiple_queues"`   // one buffer may record to several queues

	// The platform's capabilities.
	UniversalSync  bool `json:"universal_sync"`  // sync points work between any of its devices
	RemapQueues    bool `json:"remap_queues"`    // it can copy a buffer to other queues
	AutomaticRemap bool `json:"automatic_remap"` // and spread the commands over them itself

	// SyncDevices lists the devices that this one can synchronise with on the device's side.
	SyncDevices []*Device `json:"-"`
}

// CommandBuffers asks the driver what it offers for command buffers on this device.
func (d *Device) CommandBuffers() CommandBufferSupport {
	revisions := d.revisions()
	s := CommandBufferSupport{
		Revision:        revisions["cl_khr_command_buffer"],
		MultiDevice:     revisions["cl_khr_command_buffer_multi_device"],
		MutableDispatch: revisions["cl_khr_command_buffer_mutable_dispatch"],
	}
	if s.Native = s.Revision.isDraft(0, 7) && d.platform.replayProcs().complete(); !s.Native {
		return s
	}
	procs := d.platform.replayProcs()
	q := &query{proc: clGetDeviceInfo, handle: d.handle}
	device := q.optional().size(deviceReplayCapabilities)
	s.SimultaneousUse = device&(1<<2) != 0
	if s.MutableDispatch.isDraft(2, 3) && procs.update.addr != 0 {
		fields := q.optional().size(deviceMutableFields)
		s.MutableArguments, s.MutableRange = fields&mutableArguments != 0, fields&mutableRange == mutableRange
	}
	if !s.MultiDevice.isDraft(0, 2) {
		return s
	}
	s.MultipleQueues = device&(1<<4) != 0
	platform := (&query{proc: clGetPlatformInfo, handle: d.platform.handle}).size(platformReplayCapabilities)
	s.UniversalSync = platform&(1<<0) != 0
	s.RemapQueues = platform&(1<<1) != 0 && procs.remap.addr != 0
	s.AutomaticRemap = platform&(1<<2) != 0 && s.RemapQueues
	if q.count(deviceNumSyncDevices) > 0 {
		s.SyncDevices, _ = adoptDevices(queryList[uintptr](q, deviceSyncDevices)) // none, if one is unknown
	}
	return s
}

// mutableFields returns the cl_mutable_dispatch_fields_khr that can be asked for.
func (s *CommandBufferSupport) mutableFields() (fields uint64) {
	if s.MutableArguments {
		fields |= mutableArguments
	}
	if s.MutableRange {
		fields |= mutableRange
	}
	return fields
}

// replayProcs holds a platform's entry points for command buffers.
type replayProcs struct {
	class                       class
	create, finalize, enqueue   *proc
	launch, copy, fill, barrier *proc
	remap, update               *proc // of further extensions
}

func (p *Platform) findReplayProcs() *replayProcs {
	const refCount = 0x1296
	return &replayProcs{
		class: class{
			name: commandBufferName, refCount: refCount, invalid: ErrInvalidCommandBuffer,
			retain:  p.extension("clRetainCommandBufferKHR"),
			release: p.extension("clReleaseCommandBufferKHR"),
			info:    p.extension("clGetCommandBufferInfoKHR"),
		},
		create:   p.extension("clCreateCommandBufferKHR"),
		finalize: p.extension("clFinalizeCommandBufferKHR"),
		enqueue:  p.extension("clEnqueueCommandBufferKHR"),
		launch:   p.extension("clCommandNDRangeKernelKHR"),
		copy:     p.extension("clCommandCopyBufferKHR"),
		fill:     p.extension("clCommandFillBufferKHR"),
		barrier:  p.extension("clCommandBarrierWithWaitListKHR"),
		remap:    p.extension("clRemapCommandBufferKHR"),
		update:   p.extension("clUpdateMutableCommandsKHR"),
	}
}

func (r *replayProcs) complete() bool {
	needed := []*proc{
		r.class.retain, r.class.release, r.class.info,
		r.create, r.finalize, r.enqueue, r.launch, r.copy, r.fill, r.barrier,
	}
	return !slices.ContainsFunc(needed, func(p *proc) bool { return p.addr == 0 })
}
