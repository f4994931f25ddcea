package blas

import (
	"fmt"

	"github.com/blastune/blastune/kernels"
)

// Uplo names the triangle that a routine uses of a square matrix. It speaks of the
// view that is passed: the Lower triangle of a is the Upper one of a.T().
type Uplo int

const (
	// Upper holds the diagonal and the elements over it.
	Upper Uplo = iota + 1
	// Lower holds the diagonal and the elements under it.
	Lower
)

// Diag says what is on the diagonal of a triangular matrix.
type Diag int

const (
	// NonUnit diagonals are read.
	NonUnit Diag = iota
	// Unit diagonals are taken as ones, and not read.
	Unit
)

// triangle adds to the form the triangle that is stored, given that of a view.
func (c *call) triangle(uplo Uplo, transposed bool) {
	switch {
	case uplo != Upper && uplo != Lower:
		c.fail("uplo", fmt.Errorf("%w: %d is neither Upper nor Lower", ErrArgument, uplo))
	case (uplo == Upper) != transposed:
		c.Form |= kernels.Upper
	default:
		c.Form |= kernels.Lower
	}
}

// diagonal adds the kind of diagonal to the form.
func (c *call) diagonal(diag Diag) {
	if diag == Unit {
		c.Form |= kernels.Unit
	} else if diag != NonUnit {
		c.fail("diag", fmt.Errorf("%w: %d is neither NonUnit nor Unit", ErrArgument, diag))
	}
}
