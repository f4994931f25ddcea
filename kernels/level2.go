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
	routine{
		op: Gemv, level: 2, alpha: true, rank: 2, precisions: everyPrecision, forms: TransA | ConjA, flops: twoPerPoint,
		operands: func(p Problem) []Operand { return p.product(p.matrix("a", p.Shape.m, p.Shape.n, 0, Read)) },
	}.bind(
		"gemv(layout, a_trans, m, n, alpha, op(a[rows, cols]), x[cols], beta, y[rows])",
		"Gemv(alpha, a, x, beta, y)",
		"y = alpha op(A) x + beta y, where A is m by n"),
	routine{
		op: Gbmv, level: 2, alpha: true, rank: 3, precisions: fourPrecisions, forms: TransA | ConjA, storage: Banded,
		flops:    func(p Problem) float64 { return 2 * p.band(p.Shape.m, p.Shape.n, Read).used() },
		operands: func(p Problem) []Operand { return p.product(p.band(p.Shape.m, p.Shape.n, Read)) },
	}.bind(
		"gbmv(layout, a_trans, m, n, kl, ku, alpha, op(band(a[rows, cols])), x[cols], beta, y[rows])",
		"Gbmv(alpha, a, x, beta, y)",
		"y = alpha op(A) x + beta y, where A is m by n with kl diagonals below the main one and ku above"),
	routine{
		op: Ger, level: 2, alpha: true, rank: 2, precisions: fourPrecisions, forms: ConjA | ConjB, flops: twoPerPoint,
		operands: func(p Problem) []Operand {
			m, n := p.Shape.m, p.Shape.n
			return []Operand{p.vector("x", m, Read), p.vector("y", n, Read), p.matrix("a", m, n, 0, Update)}
		},
	}.bind(
		"ger(layout, m, n, alpha, x[m], y[n], a[m, n])",
		"Ger(alpha, x, y, a)",
		"A += alpha x y'").bind(
		"gerc(layout, m, n, alpha, x[m], y[n], a[m, n])",
		"Ger(alpha, x, y.Conj(), a)",
		"A += alpha x conj(y)'"),
	symmetricProduct(Symv, Full, fourPrecisions).bind(
		"symv(layout, uplo, n, alpha, a[n, n], x[n], beta, y[n])",
		"Symv(uplo, alpha, a, x, beta, y)",
		"y = alpha A x + beta y, for a symmetric A"),
	symmetricProduct(Sbmv, Banded, fourPrecisions).bind(
		"sbmv(layout, uplo, n, k, alpha, band(a[n, n]), x[n], beta, y[n])",
		"Sbmv(uplo, alpha, a, x, beta, y)",
		"y = alpha A x + beta y, for a symmetric A with k diagonals beside the main one"),
	symmetricProduct(Spmv, Packed, fourPrecisions).bind(
		"spmv(layout, uplo, n, alpha, packed(a[n, n]), x[n], beta, y[n])",
		"Spmv(alpha, a, x, beta, y)",
		"y = alpha A x + beta y, for a symmetric A in packed storage"),
	symmetricProduct(Hemv, Full, complexPrecisions).bind(
		"hemv(layout, uplo, n, alpha, a[n, n], x[n], beta, y[n])",
		"Hemv(uplo, alpha, a, x, beta, y)",
		"y = alpha A x + beta y, for a Hermitian A"),
	symmetricProduct(Hbmv, Banded, complexPrecisions).bind(
		"hbmv(layout, uplo, n, k, alpha, band(a[n, n]), x[n], beta, y[n])",
		"Hbmv(uplo, alpha, a, x, beta, y)",
		"y = alpha A x + beta y, for a Hermitian A with k diagonals beside the main one"),
	symmetricProduct(Hpmv, Packed, complexPrecisions).bind(
		"hpmv(layout, uplo, n, alpha, packed(a[n, n]), x[n], beta, y[n])",
		"Hpmv(alpha, a, x, beta, y)",
		"y = alpha A x + beta y, for a Hermitian A in packed storage"),
	triangularInPlace(Trmv, Full).bind(
		"trmv(layout, uplo, a_trans, diag, n, op(a[n, n]), x[n])",
		"Trmv(opUplo, diag, a, x)",
		"x = op(A) x, for a triangular A"),
	triangularInPlace(Tbmv, Banded).bind(
		"tbmv(layout, uplo, a_trans, diag, n, k, op(band(a[n, n])), x[n])",
		"Tbmv(opUplo, diag, a, x)",
		"x = op(A) x, for a triangular A with k diagonals beside the main one"),
	triangularInPlace(Tpmv, Packed).bind(
		"tpmv(layout, uplo, a_trans, diag, n, op(packed(a[n, n])), x[n])",
		"Tpmv(diag, a, x)",
		"x = op(A) x, for a triangular A in packed storage"),
	triangularInPlace(Trsv, Full).bind(
		"trsv(layout, uplo, a_trans, diag, n, op(a[n, n]), x[n])",
		"Trsv(opUplo, diag, a, x)",
		"x = inverse(op(A)) x, for a triangular A"),
	triangularInPlace(Tbsv, Banded).bind(
		"tbsv(layout, uplo, a_trans, diag, n, k, op(band(a[n, n])), x[n])",
		"Tbsv(opUplo, diag, a, x)",
		"x = inverse(op(A)) x, for a triangular A with k diagonals beside the main one"),
	triangularInPlace(Tpsv, Packed).bind(
		"tpsv(layout, uplo, a_trans, diag, n, op(packed(a[n, n])), x[n])",
		"Tpsv(diag, a, x)",
		"x = inverse(op(A)) x, for a triangular A in packed storage"),
	vectorUpdate(Syr, Full, fourPrecisions, 1).bind(
		"syr(layout, uplo, n, alpha, x[n], a[n, n])",
		"Syr(uplo, alpha, x, a)",
		"A += alpha x x', for a symmetric A"),
	vectorUpdate(Spr, Packed, fourPrecisions, 1).bind(
		"spr(layout, uplo, n, alpha, x[n], packed(a[n, n]))",
		"Spr(alpha, x, a)",
		"A += alpha x x', for a symmetric A in packed storage"),
	vectorUpdate(Her, Full, complexPrecisions, 1).bind(
		"her(layout, uplo, n, real(alpha), x[n], a[n, n])",
		"Her(uplo, alpha, x, a)",
		"A += alpha x x', for a Hermitian A and a real alpha"),
	vectorUpdate(Hpr, Packed, complexPrecisions, 1).bind(
		"hpr(layout, uplo, n, real(alpha), x[n], packed(a[n, n]))",
		"Hpr(alpha, x, a)",
		"A += alpha x x', for a Hermitian A in packed storage and a real alpha"),
	vectorUpdate(Syr2, Full, fourPrecisions, 2).bind(
		"syr2(layout, uplo, n, alpha, x[n], y[n], a[n, n])",
		"Syr2(uplo, alpha, x, y, a)",
		"A += alpha x y' + (alpha x y')', for a symmetric A"),
	vectorUpdate(Spr2, Packed, fourPrecisions, 2).bind(
		"spr2(layout, uplo, n, alpha, x[n], y[n], packed(a[n, n]))",
		"Spr2(alpha, x, y, a)",
		"A += alpha x y' + (alpha x y')', for a symmetric A in packed storage"),
	vectorUpdate(Her2, Full, complexPrecisions, 2).bind(
		"her2(layout, uplo, n, alpha, x[n], y[n], a[n, n])",
		"Her2(uplo, alpha, x, y, a)",
		"A += alpha x y' + (alpha x y')', for a Hermitian A"),
	vectorUpdate(Hpr2, Packed, complexPrecisions, 2).bind(
		"hpr2(layout, uplo, n, alpha, x[n], y[n], packed(a[n, n]))",
		"Hpr2(alpha, x, y, a)",
		"A += alpha x y' + (alpha x y')', for a Hermitian A in packed storage"),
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
