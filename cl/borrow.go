package cl

import "fmt"

// BufferInfo is what clGetMemObjectInfo says of a buffer; see [Context.BorrowBuffer].
type BufferInfo struct {
	Size        int
	Flags       MemFlags
	HostPointer uintptr // zero unless it was made with CL_MEM_USE_HOST_PTR
	Parent      uintptr // zero unless it is a sub-buffer
	Origin      int     // of a sub-buffer in its parent
	// Watched is no property of the buffer, but the caller's promise that it will hear when the
	// cl_mem is destroyed, and will not use the borrowed Buffer after that.
	Watched bool
}

// Bindings watch their buffers with this function; see [EntryPoint].
var _ = declare("clSetMemObjectDestructorCallback")

// borrowedBufferClass has no release function, as a borrowed buffer holds no reference.
var borrowedBufferClass = func() *class {
	c := *bufferClass
	c.release = nil
	return &c
}()

// BorrowBuffer wraps a cl_mem of the context without any call to the driver. It is
// for bindings to other languages, which receive their buffers anew in each call.
// The caller vouches for info, and keeps the cl_mem and the context alive for as
// long as it uses the result. Other programs want [AdoptBuffer].
//
// Unless info.Watched is set, the result may be used again for a later cl_mem with the same
// address and info: a launch passes it to the driver even if the kernel's last launch had it too.
func (c *Context) BorrowBuffer(handle uintptr, info BufferInfo) *Buffer {
	b := &Buffer{
		context: c.borrow(), size: info.Size, flags: info.Flags, host: info.HostPointer, whole: info.Parent, origin: info.Origin,
		unstable: !info.Watched,
	}
	b.init(borrowedBufferClass, handle, nil)
	return b
}

// EntryPoint gives the address of an OpenCL 1.2 function that this package calls,
// so that a binding's native code can use the same OpenCL library.
func EntryPoint(name string) (uintptr, error) {
	if err := load(); err != nil {
		return 0, err
	}
	for _, p := range procs {
		if p.name == name {
			return p.addr, nil
		}
	}
	return 0, fmt.Errorf("cl: %s is no function that this package loads: %w", name, ErrInvalidValue)
}
