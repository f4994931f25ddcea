package oracle

import "github.com/blastune/blastune/kernels"

func init() {
	register(kernels.Axpy, routine{results: func(in inputs) []result {
		alpha, x, y := in.scalars[0], in.before[0].at, in.before[1].at
		if alpha == 0 {
			return []result{{plus: in.before[1].times(1)}}
		}
		return []result{{plus: func(i, _ int) sum { return term(alpha * x(i, 0)).plus(term(y(i, 0))) }}}
	}})
	register(kernels.Dot, routine{results: func(in inputs) []result {
		return []result{{products: []product{{1, in.before[0].op(true, in.Form.Has(kernels.ConjA)), in.before[1]}}}}
	}})
	register(kernels.Gemv, routine{results: func(in inputs) []result {
		return []result{matrixVector(in, in.before[0].asA(in.Form))}
	}})
	register(kernels.Gemm, routine{results: func(in inputs) []result {
		return []result{{
			products: []product{{in.scalars[0], in.before[0].asA(in.Form), in.before[1].asB(in.Form)}},
			plus:     in.before[2].times(in.scalars[1]),
			touched:  triangleOf(in.Form, in.Shape.N()),
		}}
	}})
}

// matrixVector is y = alpha·a·x + beta·y, for the operands A, x and y. As in
// reference BLAS, an empty matrix leaves y alone.
func matrixVector(in inputs, a matrix) result {
	if a.cols == 0 {
		return result{touched: func(int) (int, int) { return 0, 0 }}
	}
	return result{products: []product{{in.scalars[0], a, in.before[1]}}, plus: in.before[2].times(in.scalars[1])}
}
