package level3

import (
	"slices"

	"github.com/blastune/blastune/internal/kernel/family"
	"github.com/blastune/blastune/internal/kernel/plan"
	"github.com/blastune/blastune/kernels"
)

// rankUpdate computes syrk and its relatives by gemms that touch one triangle.
type rankUpdate struct {
	// Square computes the whole product in scratch memory instead. For a small C that
	// is faster, since gemm can then split K.
	Square int `values:"0,1"`
}

// RankUpdate serves syrk, herk, syr2k and her2k.
var RankUpdate = family.Define(family.Spec[rankUpdate]{
	Name: "rank-update", Version: 2, Op: kernels.Syrk, Also: []kernels.Op{kernels.Herk, kernels.Syr2k, kernels.Her2k}, Fit: family.ForAll,
	Supports: family.SplitF16,
	Wants: []family.Rule[rankUpdate]{
		{Name: "a square product is small", Holds: func(t family.Target, p rankUpdate) bool {
			return p.Square == 0 || t.Shape.M() <= 4*smallSquare(t.Device)
		}},
	},
	Starts: func(t family.Target) []rankUpdate {
		if prefersSquare(t) {
			return []rankUpdate{{Square: 1}, {Square: 0}}
		}
		return []rankUpdate{{Square: 0}, {Square: 1}}
	},
	Plan: planRankUpdate,
})

// prefersSquare reports whether a problem is faster as a whole square. That takes a second launch, which a syrk
// would not need otherwise, and which only a large K repays. The other routines and the split modes take several either way.
func prefersSquare(t family.Target) bool {
	const realLargeK = 1536
	largeK := realLargeK / family.RealProducts(t.Precision)
	return t.Shape.M() <= smallSquare(t.Device) && (t.Op != kernels.Syrk || t.Math != kernels.Strict || t.Shape.N() >= largeK)
}

// smallSquare is the order up to which a triangle has too few tiles to fill the device.
func smallSquare(d kernels.Device) int {
	if d.CPU {
		return 32
	}
	return 512
}

func updatesHermitian(op kernels.Op) bool { return op == kernels.Herk || op == kernels.Her2k }

func planRankUpdate(d kernels.Device, r plan.Request, p rankUpdate) (steps plan.Plan, _ error) {
	inputs, order, hermitian := len(r.Operands())-1, r.Shape.M(), updatesHermitian(r.Op)
	a, b, c := inputBlock(r, 0), inputBlock(r, inputs-1), storedBlock(r, inputs)
	product := blockProduct{m: order, n: order, k: r.Shape.N(), a: a, b: b.transposed(hermitian), alpha: r.Scalar(0)}
	if p.Square == 1 {
		if square, ok := scratchBlock(&steps, r, order, order); ok {
			product.c, product.beta = square, r.Constant(0)
			product.addTo(&steps, r)
			addToTriangle(&steps, d, r, square, inputs)
			return steps, nil
		}
	}
	product.c, product.beta, product.triangle = c, r.Scalar(1), r.Form&(kernels.Upper|kernels.Lower)
	if hermitian {
		// Gemm's complex beta would let an infinity or NaN in one part of an element reach the other.
		ScaleTriangle(&steps, d, r)
		product.beta = r.Constant(1)
	}
	product.addTo(&steps, r)
	if inputs == 2 {
		product.a, product.b, product.alpha.Conj, product.beta = b, a.transposed(hermitian), hermitian, r.Constant(1)
		product.addTo(&steps, r)
	}
	if hermitian {
		groups, local := elementGroups(d, order)
		steps.Launch(rankUpdateSource(r), "real_diagonal", groups, local, append(c.strided(), plan.Int(order))...)
	}
	return steps, nil
}

func rankUpdateSource(r plan.Request) plan.Source {
	return family.Source(templates, "rankupdate.cl", family.Arith{Precision: r.Precision, Width: 1})
}

// addToTriangle scales C's triangle by beta and adds terms: none, the square, or the
// square and its transpose.
func addToTriangle(steps *plan.Plan, d kernels.Device, r plan.Request, square block, terms int) {
	order, c := r.Shape.M(), storedBlock(r, len(r.Operands())-1)
	groups, local := elementGroups(d, order*order)
	threadsPerRow := family.GroupSize(d, min(local, order))
	steps.Launch(rankUpdateSource(r), "add_to_triangle", groups, local, slices.Concat(square.strided(), c.strided(), []plan.Arg{
		plan.Int(order), plan.Int(threadsPerRow), r.Scalar(1), plan.Int(terms), family.Flag(r.Form.Has(kernels.Upper)), family.Flag(updatesHermitian(r.Op)),
	})...)
}

// ScaleTriangle multiplies C's triangle by beta, for a rank update with nothing to add.
func ScaleTriangle(steps *plan.Plan, d kernels.Device, r plan.Request) {
	addToTriangle(steps, d, r, storedBlock(r, len(r.Operands())-1), 0)
}
