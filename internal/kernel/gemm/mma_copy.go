package gemm

import (
	"github.com/blastune/blastune/internal/kernel/family"
	"github.com/blastune/blastune/internal/kernel/plan"
	"github.com/blastune/blastune/kernels"
)

// asyncCopy says how mma_copy.cl copies one iteration of an operand into a stage, and how mma_read.cl finds it there.
type asyncCopy struct {
	operandSource
	// Each pass covers Down rows of Across chunks. Pitch is in bytes.
	Pitch, Down, Across int
	// AlwaysAligned is set in a program that takes only aligned operands.
	AlwaysAligned bool
	// Swizzled is set if the operand's rows are swizzled instead of padded, whenever it is aligned.
	Swizzled bool
	// FloatsByLdmatrix is set for an f32 operand that is read by ldmatrix. It is K-major, always aligned and swizzled.
	FloatsByLdmatrix bool
}

func (p mmaGemm) asyncCopyOf(t family.Target, o operandSource, bothAligned bool) asyncCopy {
	// Down must be a multiple of the elements in a chunk, so that a work-item's rows all have one shift.
	threads, perChunk := p.warps()*warpSize, plan.MaxAlign/o.Precision.Size()
	across := min(o.Cols/perChunk, threads/perChunk)
	c := asyncCopy{operandSource: o, Pitch: o.stagePitch(), Down: threads / across, Across: across}
	// A chunk of 16 bytes holds a whole c128.
	c.AlwaysAligned = bothAligned && p.repaysAlignedProgram(t) || t.Precision.Size() == plan.MaxAlign
	if p.repaysLdmatrix(t) {
		// Such a tile is limited by instruction issue, not by its copies. So it is swizzled only where ldmatrix also saves loads.
		c.FloatsByLdmatrix = c.AlwaysAligned && o.KMajor
		c.Swizzled = c.FloatsByLdmatrix
	} else {
		c.Swizzled = p.repaysSwizzle(t)
	}
	return c
}

// repaysAlignedProgram reports whether a program of its own for aligned operands is worth a compile. It is for a tile
// that reads f32 by ldmatrix, and for one so large that the arithmetic bounds it, unless a family with TMA takes those products.
func (p mmaGemm) repaysAlignedProgram(t family.Target) bool {
	return p.repaysLdmatrix(t) || p.TileM*p.TileN >= 128*64 && !hasWGMMA(t) && !hasMMATMA(t)
}

// repaysLdmatrix reports whether f32 operands are best read four registers at a time. On an H200
// that gains 5 to 10% for large warp tiles, but only in a program that has no other way to read them.
func (p mmaGemm) repaysLdmatrix(t family.Target) bool {
	return t.Precision == kernels.F32 && inF64(t) && min(p.WarpM, p.WarpN) >= 32 && p.iterationFillsLine(t)
}

// repaysSwizzle reports whether faster copies outweigh the registers that a swizzle's addresses take. On an H200, small
// tiles gain up to 40%. Complex and split-TF32 products do several times the arithmetic for each copied element.
// Operands of two sizes stay padded, since a swizzled 16-bit operand can be read only by ldmatrix.
func (p mmaGemm) repaysSwizzle(t family.Target) bool {
	oneSize := t.Precision.Input(0).Size() == t.Precision.Input(1).Size()
	return oneSize && !t.Precision.IsComplex() && !splitsTF32(t) && p.iterationFillsLine(t)
}

// iterationFillsLine reports whether TileK elements take at least a cache line.
func (p mmaGemm) iterationFillsLine(t family.Target) bool {
	return p.TileK*t.Precision.Input(0).Size() >= lineBytes
}

// stagePitch is the distance in bytes between an operand's rows in a stage of mma_copy.cl. The padding
// holds a row's overhang, and puts the rows that a warp reads together in different banks.
func (o operandSource) stagePitch() int {
	size := o.Precision.Size()
	switch {
	case isHalf(o.Precision):
		return o.Cols*size + plan.MaxAlign
	case o.KMajor:
		return (o.Cols + 4) * size
	}
	return o.Cols*size + 2*plan.MaxAlign
}
