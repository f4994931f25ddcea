package oracle

import (
	"math"
	"math/cmplx"

	"github.com/blastune/blastune/kernels"
)

func init() {
	register(kernels.Axpby, routine{results: func(in inputs) []result {
		return []result{{plus: sumOf(in.before[0].times(in.scalars[0]), in.before[1].times(in.scalars[1]))}}
	}})
	register(kernels.AxpyDeviceAlpha, routine{results: func(in inputs) []result {
		return []result{{plus: sumOf(in.before[1].times(in.before[0].at(0, 0)), in.before[2].times(1))}}
	}})
	register(kernels.Scal, routine{results: scaling})
	register(kernels.Rscal, routine{results: scaling, scalars: realAlpha})
	register(kernels.Copy, routine{results: func(in inputs) []result { return []result{{plus: in.before[0].times(1)}} }})
	register(kernels.Swap, routine{results: func(in inputs) []result { return rotation(in, 0, 1, 1, 0) }})
	register(kernels.Rot, routine{scalars: rotationScalars, results: func(in inputs) []result {
		c, s := in.scalars[0], in.scalars[1]
		return rotation(in, c, s, -s, c)
	}})
	register(kernels.Rotm, routine{scalars: rotationScalars, results: func(in inputs) []result {
		return rotation(in, in.scalars[0], in.scalars[1], in.scalars[2], in.scalars[3])
	}})
	register(kernels.Had, routine{results: func(in inputs) []result {
		x, y := in.before[0].at, in.before[1].at
		both := matrix{at: func(i, j int) complex128 { return x(i, j) * y(i, j) }}
		return []result{{plus: sumOf(both.times(in.scalars[0]), in.before[2].times(in.scalars[1]))}}
	}})
	register(kernels.Dsdot, routine{results: func(in inputs) []result { return wideDot(in, 0) }})
	register(kernels.Sdsdot, routine{results: func(in inputs) []result { return wideDot(in, in.scalars[0]) }})
	register(kernels.Asum, routine{results: func(in inputs) []result { return scalarResult(sumOverX(in, abs1), false) }})
	register(kernels.Nrm2, routine{results: norm})
	register(kernels.Iamax, routine{results: firstLargest, input: withTiedMaxima})
}

func realAlpha(c Case) Scalars { return Scalars{complex(real(c.Alpha), 0)} }

func scaling(in inputs) []result { return []result{{plus: in.before[0].times(in.scalars[0])}} }

// rotationScalars are real. With full mantissas they keep a vector's length, so that
// a timing can repeat them.
func rotationScalars(c Case) Scalars {
	if c.Data == Integers {
		return Scalars{2, -3, 5, 4}
	}
	return Scalars{0.6, 0.8, 0.8, -0.6}
}

func rotation(in inputs, h11, h12, h21, h22 complex128) []result {
	x, y := in.before[0], in.before[1]
	return []result{{plus: sumOf(x.times(h11), y.times(h12))}, {plus: sumOf(x.times(h21), y.times(h22))}}
}

// sumOf adds terms, of which any may be nil.
func sumOf(terms ...func(i, j int) sum) func(i, j int) sum {
	return func(i, j int) (s sum) {
		for _, t := range terms {
			if t != nil {
				s = s.plus(t(i, j))
			}
		}
		return s
	}
}

// scalarResult is the result of a reduction.
func scalarResult(s sum, inexact bool) []result {
	return []result{{plus: func(int, int) sum { return s }, inexact: inexact}}
}

func sumOverX(in inputs, of func(complex128) float64) sum {
	x := in.before[0]
	return total(0, x.rows, func(k int) complex128 { return complex(of(x.at(k, 0)), 0) })
}

// abs1 is the BLAS's magnitude of a complex number, |re| + |im|.
func abs1(v complex128) float64 { return math.Abs(real(v)) + math.Abs(imag(v)) }

// wideDot rounds an f32 result once, and so allows it the error of a single term.
func wideDot(in inputs, start complex128) []result {
	x, y := in.before[0], in.before[1]
	s := total(0, x.rows, func(k int) complex128 { return x.at(k, 0) * y.at(k, 0) }).plus(term(start))
	if in.Op == kernels.Sdsdot {
		const wider = 0x1p-16
		s = sum{value: s.value, squares: s.squares * wider * wider, terms: 1}
	}
	return scalarResult(s, false)
}

func norm(in inputs) []result {
	s := sumOverX(in, square)
	return scalarResult(sum{value: cmplx.Sqrt(s.value), terms: s.terms}, true)
}

// withTiedMaxima ties two elements for the largest, which among small integers would
// always come within the first few.
func withTiedMaxima(c Case, _ int, random matrix) matrix {
	n, at := uint64(max(random.rows, 1)), random.at
	one := mix64(c.Seed + n + uint64(c.Data))
	other := mix64(one)
	random.at = func(i, j int) complex128 {
		switch uint64(i) {
		case one % n:
			return -9 + 1i
		case other % n:
			return 9 - 1i
		}
		return at(i, j)
	}
	return random
}

func firstLargest(in inputs) []result {
	index, largest := -1, -1.0
	for i := range in.before[0].rows {
		if size := abs1(in.before[0].at(i, 0)); size > largest {
			index, largest = i, size
		}
	}
	return scalarResult(term(complex(float64(index), 0)), false)
}
