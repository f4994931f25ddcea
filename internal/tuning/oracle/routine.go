package oracle

import "github.com/blastune/blastune/kernels"

// routine is the oracle's description of a routine. Only results is required.
type routine struct {
	// results has one entry for each operand that is written, in their order.
	results func(in inputs) []result
	// input reshapes an operand's random values, as stored: it marks those that are
	// unread, or makes a triangle well conditioned.
	input func(c Case, operand int, random matrix) matrix
	// keepsInput, if set, says for which cases input would change nothing.
	keepsInput func(Case) bool
	// scalars replaces the case's alpha and beta, as a rotation or a real alpha needs.
	scalars func(c Case) Scalars
	// shape turns sizes that the routine would refuse into ones that it takes.
	shape func(kernels.Shape) kernels.Shape
	// skewed is set if the sides of a band may differ in width.
	skewed bool
	// compounds is set if repeated calls drive the output to zero or infinity.
	compounds bool
}

var routines = map[kernels.Op]routine{}

func register(op kernels.Op, r routine) { routines[op] = r }

// inputs are the arguments of a call, or of one product of a batch.
type inputs struct {
	kernels.Problem
	scalars Scalars
	data    Data
	// before holds the operands as stored before the call, and after those that
	// it has written. Only the residual of a solve needs after.
	before, after []matrix
}

// result says what each element of an output must be: the sum of the products
// and of plus.
type result struct {
	products []product
	// plus may be nil.
	plus func(i, j int) sum
	// touched limits the result to a part of the output. The rest must stay as it was.
	touched span
	// residual makes that sum 0 rather than the output: a solve states
	// A·after − alpha·before.
	residual bool
	// inexact is set if the routine rounds even on small integers.
	inexact bool
}

// product is scale·left·right. With a scale of 0 neither matrix is read.
type product struct {
	scale       complex128
	left, right matrix
}

// at computes one element in time that follows the products' depth.
func (r *result) at(i, j int) (s sum) {
	if r.plus != nil {
		s = r.plus(i, j)
	}
	for n := range r.products {
		p := &r.products[n]
		if p.scale == 0 {
			continue
		}
		from, to := p.left.nonzero.of(i, p.left.cols)
		if p.left.integers != nil && p.right.integers != nil && to-from < longSum {
			s = s.plus(p.left.integers.dot(p.right.integers, i, j, from, to).times(p.scale))
			continue
		}
		s = s.plus(total(from, to, func(k int) complex128 { return p.left.at(i, k) * p.right.at(k, j) }).times(p.scale))
	}
	return s
}

func (r *result) depth() (k int) {
	for _, p := range r.products {
		k += p.left.cols
	}
	return k
}
