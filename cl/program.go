package cl

import (
	"errors"
	"fmt"
	"runtime"
	"slices"
	"strings"
	"unsafe"
)

var (
	clCreateProgramWithSource = declare("clCreateProgramWithSource")
	clCreateProgramWithBinary = declare("clCreateProgramWithBinary")
	clBuildProgram            = declare("clBuildProgram")
	clGetProgramBuildInfo     = declare("clGetProgramBuildInfo")

	programClass = &class{
		name: "program", refCount: 0x1160, invalid: ErrInvalidProgram,
		retain: declare("clRetainProgram"), release: declare("clReleaseProgram"), info: declare("clGetProgramInfo"),
	}
)

const (
	programContext     = 0x1161
	programDevices     = 0x1163
	programBinarySizes = 0x1165
	programBinaries    = 0x1166
	programKernelNames = 0x1168
	programBuildLog    = 0x1183
)

// Program is a built OpenCL program.
type Program struct {
	object
	context *Context
}

// BuildProgram compiles source for the given devices, or without any for all of
// the context's. If the compiler refuses it, the error is a [*BuildError].
func (c *Context) BuildProgram(source, options string, devices ...*Device) (*Program, error) {
	return c.build(options, devices, func(context uintptr) (uintptr, error) {
		text := cString(source)
		var pinner runtime.Pinner
		defer pinner.Unpin()
		pinner.Pin(text)
		return clCreateProgramWithSource.create(context, 1, uintptr(unsafe.Pointer(&text)), 0)
	})
}

// LoadProgram builds a program from what [Program.Binary] returned for such a
// device. Drivers may crash on a damaged binary: verify stored ones first.
func (c *Context) LoadProgram(device *Device, binary []byte, options string) (*Program, error) {
	if len(binary) == 0 {
		return nil, fmt.Errorf("cl: the program binary is empty: %w", ErrInvalidBinary)
	}
	return c.build(options, []*Device{device}, func(context uintptr) (uintptr, error) {
		id, data, size := device.handle, &binary[0], len(binary)
		var pinner runtime.Pinner
		defer pinner.Unpin()
		pinner.Pin(data)
		return clCreateProgramWithBinary.create(context, 1,
			uintptr(unsafe.Pointer(&id)), uintptr(unsafe.Pointer(&size)), uintptr(unsafe.Pointer(&data)), 0)
	})
}

func (c *Context) build(options string, devices []*Device, create func(context uintptr) (uintptr, error)) (*Program, error) {
	o, err := c.acquire()
	if err != nil {
		return nil, err
	}
	defer o.drop()
	if len(devices) == 0 {
		devices = c.core.devices
	}
	ids := make([]uintptr, len(devices))
	for i, d := range devices {
		if err := c.checkDevice(d); err != nil {
			return nil, err
		}
		ids[i] = d.handle
	}
	defer guardSignals()()
	handle, err := create(o.handle)
	if err != nil {
		return nil, err
	}
	p := &Program{context: c.borrow()}
	p.init(programClass, handle, o)
	err = clBuildProgram.call(handle, uintptr(len(ids)), uintptr(unsafe.Pointer(&ids[0])),
		uintptr(unsafe.Pointer(cString(options))), 0, 0)
	if status, failed := errors.AsType[Status](err); failed {
		defer p.Release()
		return nil, p.buildError(status, devices)
	}
	return p, nil
}

func (p *Program) buildError(status Status, devices []*Device) *BuildError {
	var logs []string
	for _, d := range devices {
		if log, _ := p.BuildLog(d); log != "" && !slices.Contains(logs, log) {
			logs = append(logs, log)
		}
	}
	return &BuildError{Status: status, Log: strings.Join(logs, "\n")}
}

// AdoptProgram wraps an existing, built cl_program, which it retains until Release.
func AdoptProgram(handle uintptr) (*Program, error) {
	p := new(Program)
	var err error
	if p.context, err = p.adoptChild(programClass, programClass.inspect(handle), programContext); err != nil {
		return nil, err
	}
	return p, nil
}

// Context returns the program's context, borrowed.
func (p *Program) Context() *Context { return p.context }

// BuildLog returns the compiler's messages for a device.
func (p *Program) BuildLog(device *Device) (string, error) {
	if _, err := p.acquire(); err != nil {
		return "", err
	}
	defer p.drop()
	if err := p.context.checkDevice(device); err != nil {
		return "", err
	}
	q := &query{proc: clGetProgramBuildInfo, handle: p.handle, device: device.handle}
	log := q.text(programBuildLog)
	return log, q.err
}

// KernelNames lists the program's kernels.
func (p *Program) KernelNames() ([]string, error) {
	if _, err := p.acquire(); err != nil {
		return nil, err
	}
	defer p.drop()
	q := programClass.query(p.handle)
	names := strings.FieldsFunc(q.text(programKernelNames), func(r rune) bool { return r == ';' })
	return names, q.err
}

// Binary returns the program's code for a device, for [Context.LoadProgram].
// PoCL includes the code for the work-group sizes that have run so far.
func (p *Program) Binary(device *Device) ([]byte, error) {
	if _, err := p.acquire(); err != nil {
		return nil, err
	}
	defer p.drop()
	defer guardSignals()() // drivers may compile here
	q := programClass.query(p.handle)
	index := slices.Index(queryList[uintptr](q, programDevices), device.Handle())
	sizes := queryList[int](q, programBinarySizes)
	if q.err != nil {
		return nil, q.err
	}
	if index < 0 || index >= len(sizes) || sizes[index] == 0 {
		return nil, fmt.Errorf("cl: the program has no binary for that device: %w", ErrInvalidDevice)
	}
	// Every device gets memory: not all drivers skip a nil entry.
	var pinner runtime.Pinner
	defer pinner.Unpin()
	targets := make([]*byte, len(sizes))
	for i, size := range sizes {
		targets[i] = &make([]byte, size+1)[0]
		pinner.Pin(targets[i])
	}
	q.read(programBinaries, uintptr(len(targets))*unsafe.Sizeof(targets[0]), unsafe.Pointer(&targets[0]))
	if q.err != nil {
		return nil, q.err
	}
	return unsafe.Slice(targets[index], sizes[index]), nil
}

// Release gives up the program. Its kernels stay usable.
func (p *Program) Release() error {
	if p == nil {
		return nil
	}
	return p.release()
}

// Handle lends the cl_program. It is zero after Release.
func (p *Program) Handle() uintptr { return lend(p) }

// Retain returns the cl_program with a new reference, which the caller must release.
func (p *Program) Retain() (uintptr, error) { return retain(p) }

// RefCount returns the driver's reference count, for finding leaks.
func (p *Program) RefCount() (int, error) { return references(p) }

func (p *Program) acquire() (*object, error) {
	if p == nil {
		return nil, programClass.errNil()
	}
	return &p.object, p.hold()
}
