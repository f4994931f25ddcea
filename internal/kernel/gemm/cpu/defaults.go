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
	// From largeEdge on, packing once for all work-groups can repay its launch.
	largeEdge = 768
	// A large product's block of B is long, so that C is loaded and stored seldom. Where the L2 cache
	// allows, it has enough panels that their tiles can prefetch all of A's next one.
	largeBlockN, largeBlockK = 128, 512
	// smallGroupsPerUnit is the GroupsPerUnit of large products, so that a slow core holds up less of them, and of
	// short ones: see [gainsBySmallGroups].
	smallGroupsPerUnit = 4
)

// processorRules choose the defaults on one kind of processor. Each way of packing and each register tile
// is another program, and together they must keep to 8 for a precision and form.
type processorRules interface {
	// transposesMMajorA reports whether a product with an M-major A is faster as Cᵀ = op(B)ᵀ·op(A)ᵀ.
	transposesMMajorA(t family.Target) bool
	// variants completes base for the product that the kernel sees, with the more promising register tile first.
	variants(computed family.Target, base gemmParams) []gemmParams
	// packsGlobally reports whether the default packs both operands in a first launch, rather than as those variants do.
	packsGlobally(computed family.Target) bool
	// widestLargeBlock is the number of columns of a block of B that fits the L2 cache when it is largeBlockK long.
	widestLargeBlock(computed family.Target) int
}

func rulesFor(d kernels.Device) processorRules {
	if family.HasWideVectors(d) {
		return wideRules{}
	}
	return narrowRules{}
}

// starts lists the variants of the better orientation first.
func starts(t family.Target) []gemmParams {
	direct, transposed := startsFor(t, 0), startsFor(t, 1)
	if runsTransposed(t) {
		return slices.Concat(transposed[:1], direct, transposed[1:])
	}
	return slices.Concat(direct, transposed[:1])
}

// runsTransposed reports whether Cᵀ = op(B)ᵀ·op(A)ᵀ repays storing C element by element.
func runsTransposed(t family.Target) bool {
	m, n, k := t.Shape.M(), t.Shape.N(), t.Shape.K()
	switch {
	// Only as A can a K-major operand stream in place, and only as B does one with few columns fill the vectors.
	case t.Form.Has(kernels.TransB) && !isHalf(t.Precision.Input(1)) && m <= fewUses && 2*m <= n && 4*m <= k:
		return true
	case !t.Form.Has(kernels.TransA):
		return false
	// The columns would fill half a vector at most. As B, an M-major A is read in whole vectors.
	case 2*n <= family.WidestVector(t) && m >= fewUses && k >= 4*shortestTransposedK:
		return true
	}
	return rulesFor(t.Device).transposesMMajorA(t)
}

// mayRunTTAsNN is asked of a product with an M-major A. It reports whether that is TT, and transposing
// B while packing it is a large part of its time.
func mayRunTTAsNN(t family.Target) bool {
	m, n := t.Shape.M(), t.Shape.N()
	return t.Form.Has(kernels.TransB) && !isHalf(t.Precision.Input(1)) && min(m, n) <= 2*fewUses && n > fewUses/2
}

// startsFor lists the variants of one orientation.
func startsFor(original family.Target, transposed int) (list []gemmParams) {
	base := gemmParams{Transposed: transposed, Unroll: 4, PackB: packedLocal, Prefetch: 2, GroupsPerUnit: 1}
	t := base.computed(original)
	base.VectorWidth = family.WidestVector(t)
	if isHalf(t.Precision.Input(0)) {
		base.PackA = packedLocal
	}
	rules := rulesFor(t.Device)
	for _, p := range rules.variants(t, base) {
		switch {
		case t.Form.Has(kernels.Upper | kernels.Lower):
			p.GroupsPerUnit = 8 // equal shares of the square are unequal shares of the triangle
		case gainsBySmallGroups(t, p), isLarge(t):
			p.GroupsPerUnit = smallGroupsPerUnit
		}
		global := p.withGlobalPacking()
		long := global
		long.BlockN, long.BlockK = family.Shrink(rules.widestLargeBlock(t), t.Shape.N(), leastBlockN), family.Shrink(largeBlockK, t.Shape.K(), leastBlockK)
		long.GroupsPerUnit = smallGroupsPerUnit
		if rules.packsGlobally(t) {
			p, long = long, p
		}
		list = append(list, p, global, long)
	}
	return list
}

// withGlobalPacking is the variant with both operands packed by a first launch.
func (p gemmParams) withGlobalPacking() gemmParams {
	p.PackA, p.PackB, p.Prefetch = packedGlobal, packedGlobal, 2
	return p
}

func isLarge(t family.Target) bool {
	return min(t.Shape.M(), t.Shape.N()) >= largeEdge && t.Shape.K() >= largeEdge/2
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

// A registerTile is the part of C that the micro-kernel keeps in registers. A complex one has half as many rows.
type registerTile struct{ rows, vectors int }

// largestTiles gives two tiles that fill the device's registers. With 32 registers the other is the taller.
func largestTiles(d kernels.Device) (usual, other registerTile) {
	if family.VectorRegisters(d) == 32 {
		return registerTile{rows: 6, vectors: 4}, registerTile{rows: 8, vectors: 3}
	}
	return registerTile{rows: 6, vectors: 2}, registerTile{rows: 4, vectors: 3}
}

// tileForFewColumns spans all the vectors of a skinny product, with enough rows to hide the latency of a multiply-add.
func tileForFewColumns(vectors int) registerTile {
	return registerTile{rows: 8, vectors: max(vectors, 1)}
}

// padsLess reports whether the tile adds fewer rows to the product than the other does.
func (r registerTile) padsLess(other registerTile, t family.Target) bool {
	m := t.Shape.M() * family.RealsPer(t.Precision)
	return family.RoundUp(m, r.rows) < family.RoundUp(m, other.rows)
}

func (p gemmParams) withTile(t family.Target, r registerTile) gemmParams {
	p.Rows, p.Vectors = r.rows/family.RealsPer(t.Precision), r.vectors
	return p
}
