package kernels

// The routines of level 2.
const (
	// Gemv is y = alpha·op(A)·x + beta·y. Its shape is the MxN of A as stored.
	Gemv Op = "gemv"
)

var level2 = []routine{
	{
		op: Gemv, level: 2, alpha: true, rank: 2, precisions: fourPrecisions, forms: TransA | ConjA, flops: twoPerPoint,
		operands: func(p Problem) []Operand {
			in, out := p.Shape.n, p.Shape.m
			if p.Form.Has(TransA) {
				in, out = out, in
			}
			return []Operand{p.matrix("a", out, in, TransA, Read), p.vector("x", in, Read), p.vector("y", out, Accumulate)}
		},
	},
}
