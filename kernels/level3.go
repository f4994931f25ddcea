package kernels

// The routines of level 3.
const (
	// Gemm is C = alpha·op(A)·op(B) + beta·C. Its shape is MxNxK.
	Gemm Op = "gemm"
)

// The routines of level 3 with a square A, of which the form names the stored
// triangle. Their shape is the MxN of the result. Right puts A after B.
const (
	// Symm is C = alpha·A·op(B) + beta·C for a symmetric A; ConjA conjugates A.
	Symm Op = "symm"
	// Hemm is Symm for a Hermitian A.
	Hemm Op = "hemm"
	// Trmm is B = alpha·op(A)·B for a triangular A.
	Trmm Op = "trmm"
	// Trsm is B = alpha·op(A)⁻¹·B for a triangular A.
	Trsm Op = "trsm"
)

// The routines of level 3 that update the triangle of C that the form names. Their
// shape is the MxN of op(A), so C is MxM.
const (
	// Syrk is C = alpha·op(A)·op(A)ᵀ + beta·C.
	Syrk Op = "syrk"
	// Herk is C = alpha·op(A)·op(A)ᴴ + beta·C for real scalars.
	Herk Op = "herk"
	// Syr2k is C = alpha·op(A)·op(B)ᵀ + alpha·op(B)·op(A)ᵀ + beta·C.
	Syr2k Op = "syr2k"
	// Her2k is C = alpha·op(A)·op(B)ᴴ + conj(alpha)·op(B)·op(A)ᴴ + beta·C for a real beta.
	Her2k Op = "her2k"
)

// Transpose is B = op(A)ᵀ, so with TransA it copies. Its shape is the MxN of op(A).
// Like the routines of level 2, it is bound by the speed of memory, and counts as one.
const Transpose Op = "transpose"

var level3 = []routine{
	routine{
		op: Transpose, level: 2, rank: 2, precisions: fourPrecisions, forms: TransA | ConjA,
		flops: func(Problem) float64 { return 0 },
		operands: func(p Problem) []Operand {
			return []Operand{p.matrix("a", p.Shape.m, p.Shape.n, TransA, Read), p.matrix("b", p.Shape.n, p.Shape.m, 0, Write)}
		},
	}.bind(
		"copy_matrix(layout, a_trans, m, n, op(a[m, n]), b[m, n])",
		"Transpose(a.T(), b)",
		"B = op(A), where B is m by n: a copy, or a transposition out of place"),
	routine{
		op: Gemm, level: 3, alpha: true, rank: 3, precisions: everyPrecision, batches: true,
		forms: TransA | ConjA | TransB | ConjB | Upper | Lower,
		flops: func(p Problem) float64 {
			if p.Form.Has(Upper | Lower) {
				return twoPerPoint(p) / 2
			}
			return twoPerPoint(p)
		},
		operands: func(p Problem) []Operand {
			s := p.Shape
			return []Operand{
				p.matrix("a", s.m, s.k, TransA, Read), p.matrix("b", s.k, s.n, TransB, Read), p.matrix("c", s.m, s.n, 0, Accumulate),
			}
		},
	}.bind(
		"gemm(layout, a_trans, b_trans, m, n, k, alpha, op(a[m, k]), op(b[k, n]), beta, c[m, n])",
		"Gemm(alpha, a, b, beta, c)",
		"C = alpha op(A) op(B) + beta C, where C is m by n").bind(
		"gemm_batched(layout, a_trans, b_trans, m, n, k, alpha, op(batch(a[m, k])), op(batch(b[k, n])), beta, batch(c[m, n]), count)",
		"GemmBatched(alpha, a, b, beta, c)",
		"gemm for count triples of matrices, each a stride after the one before"),
	symmetricTimesMatrix(Symm, fourPrecisions).bind(
		"symm(layout, side, uplo, m, n, alpha, a[order, order], b[m, n], beta, c[m, n])",
		"Symm(side, uplo, alpha, a, b, beta, c)",
		"C = alpha A B + beta C, or on the right alpha B A + beta C, for a symmetric A"),
	symmetricTimesMatrix(Hemm, complexPrecisions).bind(
		"hemm(layout, side, uplo, m, n, alpha, a[order, order], b[m, n], beta, c[m, n])",
		"Hemm(side, uplo, alpha, a, b, beta, c)",
		"C = alpha A B + beta C, or on the right alpha B A + beta C, for a Hermitian A"),
	rankUpdate(Syrk, fourPrecisions, 1).bind(
		"syrk(layout, uplo, a_trans, n, k, alpha, op(a[n, k]), beta, c[n, n])",
		"Syrk(uplo, alpha, a, beta, c)",
		"C = alpha op(A) op(A)' + beta C, for a symmetric C of order n"),
	rankUpdate(Herk, complexPrecisions, 1).bind(
		"herk(layout, uplo, a_trans, n, k, real(alpha), op(a[n, k]), real(beta), c[n, n])",
		"Herk(uplo, alpha, a, beta, c)",
		"C = alpha op(A) op(A)' + beta C, for a Hermitian C of order n and real scalars"),
	rankUpdate(Syr2k, fourPrecisions, 2).bind(
		"syr2k(layout, uplo, a_trans, n, k, alpha, op(a[n, k]), op(b[n, k]), beta, c[n, n])",
		"Syr2k(uplo, alpha, a, b, beta, c)",
		"C = alpha op(A) op(B)' + (alpha op(A) op(B)')' + beta C, for a symmetric C of order n"),
	rankUpdate(Her2k, complexPrecisions, 2).bind(
		"her2k(layout, uplo, a_trans, n, k, alpha, op(a[n, k]), op(b[n, k]), real(beta), c[n, n])",
		"Her2k(uplo, alpha, a, b, beta, c)",
		"C = alpha op(A) op(B)' + (alpha op(A) op(B)')' + beta C, for a Hermitian C of order n and a real beta"),
	triangularTimesMatrix(Trmm).bind(
		"trmm(layout, side, uplo, a_trans, diag, m, n, alpha, op(a[order, order]), b[m, n])",
		"Trmm(side, opUplo, diag, alpha, a, b)",
		"B = alpha op(A) B, or on the right alpha B op(A), for a triangular A"),
	triangularTimesMatrix(Trsm).bind(
		"trsm(layout, side, uplo, a_trans, diag, m, n, alpha, op(a[order, order]), b[m, n])",
		"Trsm(side, opUplo, diag, alpha, a, b)",
		"B = alpha inverse(op(A)) B, or on the right alpha B inverse(op(A)), for a triangular A"),
}

func withSquare(op Op, precisions []Precision, forms Form) routine {
	return routine{op: op, level: 3, alpha: true, rank: 2, precisions: precisions, forms: forms | Upper | Lower, triangle: true}
}

func (p Problem) square(name string, order int, access Access) Operand {
	o := p.matrix(name, order, order, 0, access)
	o.Triangular = true
	return o
}

// sideOrder is the order of the square matrix that stands on one side of an MxN one.
func (p Problem) sideOrder() int {
	if p.Form.Has(Right) {
		return p.Shape.n
	}
	return p.Shape.m
}

func symmetricTimesMatrix(op Op, precisions []Precision) routine {
	r := withSquare(op, precisions, ConjA|TransB|ConjB|Right)
	r.flops = func(p Problem) float64 { return twoPerPoint(p) * float64(p.sideOrder()) }
	r.operands = func(p Problem) []Operand {
		m, n := p.Shape.m, p.Shape.n
		return []Operand{p.square("a", p.sideOrder(), Read), p.matrix("b", m, n, TransB, Read), p.matrix("c", m, n, 0, Accumulate)}
	}
	return r
}

func triangularTimesMatrix(op Op) routine {
	r := withSquare(op, fourPrecisions, TransA|ConjA|Right|Unit)
	r.flops = func(p Problem) float64 { return twoPerPoint(p) * float64(p.sideOrder()) / 2 }
	r.operands = func(p Problem) []Operand {
		return []Operand{p.square("a", p.sideOrder(), Read), p.matrix("b", p.Shape.m, p.Shape.n, 0, Update)}
	}
	return r
}

func rankUpdate(op Op, precisions []Precision, inputs int) routine {
	r := withSquare(op, precisions, TransA|ConjA)
	if inputs == 2 {
		r.forms |= TransB | ConjB
	}
	r.flops = func(p Problem) float64 { return twoPerPoint(p) * float64(inputs*(p.Shape.m+1)) / 2 }
	r.operands = func(p Problem) []Operand {
		m, n := p.Shape.m, p.Shape.n
		factors := []Operand{p.matrix("a", m, n, TransA, Read), p.matrix("b", m, n, TransB, Read)}
		return append(factors[:inputs], p.square("c", m, Accumulate))
	}
	return r
}
