package main

// #include "blastune.h"
import "C"

import (
	"errors"
	"math"
	"sync"
	"unsafe"

	"github.com/blastune/blastune/blas"
	"github.com/blastune/blastune/cl"
	"github.com/blastune/blastune/kernels"
	"github.com/blastune/blastune/profiles"
)

// handles holds one handle for each queue. A handle retains its queue, so no other
// queue can get that address while the entry exists.
var handles = struct {
	sync.Mutex
	byQueue map[C.cl_command_queue]*blas.Handle
}{byQueue: map[C.cl_command_queue]*blas.Handle{}}

func openOn(raw C.cl_command_queue, options ...blas.Option) (*blas.Handle, error) {
	if raw == nil {
		return nil, invalid("queue", "it is NULL")
	}
	queue, err := cl.AdoptQueue(uintptr(unsafe.Pointer(raw)))
	if err != nil {
		return nil, err
	}
	defer queue.Release()
	// Saving a CPU's binary runs the driver's compiler in the background, which C's
	// exit would tear down under it. Such drivers have a cache of their own.
	if queue.Device().Info().Type&cl.CPU != 0 {
		options = append(options, blas.WithCacheDir(""))
	}
	return blas.OpenQueue(queue, options...)
}

func handleOf(queue C.cl_command_queue) (h *blas.Handle, err error) {
	handles.Lock()
	defer handles.Unlock()
	if h = handles.byQueue[queue]; h != nil {
		return h, nil
	}
	if h, err = openOn(queue); err == nil {
		handles.byQueue[queue] = h
	}
	return h, err
}

//export blastune_configure
func blastune_configure(queue C.cl_command_queue, profile C.blastune_path, scratch C.size_t, mode C.blastune_math) C.blastune_status {
	return guard(func() error {
		var options []blas.Option
		if profile != nil {
			options = append(options, blas.WithProfile(profiles.Path(C.GoString(profile))))
		}
		if scratch <= math.MaxInt {
			options = append(options, blas.WithScratchLimit(int(scratch)))
		}
		if mode == C.BLASTUNE_MATH_SPLIT_TF32 {
			options = append(options, blas.WithMath(kernels.SplitTF32))
		} else if mode != C.BLASTUNE_MATH_STRICT {
			return invalid("math", "%d is no blastune_math", mode)
		}
		h, err := openOn(queue, options...)
		if err != nil {
			return err
		}
		handles.Lock()
		previous := handles.byQueue[queue]
		handles.byQueue[queue] = h
		handles.Unlock()
		return previous.Close()
	})
}

//export blastune_release
func blastune_release(queue C.cl_command_queue) C.blastune_status {
	return guard(func() (err error) {
		// Closing waits, so it happens outside the lock.
		for _, h := range takeHandles(queue) {
			err = errors.Join(err, h.Close())
		}
		return err
	})
}

func takeHandles(queue C.cl_command_queue) (taken []*blas.Handle) {
	handles.Lock()
	defer handles.Unlock()
	for q, h := range handles.byQueue {
		if queue == nil || q == queue {
			taken = append(taken, h)
			delete(handles.byQueue, q)
		}
	}
	return taken
}
