package main

/*
#cgo nocallback inspect_buffers
#cgo noescape inspect_buffers
#include "buffers.h"
*/
import "C"

import (
	"fmt"
	"sync"
	"sync/atomic"
	"unsafe"

	"github.com/blastune/blastune/blas"
	"github.com/blastune/blastune/cl"
)

// The library retains no buffer, which would keep its memory allocated. So the application may
// release one between two calls, and the driver may give its address to another. Each call
// therefore asks the driver about its buffers again, in one crossing from Go to C.
//
// Two buffers at one address may look the same, so a launch also has to pass each to the driver
// again. A buffer that many calls use is spared that: a destructor callback tells it from its successors.

var (
	getMemObjectInfo      = sync.OnceValues(func() (uintptr, error) { return cl.EntryPoint("clGetMemObjectInfo") })
	setDestructorCallback = sync.OnceValues(func() (uintptr, error) { return cl.EntryPoint("clSetMemObjectDestructorCallback") })
)

// usesBeforeWatching keeps callbacks off temporary buffers, since a driver may make the release
// of a buffer that has one wait for the device.
const usesBeforeWatching = 32

func (c *call) inspectBuffers() error {
	query, err := getMemObjectInfo()
	if err == nil {
		C.inspect_buffers(C.uintptr_t(query), c.args, &c.buffers[0])
	}
	return err
}

// wrapper is a buffer as package blas takes it. It follows from mem and info alone, so it
// serves any buffer that has the same.
type wrapper struct {
	mem  C.cl_mem
	info C.struct_buffer_info
	// elements is a *blas.Vector of the whole buffer.
	elements any
	uses     atomic.Int64
}

// countUse has the buffer watched once it has been used often. Its info then changes.
func (w *wrapper) countUse() {
	if w.info.serial != 0 || w.uses.Add(1) != usesBeforeWatching {
		return
	}
	if set, err := setDestructorCallback(); err == nil {
		C.watch_buffer(C.uintptr_t(set), w.mem)
	}
}

const wrapperBits = 10

// wrapperCache keeps recent wrappers, by a hash of the buffer's address. Making them anew would
// cost a small call more than all its checks do.
type wrapperCache [1 << wrapperBits]atomic.Pointer[wrapper]

func (w *wrapperCache) slot(mem C.cl_mem) *atomic.Pointer[wrapper] {
	const golden = 0x9e3779b97f4a7c15 // Fibonacci hashing spreads addresses that share their low bits
	return &w[uint64(uintptr(unsafe.Pointer(mem)))*golden>>(64-wrapperBits)]
}

// elementsOf gives all the elements in an operand's buffer, which for NULL are none.
func elementsOf[T blas.Element](c *call, place int) (*blas.Vector[T], error) {
	mem, info := c.args.operands[place].mem, &c.buffers[place]
	if mem == nil {
		return noElements[T](c)
	}
	slot := c.wrappers.slot(mem)
	if w := slot.Load(); w != nil && w.mem == mem && w.info == *info {
		if elements, ok := w.elements.(*blas.Vector[T]); ok {
			w.countUse()
			return elements, nil
		}
	}
	switch {
	case info.status != 0:
		return nil, fmt.Errorf("it is not an OpenCL buffer: %w", cl.Status(info.status))
	case uintptr(info.context) != c.h.Context().Handle():
		return nil, fmt.Errorf("its buffer %w than the queue's", blas.ErrWrongContext)
	}
	elements := blas.ViewBuffer[T](c.h, c.h.Context().BorrowBuffer(uintptr(unsafe.Pointer(mem)), cl.BufferInfo{
		Size: int(info.size), Flags: cl.MemFlags(info.flags), HostPointer: uintptr(info.host_pointer),
		Parent: uintptr(info.parent), Origin: int(info.origin), Watched: info.serial != 0,
	}))
	if err := elements.Err(); err != nil {
		return nil, err
	}
	slot.Store(&wrapper{mem: mem, info: *info, elements: &elements})
	return &elements, nil
}

// noElements views the call's placeholder, since a kernel needs a buffer even where it reads nothing.
func noElements[T blas.Element](c *call) (_ *blas.Vector[T], err error) {
	if c.placeholder == nil {
		if c.placeholder, err = c.h.Context().NewBuffer(cl.ReadWrite, 1); err != nil {
			return nil, err
		}
	}
	return new(blas.ViewBuffer[T](c.h, c.placeholder)), nil
}
