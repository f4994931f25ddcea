package oracle

import (
	"math/rand/v2"
	"slices"

	"github.com/blastune/blastune/internal/dtype"
	"github.com/blastune/blastune/internal/kernel/plan"
	"github.com/blastune/blastune/kernels"
)

// Plain is the problem as it is, aligned and without gaps. Its alpha and beta are
// neither 0 nor 1.
func Plain(p kernels.Problem, data Data) Case {
	switch {
	case data != Integers:
		return Case{Problem: p, Alpha: 0.7 - 0.9i, Beta: -1.3 + 0.6i, Data: data}
	case p.Op == kernels.Gemm && dtype.Of(p.Precision).Half():
		// A sum of K terms of ±1 has the parity of K. So this beta makes every result a
		// multiple of 4, and a 16-bit type holds four times as large a one exactly.
		return Case{Problem: p, Alpha: 2, Beta: complex(float64(-4-2*(p.Shape.K()%2)), 0)}
	}
	return Case{Problem: p, Alpha: 2 - 1i, Beta: -3 + 2i}
}

// moderateSizes, by BLAS level, are primes that span more than one large tile.
var moderateSizes = [][]int{1: {40009, 3, 3}, 2: {269, 523, 37}, 3: {263, 139, 277}}

// Screening lists the cases that every variant passes before it is timed. They
// have a moderate, awkward shape and the problem's own alignment, so they need no
// other program than the problem does.
func Screening(p kernels.Problem) []Case {
	exact := resized(p, Integers, moderateSizes[p.Op.Level()], 2).alignedLike(p)
	rounded := resized(p, Mantissas, moderateSizes[p.Op.Level()], 2).alignedLike(p)
	return valid([]Case{exact.scaled(exact.Alpha, 0), rounded})
}

// awkwardSizes, by BLAS level, are tiny, prime, or on and one off a tile. A
// routine takes as many of each list as its shape has sizes.
var awkwardSizes = [][][]int{
	1: {{1, 1, 1}, {2, 1, 1}, {3, 2, 2}, {33, 2, 2}, {144, 1, 1}, {255, 1, 1}, {1024, 1, 1}, {1025, 1, 1}, {4099, 1, 1}, {32769, 1, 1}},
	2: {
		{1, 1, 1}, {33, 17, 5}, {1, 67, 2}, {67, 1, 1}, {2, 3, 4}, {63, 65, 16}, {64, 128, 8}, {129, 127, 33}, {257, 31, 3},
		{5, 4099, 2}, {1031, 7, 1},
	},
	3: {
		{1, 1, 1}, {33, 17, 65}, {1, 67, 5}, {67, 1, 2}, {7, 5, 1}, {63, 65, 31}, {64, 128, 32}, {129, 127, 33}, {257, 31, 17},
		{19, 257, 15}, {5, 3, 1031},
	},
}

// Awkward lists the cases that a winner passes too: sizes of 0 and 1, primes and
// sizes one off a tile, each aligned and with odd offsets and strides; and zero
// scalars with NaN in what they leave unread; and with kernels.SplitF16, the kinds of [Data]
// that are hard to split. The problem's own shape is not among them.
func Awkward(p kernels.Problem) []Case {
	var cases []Case
	level := p.Op.Level()
	for i, sizes := range awkwardSizes[level] {
		aligned := resized(p, Integers, sizes, 1+i%3).aligned()
		misaligned := resized(p, Data(i%2), sizes, 3-i%3).misaligned(i)
		if i%3 == 0 {
			misaligned.Beta = 0
		}
		cases = append(cases, aligned, misaligned)
	}
	small := []int{33, 17, 65}
	for i, s := range [][2]complex128{{2, 0}, {0, -3}, {0, 0}, {0, 1}, {1, 1}, {1i, 1i}} {
		c := resized(p, Integers, small, 2).scaled(s[0], s[1])
		cases = append(cases, c.aligned(), c.misaligned(i))
	}
	for i := range p.Op.Rank() {
		sizes := slices.Clone(small)
		sizes[i] = 0
		c := resized(p, Integers, sizes, 2)
		cases = append(cases, c.misaligned(i), c.scaled(c.Alpha, 0).aligned())
	}
	cases = append(cases, splitCases(p)...)
	return append(valid(cases), valid([]Case{resized(p, Integers, moderateSizes[level], 2).misaligned(0)})...)
}

// Random draws a case of the problem's routine, precision and form, with sizes
// from 1 to limit and any layout.
func Random(p kernels.Problem, limit int, random *rand.Rand) Case {
	for {
		sizes := []int{1 + random.IntN(limit), 1 + random.IntN(limit), 1 + random.IntN(limit)}
		c := resized(p, Data(random.IntN(2)), sizes, 1+random.IntN(3))
		c.Seed = random.Uint64()
		if random.IntN(3) == 0 {
			c.Beta = 0
		}
		if c = c.aligned(); random.IntN(2) == 0 {
			for i := range c.Layouts {
				c.Layouts[i] = Layout{Offset: random.IntN(5), Gap: random.IntN(5), Increment: random.IntN(6) - 2}
			}
		}
		if c.Validate() == nil || p.Validate() != nil {
			return c
		}
	}
}

// resized is a plain case of another shape and, if the problem is a batch, count.
func resized(p kernels.Problem, data Data, sizes []int, batch int) Case {
	p.Shape = kernels.ShapeOf(sizes[:p.Op.Rank()]...)
	if fit := routines[p.Op].shape; fit != nil {
		p.Shape = fit(p.Shape)
	}
	if k := p.Shape.K(); routines[p.Op].skewed {
		p.Skew = (p.Shape.M()+3*p.Shape.N())%(2*k+1) - k
	}
	if p.Batch > 0 {
		p.Batch = batch
	}
	return Plain(p, data)
}

func valid(cases []Case) []Case {
	return slices.DeleteFunc(cases, func(c Case) bool { return c.Validate() != nil })
}

func (c Case) scaled(alpha, beta complex128) Case {
	c.Alpha, c.Beta = alpha, beta
	return c
}

// gapTo is a gap, never 0, that aligns the rows of o as rows of cols elements are.
func gapTo(o kernels.Operand, cols int) int {
	unit := max(plan.MaxAlign/o.Size, 1)
	return unit - (max(o.Cols, 1)+unit-cols%unit)%unit
}

// aligned starts every row at an aligned address, after a gap.
func (c Case) aligned() Case {
	for i, o := range c.Operands() {
		if o.IsMatrix {
			c.Layouts[i].Gap = gapTo(o, 0)
		}
	}
	return c
}

// alignedLike gives the rows the alignment that they have in p without gaps.
func (c Case) alignedLike(p kernels.Problem) Case {
	for i, o := range c.Operands() {
		if o.IsMatrix {
			c.Layouts[i].Gap = gapTo(o, p.Operands()[i].Cols)
		}
	}
	return c
}

// increments holds one for each operand. The first are unit ones, which vector
// loads serve at odd offsets too.
var increments = [][plan.MaxOperands]int{{1, 1, 1, 1}, {2, 3, 2, 3}, {-1, -2, 3, -1}, {1, -1, 1, 2}, {-3, 1, -2, 1}}

// misaligned is the n-th layout with odd offsets. All have the least alignment, so they
// share their programs.
func (c Case) misaligned(n int) Case {
	for i := range c.Operands() {
		c.Layouts[i] = Layout{Offset: 1 + 2*((n+i)%2), Gap: (n + i) % 4, Increment: increments[n%len(increments)][i]}
	}
	return c
}
