package cl

import (
	"strings"
	"unsafe"
)

// query reads properties through one of the clGet*Info functions and keeps the first error.
type query struct {
	proc   *proc
	handle uintptr
	device uintptr // second argument of the per-device functions, else zero
	err    error
}

func (q *query) read(param, size uintptr, value unsafe.Pointer) (needed uintptr) {
	switch {
	case q.err != nil:
	case q.device != 0:
		q.err = q.proc.call(q.handle, q.device, param, size, uintptr(value), uintptr(unsafe.Pointer(&needed)))
	default:
		q.err = q.proc.call(q.handle, param, size, uintptr(value), uintptr(unsafe.Pointer(&needed)))
	}
	return needed
}

// optional returns a query of the same object whose errors are of no interest.
func (q *query) optional() *query { return &query{proc: q.proc, handle: q.handle, device: q.device} }

func queryValue[T any](q *query, param uintptr) T {
	var value T
	q.read(param, unsafe.Sizeof(value), unsafe.Pointer(&value))
	return value
}

func queryList[T any](q *query, param uintptr) []T {
	var element T
	size := q.read(param, 0, nil)
	if q.err != nil || size < unsafe.Sizeof(element) {
		return nil
	}
	list := make([]T, size/unsafe.Sizeof(element))
	q.read(param, size, unsafe.Pointer(&list[0]))
	return list
}

// count reads a cl_uint.
func (q *query) count(param uintptr) int { return int(queryValue[uint32](q, param)) }

// size reads a size_t or a cl_ulong.
func (q *query) size(param uintptr) int { return int(queryValue[uint64](q, param)) }

// pointer reads a handle or an address.
func (q *query) pointer(param uintptr) uintptr { return queryValue[uintptr](q, param) }

func (q *query) text(param uintptr) string { return goString(queryList[byte](q, param)) }

func goString(b []byte) string {
	s, _, _ := strings.Cut(string(b), "\x00")
	return strings.TrimSpace(s)
}
