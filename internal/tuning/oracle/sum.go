package oracle

import (
	"math"
	"math/cmplx"

	"github.com/blastune/blastune/internal/dtype"
	"github.com/blastune/blastune/kernels"
)

// sum is an expected value, with what bounds the error of computing it.
type sum struct {
	value complex128
	// squares adds up the squared magnitudes of the terms.
	squares float64
	terms   int
	// slack is an error that is allowed beyond that of rounding.
	slack float64
}

func square(v complex128) float64 { return real(v)*real(v) + imag(v)*imag(v) }

func term(v complex128) sum { return sum{value: v, squares: square(v), terms: 1} }

func (s sum) plus(t sum) sum {
	return sum{value: s.value + t.value, squares: s.squares + t.squares, terms: s.terms + t.terms, slack: s.slack + t.slack}
}

func (s sum) times(factor complex128) sum {
	s.value, s.squares = s.value*factor, s.squares*square(factor)
	if s.slack > 0 {
		s.slack *= cmplx.Abs(factor)
	}
	return s
}

// longSum terms repay splitting one sum over the cores.
const longSum = 64 * minStepsPerGoroutine

// total adds the terms from one index up to another, on all cores if there are many.
func total(from, to int, of func(k int) complex128) (s sum) {
	add := func(lo, hi int) (s sum) {
		for k := from + lo; k < from+hi; k++ {
			s = s.plus(term(of(k)))
		}
		return s
	}
	if to-from < longSum {
		return add(0, to-from)
	}
	for _, part := range parallelMap(to-from, 1, add) {
		s = s.plus(part)
	}
	return s
}

// magnitude is the usual size of a partial sum: with random signs it follows the
// terms' 2-norm, and with equal signs the sum itself.
func (s sum) magnitude() float64 { return math.Sqrt(s.squares) + cmplx.Abs(s.value) }

// bound says how far a result may lie from a sum.
type bound struct {
	// unit is the rounding unit of the arithmetic.
	unit float64
	// truncating is set where tensor cores may add. They round towards zero, so
	// their errors grow with the number of terms, not with its root.
	truncating bool
	// split is set if f32 operands may be split into f16 parts. Tensor cores then add
	// a short run of terms at a time, and ordinary additions join the runs.
	split bool
	// narrow is the type to which the result is rounded at the end, if it has fewer
	// digits than the arithmetic.
	narrow *dtype.Type
	// exactBelow is the size under which partial sums are exact, or 0.
	exactBelow float64
}

func boundOf(c Case, result format, inexact bool) bound {
	if result.integer() {
		return bound{exactBelow: math.Inf(1)}
	}
	b := bound{unit: result.float.Accumulator().Unit()}
	halfInputs := dtype.Of(c.Precision).Half() || c.Precision.IsMixed()
	b.truncating = c.Op == kernels.Gemm && halfInputs || c.Math == kernels.SplitTF32
	b.split = c.Math == kernels.SplitF16
	if result.float.Half() {
		b.narrow = result.float
	}
	if result.float == dtype.F64 {
		b.unit *= 2 // the oracle rounds as much again
	}
	if c.Precision.IsComplex() {
		b.unit *= 2
	}
	if c.Data == Integers && !inexact {
		b.exactBelow = math.Ldexp(1, result.float.Digits)
	}
	return b
}

// allows is the largest error that a right result has.
func (b bound) allows(s sum) float64 {
	// No order of adding terms of random sign strays eight deviations from 0.
	if 8*math.Sqrt(s.squares)+cmplx.Abs(s.value) < b.exactBelow {
		return 0
	}
	roundings := 8 + 2*math.Sqrt(float64(s.terms))
	if b.truncating {
		roundings += 64 + float64(s.terms)
	}
	if b.split {
		// Each operand's two parts, and the fourth product that is left out, miss by 4 units each.
		roundings += 64 + 3*4
	}
	allowed := roundings*b.unit*s.magnitude() + s.slack
	if b.narrow != nil {
		allowed += b.narrow.Unit()*(cmplx.Abs(s.value)+allowed) + b.narrow.Smallest()/2
	}
	return allowed
}
