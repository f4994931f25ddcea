package cl

import "unsafe"

type argKind uint8

const (
	argUnset argKind = iota
	argBuffer
	argLocal
	argScalar
	argRaw
)

// Arg is the value of a kernel argument. The zero Arg leaves the argument as it is.
type Arg struct {
	kind   argKind
	size   int
	buffer *Buffer
	bits   [2]uint64
	raw    string // a value too long for bits
}

// BufferArg passes a buffer, or a null pointer if b is nil.
func BufferArg(b *Buffer) Arg {
	return Arg{kind: argBuffer, size: int(unsafe.Sizeof(uintptr(0))), buffer: b}
}

// LocalArg passes size bytes of local memory.
func LocalArg(size int) Arg { return Arg{kind: argLocal, size: size} }

// ScalarArg passes a number. Its type must have the size of the kernel's parameter.
func ScalarArg[T Scalar](value T) Arg {
	a := Arg{kind: argScalar, size: int(unsafe.Sizeof(value))}
	*(*T)(unsafe.Pointer(&a.bits)) = value
	return a
}

// RawArg passes a copy of data, for a vector or a struct. Up to 16 bytes, it does not allocate.
func RawArg(data []byte) Arg {
	a := Arg{kind: argScalar, size: len(data)}
	if copy(Bytes(a.bits[:]), data) < len(data) {
		return Arg{kind: argRaw, size: len(data), raw: string(data)}
	}
	return a
}

// equals is ==, which is a call of its own for a struct with a string. Every launch compares
// all its arguments.
func (a *Arg) equals(b *Arg) bool {
	return a.bits == b.bits && a.buffer == b.buffer && a.kind == b.kind && a.size == b.size && (a.kind != argRaw || a.raw == b.raw)
}

// value returns what the driver reads the argument from. A buffer's handle is put in cell.
func (a *Arg) value(cell *uintptr) unsafe.Pointer {
	switch a.kind {
	case argBuffer:
		if *cell = 0; a.buffer != nil {
			*cell = a.buffer.handle
		}
		return unsafe.Pointer(cell)
	case argScalar:
		return unsafe.Pointer(&a.bits)
	case argRaw:
		return unsafe.Pointer(unsafe.StringData(a.raw))
	default:
		return nil
	}
}
