package kernels

// The routines of level 2 on general matrices. Their shape is the MxN of A as stored.
const (
	// Gemv is y = alpha·op(A)·x + beta·y.
	Gemv Op = "gemv"
	// Gbmv is Gemv with a band. Its shape is MxNxK, where K counts the diagonals on
	// the wider side of the main one; see [Problem.Diagonals].
	Gbmv Op = "gbmv"
	// Ger is A += alpha·x·yᵀ. ConjA conjugates x, and ConjB y.
	Ger Op = "ger"
)

// The routines of level 2 on a stored triangle, which the form names. Their shape
// is N, or NxK for a band with K diagonals beside the main one. Each comes for a
// full array, then as far as the BLAS has them for a band and for a packed triangle.
const (
	// Symv is y = alpha·A·x + beta·y for a symmetric A; ConjA conjugates A.
	Symv Op = "symv"
	Sbmv Op = "sbmv"
	Spmv Op = "spmv"
	// Hemv is Symv for a Hermitian A.
	Hemv Op = "hemv"
	Hbmv Op = "hbmv"
	Hpmv Op = "hpmv"
	// Trmv is x = op(A)·x for a triangular A.
	Trmv Op = "trmv"
	Tbmv Op = "tbmv"
	Tpmv Op = "tpmv"
	// Trsv is x = op(A)⁻¹·x for a triangular A.
	Trsv Op = "trsv"
	Tbsv Op = "tbsv"
	Tpsv Op = "tpsv"
	// Syr is A += alpha·x·xᵀ. In it and those below, ConjA conjugates the vectors.
	Syr Op = "syr"
	Spr Op = "spr"
	// Her is A += alpha·x·xᴴ for a real alpha.
	Her Op = "her"
	Hpr Op = "hpr"
	// Syr2 is A += alpha·x·yᵀ + alpha·y·xᵀ.
	Syr2 Op = "syr2"
	Spr2 Op = "spr2"
	// Her2 is A += alpha·x·yᴴ + conj(alpha)·y·xᴴ.
	Her2 Op = "her2"
	Hpr2 Op = "hpr2"
)

var level2 = []routine{
	{
		op: Gemv, level: 2, alpha: true, rank: 2, precisions: fourPrecisions, forms: TransA | ConjA, flops: twoPerPoint,
		operands: func(p Problem) []Operand { return p.product(p.matrix("a", p.Shape.m, p.Shape.n, 0, Read)) },
	},
	{
		op: Gbmv, level: 2, alpha: true, rank: 3, precisions: fourPrecisions, forms: TransA | ConjA, storage: Banded,
		flops:    func(p Problem) float64 { return 2 * p.band(p.Shape.m, p.Shape.n, Read).used() },
		operands: func(p Problem) []Operand { return p.product(p.band(p.Shape.m, p.Shape.n, Read)) },
	},
	{
		op: Ger, level: 2, alpha: true, rank: 2, precisions: fourPrecisions, forms: ConjA | ConjB, flops: twoPerPoint,
		operands: func(p Problem) []Operand {
			m, n := p.Shape.m, p.Shape.n
			return []Operand{p.vector("x", m, Read), p.vector("y", n, Read), p.matrix("a", m, n, 0, Update)}
		},
	},
	symmetricProduct(Symv, Full, fourPrecisions), symmetricProduct(Sbmv, Banded, fourPrecisions),
	symmetricProduct(Spmv, Packed, fourPrecisions), symmetricProduct(Hemv, Full, complexPrecisions),
	symmetricProduct(Hbmv, Banded, complexPrecisions), symmetricProduct(Hpmv, Packed, complexPrecisions),
	triangularInPlace(Trmv, Full), triangularInPlace(Tbmv, Banded), triangularInPlace(Tpmv, Packed),
	triangularInPlace(Trsv, Full), triangularInPlace(Tbsv, Banded), triangularInPlace(Tpsv, Packed),
	vectorUpdate(Syr, Full, fourPrecisions, 1), vectorUpdate(Spr, Packed, fourPrecisions, 1),
	vectorUpdate(Her, Full, complexPrecisions, 1), vectorUpdate(Hpr, Packed, complexPrecisions, 1),
	vectorUpdate(Syr2, Full, fourPrecisions, 2), vectorUpdate(Spr2, Packed, fourPrecisions, 2),
	vectorUpdate(Her2, Full, complexPrecisions, 2), vectorUpdate(Hpr2, Packed, complexPrecisions, 2),
}

// product lists A, x and y for a general matrix.
func (p Problem) product(a Operand) []Operand {
	in, out := p.Shape.n, p.Shape.m
	if p.Form.Has(TransA) {
		in, out = out, in
	}
	return []Operand{a, p.vector("x", in, Read), p.vector("y", out, Accumulate)}
}

// onTriangle is what the routines on a stored triangle have in common.
func onTriangle(op Op, storage Storage, precisions []Precision, flopsPerElement float64) routine {
	r := routine{
		op: op, level: 2, rank: 1, precisions: precisions, forms: ConjA | Upper | Lower, triangle: true,
		storage: storage, flops: func(p Problem) float64 { return flopsPerElement * p.triangle(storage, Read).used() },
	}
	if storage == Banded {
		r.rank = 2
	}
	return r
}

func symmetricProduct(op Op, storage Storage, precisions []Precision) routine {
	r := withAlpha(onTriangle(op, storage, precisions, 4))
	r.operands = func(p Problem) []Operand {
		return []Operand{p.triangle(storage, Read), p.vector("x", p.order(), Read), p.vector("y", p.order(), Accumulate)}
	}
	return r
}

func triangularInPlace(op Op, storage Storage) routine {
	r := onTriangle(op, storage, fourPrecisions, 2)
	r.forms |= TransA | Unit
	r.operands = func(p Problem) []Operand {
		return []Operand{p.triangle(storage, Read), p.vector("x", p.order(), Update)}
	}
	return r
}

func vectorUpdate(op Op, storage Storage, precisions []Precision, count int) routine {
	r := withAlpha(onTriangle(op, storage, precisions, 2*float64(count)))
	r.operands = func(p Problem) []Operand {
		return append(vectors(Read, Read)(p)[:count], p.triangle(storage, Update))
	}
	return r
}
