package peers

import "github.com/blastune/blastune/kernels"

// A routine describes a call of reference BLAS.
type routine struct {
	// name gives its name for a problem, such as "sgemm", or "" if it has none.
	name func(kernels.Problem) string
	// rows lists its arguments for row-major operands, without the layout.
	rows []word
	// columns lists the column-major call that does the same work on the same
	// memory, which holds each matrix's transpose. It is nil if that is rows.
	columns []word
}

var routines = map[kernels.Op]routine{
	kernels.Axpy: {name: named("axpy"), rows: []word{n, alpha, first, second}},
	kernels.Dot:  {name: conjugating("dot", kernels.ConjA), rows: []word{n, first, second, result}},
	kernels.Gemv: {
		name:    named("gemv"),
		rows:    []word{transA, m, n, alpha, first, second, beta, third},
		columns: []word{flipped(transA), n, m, alpha, first, second, beta, third},
	},
	kernels.Gemm: {
		name:    without(kernels.Upper|kernels.Lower, named("gemm")),
		rows:    []word{transA, transB, m, n, k, alpha, first, second, beta, third},
		columns: []word{transB, transA, n, m, k, alpha, second, first, beta, third},
	},
}
