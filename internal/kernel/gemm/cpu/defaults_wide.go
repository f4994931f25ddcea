package cpu

import (
	"github.com/blastune/blastune/internal/kernel/family"
	"github.com/blastune/blastune/kernels"
)

// wideRules are for processors whose vectors are whole cache lines, as with AVX-512. Their arithmetic
// is so fast that packing seldom repays its time, and their L2 caches hold 1 MiB or more.
type wideRules struct{}

const (
	// widePanelBytes is a row of the usual panel of B.
	widePanelBytes = 4 * family.CacheLine
	pageBytes      = 4 << 10
	// prefetchRowsOfB is the Prefetch with which a B in place is read along its rows.
	prefetchRowsOfB = 3
)

func (wideRules) transposesMMajorA(t family.Target) bool {
	m, n, k, width := t.Shape.M(), t.Shape.N(), t.Shape.K(), family.WidestVector(t)
	switch {
	// Wide vectors transpose quickly, so it takes a large K to gain by not transposing B.
	case mayRunTTAsNN(t) && k >= 8*shortestTransposedK && m < 2*largeEdge:
		return true
	case isHalf(t.Precision.Input(0)), isHalf(t.Precision.Input(1)), t.Precision.IsComplex():
		return false
	// As the transposed product's B, A is read in place, one panel at a time. It must fill one, unless B is K-major.
	case m < 3*width && !t.Form.Has(kernels.TransB):
		return false
	// From DRAM that is slow, and pays only if the columns would leave much of their vectors empty.
	case 2*n > 3*width && !fitsL3(t, m):
		return false
	case n <= 2*width:
		return m >= min(fewUses, 4*n) && k >= max(shortestTransposedK, 4*n)
	}
	return n <= min(m, 2*fewUses) && k >= 16*n && streamsPanels(gemmParams{Transposed: 1}.computed(t), 1)
}

// packsGlobally is true of large products, except those that are faster with A in place: a real, K-major A that
// needs no conversion and stays in the L3 cache, a C that is no triangle, and local memory enough for a long block of B.
func (wideRules) packsGlobally(t family.Target) bool {
	aInPlace := !t.Form.Has(kernels.TransA|kernels.Upper|kernels.Lower) && !isHalf(t.Precision.Input(0)) && !t.Precision.IsComplex() &&
		fitsL3(t, t.Shape.M()) && localSize(t) >= 4*blockElements(t)
	return isLarge(t) && !aInPlace
}

func (wideRules) widestLargeBlock(family.Target) int { return largeBlockN }

func (r wideRules) variants(t family.Target, base gemmParams) (list []gemmParams) {
	switch {
	case base.PackA != inPlace && !hasFewRows(t):
		// Only a 16-bit A is packed at this point.
		return narrowRules{}.variants(t, base)
	case streamsPanels(t, base.Transposed):
		// The walk goes down a panel, so there is no use in prefetching along B's rows.
		base.PackB, base.Prefetch = inPlace, 1
	case hasFewRows(t):
		base.PackB, base.Prefetch = inPlace, prefetchRowsOfB
	case packsMMajorA(t):
		base.PackA = packedLocal
	}
	for _, tile := range r.tiles(t, base) {
		p := r.withSuitedBlock(t, base.withTile(t, tile)).shrunkToFit(t)
		// Each block of B would pack a local A anew.
		switch {
		case p.PackA != packedLocal:
		case p.PackB == inPlace:
			p.PackA = packedGlobal
		case t.Shape.N() > 2*p.BlockN:
			p = p.withGlobalPacking()
		}
		list = append(list, p)
	}
	return list
}

// streamsPanels reports whether an N-major B is read in place, down one panel after another. With up to a
// few hundred rows that beats both packing B and reading along its rows.
func streamsPanels(t family.Target, transposed int) bool {
	m, n, k, mMajor := t.Shape.M(), t.Shape.N(), t.Shape.K(), t.Form.Has(kernels.TransA)
	switch {
	case t.Form.Has(kernels.TransB), isHalf(t.Precision):
		return false
	case transposed == 1 && hasFewRows(t):
		return true
	case n < 3*family.WidestVector(t), k < 2*fewUses && m > fewUses/2:
		return false // there is little to pack
	case mMajor && transposed == 0 && n <= 4*family.WidestVector(t) && m > fewUses:
		return false // B is one usual panel, and the only program that would read it in place has the tall tile
	case hasSetConflicts(t, n):
		// Each further row of tiles would find the panel evicted. Zen 5 bears that, but a Xeon runs at under half its speed.
		return m > fewUses/8 && m <= fewUses/2 && fitsL3(t, n)
	case m <= fewUses/8:
		return fitsL3(t, n) // from DRAM, so few rows are faster along B's rows
	case !mMajor:
		return m <= 4*fewUses
	case n*t.Precision.Scalar().Size() >= pageBytes:
		return m <= fewUses/2 // with a new page of B for each k, and a new line of A, a Xeon loses a fifth
	}
	return m <= 8*fewUses
}

// packsMMajorA reports whether A is M-major, and would be slow in place: its rows cause conflict misses, or K is so short
// that a tile has no time to prefetch for the next.
func packsMMajorA(t family.Target) bool {
	m, n := t.Shape.M(), t.Shape.N()
	return t.Form.Has(kernels.TransA) && min(m, n) > 2*fewUses && (t.Shape.K() <= fewUses/2 || m > 4*fewUses && hasSetConflicts(t, m))
}

// hasSetConflicts reports whether stored rows of this length cause conflict misses: they start in only a few of a cache's sets.
// A walk across many of them then evicts its own lines.
func hasSetConflicts(t family.Target, length int) bool {
	return length*t.Precision.Scalar().Size()%(16*family.CacheLine) == 0
}

func (wideRules) tiles(t family.Target, p gemmParams) []registerTile {
	usual, tall := largestTiles(t.Device)
	vectors := family.CeilDiv(t.Shape.N(), p.VectorWidth)
	// A tile of its own for one or two vectors is another of the form's 8 programs. With an M-major A there is none to
	// spare. NT can spare two, as it never reads B in place, and the other forms one.
	mostVectors := 1
	if t.Form.Has(kernels.TransB) && p.Transposed == 0 {
		mostVectors = 2
	}
	switch {
	case vectors <= mostVectors && !t.Form.Has(kernels.TransA):
		return []registerTile{tileForFewColumns(vectors), usual}
	case prefersTallTile(t, p, usual, tall):
		return []registerTile{tall, usual}
	}
	return []registerTile{usual, tall}
}

func prefersTallTile(t family.Target, p gemmParams, usual, tall registerTile) bool {
	m, n, mMajor := t.Shape.M(), t.Shape.N(), t.Form.Has(kernels.TransA)
	vectors := family.CeilDiv(n, p.VectorWidth)
	// Where the panels are as few, the tall tile's last one is fuller.
	asFewPanels := family.CeilDiv(vectors, tall.vectors) == family.CeilDiv(vectors, usual.vectors)
	switch {
	case isLarge(t):
		return false // all large products share one program
	case p.PackA != inPlace:
		return p.PackB == inPlace && p.Transposed == 1
	// The tall tile uses more of each cache line of an M-major A, which counts unless B is one or two whole usual panels.
	case mMajor && p.PackB != inPlace:
		return vectors%usual.vectors != 0 || vectors > 2*usual.vectors
	// To keep to 8 programs, an M-major A has only one tile for each way of reading B in place.
	case mMajor && p.Transposed == 0:
		return true
	case p.PackB != inPlace:
		return asFewPanels && p.Transposed == 0
	// B is read in place only if it fills a panel.
	case asFewPanels, n < usual.vectors*p.VectorWidth:
		return true
	case m > fewUses:
		return mMajor && vectors != usual.vectors
	}
	return tall.padsLess(usual, t)
}

func (wideRules) withSuitedBlock(t family.Target, p gemmParams) gemmParams {
	const short, medium, long = 32, 256, 1024
	m, n, k, elements := t.Shape.M(), t.Shape.N(), t.Shape.K(), blockElements(t)
	switch {
	case p.Prefetch == prefetchRowsOfB:
		return p.withBlock(t, elements, short)
	case p.PackB == inPlace && hasSetConflicts(t, n) && p.Transposed == 0:
		return p.withLeastWidth(t, medium)
	case p.PackB == inPlace && hasSetConflicts(t, n):
		return p.withLeastWidth(t, long/2) // each block ends in a slow, transposed store of C
	case p.PackB == inPlace:
		return p.withLeastWidth(t, long)
	case p.PackA != inPlace:
		return p.withBlock(t, elements, p.packedBlockK(t, medium))
	case isLarge(t):
		p.BlockN, p.BlockK = largeBlockN/2, family.Shrink(long, k, leastBlockK)
		return p
	// Each core packs panels of its own, and reads all of A for each. Few rows of A stay in the L2 cache for that.
	case p.Transposed == 0 && m <= 4*fewUses && k > fewUses && n*t.Precision.Scalar().Size() >= 2*widePanelBytes:
		return p.withLeastWidth(t, long)
	// A longer block saves passes over C, and a wider one passes over A.
	case m > fewUses && k > medium && n > p.cols():
		elements *= 2
	}
	switch {
	case !p.streamsRows(t):
		return p.withBlock(t, elements, p.packedBlockK(t, long))
	case hasSetConflicts(t, m):
		return p.withBlock(t, elements, medium/2)
	}
	return p.withBlock(t, elements, long/2)
}

// withLeastWidth makes B's block long, and as few panels wide as BlockN allows. Work-groups that share
// a block each read all of it, and of many narrow blocks hardly any is shared. The length saves passes over C.
func (p gemmParams) withLeastWidth(t family.Target, blockK int) gemmParams {
	p.BlockN, p.BlockK = leastBlockN, family.Shrink(blockK, t.Shape.K(), leastBlockK)
	return p
}
