package cpu

import (
	"slices"

	"github.com/blastune/blastune/internal/kernel/family"
	"github.com/blastune/blastune/kernels"
)

const (
	// An operand that is used by no more than fewUses rows or columns of the other takes
	// longer to read than to multiply by. It is streamed in place, so that the two overlap.
	fewUses = 64
	// From largeEdge on, packing once for all work-groups repays its launch.
	largeEdge = 768
	// A large product's block of B is long, so that C is loaded and stored seldom, and has
	// enough panels that their tiles can prefetch all of A's next one.
	largeBlockN, largeBlockK = 128, 512
	// smallGroupsPerUnit is the GroupsPerUnit of short products: see [gainsBySmallGroups].
	smallGroupsPerUnit = 4
)

// starts lists the variants of the better orientation first.
func starts(t family.Target) []gemmParams {
	direct, transposed := startsFor(t, 0), startsFor(t, 1)
	m, n, k := t.Shape.M(), t.Shape.N(), t.Shape.K()
	// Only as A can a K-major operand stream in place, and only as B does one with few
	// columns fill the vectors. Transposing costs a store of C element by element.
	streamsB := t.Form.Has(kernels.TransB) && !isHalf(t.Precision.Input(1)) && m <= fewUses && 2*m <= n && 4*m <= k
	if streamsB || streamsMMajorA(t) || runsTTAsNN(t) {
		return slices.Concat(transposed[:1], direct, transposed[1:])
	}
	return slices.Concat(direct, transposed[:1])
}

// streamsMMajorA reports whether a product with an M-major A and few columns is faster as Cᵀ = op(B)ᵀ·op(A)ᵀ,
// which reads A in whole vectors and not one element at a time.
func streamsMMajorA(t family.Target) bool {
	m, n, k, width := t.Shape.M(), t.Shape.N(), t.Shape.K(), family.WidestVector(t)
	switch {
	case !t.Form.Has(kernels.TransA):
		return false
	case 2*n <= width && m >= fewUses && k >= 4*shortestTransposedK:
		return true // the columns would fill half a vector at most
	case !family.HasWideVectors(t.Device), isHalf(t.Precision.Input(0)), isHalf(t.Precision.Input(1)), t.Precision.IsComplex():
		return false
	}
	// As the transposed product's B, A is read one panel at a time. That is slow if it comes from DRAM.
	cached := fitsL3(gemmParams{Transposed: 1}.computed(t))
	return cached && n <= 2*width && m >= min(fewUses, 4*n) && k >= max(shortestTransposedK, 4*n)
}

// runsTTAsNN reports whether a TT product is faster as Cᵀ = op(B)ᵀ·op(A)ᵀ, which is NN. That saves
// transposing B while packing it, and costs storing C element by element.
func runsTTAsNN(t family.Target) bool {
	m, n, k := t.Shape.M(), t.Shape.N(), t.Shape.K()
	if !t.Form.Has(kernels.TransA) || !t.Form.Has(kernels.TransB) || isHalf(t.Precision.Input(1)) || min(m, n) > 2*fewUses || n <= fewUses/2 {
		return false
	}
	if family.HasWideVectors(t.Device) {
		// Wide vectors transpose quickly, so it takes a larger K to repay that store.
		// With many rows, packing B is too small a part of the time to gain anything.
		return k >= 8*shortestTransposedK && m < 2*largeEdge
	}
	return k >= 3*shortestTransposedK
}

// startsFor lists the variants of one orientation.
func startsFor(original family.Target, transposed int) (list []gemmParams) {
	base := gemmParams{Transposed: transposed, Unroll: 4, PackB: packedLocal, Prefetch: 2, GroupsPerUnit: 1}
	t := base.computed(original)
	m, n, k := t.Shape.M(), t.Shape.N(), t.Shape.K()
	base.VectorWidth = family.WidestVector(t)
	packsMMajorA := t.Form.Has(kernels.TransA) && min(m, n) > 2*fewUses && !dividesByColumns(t)
	if packsMMajorA || isHalf(t.Precision.Input(0)) {
		base.PackA = packedLocal
	}
	switch {
	case streamsPanels(t, transposed):
		// The walk goes down a panel, so there is no use in prefetching along B's rows.
		base.PackB, base.Prefetch = inPlace, 1
	case !hasFewRows(t):
	case family.HasWideVectors(t.Device):
		base.PackB, base.Prefetch = inPlace, 3
	case m <= fewUses/8:
		// Narrower vectors take longer over the arithmetic, so that packing pays sooner,
		// and they leave no spare issue slots for prefetching B.
		base.PackB = inPlace
	case t.Form.Has(kernels.TransA):
		base.PackA = packedLocal
	}
	switch {
	case t.Form.Has(kernels.Upper | kernels.Lower):
		base.GroupsPerUnit = 8 // equal shares of the square are unequal shares of the triangle
	case gainsBySmallGroups(t, base):
		base.GroupsPerUnit = smallGroupsPerUnit
	}
	for _, p := range registerTiles(t, base) {
		p = p.withBlocks(t)
		if p.PackA == packedLocal && n > 2*p.BlockN {
			p.PackA = packedGlobal
		}
		whole := p
		whole.PackA, whole.PackB, whole.Prefetch = packedGlobal, packedGlobal, 2
		long := whole
		long.BlockN, long.BlockK, long.GroupsPerUnit = family.Shrink(largeBlockN, n, 32), family.Shrink(largeBlockK, k, 16), 4
		if !family.HasWideVectors(t.Device) {
			// Such a processor's L2 cache is often no more than 512 KiB.
			long.BlockN = min(long.BlockN, blockBytes/t.Precision.Scalar().Size()/largeBlockK)
		}
		if min(m, n) >= largeEdge && k >= largeEdge/2 {
			p, long = long, p
		}
		list = append(list, p, whole, long)
	}
	return list
}

// gainsBySmallGroups reports whether a product is faster in more work-groups than there are cores. Cores wake up some tens of
// microseconds apart. That is much of a short product, and with small groups the first core takes over the share of a late one.
// Each group packs B anew, though, so it needs enough rows to repay that.
func gainsBySmallGroups(t family.Target, p gemmParams) bool {
	const mostFlops, leastRowsPerGroup = 1 << 24, 64
	rowsPerGroup := t.Shape.M() / (smallGroupsPerUnit * t.Device.ComputeUnits)
	return t.Flops() <= mostFlops && (p.PackB == inPlace || rowsPerGroup >= leastRowsPerGroup)
}

// hasFewRows reports whether the product's time goes into reading the rows of an N-major B.
func hasFewRows(t family.Target) bool {
	m, n := t.Shape.M(), t.Shape.N()
	return !t.Form.Has(kernels.TransB) && m <= fewUses/2 && n >= fewUses && !isHalf(t.Precision)
}

// streamsPanels reports whether B is read in place one whole panel at a time, down its columns. With few
// rows that beats both packing B and reading along its rows, if B fits the L3 cache and its rows do not collide.
func streamsPanels(t family.Target, transposed int) bool {
	switch {
	case !family.HasWideVectors(t.Device):
		return false
	case transposed == 1:
		return hasFewRows(t)
	// An M-major A has no program to spare.
	case t.Form.Has(kernels.TransA), !fitsL3(t), rowsCollide(t, t.Shape.N()):
		return false
	}
	return hasFewRows(t) || !t.Form.Has(kernels.TransB) && !isHalf(t.Precision) && t.Shape.M() <= fewUses && t.Shape.N() >= 4*fewUses
}

// registerTiles lists tiles that fit the registers, the most promising first. A few serve all shapes, and so
// spare an application compiles: the last panel of a packed real B is only as wide as it must be.
func registerTiles(t family.Target, base gemmParams) (list []gemmParams) {
	type tile struct{ rows, vectors int }
	usual, other := tile{rows: 6, vectors: 2}, tile{rows: 4, vectors: 3}
	if family.VectorRegisters(t.Device) == 32 {
		usual, other = tile{rows: 6, vectors: 4}, tile{rows: 8, vectors: 3}
	}
	m, vectors := t.Shape.M(), family.CeilDiv(t.Shape.N(), base.VectorWidth)
	// Each tile is another program. With an M-major A, or a transposed product, the ways of packing
	// already take most of a form's 8, so there only the tile of one vector is narrower than the usual.
	hasTileForEachWidth := base.Transposed == 0 && !t.Form.Has(kernels.TransA)
	tiles := []tile{usual, other}
	switch {
	case vectors <= 1, vectors < usual.vectors && hasTileForEachWidth:
		tiles = []tile{{rows: 8, vectors: max(vectors, 1)}, usual}
	case base.Transposed == 0 && streamsPanels(t, 0):
		// The other ways of reading B in place leave room for one more program only.
	case base.PackB == inPlace && (base.Transposed == 1 || family.RoundUp(m, other.rows) < family.RoundUp(m, usual.rows)):
		tiles = []tile{other, usual}
	}
	for _, tile := range tiles {
		base.Rows, base.Vectors = tile.rows/family.RealsPer(t.Precision), tile.vectors
		list = append(list, base)
	}
	return list
}
