package peers

import (
	"runtime"
	"sync"
	"unsafe"
)

// hostBuffer is a [Buffer] in Go's heap, where nothing moves.
type hostBuffer []byte

func newHostBuffer(data []byte) hostBuffer {
	// As aligned as an OpenCL buffer.
	const align = 128
	b := make([]byte, len(data)+align)
	b = b[-uintptr(unsafe.Pointer(&b[0]))%align:][:len(data)]
	parallelCopy(b, data)
	return b
}

func (b hostBuffer) Handle() uintptr { return uintptr(unsafe.Pointer(&b[0])) }
func (b hostBuffer) Release() error  { return nil }

func (b hostBuffer) Read(dst []byte) error {
	parallelCopy(dst, b)
	return nil
}

func (b hostBuffer) CopyFrom(src Buffer) error { return src.Read(b) }

func parallelCopy(dst, src []byte) {
	const worthSplitting = 1 << 20
	if len(dst) < worthSplitting {
		copy(dst, src)
		return
	}
	OnAllCores(len(dst), func(from, to int) { copy(dst[from:to], src[from:to]) })
}

// OnAllCores splits the range from 0 to n among the cores, and waits for them.
func OnAllCores(n int, work func(from, to int)) {
	var group sync.WaitGroup
	cores := runtime.NumCPU()
	for i := range cores {
		group.Go(func() { work(n*i/cores, n*(i+1)/cores) })
	}
	group.Wait()
}
