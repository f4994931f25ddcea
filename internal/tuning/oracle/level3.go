package oracle

import (
	"math/cmplx"
	"slices"

	"github.com/blastune/blastune/kernels"
)

func init() {
	register(kernels.Transpose, routine{results: func(in inputs) []result {
		return []result{{plus: in.before[0].asA(in.Form).op(true, false).times(1)}}
	}})
	register(kernels.Symm, routine{input: squareOnly(nil), results: mirroredMatrixProduct(false)})
	register(kernels.Hemm, routine{input: squareOnly(realOnDiagonal), results: mirroredMatrixProduct(true)})
	register(kernels.Syrk, routine{input: squareOnly(nil), results: rankUpdate(false)})
	register(kernels.Syr2k, routine{input: squareOnly(nil), results: rankUpdate(false)})
	register(kernels.Herk, routine{input: squareOnly(realOnDiagonal), results: rankUpdate(true), scalars: func(c Case) Scalars {
		return Scalars{complex(real(c.Alpha), 0), complex(real(c.Beta), 0)}
	}})
	register(kernels.Her2k, routine{input: squareOnly(realOnDiagonal), results: rankUpdate(true), scalars: func(c Case) Scalars {
		return Scalars{c.Alpha, complex(real(c.Beta), 0)}
	}})
	register(kernels.Trmm, routine{input: squareOnly(nil), compounds: true, results: func(in inputs) []result {
		return []result{{products: []product{onSide(in, in.scalars[0], triangularOf(in), in.before[1])}}}
	}})
	register(kernels.Trsm, routine{input: squareOnly(dominantDiagonal), compounds: true, results: func(in inputs) []result {
		if in.scalars[0] == 0 {
			return []result{{}}
		}
		return []result{{products: []product{onSide(in, 1, triangularOf(in), in.after[1])}, plus: in.before[1].times(-in.scalars[0]), residual: true}}
	}})
}

// squareOf is a level 2 problem whose matrix is stored as the square operand of p is.
func squareOf(p kernels.Problem) kernels.Problem {
	operands := p.Operands()
	square := operands[slices.IndexFunc(operands, func(o kernels.Operand) bool { return o.Triangular })]
	return kernels.Problem{Op: kernels.Trmv, Precision: p.Precision, Shape: kernels.N(square.Rows), Form: p.Form}
}

// squareOnly is storedOnly for the square operand. With an alpha of 0, a B that is
// updated in place is not read either.
func squareOnly(reshape reshaping) func(Case, int, matrix) matrix {
	return func(c Case, operand int, random matrix) matrix {
		switch o := c.Operands()[operand]; {
		case o.Triangular:
			return storedOnly(reshape)(Case{Problem: squareOf(c.Problem)}, 0, random)
		case o.Access == kernels.Update && c.scalars()[0] == 0:
			random.at = func(int, int) complex128 { return unread }
		}
		return random
	}
}

func triangularOf(in inputs) matrix {
	return arrangementOf(squareOf(in.Problem)).operator(in.before[0], in.Form)
}

// onSide puts the square matrix where the form says.
func onSide(in inputs, scale complex128, square, other matrix) product {
	if in.Form.Has(kernels.Right) {
		return product{scale, other, square}
	}
	return product{scale, square, other}
}

func mirroredMatrixProduct(hermitian bool) func(inputs) []result {
	return func(in inputs) []result {
		a := arrangementOf(squareOf(in.Problem)).mirrored(in.before[0], in.Form, hermitian)
		return []result{{products: []product{onSide(in, in.scalars[0], a, in.before[1].asB(in.Form))}, plus: in.before[2].times(in.scalars[1])}}
	}
}

// rankUpdate describes the update of a triangle by A, or by A and B. As in reference
// BLAS, a call that changes nothing leaves even a Hermitian diagonal as it is.
func rankUpdate(hermitian bool) func(inputs) []result {
	return func(in inputs) []result {
		alpha, beta, last := in.scalars[0], in.scalars[1], len(in.before)-1
		if (alpha == 0 || in.Shape.N() == 0) && beta == 1 {
			return []result{{touched: func(int) (int, int) { return 0, 0 }}}
		}
		a := in.before[0].asA(in.Form)
		products := []product{{alpha, a, a.op(true, hermitian)}}
		if last == 2 {
			b, second := in.before[1].asB(in.Form), alpha
			if hermitian {
				second = cmplx.Conj(alpha)
			}
			products = []product{{alpha, a, b.op(true, hermitian)}, {second, b, a.op(true, hermitian)}}
		}
		c := arrangementOf(squareOf(in.Problem)).mirrored(in.before[last], 0, hermitian)
		return []result{{products: products, plus: c.times(beta), touched: triangleOf(in.Form, c.cols)}}
	}
}
