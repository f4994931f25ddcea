package oracle

import (
	"math"

	"github.com/blastune/blastune/kernels"
)

// isBias reports whether an operand is a fused epilogue's bias. All products of a batch
// share it, and it is read whatever alpha is.
func isBias(o kernels.Operand) bool { return o.Name == "bias" }

// steepestSlope bounds the derivative of every activation, and so how much it magnifies
// the error of its argument.
const steepestSlope = 1.13

// fused describes activation(products + beta·c + bias). The function products may be nil.
func fused(in inputs, products func(i, j int) sum) result {
	var bias func(i, j int) sum
	switch {
	case in.Form.Has(kernels.BiasPerRow):
		bias = func(i, _ int) sum { return term(in.before[3].at(i, 0)) }
	case in.Form.Has(kernels.BiasPerCol):
		bias = func(_, j int) sum { return term(in.before[3].at(j, 0)) }
	}
	linear := sumOf(products, in.before[2].times(in.scalars[1]), bias)
	if !in.Form.Has(kernels.Activation) {
		return result{plus: linear}
	}
	return result{inexact: !in.Form.Has(kernels.ReLU), plus: func(i, j int) sum {
		s := linear(i, j)
		magnitude := steepestSlope * s.magnitude()
		s.value, s.squares, s.slack = complex(activate(in.Form, real(s.value)), 0), magnitude*magnitude, steepestSlope*s.slack
		return s
	}}
}

func activate(f kernels.Form, v float64) float64 {
	switch {
	case f.Has(kernels.GELU):
		return v / 2 * (1 + math.Tanh(math.Sqrt(2/math.Pi)*(v+0.044715*v*v*v)))
	case f.Has(kernels.SiLU):
		return v / (1 + math.Exp(-v))
	}
	return max(v, 0)
}

// An activation is not linear, so Freivalds' check cannot judge a fused gemm, and
// computing a large product on the host takes too long. Instead the rows of op(A) and the
// columns of op(B) repeat, each with a sign of its own. Then a small table of dot products
// gives every element. The periods are primes, so that no tile size hides a wrong index.
var periods = [2]int{31, 29}

// signOf is the sign of a row of op(A) or a column of op(B), relative to the one that it repeats.
func signOf(operand, i int) complex128 {
	if i >= periods[operand] && mix64(uint64(2*i+operand)*golden)&1 == 1 {
		return -1
	}
	return 1
}

// periodic repeats the first rows of a matrix.
func periodic(operand int, m matrix) matrix {
	at := m.at
	m.at = func(i, k int) complex128 { return complex(real(signOf(operand, i))*real(at(i%periods[operand], k)), 0) }
	return m
}

// periodicProduct gives the elements of a product of periodic matrices, or nil if its scale is 0.
func periodicProduct(p product) func(i, j int) sum {
	if p.scale == 0 {
		return nil
	}
	rows, cols, whole := min(p.left.rows, periods[0]), min(p.right.cols, periods[1]), result{products: []product{p}}
	table := make([]sum, rows*cols)
	parallel(len(table), p.left.cols, func(from, to int) {
		for n := from; n < to; n++ {
			table[n] = whole.at(n/cols, n%cols)
		}
	})
	return func(i, j int) sum {
		return table[i%periods[0]*cols+j%periods[1]].times(signOf(0, i) * signOf(1, j))
	}
}
