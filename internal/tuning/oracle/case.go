package oracle

import (
	"fmt"
	"strings"

	"github.com/blastune/blastune/internal/kernel/plan"
	"github.com/blastune/blastune/kernels"
)

// Data is a kind of input. No kind holds a zero, so every term counts.
type Data int

const (
	// Integers are small and of random sign. Their sums are exact in any order, so
	// the result must be equal.
	Integers Data = iota
	// Mantissas use every bit of the precision, and the result must be within a
	// bound on its rounding errors.
	Mantissas

	// The other kinds are for gemm with kernels.SplitF16. They reshape Mantissas.

	// BadlyScaled gives each row of op(A) and each column of op(B) its own power of two,
	// far outside the range of f16.
	BadlyScaled
	// Graded makes op(A) fall along K while op(B) rises, so that the smallest elements of
	// a row count as much as the largest.
	Graded
	// Cancelling makes neighbouring terms cancel in all but their last bits.
	Cancelling
	// Subnormal makes some rows of op(A) subnormal, and op(B) large enough to show it.
	Subnormal
	// Infinite puts one infinity into op(A).
	Infinite
)

func (d Data) String() string {
	return []string{"integers", "full mantissas", "badly scaled", "graded", "cancelling", "subnormal", "with an infinity"}[d]
}

// Layout places an operand in its buffer, counting in elements. The zero Layout
// is aligned and has no gaps.
type Layout struct {
	// Offset is the distance from an aligned address.
	Offset int
	// Gap lies between the rows of a matrix.
	Gap int
	// Increment lies between the starts of a vector's elements; 0 stands for 1.
	Increment int
}

// Case is one call to check.
type Case struct {
	kernels.Problem
	// Alpha and Beta are rounded to the precision. An operand that a zero leaves
	// unread is filled with NaN.
	Alpha, Beta complex128
	Data        Data
	// Layouts follows the order of Problem.Operands.
	Layouts [plan.MaxOperands]Layout
	Seed    uint64
	// Unguarded leaves out the guard zones at the ends of each buffer, so that a
	// simulator sees a stray read.
	Unguarded bool

	// flushed takes subnormal inputs as zeros, as a device may.
	flushed bool
}

// Scalars are a call's scalars, in the order of the routine's arguments.
type Scalars = [plan.MaxScalars]complex128

func (c Case) scalars() Scalars {
	s := Scalars{c.Alpha, c.Beta}
	if adapt := routines[c.Op].scalars; adapt != nil {
		s = adapt(c)
	}
	for i, v := range s {
		s[i] = formatOf(c.Precision.Scalar()).round(v)
	}
	return s
}

// String tells how to repeat the case.
func (c Case) String() string {
	parts := []string{c.Problem.String(), c.Data.String()}
	if c.Op.HasAlpha() {
		parts = append(parts, "alpha "+text(c.scalars()[0]))
	}
	for i, o := range c.Operands() {
		if o.Access == kernels.Accumulate {
			parts = append(parts, "beta "+text(c.scalars()[1]))
		}
		if l := c.Layouts[i]; l != (Layout{}) {
			parts = append(parts, fmt.Sprintf("%s at offset %d with stride %d", o.Name, l.Offset, l.stride(o)))
		}
	}
	return strings.Join(parts, ", ")
}

func (l Layout) stride(o kernels.Operand) int {
	switch {
	case o.IsMatrix:
		return max(o.Cols, 1) + l.Gap
	case l.Increment == 0 || o.Access == kernels.Write && o.Rows == 1:
		return 1
	}
	return l.Increment
}

func text(v complex128) string {
	if imag(v) == 0 {
		return fmt.Sprint(real(v))
	}
	return fmt.Sprint(v)
}
