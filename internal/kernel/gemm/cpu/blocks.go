package cpu

import (
	"github.com/blastune/blastune/internal/kernel/family"
	"github.com/blastune/blastune/kernels"
)

const (
	// blockBytes is the size of a block of B: a part of a usual L2 cache.
	blockBytes = 256 << 10
	// l3Bytes is about what one product can keep in a usual L3 cache.
	l3Bytes = 16 << 20
	// widePanelBytes is a row of the usual panel of B, on a processor with wide vectors.
	widePanelBytes = 4 * family.CacheLine
	// These are the ends of BlockN's and BlockK's values.
	leastBlockN, mostBlockN, leastBlockK, mostBlockK = 32, 4096, 16, 4096
)

// withBlocks sizes B's block to suit the shape.
func (p gemmParams) withBlocks(t family.Target) gemmParams {
	n, k, size := t.Shape.N(), t.Shape.K(), t.Precision.Scalar().Size()
	if rowBytes, blockK, ok := p.narrowBlock(t); ok {
		p.BlockN, p.BlockK = family.Shrink(max(rowBytes/size, leastBlockN), n, leastBlockN), family.Shrink(blockK, k, leastBlockK)
	} else {
		p = p.withUsualBlock(t)
	}
	for p.BlockK > leastBlockK && !p.fitsLocally(t) {
		p.BlockK /= 2
	}
	for p.BlockN > leastBlockN && !p.fitsLocally(t) {
		p.BlockN /= 2
	}
	return p
}

// narrowBlock gives the width in bytes and the length of a block of one or a few panels, for
// the products that gain by it. Work-groups that share a block each read all of it, and with
// many narrow blocks hardly any is shared. The length then saves passes over C.
func (p gemmParams) narrowBlock(t family.Target) (rowBytes, blockK int, ok bool) {
	m, n, k, size := t.Shape.M(), t.Shape.N(), t.Shape.K(), t.Precision.Scalar().Size()
	switch {
	case !family.HasWideVectors(t.Device):
		// The other processors were measured with the usual blocks only.
	case p.PackB != inPlace:
		if p.Transposed == 0 && p.PackA == inPlace && dividesByColumns(t) {
			return widePanelBytes, blockBytes / widePanelBytes, true
		}
	case p.Transposed == 1:
		return 4 * widePanelBytes, 512, true
	case m <= fewUses/8:
		// Reading B is all of the work, which goes fastest along its rows.
	case n*k <= l3Bytes/size:
		return widePanelBytes, 256, true
	}
	return 0, 0, false
}

// dividesByColumns reports whether it pays to give each core its own panels of B to pack. Every core
// then reads all of A, in place and once for each panel, so a block of A must stay in the L2 cache.
func dividesByColumns(t family.Target) bool {
	m, n, k := t.Shape.M(), t.Shape.N(), t.Shape.K()
	return family.HasWideVectors(t.Device) && m <= 4*fewUses && k > 2*fewUses && n*t.Precision.Scalar().Size() >= 2*widePanelBytes &&
		!(t.Form.Has(kernels.TransA) && rowsCollide(t, m))
}

// rowsCollide reports whether stored rows of this length start in only a few of a cache's sets.
// A walk across many of them then evicts its own lines.
func rowsCollide(t family.Target, length int) bool {
	return length*t.Precision.Scalar().Size()%(4*family.CacheLine) == 0
}

// withUsualBlock gives B's block about blockBytes.
func (p gemmParams) withUsualBlock(t family.Target) gemmParams {
	m, n, k, elements := t.Shape.M(), t.Shape.N(), t.Shape.K(), blockBytes/t.Precision.Scalar().Size()
	streamsRows := p.PackB == inPlace || p.PackA == inPlace && t.Form.Has(kernels.TransA) && m > 2*fewUses
	switch {
	case streamsRows:
		p.BlockK = p.streamedBlockK(t)
	case hasFewRows(t):
		// Packing B is most of the work, and a short, wide block has long stored rows.
		p.BlockK = 64
	case p.Transposed == 1 && !t.Form.Has(kernels.TransB) && n > fewUses:
		// Each block ends in a slow, transposed store of C.
		p.BlockK = 1024
	case m <= fewUses && t.Form.Has(kernels.TransB):
		// Packing B is most of the work, and long stored rows stream best.
		p.BlockK = 1024
	default:
		p.BlockK = 256
	}
	// What a short K or a narrow B leaves of the block goes to the other side.
	p.BlockK = family.Shrink(p.BlockK, k, leastBlockK)
	p.BlockN = family.Shrink(min(elements/p.BlockK, mostBlockN), n, leastBlockN)
	if m <= fewUses {
		// Each core reads columns of its own.
		p.BlockN = family.Shrink(p.BlockN, n*max(t.Batch, 1)/t.Device.ComputeUnits, leastBlockN)
		return p
	}
	if p.PackA == inPlace && !streamsRows {
		p.BlockK = family.Shrink(max(p.BlockK, min(elements/p.BlockN, mostBlockK)), k, leastBlockK)
	}
	if family.HasWideVectors(t.Device) && p.BlockN == p.cols() && p.cols() < n && n < 2*p.cols() {
		// The cores get equal numbers of tiles, so a block of only the narrow second panel would leave some idle.
		p.BlockN *= 2
	}
	return p
}

// streamedBlockK is the block of K for an operand that is read in place across its rows. Each k is
// another stored row, and the prefetcher and the caches follow few of those. A longer block loads
// and stores C less often.
func (p gemmParams) streamedBlockK(t family.Target) int {
	const short, medium, long = 32, 128, 512
	m, n, k := t.Shape.M(), t.Shape.N(), t.Shape.K()
	streamsA, wide := p.PackB != inPlace, family.HasWideVectors(t.Device)
	switch {
	case streamsA && wide && !rowsCollide(t, m):
		return long
	// C is wide enough for its traffic to count.
	case streamsA && (wide || n > fewUses/4):
		return medium
	// B may stay in the L3 cache, and C has enough rows.
	case !streamsA && m > fewUses/8 && n*k <= l3Bytes/t.Precision.Scalar().Size():
		return medium
	}
	return max(short, p.Transposed*shortestTransposedK)
}
