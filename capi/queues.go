package main

// #include "blastune.h"
import "C"

import (
	"errors"
	"math"
	"unsafe"

	"github.com/blastune/blastune/blas"
	"github.com/blastune/blastune/cl"
	"github.com/blastune/blastune/kernels"
	"github.com/blastune/blastune/profiles"
)

func address(queue C.cl_command_queue) uintptr { return uintptr(unsafe.Pointer(queue)) }

// open makes a handle on an application's queue.
func open(raw uintptr, options ...blas.Option) (*blas.Handle, error) {
	if raw == 0 {
		return nil, invalid("queue", "it is NULL")
	}
	queue, err := cl.AdoptQueue(raw)
	if err != nil {
		return nil, argumentError{"queue", err}
	}
	defer queue.Release()
	registerExitHandler()
	// Saving a CPU's binary runs the driver's compiler in the background, which C's
	// exit would tear down under it. Such drivers have a cache of their own.
	if queue.Device().Info().Type&cl.CPU != 0 {
		options = append(options, blas.WithCacheDir(""))
	}
	h, err := blas.OpenQueue(queue, options...)
	if err == nil {
		printWarnings(h)
	}
	return h, err
}

var mathModes = map[C.blastune_math]kernels.Math{
	C.BLASTUNE_MATH_STRICT:     kernels.Strict,
	C.BLASTUNE_MATH_SPLIT_TF32: kernels.SplitTF32,
	C.BLASTUNE_MATH_SPLIT_F16:  kernels.SplitF16,
}

//export blastune_configure
func blastune_configure(queue C.cl_command_queue, profile C.blastune_path, scratch C.size_t, mode C.blastune_math) C.blastune_status {
	return guard(func() error {
		arithmetic, known := mathModes[mode]
		if !known {
			return invalid("math", "%d is no blastune_math", mode)
		}
		options := []blas.Option{blas.WithMath(arithmetic)}
		if profile != nil {
			options = append(options, blas.WithProfile(profiles.Path(C.GoString(profile))))
		}
		if scratch <= math.MaxInt {
			options = append(options, blas.WithScratchLimit(int(scratch)))
		}
		h, err := open(address(queue), options...)
		if err != nil {
			return err
		}
		return sessions.replace(address(queue), h)
	})
}

//export blastune_release
func blastune_release(queue C.cl_command_queue) C.blastune_status {
	return guard(func() (err error) {
		for _, s := range sessions.remove(address(queue)) {
			err = errors.Join(err, s.close())
		}
		return err
	})
}

//export blastune_release_idle_queues
func blastune_release_idle_queues() { sessions.releasesIdle.Store(true) }
