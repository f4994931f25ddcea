package kernels

// The routines of level 1. Their shape is N.
const (
	// Axpy is y += alpha·x.
	Axpy Op = "axpy"
	// AxpyBy is Axpy with alpha in device memory, as its first operand.
	AxpyBy Op = "axpyby"
	// Dot is the sum of x[i]·y[i]; ConjA conjugates x.
	Dot Op = "dot"
)

var level1 = []routine{
	{
		op: Axpy, level: 1, alpha: true, rank: 1, precisions: fourPrecisions, flops: twoPerPoint,
		operands: func(p Problem) []Operand {
			return []Operand{p.vector("x", p.Shape.n, Read), p.vector("y", p.Shape.n, Update)}
		},
	},
	{
		op: AxpyBy, level: 1, rank: 1, precisions: fourPrecisions, flops: twoPerPoint,
		operands: func(p Problem) []Operand {
			return []Operand{p.vector("alpha", 1, Read), p.vector("x", p.Shape.n, Read), p.vector("y", p.Shape.n, Update)}
		},
	},
	{
		op: Dot, level: 1, rank: 1, precisions: fourPrecisions, forms: ConjA, flops: twoPerPoint,
		operands: func(p Problem) []Operand {
			return []Operand{p.vector("x", p.Shape.n, Read), p.vector("y", p.Shape.n, Read), p.vector("result", 1, Write)}
		},
	},
}
