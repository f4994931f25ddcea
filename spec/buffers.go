package spec

import (
	"unsafe"

	"github.com/blastune/blastune/cl"
)

// Buffers holds the content of a kernel's buffers, by their names.
type Buffers map[string][]byte

// View gives a buffer's elements, in place. It is nil for an unknown name.
func View[T cl.Scalar](b Buffers, name string) []T {
	data := b[name]
	var element T
	return unsafe.Slice((*T)(unsafe.Pointer(unsafe.SliceData(data))), len(data)/int(unsafe.Sizeof(element)))
}
