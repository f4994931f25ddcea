package cl

import (
	"fmt"
	"slices"
	"unsafe"
)

var (
	clCreateContext = declare("clCreateContext")

	contextClass = &class{
		name: "context", refCount: 0x1080, invalid: ErrInvalidContext,
		retain: declare("clRetainContext"), release: declare("clReleaseContext"), info: declare("clGetContextInfo"),
	}
)

const (
	contextDevices  = 0x1081
	contextPlatform = 0x1084
)

// Context is an OpenCL context.
//
// The Context method of a queue, buffer, program or kernel returns a borrowed
// Context: it works for as long as that object lives, and its Release does
// nothing. Compare contexts with [Context.Same].
type Context struct {
	core     *contextCore
	borrowed bool
}

type contextCore struct {
	object
	devices []*Device
	view    Context
}

// NewContext makes a context for devices of one platform.
func NewContext(devices ...*Device) (*Context, error) {
	if len(devices) == 0 {
		return nil, fmt.Errorf("cl: a context needs at least one device: %w", ErrInvalidValue)
	}
	handles := make([]uintptr, len(devices))
	for i, d := range devices {
		if handles[i] = d.Handle(); handles[i] == 0 {
			return nil, errNilDevice
		}
		if d.platform != devices[0].platform {
			return nil, fmt.Errorf("cl: %s and %s are on different platforms; give each its own context: %w",
				devices[0], d, ErrInvalidDevice)
		}
	}
	defer guardSignals()()
	properties := [...]uintptr{contextPlatform, devices[0].platform.handle, 0}
	handle, err := clCreateContext.create(uintptr(unsafe.Pointer(&properties)),
		uintptr(len(handles)), uintptr(unsafe.Pointer(&handles[0])), 0, 0)
	if err != nil {
		return nil, err
	}
	return wrapContext(handle, slices.Clone(devices)), nil
}

// AdoptContext wraps an existing cl_context, which it retains until Release.
func AdoptContext(handle uintptr) (*Context, error) {
	q := contextClass.inspect(handle)
	handles := queryList[uintptr](q, contextDevices)
	if q.err != nil {
		return nil, q.err
	}
	devices, err := adoptDevices(handles)
	if err != nil {
		return nil, err
	}
	if err := contextClass.retain.callOn(handle); err != nil {
		return nil, err
	}
	return wrapContext(handle, devices), nil
}

func wrapContext(handle uintptr, devices []*Device) *Context {
	core := &contextCore{devices: devices}
	core.init(contextClass, handle, nil)
	core.view = Context{core: core, borrowed: true}
	return &Context{core: core}
}

func (c *Context) borrow() *Context { return &c.core.view }

func (c *Context) acquire() (*object, error) {
	switch {
	case c == nil || c.core == nil:
		return nil, contextClass.errNil()
	case c.borrowed:
		return &c.core.object, c.core.holdAlive()
	}
	return &c.core.object, c.core.hold()
}

// Devices returns the context's devices.
func (c *Context) Devices() []*Device { return slices.Clone(c.core.devices) }

// Same reports whether c and other stand for one cl_context.
func (c *Context) Same(other *Context) bool {
	return c != nil && other != nil && c.core != nil && other.core != nil && c.core.handle == other.core.handle
}

// checkDevice guards against drivers that crash on a foreign device.
func (c *Context) checkDevice(d *Device) error {
	if d.Handle() == 0 {
		return errNilDevice
	}
	if !slices.ContainsFunc(c.core.devices, func(own *Device) bool { return own.handle == d.handle }) {
		return fmt.Errorf("cl: device %s is not in the context: %w", d, ErrInvalidDevice)
	}
	return nil
}

// holdMember holds h, which must belong to c.
func (c *Context) holdMember(h member) (*object, error) {
	o, err := h.acquire()
	if err != nil {
		return nil, err
	}
	if !c.Same(h.Context()) {
		o.drop()
		return nil, fmt.Errorf("cl: the %s %w", o.class.name, ErrWrongContext)
	}
	return o, nil
}

// member is an object that lives in a context.
type member interface {
	holder
	Context() *Context
}

// Release gives up the context. Objects made from it stay usable.
func (c *Context) Release() error {
	if c == nil || c.core == nil || c.borrowed {
		return nil
	}
	return c.core.release()
}

// Handle lends the cl_context. It is zero after Release.
func (c *Context) Handle() uintptr { return lend(c) }

// Retain returns the cl_context with a new reference, which the caller must release.
func (c *Context) Retain() (uintptr, error) { return retain(c) }

// RefCount returns the driver's reference count, for finding leaks.
func (c *Context) RefCount() (int, error) { return references(c) }
