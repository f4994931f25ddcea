package family

import (
	"math/bits"

	"github.com/blastune/blastune/internal/kernel/plan"
	"github.com/blastune/blastune/kernels"
)

// CacheLine is the size of a CPU's cache line, in bytes.
const CacheLine = 64

// HasWideVectors reports whether a CPU's vector is a whole cache line, as with AVX-512.
func HasWideVectors(d kernels.Device) bool { return d.VectorSize >= CacheLine }

// VectorsFor picks the arithmetic for operands whose addresses and strides are
// multiples of align bytes. A CPU loads vectors from any address; other devices
// get the widest vector, up to width, that is aligned.
func VectorsFor(d kernels.Device, p kernels.Precision, width, align int) Arith {
	if d.CPU {
		return Arith{Precision: p, Width: width}
	}
	return Arith{Precision: p, Width: max(1, min(width, align/p.Size())), Aligned: align >= p.Size()}
}

// MatrixAlign is the alignment, in bytes, of every row of a matrix operand.
func MatrixAlign(l plan.Layout, size int) int {
	return plan.AlignOf(l.Align | l.Stride*size | l.BatchStride*size)
}

// WidestVector is the number of accumulators in the widest vector that the device profits from.
func WidestVector(t Target) int {
	if t.Device.CPU {
		return max(1, min(max(t.Device.VectorSize, 16)/t.Precision.Scalar().Size(), 16/RealsPer(t.Precision)))
	}
	return plan.MaxAlign / t.Precision.Scalar().Size()
}

// WidestLoad is the number of elements that a memory-bound kernel best loads at once from
// its first operand. On a GPU it is twice [WidestVector] for the 16-bit types.
func WidestLoad(t Target) int {
	if t.Device.CPU {
		return WidestVector(t)
	}
	return plan.MaxAlign / t.Precision.Input(0).Size()
}

// VectorRegisters guesses the number of a CPU's vector registers from their size: AVX2
// has 16, and AVX-512 and NEON have 32.
func VectorRegisters(d kernels.Device) int {
	if d.VectorSize == 32 {
		return 16
	}
	return 32
}

// GroupSize is the largest power of two, up to want, that is a valid work-group size.
func GroupSize(d kernels.Device, want int) int {
	return 1 << (bits.Len(uint(max(1, min(want, d.MaxWorkGroup)))) - 1)
}

// HelperGroupSize is the work-group size of small passes that are not tuned.
func HelperGroupSize(d kernels.Device) int {
	if d.CPU {
		return 1
	}
	return GroupSize(d, 256)
}

// SmallestGroup is the smallest work-group worth trying on a GPU: a wavefront of 64, or
// a warp of 32 or one work-item where the device allows no more.
func SmallestGroup(t Target) int {
	for _, size := range []int{64, 32} {
		if size <= t.Device.MaxWorkGroup {
			return size
		}
	}
	return 1
}
