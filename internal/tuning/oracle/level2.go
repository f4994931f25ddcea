package oracle

import (
	"math"
	"math/bits"
	"math/cmplx"

	"github.com/blastune/blastune/kernels"
)

func init() {
	each := func(r routine, ops ...kernels.Op) {
		for _, op := range ops {
			r.shape = narrowBand
			register(op, r)
		}
	}
	register(kernels.Gbmv, routine{input: storedOnly(nil), skewed: true, results: func(in inputs) []result {
		return []result{matrixVector(in, arrangementOf(in.Problem).operator(in.before[0], in.Form))}
	}})
	register(kernels.Ger, routine{results: func(in inputs) []result {
		x, y := in.before[0].asA(in.Form), in.before[1].op(true, in.Form.Has(kernels.ConjB))
		return []result{{products: []product{{in.scalars[0], x, y}}, plus: in.before[2].times(1)}}
	}})
	each(routine{input: storedOnly(nil), results: mirroredProduct(false)}, kernels.Symv, kernels.Sbmv, kernels.Spmv)
	each(routine{input: storedOnly(realOnDiagonal), results: mirroredProduct(true)}, kernels.Hemv, kernels.Hbmv, kernels.Hpmv)
	each(routine{input: storedOnly(nil), results: triangularProduct, compounds: true}, kernels.Trmv, kernels.Tbmv, kernels.Tpmv)
	each(routine{input: storedOnly(dominantDiagonal), results: triangularResidual, compounds: true}, kernels.Trsv, kernels.Tbsv, kernels.Tpsv)
	each(routine{input: storedOnly(nil), results: outerProducts(false)}, kernels.Syr, kernels.Spr, kernels.Syr2, kernels.Spr2)
	each(routine{input: storedOnly(realOnDiagonal), results: outerProducts(true), scalars: realAlpha}, kernels.Her, kernels.Hpr)
	each(routine{input: storedOnly(realOnDiagonal), results: outerProducts(true)}, kernels.Her2, kernels.Hpr2)
}

// narrowBand leaves only small matrices with more diagonals than they have rows.
func narrowBand(s kernels.Shape) kernels.Shape {
	if s.M() > 16 && s.N() > s.M() {
		return kernels.MN(s.N(), s.M())
	}
	return s
}

// A reshaping changes the random element (i, j) of a level 2 matrix.
type reshaping func(a *arrangement, i, j int, v complex128) complex128

// storedOnly marks what lies outside the band, and a unit diagonal, as unread.
func storedOnly(reshape reshaping) func(Case, int, matrix) matrix {
	return func(c Case, operand int, random matrix) matrix {
		if !c.Operands()[operand].IsMatrix {
			return random
		}
		a, at, unit := arrangementOf(c.Problem), random.at, c.Form.Has(kernels.Unit)
		random.at = func(row, col int) complex128 {
			i, j := a.element(row, col)
			switch {
			case !a.holds(i, j) || unit && i == j:
				return unread
			case reshape != nil:
				return reshape(a, i, j, at(row, col))
			}
			return at(row, col)
		}
		return random
	}
}

func realOnDiagonal(_ *arrangement, i, j int, v complex128) complex128 {
	if i == j {
		return complex(real(v), imag(unread))
	}
	return v
}

// dominantDiagonal shrinks the rest until its norm, which follows the root of a
// row's length, is under that of the diagonal.
func dominantDiagonal(a *arrangement, i, j int, v complex128) complex128 {
	if i == j {
		return v
	}
	return v * complex(math.Ldexp(1, -3-bits.Len(uint(min(a.below+a.above, a.cols)))/2), 0)
}

func mirroredProduct(hermitian bool) func(inputs) []result {
	return func(in inputs) []result {
		return []result{matrixVector(in, arrangementOf(in.Problem).mirrored(in.before[0], in.Form, hermitian))}
	}
}

// mirrored completes a stored triangle to a symmetric or Hermitian matrix.
func (a *arrangement) mirrored(triangle matrix, f kernels.Form, hermitian bool) matrix {
	stored, reach := a.operator(triangle, f), min(a.below+a.above, a.cols)
	whole := matrix{rows: a.rows, cols: a.cols, nonzero: func(i int) (int, int) { return i - reach, i + reach + 1 }}
	whole.at = func(i, j int) complex128 {
		switch {
		case hermitian && i == j:
			return complex(real(stored.at(i, j)), 0)
		case a.holds(i, j):
			return stored.at(i, j)
		case hermitian:
			return cmplx.Conj(stored.at(j, i))
		}
		return stored.at(j, i)
	}
	return whole
}

func triangularProduct(in inputs) []result {
	return []result{{products: []product{{1, arrangementOf(in.Problem).operator(in.before[0], in.Form), in.before[1]}}}}
}

func triangularResidual(in inputs) []result {
	a := arrangementOf(in.Problem).operator(in.before[0], in.Form)
	return []result{{products: []product{{1, a, in.after[1]}}, plus: in.before[1].times(-1), residual: true}}
}

// outerProducts describes the update of a triangle by x, or by x and y.
func outerProducts(hermitian bool) func(inputs) []result {
	mirror := func(v complex128) complex128 {
		if hermitian {
			return cmplx.Conj(v)
		}
		return v
	}
	return func(in inputs) []result {
		last, a, alpha := len(in.before)-1, arrangementOf(in.Problem), in.scalars[0]
		if alpha == 0 {
			return []result{{touched: func(int) (int, int) { return 0, 0 }}}
		}
		x, y, old := in.before[0].asA(in.Form).at, in.before[last-1].asA(in.Form).at, in.before[last].at
		r := result{plus: func(row, col int) sum {
			i, j := a.element(row, col)
			s, was := term(alpha*x(i, 0)*mirror(y(j, 0))), old(row, col)
			if last == 2 {
				s = s.plus(term(mirror(alpha) * y(i, 0) * mirror(x(j, 0))))
			}
			if hermitian && i == j {
				s.value, was = complex(real(s.value), 0), complex(real(was), 0)
			}
			return s.plus(term(was))
		}}
		if a.storage == kernels.Full {
			r.touched = triangleOf(in.Form, a.cols)
		}
		return []result{r}
	}
}
