package peers

import (
	"errors"
	"fmt"
	"runtime"
	"slices"
	"strings"
	"unsafe"

	"github.com/ebitengine/purego"

	"github.com/blastune/blastune/cl"
)

// cuda is the memory of a GPU, through CUDA's driver API. It uses the device's
// primary context, which is the one that cuBLAS uses too.
type cuda struct {
	library
	device          int32
	context, kernel uintptr
	// The entry points of timed calls are looked up once.
	setCurrent, synchronize, launch uintptr
	// keepsThread is set while the calling goroutine keeps a thread in which the context is current.
	keepsThread bool
}

const emptyPTX = ".version 6.0\n.target sm_50\n.address_size 64\n.visible .entry empty()\n{\nret;\n}\n\x00"

func openCUDA(device *cl.Device) (*cuda, error) {
	l, err := load("libcuda.so.1", "libcuda.so", "nvcuda.dll")
	if err != nil {
		return nil, fmt.Errorf("%w; cuBLAS needs an NVIDIA GPU and its driver", err)
	}
	c := &cuda{library: l}
	var errs [3]error
	c.setCurrent, errs[0] = l.symbol("cuCtxSetCurrent")
	c.synchronize, errs[1] = l.symbol("cuStreamSynchronize")
	c.launch, errs[2] = l.symbol("cuLaunchKernel")
	if err := errors.Join(errs[:]...); err != nil {
		return nil, err
	}
	if err := c.call("cuInit", 0); err != nil {
		return nil, err
	}
	if c.device, err = c.match(device); err != nil {
		return nil, err
	}
	return c, c.call("cuDevicePrimaryCtxRetain", uintptr(unsafe.Pointer(&c.context)), uintptr(c.device))
}

// match finds the CUDA device that an OpenCL device is. NVIDIA's OpenCL runs on
// the CUDA driver, so both give the same names and list identical cards in the same order.
func (c *cuda) match(device *cl.Device) (int32, error) {
	want := strings.TrimSpace(device.Info().Name)
	siblings := device.Platform().Devices()
	namesakesBefore := 0
	for _, d := range siblings[:max(slices.Index(siblings, device), 0)] {
		if d.Info().Name == device.Info().Name {
			namesakesBefore++
		}
	}
	var count int32
	if err := c.call("cuDeviceGetCount", uintptr(unsafe.Pointer(&count))); err != nil {
		return 0, err
	}
	for i := range count {
		id, name, err := c.describe(i)
		if err != nil {
			return 0, err
		}
		if name == want || count == 1 && device.Info().ComputeMajor > 0 {
			if namesakesBefore--; namesakesBefore < 0 {
				return id, nil
			}
		}
	}
	return 0, fmt.Errorf("%s is no CUDA device; cuBLAS is compared only on the same NVIDIA GPU", want)
}

func (c *cuda) describe(ordinal int32) (id int32, name string, err error) {
	if err := c.call("cuDeviceGet", uintptr(unsafe.Pointer(&id)), uintptr(ordinal)); err != nil {
		return 0, "", err
	}
	text := make([]byte, 256)
	err = c.call("cuDeviceGetName", uintptr(unsafe.Pointer(&text[0])), uintptr(len(text)), uintptr(id))
	name, _, _ = strings.Cut(string(text), "\x00")
	return id, strings.TrimSpace(name), err
}

// callAndKeepThread calls a function of CUDA or cuBLAS in the context, and returns its status. The current context
// belongs to a thread, and goroutines change threads. So the goroutine keeps its thread until the next
// [cuda.callAndReleaseThread]: to set the context for each of a sample's calls would add to cuBLAS's time.
//
//go:uintptrescapes
func (c *cuda) callAndKeepThread(function uintptr, args ...uintptr) int32 {
	if !c.keepsThread && c.context != 0 {
		runtime.LockOSThread()
		if status, _, _ := purego.SyscallN(c.setCurrent, c.context); int32(status) != 0 {
			runtime.UnlockOSThread()
			return int32(status)
		}
		c.keepsThread = true
	}
	status, _, _ := purego.SyscallN(function, args...)
	return int32(status)
}

// callAndReleaseThread is [cuda.callAndKeepThread] for a call that no other follows at once.
//
//go:uintptrescapes
func (c *cuda) callAndReleaseThread(function uintptr, args ...uintptr) int32 {
	status := c.callAndKeepThread(function, args...)
	if c.keepsThread {
		c.keepsThread = false
		runtime.UnlockOSThread()
	}
	return status
}

// call calls the driver by a function's name.
//
//go:uintptrescapes
func (c *cuda) call(name string, args ...uintptr) error {
	function, err := c.symbol(name)
	if err != nil {
		return err
	}
	return cudaError(name, c.callAndReleaseThread(function, args...))
}

func cudaError(name string, status int32) error {
	if status == 0 {
		return nil
	}
	return fmt.Errorf("%s failed with CUDA error %d", name, status)
}

// Wait waits for the default stream, which holds all the work.
func (c *cuda) Wait() error {
	return cudaError("cuStreamSynchronize", c.callAndReleaseThread(c.synchronize, 0))
}

func (c *cuda) Empty() error {
	if c.kernel == 0 {
		var module uintptr
		source, name := []byte(emptyPTX), []byte("empty\x00")
		if err := c.call("cuModuleLoadData", uintptr(unsafe.Pointer(&module)), uintptr(unsafe.Pointer(&source[0]))); err != nil {
			return err
		}
		if err := c.call("cuModuleGetFunction", uintptr(unsafe.Pointer(&c.kernel)), module, uintptr(unsafe.Pointer(&name[0]))); err != nil {
			return err
		}
	}
	return cudaError("cuLaunchKernel", c.callAndReleaseThread(c.launch, c.kernel, 1, 1, 1, 1, 1, 1, 0, 0, 0, 0))
}

func (c *cuda) Upload(data []byte) (Buffer, error) {
	b := &cudaBuffer{cuda: c, size: uintptr(len(data))}
	if err := c.call("cuMemAlloc_v2", uintptr(unsafe.Pointer(&b.address)), b.size); err != nil {
		return nil, err
	}
	if err := errors.Join(c.call("cuMemcpyHtoD_v2", b.address, uintptr(unsafe.Pointer(&data[0])), b.size), c.Wait()); err != nil {
		return nil, errors.Join(err, b.Release())
	}
	return b, nil
}

func (c *cuda) close() error {
	c.context = 0
	release := "cuDevicePrimaryCtxRelease"
	if c.has(release + "_v2") {
		release += "_v2"
	}
	return c.call(release, uintptr(c.device))
}

type cudaBuffer struct {
	cuda          *cuda
	address, size uintptr
}

func (b *cudaBuffer) Handle() uintptr { return b.address }
func (b *cudaBuffer) Release() error  { return b.cuda.call("cuMemFree_v2", b.address) }

func (b *cudaBuffer) Read(dst []byte) error {
	return b.cuda.call("cuMemcpyDtoH_v2", uintptr(unsafe.Pointer(&dst[0])), b.address, uintptr(len(dst)))
}

func (b *cudaBuffer) CopyFrom(src Buffer) error {
	return errors.Join(b.cuda.call("cuMemcpyDtoD_v2", b.address, src.Handle(), b.size), b.cuda.Wait())
}
