package level3

import (
	"slices"

	"github.com/blastune/blastune/internal/kernel/family"
	"github.com/blastune/blastune/internal/kernel/plan"
	"github.com/blastune/blastune/kernels"
)

// symmParams computes symm and hemm by halving A. Gemm reads the blocks off the diagonal
// where they are, and those on it from a mirrored copy in scratch memory.
type symmParams struct {
	// Block is the order of the largest block that is copied.
	Block int `values:"128,256,512,1024,2048,4096,8192"`
}

const (
	leastSymmBlock, mostSymmBlock = 128, 8192
	// directOrder is the order of the blocks that are multiplied without gemm if
	// not even they fit the scratch memory.
	directOrder = 32
	// directWork is the number of products up to which one plain launch is the fastest way.
	directWork = 1 << 12
)

// Symm serves symm and hemm.
var Symm = family.Define(family.Spec[symmParams]{
	Name: "symm", Version: 2, Op: kernels.Symm, Also: []kernels.Op{kernels.Hemm}, Fit: family.ForAll,
	Supports: family.SplitF16,
	Wants: []family.Rule[symmParams]{
		{Name: "the block is less than twice the matrix", Holds: func(t family.Target, p symmParams) bool {
			order, _ := orderAndCount(t.Problem)
			return p.Block < 2*order || p.Block == leastSymmBlock
		}},
	},
	Starts: func(t family.Target) []symmParams {
		order, _ := orderAndCount(t.Problem)
		whole := family.Shrink(mostSymmBlock, order, leastSymmBlock)
		if t.Device.CPU {
			// The copy stays in the cache.
			return []symmParams{{min(whole, 512)}, {whole}}
		}
		return []symmParams{{whole}, {max(whole/4, leastSymmBlock)}}
	},
	Plan: planSymm,
})

type symmPlan struct {
	plan.Plan
	device kernels.Device
	r      plan.Request
	count  int
	// a is the matrix whose lower triangle is stored.
	a, b, c   block
	hermitian bool
	// Diagonal blocks have at most the order maxOrder. They pass through symmetrized if copied is set.
	maxOrder    int
	symmetrized block
	copied      bool
}

func planSymm(d kernels.Device, r plan.Request, p symmParams) (plan.Plan, error) {
	order, count := orderAndCount(r.Problem)
	s := symmPlan{
		device: d, r: r, count: count, hermitian: r.Op == kernels.Hemm, maxOrder: min(p.Block, order),
		a: inputBlock(r, 0), b: onLeft(r.Form, inputBlock(r, 1)), c: onLeft(r.Form, storedBlock(r, 2)),
	}
	if s.a = onLeft(r.Form, s.a); r.Form.Has(kernels.Upper) != s.a.trans {
		s.a = s.a.transposed(s.hermitian)
	}
	for order > directOrder || order*order*count > directWork {
		if s.symmetrized, s.copied = scratchBlock(&s.Plan, r, s.maxOrder, s.maxOrder); s.copied || s.maxOrder <= directOrder {
			break
		}
		s.maxOrder = splitPoint(s.maxOrder, directOrder)
	}
	s.multiply(0, order, r.Scalar(1))
	return s.Plan, nil
}

// multiply adds the product of the diagonal block of the given size that starts at row0.
func (s *symmPlan) multiply(row0, size int, beta plan.Scalar) {
	if size <= s.maxOrder {
		s.diagonal(row0, size, beta)
		return
	}
	first := splitPoint(size, directOrder)
	s.multiply(row0, first, beta)
	s.multiply(row0+first, size-first, beta)
	offDiagonal := s.a.at(row0+first, row0)
	s.add(offDiagonal, row0+first, size-first, row0, first, s.r.Constant(1))
	s.add(offDiagonal.transposed(s.hermitian), row0, first, row0+first, size-first, s.r.Constant(1))
}

// add multiplies a by k rows of B, for rows rows of C.
func (s *symmPlan) add(a block, to, rows, from, k int, beta plan.Scalar) {
	product := blockProduct{m: rows, n: s.count, k: k, a: a, b: s.b.at(from, 0), c: s.c.at(to, 0), alpha: s.r.Scalar(0), beta: beta}
	product.addTo(&s.Plan, s.r)
}

func (s *symmPlan) diagonal(row0, size int, beta plan.Scalar) {
	a := s.a.at(row0, row0)
	if s.copied {
		// The copy is written so that gemm reads it as it is stored, on either side.
		full := onLeft(s.r.Form, s.symmetrized)
		conj := a.conj != (s.hermitian && a.trans != full.trans)
		addCopy(&s.Plan, s.device, s.r.Precision, matrixCopy{
			rows: size, cols: size, from: a.View, to: full.View, triangle: s.r.Form,
			straight: signOf(conj), transposed: signOf(conj != s.hermitian),
		})
		s.add(full, row0, size, row0, size, beta)
		return
	}
	groups, local := elementGroups(s.device, size*s.count)
	s.Launch(family.Source(templates, "symm.cl", family.Arith{Precision: s.r.Precision, Width: 1}), "symm", groups, local, slices.Concat(
		a.strided(), s.b.at(row0, 0).strided(), s.c.at(row0, 0).strided(),
		[]plan.Arg{plan.Int(size), plan.Int(s.count), s.r.Scalar(0), beta, family.Flag(a.conj), family.Flag(s.b.conj), family.Flag(s.hermitian)},
	)...)
}
