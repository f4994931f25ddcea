package oracle

import (
	"math"

	"github.com/blastune/blastune/kernels"
)

// splitSlack is the part of kernels.SplitF16's error bound that strict f32 lacks: each
// term may be off by this fraction of the largest in A's row times the largest in B's column.
const splitSlack = 0x1p-36

// splitCases lists the cases on which a product of f16 parts goes wrong unless it scales
// its operands well, and falls back to strict f32 where it must.
func splitCases(p kernels.Problem) (cases []Case) {
	if p.Op != kernels.Gemm || p.Math != kernels.SplitF16 {
		return nil
	}
	for data := BadlyScaled; data <= Infinite; data++ {
		// Beta is 0, since C's terms would drown those of the small rows.
		c := resized(p, data, []int{67, 45, 150}, 2).scaled(0.7, 0)
		if data == Infinite && p.Form.Has(kernels.GELU|kernels.SiLU) {
			continue // both are ∞/∞ at −∞
		}
		cases = append(cases, c.aligned(), c.misaligned(int(data)))
	}
	return cases
}

// hardForSplitting reshapes op(A), or the transpose of op(B), as the case's Data says.
func hardForSplitting(c Case, operand int, m matrix) matrix {
	const smallestNormal = 0x1p-126
	random := func(i, k int) float64 { return real(m.at(i, k)) }
	value := func(i, k int) float64 {
		switch c.Data {
		case BadlyScaled:
			return math.Ldexp(random(i, k), int(mix64(uint64(2*i+operand+1))%81)-40)
		case Graded:
			// Each fourth row spans more than two f16 parts can hold, and the others far less.
			span := []int{12, 18, 12, 40}[i%4]
			return math.Ldexp(random(i, k), -span*[]int{k, m.cols - 1 - k}[operand]/m.cols)
		case Cancelling:
			if k%2 == 1 {
				return []float64{-1, 1}[operand]*random(i, k-1) + math.Ldexp(random(i, k), -13)
			}
		case Subnormal:
			if operand == 1 {
				return math.Ldexp(random(i, k), 60)
			}
			// The rows are wholly subnormal, barely normal, or ordinary.
			v := math.Ldexp(random(i, k), []int{-130, -124, 0}[i%3])
			if c.flushed && math.Abs(v) < smallestNormal {
				return 0
			}
			return v
		case Infinite:
			if operand == 0 && i == m.rows/2 && k == m.cols/3 {
				return math.Inf(1)
			}
		default:
		}
		return random(i, k)
	}
	return matrix{rows: m.rows, cols: m.cols, at: func(i, k int) complex128 { return complex(value(i, k), 0) }}
}

// splitProduct gives the elements of a real product with the slack that kernels.SplitF16
// allows. It avoids complex arithmetic, in which an infinity times a real number is NaN.
func splitProduct(p product) func(i, j int) sum {
	scale := real(p.scale)
	return func(i, j int) (s sum) {
		var largestA, largestB float64
		for k := range p.left.cols {
			a, b := real(p.left.at(i, k)), real(p.right.at(k, j))
			s = s.plus(term(complex(scale*a*b, 0)))
			largestA, largestB = max(largestA, math.Abs(a)), max(largestB, math.Abs(b))
		}
		s.slack = float64(s.terms) * splitSlack * math.Abs(scale) * largestA * largestB
		return s
	}
}
