package cl

import (
	"fmt"
	"slices"
	"unsafe"
)

var (
	clCreateBuffer    = declare("clCreateBuffer")
	clCreateSubBuffer = declare("clCreateSubBuffer")

	bufferClass = &class{
		name: "buffer", refCount: 0x1105, invalid: ErrInvalidBuffer,
		retain: declare("clRetainMemObject"), release: declare("clReleaseMemObject"), info: declare("clGetMemObjectInfo"),
	}
)

const (
	memType    = 0x1100
	memFlags   = 0x1101
	memSize    = 0x1102
	memHostPtr = 0x1103
	memContext = 0x1106
	memParent  = 0x1107
	memOffset  = 0x1108

	memTypeBuffer = 0x10F0
	memUseHost    = 1 << 3
	memCopyHost   = 1 << 5
	createRegion  = 0x1220
)

// MemFlags says how kernels use a buffer and where it lives.
type MemFlags uint64

// The flags of a buffer. Zero means ReadWrite.
const (
	ReadWrite MemFlags = 1 << 0
	WriteOnly MemFlags = 1 << 1
	ReadOnly  MemFlags = 1 << 2
	AllocHost MemFlags = 1 << 4 // in memory that the host can reach
)

// Buffer is an OpenCL memory object.
type Buffer struct {
	object
	context *Context
	size    int
	flags   MemFlags
	host    uintptr
	whole   uintptr // the parent of a sub-buffer
	origin  int
	// unstable is set if its handle may come to stand for another cl_mem; see BorrowBuffer.
	unstable bool
}

// NewBuffer makes a buffer with undefined contents.
func (c *Context) NewBuffer(flags MemFlags, size int) (*Buffer, error) {
	return c.newBuffer(flags, size, nil)
}

// NewBufferFrom makes a buffer that holds a copy of data; see [Bytes].
func (c *Context) NewBufferFrom(flags MemFlags, data []byte) (*Buffer, error) {
	return c.newBuffer(flags|memCopyHost, len(data), first(data))
}

func (c *Context) newBuffer(flags MemFlags, size int, data *byte) (*Buffer, error) {
	o, err := c.acquire()
	if err != nil {
		return nil, err
	}
	defer o.drop()
	if size <= 0 {
		return nil, fmt.Errorf("cl: a buffer needs a positive size, not %d: %w", size, ErrInvalidBufferSize)
	}
	if flags&memUseHost != 0 {
		return nil, fmt.Errorf("cl: a buffer cannot live in Go memory; use AllocHost: %w", ErrInvalidValue)
	}
	// PoCL allocates at first use, and aborts if it cannot. A CPU's memory is the
	// host's anyway, and that is allocated at once, with an error on failure.
	driverFlags := flags
	if !slices.ContainsFunc(c.core.devices, func(d *Device) bool { return d.Info().Type&(CPU|GPU) != CPU }) {
		driverFlags |= AllocHost
	}
	handle, err := clCreateBuffer.create(o.handle, uintptr(driverFlags), uintptr(size), uintptr(unsafe.Pointer(data)))
	if err != nil {
		return nil, fmt.Errorf("%w, for %d bytes", err, size)
	}
	b := &Buffer{context: c.borrow(), size: size, flags: flags}
	b.init(bufferClass, handle, o)
	return b, nil
}

// SubBuffer makes a buffer over part of b, which must not be a sub-buffer
// itself. The origin must be a multiple of the device's BaseAlign.
func (b *Buffer) SubBuffer(origin, size int) (*Buffer, error) {
	if _, err := b.acquire(); err != nil {
		return nil, err
	}
	defer b.drop()
	if err := b.checkRange(origin, size); err != nil {
		return nil, err
	}
	region := [2]int{origin, size}
	handle, err := clCreateSubBuffer.create(b.handle, 0, createRegion, uintptr(unsafe.Pointer(&region)))
	if err != nil {
		return nil, err
	}
	sub := &Buffer{context: b.context, size: size, flags: b.flags, whole: b.handle, origin: origin}
	if b.host != 0 {
		sub.host = b.host + uintptr(origin)
	}
	sub.init(bufferClass, handle, &b.object)
	return sub, nil
}

// AdoptBuffer wraps an existing cl_mem, which it retains until Release.
func AdoptBuffer(handle uintptr) (*Buffer, error) {
	q := bufferClass.inspect(handle)
	if q.count(memType) != memTypeBuffer && q.err == nil {
		return nil, fmt.Errorf("cl: the memory object is not a buffer: %w", ErrInvalidBuffer)
	}
	b := &Buffer{
		size: q.size(memSize), flags: queryValue[MemFlags](q, memFlags),
		whole: q.pointer(memParent), origin: q.size(memOffset),
	}
	if b.flags&memUseHost != 0 {
		b.host = q.pointer(memHostPtr)
	}
	var err error
	if b.context, err = b.adoptChild(bufferClass, q, memContext); err != nil {
		return nil, err
	}
	return b, nil
}

// Context returns the buffer's context, borrowed.
func (b *Buffer) Context() *Context { return b.context }

// Size returns the buffer's size in bytes.
func (b *Buffer) Size() int { return b.size }

// Flags returns the flags that the buffer was made with.
func (b *Buffer) Flags() MemFlags { return b.flags }

// HostPointer returns the address of the application's memory that an adopted
// buffer lives in (CL_MEM_USE_HOST_PTR), else zero. Such a buffer may be less
// aligned than the device's own.
func (b *Buffer) HostPointer() uintptr { return b.host }

// Parent returns the cl_mem that a sub-buffer is part of and its origin there.
// For other buffers both are zero.
func (b *Buffer) Parent() (handle uintptr, origin int) { return b.whole, b.origin }

func (b *Buffer) checkRange(offset, size int) error {
	if offset < 0 || size < 0 || size > b.size-offset {
		return fmt.Errorf("cl: %d bytes at offset %d are %w for a buffer of %d bytes", size, offset, ErrOutOfRange, b.size)
	}
	return nil
}

// Release gives up the buffer. Commands already enqueued still use it.
func (b *Buffer) Release() error {
	if b == nil {
		return nil
	}
	return b.release()
}

// Handle lends the cl_mem. It is zero after Release.
func (b *Buffer) Handle() uintptr { return lend(b) }

// Retain returns the cl_mem with a new reference, which the caller must release.
func (b *Buffer) Retain() (uintptr, error) { return retain(b) }

// RefCount returns the driver's reference count, for finding leaks.
func (b *Buffer) RefCount() (int, error) { return references(b) }

func (b *Buffer) acquire() (*object, error) {
	if b == nil {
		return nil, bufferClass.errNil()
	}
	return &b.object, b.hold()
}
