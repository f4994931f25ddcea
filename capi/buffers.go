package main

/*
#cgo nocallback inspect_buffer
#include "blastune.h"
#include "buffers.h"
*/
import "C"

import (
	"fmt"
	"sync"
	"unsafe"

	"github.com/blastune/blastune/blas"
	"github.com/blastune/blastune/cl"
)

var getMemObjectInfo = sync.OnceValues(func() (uintptr, error) { return cl.EntryPoint("clGetMemObjectInfo") })

// borrow wraps an application's buffer for the time of one call. For NULL it gives a
// buffer that holds no element.
//
// Nothing about a cl_mem is remembered from call to call: the application may
// release it, and the driver may give its address to another buffer. Nor is it
// retained, which would keep its memory allocated. Asking the driver each time is
// cheap as long as all the queries share one crossing from Go to C.
func (c *call) borrow(mem C.cl_mem) (*cl.Buffer, error) {
	if mem == nil {
		return c.emptyBuffer()
	}
	query, err := getMemObjectInfo()
	if err != nil {
		return nil, err
	}
	handle := uintptr(unsafe.Pointer(mem))
	info := C.inspect_buffer(C.uintptr_t(query), C.uintptr_t(handle))
	switch {
	case info.status != 0:
		return nil, fmt.Errorf("it is not an OpenCL buffer: %w", cl.Status(info.status))
	case uintptr(info.context) != c.h.Context().Handle():
		return nil, fmt.Errorf("its buffer %w than the queue's", blas.ErrWrongContext)
	}
	return c.h.Context().BorrowBuffer(handle, cl.BufferInfo{
		Size: int(info.size), Flags: cl.MemFlags(info.flags), HostPointer: uintptr(info.host_pointer),
		Parent: uintptr(info.parent), Origin: int(info.origin),
	}), nil
}

func (c *call) emptyBuffer() (_ *cl.Buffer, err error) {
	if c.placeholder.Buffer() == nil {
		c.placeholder, err = blas.MakeVector[int32](c.h, 0)
	}
	return c.placeholder.Buffer(), err
}
