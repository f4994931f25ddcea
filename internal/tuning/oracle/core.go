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
		a := in.before[0].asA(in.Form)
		if in.Form.Has(kernels.Epilogue) {
			whole := result{products: []product{{in.scalars[0], a, in.before[1]}}}
			return []result{fused(in, whole.at)}
		}
		return []result{matrixVector(in, a)}
	}})
	register(kernels.Gemm, routine{input: gemmInput, keepsInput: plainGemm, results: func(in inputs) []result {
		p := product{in.scalars[0], in.before[0].asA(in.Form), in.before[1].asB(in.Form)}
		r := result{touched: triangleOf(in.Form, in.Shape.N())}
		switch {
		case in.data > Mantissas && in.Form.Has(kernels.Epilogue):
			return []result{fused(in, splitProduct(p))}
		case in.Form.Has(kernels.Epilogue):
			return []result{fused(in, periodicProduct(p))}
		case in.data > Mantissas:
			r.plus = sumOf(splitProduct(p), in.before[2].times(in.scalars[1]))
		default:
			r.products, r.plus = []product{p}, in.before[2].times(in.scalars[1])
		}
		return []result{r}
	}})
}

func plainGemm(c Case) bool { return c.Data <= Mantissas && !c.Form.Has(kernels.Epilogue) }

// gemmInput reshapes op(A) and op(B) for the other cases.
func gemmInput(c Case, operand int, random matrix) matrix {
	if operand > 1 {
		return random
	}
	// Both are reshaped with K along their rows.
	transposed := c.Form.Has(kernels.TransA)
	if operand == 1 {
		transposed = !c.Form.Has(kernels.TransB)
	}
	if c.Data > Mantissas {
		return hardForSplitting(c, operand, random.op(transposed, false)).op(transposed, false)
	}
	return periodic(operand, random.op(transposed, false)).op(transposed, false)
}

// matrixVector is y = alpha·a·x + beta·y, for the operands A, x and y. As in
// reference BLAS, an empty matrix leaves y alone.
func matrixVector(in inputs, a matrix) result {
	if a.cols == 0 {
		return result{touched: func(int) (int, int) { return 0, 0 }}
	}
	return result{products: []product{{in.scalars[0], a, in.before[1]}}, plus: in.before[2].times(in.scalars[1])}
}
