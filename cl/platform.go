package cl

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"
	"unsafe"
)

var (
	clGetPlatformIDs  = declare("clGetPlatformIDs")
	clGetPlatformInfo = declare("clGetPlatformInfo")
	clGetDeviceIDs    = declare("clGetDeviceIDs")
)

const (
	platformVersion    = 0x0901
	platformName       = 0x0902
	platformVendor     = 0x0903
	platformExtensions = 0x0904
)

// Platform is one installed OpenCL driver.
type Platform struct {
	handle  uintptr
	info    PlatformInfo
	devices []*Device

	replayProcs func() *replayProcs // looked up when first needed
}

// PlatformInfo describes a platform.
type PlatformInfo struct {
	Name, Vendor, Version string
	Extensions            []string
}

// Handle returns the cl_platform_id.
func (p *Platform) Handle() uintptr { return p.handle }

// Info describes the platform. Callers must not change its slices.
func (p *Platform) Info() PlatformInfo { return p.info }

// Devices returns the platform's devices in the driver's order.
func (p *Platform) Devices() []*Device { return slices.Clone(p.devices) }

// Platforms returns the installed platforms, or an error that wraps [ErrNoDriver].
func Platforms() ([]*Platform, error) {
	platforms, err := discover()
	return slices.Clone(platforms), err
}

// Devices returns the devices of all platforms: GPUs, then accelerators, then
// the rest, each in the drivers' order. A device's place here is its number.
func Devices() ([]*Device, error) {
	platforms, err := discover()
	if err != nil {
		return nil, err
	}
	return numberDevices(platforms), nil
}

// DeviceByIndex returns the device with the given number; see [Devices].
func DeviceByIndex(index int) (*Device, error) {
	devices, err := Devices()
	if err != nil {
		return nil, err
	}
	if index >= 0 && index < len(devices) {
		return devices[index], nil
	}
	names := make([]string, len(devices))
	for i, d := range devices {
		names[i] = fmt.Sprintf("%d (%s)", i, d)
	}
	return nil, fmt.Errorf("%w: %d; choose from %s", ErrNoDevice, index, strings.Join(names, ", "))
}

func numberDevices(platforms []*Platform) []*Device {
	var devices []*Device
	for _, p := range platforms {
		devices = append(devices, p.devices...)
	}
	slices.SortStableFunc(devices, func(a, b *Device) int { return cmp.Compare(a.info.Type.rank(), b.info.Type.rank()) })
	return devices
}

// discover asks once, since the loader reads its list of drivers only once.
var discover = sync.OnceValues(func() ([]*Platform, error) {
	if err := load(); err != nil {
		return nil, err
	}
	defer guardSignals()()
	handles, err := listHandles(func(n uintptr, list *uintptr, count *uint32) error {
		return clGetPlatformIDs.call(n, uintptr(unsafe.Pointer(list)), uintptr(unsafe.Pointer(count)))
	})
	var platforms []*Platform
	for _, handle := range handles {
		// One broken driver must not hide the devices of the others.
		p, platformErr := readPlatform(handle)
		if err = errors.Join(err, platformErr); platformErr == nil {
			platforms = append(platforms, p)
		}
	}
	switch {
	case len(numberDevices(platforms)) > 0:
		return platforms, nil
	case err != nil:
		return nil, fmt.Errorf("%w (%w); %s", ErrNoDriver, err, installAdvice)
	}
	return nil, fmt.Errorf("%w; %s", ErrNoDriver, installAdvice)
})

func listHandles(list func(n uintptr, list *uintptr, count *uint32) error) ([]uintptr, error) {
	var count uint32
	err := list(0, nil, &count)
	if errors.Is(err, errPlatformNotFound) || errors.Is(err, ErrDeviceNotFound) {
		return nil, nil
	}
	if err != nil || count == 0 {
		return nil, err
	}
	handles := make([]uintptr, count)
	if err := list(uintptr(count), &handles[0], nil); err != nil {
		return nil, err
	}
	return handles, nil
}

func readPlatform(handle uintptr) (*Platform, error) {
	q := &query{proc: clGetPlatformInfo, handle: handle}
	p := &Platform{handle: handle, info: PlatformInfo{
		Name:       q.text(platformName),
		Vendor:     q.text(platformVendor),
		Version:    q.text(platformVersion),
		Extensions: strings.Fields(q.text(platformExtensions)),
	}}
	if q.err != nil {
		return nil, q.err
	}
	p.replayProcs = sync.OnceValue(p.findReplayProcs)
	handles, err := listHandles(func(n uintptr, list *uintptr, count *uint32) error {
		return clGetDeviceIDs.call(handle, uintptr(AllDevices), n, uintptr(unsafe.Pointer(list)), uintptr(unsafe.Pointer(count)))
	})
	if err != nil {
		return nil, err
	}
	for _, h := range handles {
		d, err := readDevice(p, h)
		if err != nil {
			return nil, err
		}
		p.devices = append(p.devices, d)
	}
	return p, nil
}
