package cpu

import (
	"github.com/blastune/blastune/internal/kernel/family"
	"github.com/blastune/blastune/kernels"
)

const (
	// blockBytes is the usual size of a block of B: a part of an L2 cache.
	blockBytes = 256 << 10
	// l3Bytes is about what one product can keep in a usual L3 cache.
	l3Bytes = 16 << 20
	// These are the ends of BlockN's and BlockK's values.
	leastBlockN, mostBlockN, leastBlockK, mostBlockK = 32, 4096, 16, 4096
)

func blockElements(t family.Target) int { return blockBytes / t.Precision.Scalar().Size() }

// fitsL3 reports whether an operand may stay in the L3 cache. Its extent is M for A, and N for B.
func fitsL3(t family.Target, extent int) bool {
	return extent*t.Shape.K() <= l3Bytes/t.Precision.Scalar().Size()
}

// withBlock gives B's block about so many elements, and a length of blockK. What a short K or a narrow B leaves
// of the block goes to the other side.
func (p gemmParams) withBlock(t family.Target, elements, blockK int) gemmParams {
	n, k := t.Shape.N(), t.Shape.K()
	p.BlockK = family.Shrink(blockK, k, leastBlockK)
	p.BlockN = family.Shrink(min(max(elements/p.BlockK, leastBlockN), mostBlockN), n, leastBlockN)
	switch {
	case t.Shape.M() <= fewUses:
		// Each core reads columns of its own.
		p.BlockN = family.Shrink(p.BlockN, n*max(t.Batch, 1)/t.Device.ComputeUnits, leastBlockN)
	case p.PackA == inPlace && !p.streamsRows(t):
		p.BlockK = family.Shrink(max(p.BlockK, min(elements/p.BlockN, mostBlockK)), k, leastBlockK)
	}
	return p
}

// streamsRows reports whether each k is another stored row of a large operand that is read in place. The prefetcher
// and the caches follow only so many such rows, which limits the block of K.
func (p gemmParams) streamsRows(t family.Target) bool {
	return p.PackB == inPlace || p.PackA == inPlace && t.Form.Has(kernels.TransA) && t.Shape.M() > 2*fewUses
}

// packedBlockK is the length of a packed block of B, for a product that has no reason to differ from `usual`.
func (p gemmParams) packedBlockK(t family.Target, usual int) int {
	const short, long = 64, 1024
	switch {
	case hasFewRows(t):
		// Packing B is most of the work, and a short, wide block has long stored rows.
		return short
	case p.Transposed == 1 && !t.Form.Has(kernels.TransB) && t.Shape.N() > fewUses:
		// Each block ends in a slow, transposed store of C.
		return long
	case t.Shape.M() <= fewUses && t.Form.Has(kernels.TransB):
		// Packing B is most of the work, and long stored rows stream best.
		return long
	}
	return usual
}

// shrunkToFit halves the block until it fits local memory.
func (p gemmParams) shrunkToFit(t family.Target) gemmParams {
	for p.BlockK > leastBlockK && !p.fitsLocally(t) {
		p.BlockK /= 2
	}
	for p.BlockN > leastBlockN && !p.fitsLocally(t) {
		p.BlockN /= 2
	}
	return p
}
