package cl

import "unsafe"

// ReleaseRaw gives up a reference that Retain returned, as a caller would with
// the OpenCL function for that kind of object.
func ReleaseRaw(like interface{ Release() error }, handle uintptr) error {
	h, ok := like.(holder)
	if !ok {
		return eventClass.release.callOn(handle)
	}
	o, err := h.acquire()
	if err != nil {
		return err
	}
	defer o.drop()
	return o.class.release.callOn(handle)
}

// NumberTypes numbers the devices of imagined platforms, and returns their types.
func NumberTypes(platforms ...[]DeviceType) (numbered []DeviceType) {
	var list []*Platform
	for _, types := range platforms {
		p := new(Platform)
		for _, t := range types {
			p.devices = append(p.devices, &Device{info: DeviceInfo{Type: t}})
		}
		list = append(list, p)
	}
	for _, d := range numberDevices(list) {
		numbered = append(numbered, d.info.Type)
	}
	return numbered
}

// SetBufferUnseen changes a kernel's argument in the driver, and leaves this package's record of it.
func SetBufferUnseen(k *Kernel, index int, b *Buffer) error {
	return clSetKernelArg.call(k.handle, uintptr(index), unsafe.Sizeof(b.handle), uintptr(unsafe.Pointer(&b.handle)))
}
