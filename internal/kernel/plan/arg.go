package plan

import "github.com/blastune/blastune/kernels"

// Arg is a kernel argument: a Ref, an Int, a Long, a vector of either, or a Scalar.
type Arg interface{ isArg() }

// Slot names a buffer: the call's operand of that index, or one of the engine's.
type Slot int

const (
	// ScratchSlot is the memory that Plan.Reserve hands out.
	ScratchSlot Slot = MaxOperands + iota
	// CounterSlot is an array of [Counters] 32-bit integers that are 0 before a launch,
	// and that the kernel must leave at 0.
	CounterSlot
	// NullSlot is no buffer: the kernel gets a null pointer.
	NullSlot
)

// Null stands for a buffer that a launch does not use. A driver spends time on each real one.
var Null = Ref{Slot: NullSlot, Size: 1}

// Counters is the length of the array at [CounterSlot].
const Counters = 4096

// Ref is an address. It fills two kernel parameters: a pointer to the buffer,
// and a long that holds the offset in elements.
type Ref struct {
	Slot Slot
	// Bytes is the distance from the operand's first element.
	Bytes int
	// Size is the size of the elements that the kernel sees.
	Size int
}

// Operand is the address of the first element of the request's i-th operand.
func (r Request) Operand(i int) Ref { return Ref{Slot: Slot(i), Size: r.Operands()[i].Size} }

// At is the address n elements further on.
func (r Ref) At(n int) Ref {
	r.Bytes += n * r.Size
	return r
}

// Int is a 32-bit argument. The engine refuses a value that does not fit.
type Int int

// Long is a 64-bit argument.
type Long int

// Ints is an int16 argument. NVIDIA's driver spends about 50 ns of each launch on each
// argument, whatever its size, so a kernel with many packs them.
type Ints [16]Int

// Longs is a long8 argument; see [Ints].
type Longs [8]Long

// Scalar is one of the call's scalars, or a constant, in a given precision. A
// real precision drops the imaginary part.
type Scalar struct {
	Precision kernels.Precision
	// Index picks the call's scalar; if it is negative, Value is used.
	Index int
	Value complex128
	// Conj conjugates the value.
	Conj bool
}

// Scalar is the call's i-th scalar. Alpha is the first and beta the second.
func (r Request) Scalar(i int) Scalar { return Scalar{Precision: r.Precision.Scalar(), Index: i} }

// Constant is a fixed scalar in the request's precision.
func (r Request) Constant(v complex128) Scalar {
	return Scalar{Precision: r.Precision.Scalar(), Index: -1, Value: v}
}

func (Ref) isArg()    {}
func (Int) isArg()    {}
func (Long) isArg()   {}
func (Ints) isArg()   {}
func (Longs) isArg()  {}
func (Scalar) isArg() {}
