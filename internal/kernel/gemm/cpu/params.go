package cpu

import (
	"github.com/blastune/blastune/internal/kernel/family"
	"github.com/blastune/blastune/internal/kernel/level2/gemv"
	"github.com/blastune/blastune/kernels"
)

// Where the micro-kernel finds an operand: the values of PackA and PackB.
const (
	inPlace = iota
	// packedLocal operands are packed block by block, by the work-group that uses them.
	packedLocal
	// packedGlobal operands are packed whole, into scratch memory, by a first launch.
	packedGlobal
)

// gemmParams is a variant. Block sizes and GroupsPerUnit are kernel arguments, so variants
// that differ only in them share a program.
type gemmParams struct {
	// Transposed computes Cᵀ = op(B)ᵀ·op(A)ᵀ, and the other parameters then describe that
	// product. With few rows and a K-major B, it lets B stream in place.
	Transposed int `values:"0,1" absent:"0"`
	// The register tile has Rows rows of Vectors vectors.
	Rows        int `values:"1,2,3,4,5,6,8,12,14"`
	Vectors     int `values:"1,2,3,4,5,6"`
	VectorWidth int `values:"1,2,4,8,16"`
	Unroll      int `values:"1,2,4,8"`
	// A BlockK×BlockN block of B stays in the cache while all of a work-group's rows pass it.
	BlockN int `values:"32,64,96,128,192,256,384,512,1024,2048,4096"`
	BlockK int `values:"16,32,64,128,192,256,384,512,768,1024,2048,4096"`
	PackA  int `values:"0,1,2"`
	PackB  int `values:"0,1,2"`
	// Prefetch asks ahead for C's tile (1), for A's next panel too (2), and for B's rows too (3).
	Prefetch int `values:"0,1,2,3"`
	// GroupsPerUnit is the number of work-groups per compute unit.
	GroupsPerUnit int `values:"1,2,4,8" was:"Jobs"`
}

// Gemm is the family for processor cores.
var Gemm = family.Define(family.Spec[gemmParams]{
	Name: "gemm-cpu", Version: 7, Op: kernels.Gemm, Supports: family.Half | family.Mixed | family.Fused, Fit: family.ForCPUs,
	Needs: []family.Rule[gemmParams]{
		{Name: "the vector type exists", Holds: func(t family.Target, p gemmParams) bool { return p.VectorWidth*family.RealsPer(t.Precision) <= 16 }},
		{Name: "the register tile has at most 32 vectors", Holds: func(t family.Target, p gemmParams) bool { return p.registers(t) <= 32 }},
		{Name: "a K-major B is packed", Holds: func(t family.Target, p gemmParams) bool {
			return p.PackB != inPlace || !p.computed(t).Form.Has(kernels.TransB)
		}},
		{Name: "the blocks fit local memory", Holds: func(t family.Target, p gemmParams) bool {
			return p.PackA != packedLocal && p.PackB != packedLocal || p.fitsLocally(p.computed(t))
		}},
	},
	Wants: []family.Rule[gemmParams]{
		{Name: "a matrix-vector product is left to gemv", Holds: func(t family.Target, _ gemmParams) bool { return !gemv.IsGemv(t.Problem) }},
		{Name: "the register tile fits the registers", Holds: func(t family.Target, p gemmParams) bool {
			return p.registers(t) <= family.VectorRegisters(t.Device)
		}},
		{Name: "vectors are as wide as the device's or the matrix", Holds: func(t family.Target, p gemmParams) bool {
			return p.VectorWidth <= family.WidestVector(t) && p.VectorWidth >= min(family.WidestVector(t), p.computed(t).Shape.N()/2)
		}},
		{Name: "the register tile hides the latency of a multiply-add", Holds: func(t family.Target, p gemmParams) bool {
			s := p.computed(t).Shape
			return p.Rows*p.Vectors*family.RealsPer(t.Precision) >= 8 || p.Rows >= s.M() || p.cols() >= s.N()
		}},
		{Name: "a block is less than twice the matrix", Holds: func(t family.Target, p gemmParams) bool {
			return p.BlockN <= max(32, 2*p.computed(t).Shape.N()) && p.BlockK <= max(16, 2*t.Shape.K())
		}},
		{Name: "a 16-bit A is converted once, by packing", Holds: func(t family.Target, p gemmParams) bool {
			return p.PackA != inPlace || !isHalf(p.computed(t).Precision.Input(0))
		}},
		{Name: "long sums repay a transposed store", Holds: func(t family.Target, p gemmParams) bool {
			return p.Transposed == 0 || min(p.BlockK, t.Shape.K()) >= shortestTransposedK
		}},
	},
	Starts: starts,
	Plan:   planGemm,
})

// shortestTransposedK is the K under which storing C element by element takes longer than the sums.
const shortestTransposedK = 64

// cols is NR, the number of columns of the register tile.
func (p gemmParams) cols() int { return p.Vectors * p.VectorWidth }

// registers counts the vector registers that the micro-kernel keeps busy.
func (p gemmParams) registers(t family.Target) int {
	return p.Rows*p.Vectors*family.RealsPer(t.Precision) + p.Vectors + 1
}

// localRows is the number of A's rows that a work-group packs at a time. An M-major A is
// read across its rows, so it takes enough of them to use whole cache lines.
func (p gemmParams) localRows(f kernels.Form) int {
	if f.Has(kernels.TransA) {
		return 16 * p.Rows
	}
	return p.Rows
}

// localSize is the number of accumulators that a program declares in local memory.
func localSize(t family.Target) int {
	const maxBytes = 2 << 20
	return min(t.Device.LocalMemory, maxBytes) / t.Precision.Scalar().Size()
}

// fitsLocally reports whether the blocks of the computed product fit local memory, if both are packed there.
func (p gemmParams) fitsLocally(computed family.Target) bool {
	return (p.localRows(computed.Form)+family.RoundUp(p.BlockN, p.cols()))*p.BlockK <= localSize(computed)
}

// transposedParts maps each part of a gemm's form to that of the transposed product.
var transposedParts = [][2]kernels.Form{
	{kernels.TransA, kernels.TransB}, {kernels.ConjA, kernels.ConjB}, {kernels.Upper, kernels.Lower}, {kernels.BiasPerRow, kernels.BiasPerCol},
}

// computed is the product that the kernel sees.
func (p gemmParams) computed(t family.Target) family.Target {
	if p.Transposed == 0 {
		return t
	}
	form := t.Form & kernels.Activation
	for _, pair := range transposedParts {
		for i, part := range pair {
			if t.Form.Has(part) {
				form |= pair[1-i]
			}
		}
	}
	t.Form, t.Shape = form^(kernels.TransA|kernels.TransB), kernels.MNK(t.Shape.N(), t.Shape.M(), t.Shape.K())
	if t.Precision.IsMixed() {
		t.Precision, _ = kernels.Mixed(t.Precision.Input(1), t.Precision.Input(0))
	}
	return t
}
