package cl

import (
	"fmt"
	"slices"
	"strings"
	"time"
)

var clGetDeviceInfo = declare("clGetDeviceInfo")

const (
	deviceType              = 0x1000
	deviceComputeUnits      = 0x1002
	deviceMaxWorkGroupSize  = 0x1004
	deviceMaxWorkItemSizes  = 0x1005
	deviceClockFrequency    = 0x100C
	deviceAddressBits       = 0x100D
	deviceMaxAlloc          = 0x1010
	deviceBaseAlign         = 0x1019
	deviceCacheLineSize     = 0x101D
	deviceCacheSize         = 0x101E
	deviceGlobalMemSize     = 0x101F
	deviceLocalMemType      = 0x1022
	deviceLocalMemSize      = 0x1023
	deviceTimerResolution   = 0x1025
	deviceQueueProperties   = 0x102A
	deviceName              = 0x102B
	deviceVendor            = 0x102C
	deviceDriver            = 0x102D
	deviceVersion           = 0x102F
	deviceExtensions        = 0x1030
	devicePlatform          = 0x1031
	deviceDoubleConfig      = 0x1032
	deviceUnifiedMemory     = 0x1035
	deviceNativeFloatWidth  = 0x103A
	deviceCapabilityMajorNV = 0x4000
	deviceCapabilityMinorNV = 0x4001

	localMemDedicated = 1
)

// DeviceType is a set of kinds of device, as cl_device_type is.
type DeviceType uint64

// The kinds of device.
const (
	CPU         DeviceType = 1 << 1
	GPU         DeviceType = 1 << 2
	Accelerator DeviceType = 1 << 3
	AllDevices  DeviceType = 0xFFFFFFFF
)

// typesByRank is the order in which devices are numbered.
var typesByRank = [...]DeviceType{GPU, Accelerator, CPU}

func (t DeviceType) rank() int {
	for i, kind := range typesByRank {
		if t&kind != 0 {
			return i
		}
	}
	return len(typesByRank)
}

// String returns "GPU", "accelerator", "CPU" or "other": the first that applies.
func (t DeviceType) String() string {
	return [...]string{"GPU", "accelerator", "CPU", "other"}[t.rank()]
}

// DeviceInfo describes a device. Sizes are in bytes.
type DeviceInfo struct {
	Platform string // the platform's name
	Name     string
	Vendor   string
	Driver   string     // the driver's version
	Version  string     // the OpenCL version, with the vendor's remarks
	Type     DeviceType // a simulator may claim several kinds

	ComputeUnits      int
	ClockMHz          int
	MaxWorkGroupSize  int
	MaxWorkItemSizes  [3]int
	LocalMemSize      int
	DedicatedLocalMem bool // false where local memory is ordinary memory
	GlobalMemSize     int
	UnifiedMemory     bool // set where the device uses the host's memory
	MaxAllocSize      int
	CacheSize         int
	CacheLineSize     int
	AddressBits       int
	BaseAlign         int // of a sub-buffer's origin
	NativeFloatWidth  int // floats in a native vector
	FP64              bool
	Extensions        []string
	TimerResolution   time.Duration
	QueueProperties   QueueProperties // those that a queue may have

	// NVIDIA's compute capability; zero on other devices.
	ComputeMajor, ComputeMinor int
}

// HasExtension reports whether the device advertises the named extension.
func (i DeviceInfo) HasExtension(name string) bool { return slices.Contains(i.Extensions, name) }

// Device is an OpenCL device. It needs no release.
type Device struct {
	handle   uintptr
	platform *Platform
	info     DeviceInfo
}

// AdoptDevice returns the device with the given cl_device_id. For a root device
// that is the very value that [Devices] lists. A sub-device is not retained: it
// stays valid while its owner or a context holds it.
func AdoptDevice(handle uintptr) (*Device, error) {
	platforms, err := discover()
	if err != nil {
		return nil, err
	}
	for _, d := range numberDevices(platforms) {
		if d.handle == handle {
			return d, nil
		}
	}
	if handle == 0 {
		return nil, errNilDevice
	}
	q := &query{proc: clGetDeviceInfo, handle: handle}
	owner := q.pointer(devicePlatform)
	if q.err != nil {
		return nil, q.err
	}
	for _, p := range platforms {
		if p.handle == owner {
			return readDevice(p, handle)
		}
	}
	return nil, fmt.Errorf("cl: the device belongs to no installed platform: %w", ErrInvalidDevice)
}

var errNilDevice = fmt.Errorf("cl: the device is nil: %w", ErrInvalidDevice)

// Handle returns the cl_device_id, or zero for a nil device.
func (d *Device) Handle() uintptr {
	if d == nil {
		return 0
	}
	return d.handle
}

// Platform returns the device's platform.
func (d *Device) Platform() *Platform { return d.platform }

// Info describes the device. Callers must not change its slices.
func (d *Device) Info() DeviceInfo { return d.info }

// String returns the device's name.
func (d *Device) String() string { return d.info.Name }

func readDevice(p *Platform, handle uintptr) (*Device, error) {
	q := &query{proc: clGetDeviceInfo, handle: handle}
	info := DeviceInfo{
		Platform:          p.info.Name,
		Name:              q.text(deviceName),
		Vendor:            q.text(deviceVendor),
		Driver:            q.text(deviceDriver),
		Version:           q.text(deviceVersion),
		Type:              queryValue[DeviceType](q, deviceType) &^ 1, // without CL_DEVICE_TYPE_DEFAULT
		ComputeUnits:      q.count(deviceComputeUnits),
		ClockMHz:          q.count(deviceClockFrequency),
		MaxWorkGroupSize:  q.size(deviceMaxWorkGroupSize),
		LocalMemSize:      q.size(deviceLocalMemSize),
		DedicatedLocalMem: q.count(deviceLocalMemType) == localMemDedicated,
		GlobalMemSize:     q.size(deviceGlobalMemSize),
		UnifiedMemory:     q.optional().count(deviceUnifiedMemory) != 0,
		MaxAllocSize:      q.size(deviceMaxAlloc),
		CacheSize:         q.size(deviceCacheSize),
		CacheLineSize:     q.count(deviceCacheLineSize),
		AddressBits:       q.count(deviceAddressBits),
		BaseAlign:         q.count(deviceBaseAlign) / 8,
		NativeFloatWidth:  q.count(deviceNativeFloatWidth),
		FP64:              q.optional().size(deviceDoubleConfig) != 0,
		Extensions:        strings.Fields(q.text(deviceExtensions)),
		TimerResolution:   time.Duration(q.size(deviceTimerResolution)),
		QueueProperties:   queryValue[QueueProperties](q, deviceQueueProperties),
	}
	copy(info.MaxWorkItemSizes[:], queryList[int](q, deviceMaxWorkItemSizes))
	if info.HasExtension("cl_nv_device_attribute_query") {
		info.ComputeMajor = q.optional().count(deviceCapabilityMajorNV)
		info.ComputeMinor = q.optional().count(deviceCapabilityMinorNV)
	}
	if q.err != nil {
		return nil, q.err
	}
	return &Device{handle: handle, platform: p, info: info}, nil
}

func adoptDevices(handles []uintptr) ([]*Device, error) {
	devices := make([]*Device, len(handles))
	for i, handle := range handles {
		var err error
		if devices[i], err = AdoptDevice(handle); err != nil {
			return nil, err
		}
	}
	return devices, nil
}
