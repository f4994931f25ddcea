package cl

import (
	"errors"
	"fmt"
	"strings"
	"sync"
	"unsafe"
)

var (
	clCreateKernel           = declare("clCreateKernel")
	clSetKernelArg           = declare("clSetKernelArg")
	clGetKernelWorkGroupInfo = declare("clGetKernelWorkGroupInfo")

	kernelClass = &class{
		name: "kernel", refCount: 0x1192, invalid: ErrInvalidKernel,
		retain: declare("clRetainKernel"), release: declare("clReleaseKernel"), info: declare("clGetKernelInfo"),
	}
)

const (
	kernelName              = 0x1190
	kernelNumArgs           = 0x1191
	kernelProgram           = 0x1194
	kernelWorkGroupSize     = 0x11B0
	kernelLocalMemSize      = 0x11B2
	kernelWorkGroupMultiple = 0x11B3
	kernelPrivateMemSize    = 0x11B4
)

// Kernel is a kernel function with the present values of its arguments.
type Kernel struct {
	object
	program *Program
	name    string

	mu    sync.Mutex // held from setting arguments until they are enqueued
	args  []Arg      // as the driver has them, unless the handle is lent
	frame frame
}

// NewKernel looks a kernel up by name. Each call gives a kernel with arguments of its own.
func (p *Program) NewKernel(name string) (*Kernel, error) {
	if _, err := p.acquire(); err != nil {
		return nil, err
	}
	defer p.drop()
	k, err := p.newKernel(name)
	if errors.Is(err, ErrInvalidKernelName) {
		names, _ := p.KernelNames()
		return nil, fmt.Errorf("%w: no kernel %q among %s", err, name, strings.Join(names, ", "))
	}
	return k, err
}

func (p *Program) newKernel(name string) (*Kernel, error) {
	handle, err := clCreateKernel.create(p.handle, uintptr(unsafe.Pointer(cString(name))))
	if err != nil {
		return nil, err
	}
	return p.wrapKernel(handle)
}

// wrapKernel takes over a reference to handle. The caller holds p.
func (p *Program) wrapKernel(handle uintptr) (*Kernel, error) {
	q := kernelClass.query(handle)
	k := &Kernel{program: p, name: q.text(kernelName), args: make([]Arg, q.count(kernelNumArgs))}
	k.init(kernelClass, handle, &p.object)
	if q.err != nil {
		return nil, errors.Join(q.err, k.Release())
	}
	return k, nil
}

// AdoptKernel wraps an existing cl_kernel, which it retains until Release. The
// arguments that its owner has set stay set.
func AdoptKernel(handle uintptr) (*Kernel, error) {
	q := kernelClass.inspect(handle)
	program := q.pointer(kernelProgram)
	if q.err != nil {
		return nil, q.err
	}
	p, err := AdoptProgram(program)
	if err != nil {
		return nil, err
	}
	defer p.Release()
	if err := kernelClass.retain.callOn(handle); err != nil {
		return nil, err
	}
	k, err := p.wrapKernel(handle)
	if err != nil {
		return nil, err
	}
	k.lent.Store(true)
	return k, nil
}

// Context returns the kernel's context, borrowed.
func (k *Kernel) Context() *Context { return k.program.context }

// Name returns the name of the kernel function.
func (k *Kernel) Name() string { return k.name }

// NumArgs returns the number of its parameters.
func (k *Kernel) NumArgs() int { return len(k.args) }

// SetArg sets one argument for later launches. Goroutines that share a kernel
// pass their arguments to [Queue.Launch] instead.
func (k *Kernel) SetArg(index int, arg Arg) error {
	if _, err := k.acquire(); err != nil {
		return err
	}
	defer k.drop()
	if index < 0 || index >= len(k.args) {
		return k.errArgIndex(index)
	}
	if arg.buffer != nil {
		if _, err := k.Context().holdMember(arg.buffer); err != nil {
			return k.errArg(index, err)
		}
		defer arg.buffer.drop()
	}
	k.mu.Lock()
	defer k.mu.Unlock()
	return k.set(index, &arg)
}

func (k *Kernel) errArgIndex(index int) error {
	return fmt.Errorf("cl: kernel %s has %d arguments, so none at index %d: %w", k.name, len(k.args), index, ErrInvalidArgIndex)
}

func (k *Kernel) errArg(index int, err error) error {
	return fmt.Errorf("argument %d of kernel %s: %w", index, k.name, err)
}

// set passes arg to the driver unless the driver has it already. The caller
// holds k, its lock and the argument's buffer.
func (k *Kernel) set(index int, arg *Arg) error {
	if arg.kind == argUnset || k.isSet(index, arg) {
		return nil
	}
	return k.passToDriver(index, arg)
}

// passToDriver calls clSetKernelArg, and remembers the argument.
func (k *Kernel) passToDriver(index int, arg *Arg) error {
	slot := &k.args[index]
	if arg.size <= 0 {
		return k.errArg(index, fmt.Errorf("cl: its size of %d bytes is not positive: %w", arg.size, ErrInvalidValue))
	}
	*slot = *arg
	f := &k.frame
	if err := f.call(clSetKernelArg, k.handle, uintptr(index), uintptr(arg.size), uintptr(slot.value(&f.out))); err != nil {
		*slot = Arg{}
		return k.errArg(index, err)
	}
	return nil
}

// isSet reports whether the driver is sure to have an argument already.
func (k *Kernel) isSet(index int, arg *Arg) bool {
	return k.args[index].equals(arg) && !k.lent.Load() && (arg.buffer == nil || !arg.buffer.unstable)
}

// KernelInfo holds a kernel's limits and needs on one device.
type KernelInfo struct {
	MaxWorkGroupSize  int
	WorkGroupMultiple int // the preferred multiple of the work-group size
	LocalMemSize      int // with the local arguments set so far
	PrivateMemSize    int // for each work-item
}

// Info returns the kernel's limits and needs on a device.
func (k *Kernel) Info(device *Device) (KernelInfo, error) {
	if _, err := k.acquire(); err != nil {
		return KernelInfo{}, err
	}
	defer k.drop()
	if err := k.Context().checkDevice(device); err != nil {
		return KernelInfo{}, err
	}
	k.mu.Lock()
	defer k.mu.Unlock()
	q := &query{proc: clGetKernelWorkGroupInfo, handle: k.handle, device: device.handle}
	info := KernelInfo{
		MaxWorkGroupSize:  q.size(kernelWorkGroupSize),
		WorkGroupMultiple: q.size(kernelWorkGroupMultiple),
		LocalMemSize:      q.size(kernelLocalMemSize),
		PrivateMemSize:    q.size(kernelPrivateMemSize),
	}
	return info, q.err
}

// Release gives up the kernel. Launches already enqueued still run.
func (k *Kernel) Release() error {
	if k == nil {
		return nil
	}
	return k.release()
}

// Handle lends the cl_kernel. It is zero after Release.
func (k *Kernel) Handle() uintptr { return lend(k) }

// Retain returns the cl_kernel with a new reference, which the caller must release.
func (k *Kernel) Retain() (uintptr, error) { return retain(k) }

// RefCount returns the driver's reference count, for finding leaks.
func (k *Kernel) RefCount() (int, error) { return references(k) }

func (k *Kernel) acquire() (*object, error) {
	if k == nil {
		return nil, kernelClass.errNil()
	}
	return &k.object, k.hold()
}
