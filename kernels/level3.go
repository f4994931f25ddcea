package kernels

// The routines of level 3.
const (
	// Gemm is C = alpha·op(A)·op(B) + beta·C. Its shape is MxNxK.
	Gemm Op = "gemm"
)

var level3 = []routine{
	{
		op: Gemm, level: 3, alpha: true, rank: 3, precisions: []Precision{F16, F32, F64, C64, C128}, batches: true,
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
	},
}
