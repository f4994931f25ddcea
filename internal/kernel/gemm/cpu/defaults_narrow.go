package cpu

import (
	"github.com/blastune/blastune/internal/kernel/family"
	"github.com/blastune/blastune/kernels"
)

// narrowRules are for processors whose vectors are shorter than a cache line, as with AVX2.
// Their arithmetic takes longer, so that packing pays sooner. [wideRules] use them for a 16-bit A, which is always packed.
type narrowRules struct{}

func (narrowRules) transposesMMajorA(t family.Target) bool {
	return mayRunTTAsNN(t) && t.Shape.K() >= 3*shortestTransposedK
}

func (narrowRules) packsGlobally(t family.Target) bool { return isLarge(t) }

// Such a processor's L2 cache is often no more than 512 KiB.
func (narrowRules) widestLargeBlock(t family.Target) int {
	return min(largeBlockN, blockElements(t)/largeBlockK)
}

func (r narrowRules) variants(t family.Target, base gemmParams) (list []gemmParams) {
	m, n, mMajor := t.Shape.M(), t.Shape.N(), t.Form.Has(kernels.TransA)
	switch {
	case hasFewRows(t) && m <= fewUses/8:
		base.PackB = inPlace
	case mMajor && (hasFewRows(t) || min(m, n) > 2*fewUses):
		base.PackA = packedLocal
	}
	for _, tile := range r.tiles(t, base) {
		p := base.withTile(t, tile)
		p = p.withBlock(t, blockElements(t), r.blockK(t, p)).shrunkToFit(t)
		if p.PackA == packedLocal && (p.PackB == inPlace || n > 2*p.BlockN) {
			p.PackA = packedGlobal
		}
		list = append(list, p)
	}
	return list
}

func (narrowRules) tiles(t family.Target, p gemmParams) []registerTile {
	usual, other := largestTiles(t.Device)
	vectors := family.CeilDiv(t.Shape.N(), p.VectorWidth)
	// With an M-major A, or a transposed product, the ways of packing already take most of a form's programs.
	hasTileForEachWidth := p.Transposed == 0 && !t.Form.Has(kernels.TransA)
	switch {
	case vectors > 1 && vectors < usual.vectors && hasTileForEachWidth && p.PackA != inPlace:
		return []registerTile{other, usual} // a packed A takes two programs for each tile
	case vectors <= 1, vectors < usual.vectors && hasTileForEachWidth:
		return []registerTile{tileForFewColumns(vectors), usual}
	case p.PackB == inPlace && (p.Transposed == 1 || other.padsLess(usual, t)):
		return []registerTile{other, usual}
	}
	return []registerTile{usual, other}
}

func (narrowRules) blockK(t family.Target, p gemmParams) int {
	const short, medium, usual = 32, 128, 256
	switch {
	case !p.streamsRows(t):
		return p.packedBlockK(t, usual)
	case p.PackB != inPlace && t.Shape.N() > fewUses/4:
		return medium // C is wide enough for its traffic to count
	}
	return max(short, p.Transposed*shortestTransposedK)
}
