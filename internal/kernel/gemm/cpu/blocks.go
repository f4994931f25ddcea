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
	if p.wantsNarrowBlock(t) {
		p = p.withNarrowBlock(t)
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

func (p gemmParams) wantsNarrowBlock(t family.Target) bool {
	if p.PackB != inPlace {
		return p.Transposed == 0 && p.PackA == inPlace && dividesByColumns(t)
	}
	// With very few rows, or a B from memory, reading B is all of the work. That goes fastest along its rows.
	return streamsPanels(t, p.Transposed) || family.HasWideVectors(t.Device) && t.Shape.M() > fewUses/8 && fitsL3(t)
}

// fitsL3 reports whether B may stay in the L3 cache.
func fitsL3(t family.Target) bool {
	return t.Shape.N()*t.Shape.K() <= l3Bytes/t.Precision.Scalar().Size()
}

// withNarrowBlock makes B's block one long panel. Work-groups that share a block each read all
// of it, and of many narrow blocks hardly any is shared. The length saves passes over C.
func (p gemmParams) withNarrowBlock(t family.Target) gemmParams {
	m, n, k := t.Shape.M(), t.Shape.N(), t.Shape.K()
	p.BlockN, p.BlockK = max(widePanelBytes/t.Precision.Scalar().Size(), leastBlockN), blockBytes/widePanelBytes
	// Each k of an operand in place can be another stored row, and those may crowd the cache.
	switch collides := p.PackB == inPlace && rowsCollide(t, n); {
	case collides && p.Transposed == 0:
		p.BlockK /= 4
	case collides, t.Form.Has(kernels.TransA) && m > 4*fewUses:
		p.BlockK /= 2
	}
	p.BlockN, p.BlockK = family.Shrink(p.BlockN, n, leastBlockN), family.Shrink(p.BlockK, k, leastBlockK)
	return p
}

// dividesByColumns reports whether it pays to give each core its own panels of B to pack. Every core
// then reads all of A, in place and once for each panel. That pays if A has few enough rows to
// stay in the L2 cache, or if it saves packing a deep, M-major A.
func dividesByColumns(t family.Target) bool {
	m, n, k := t.Shape.M(), t.Shape.N(), t.Shape.K()
	mMajor := t.Form.Has(kernels.TransA)
	if !family.HasWideVectors(t.Device) || n*t.Precision.Scalar().Size() < 2*widePanelBytes || mMajor && rowsCollide(t, m) {
		return false
	}
	return m <= 4*fewUses && k > 2*fewUses || mMajor && n > 2*fewUses && k > 4*fewUses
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
	m, n := t.Shape.M(), t.Shape.N()
	streamsA, wide := p.PackB != inPlace, family.HasWideVectors(t.Device)
	switch {
	case streamsA && wide && !rowsCollide(t, m):
		return long
	// C is wide enough for its traffic to count.
	case streamsA && (wide || n > fewUses/4):
		return medium
	// C has enough rows for its traffic to count.
	case !streamsA && m > fewUses/8 && fitsL3(t):
		return medium
	}
	return max(short, p.Transposed*shortestTransposedK)
}
