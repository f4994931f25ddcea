package family

import (
	"fmt"
	"strconv"

	"github.com/blastune/blastune/internal/dtype"
	"github.com/blastune/blastune/kernels"
)

// Arith is the data of arith.cl, which gives every kernel one vocabulary for
// real, complex and half elements and for vectors of them.
type Arith struct {
	Precision kernels.Precision
	// Width is the number of elements in a vector.
	Width int
	// Aligned promises that vectors lie at multiples of their size, up to plan.MaxAlign.
	Aligned bool
}

// Type is the elements' type, which for a mixed precision is the result's.
func (a Arith) Type() *dtype.Type { return dtype.Of(a.Precision.Result()) }

// Complex reports whether elements have an imaginary part.
func (a Arith) Complex() bool { return a.Type().Complex() }

// Half reports whether elements have any 16-bit type, which kernels convert to float
// with vload_{{.Type.Codec}} and back with vstore_{{.Type.Codec}}.
func (a Arith) Half() bool { return a.Type().Half() }

// Double reports whether the program needs double precision.
func (a Arith) Double() bool { return a.Type().Real() == dtype.F64 }

// Suffixes lists the [Arith.Suffix] of every width.
func (Arith) Suffixes() []string { return []string{"", "2", "4", "8", "16"} }

// Real is the OpenCL type in which parts of elements are computed.
func (a Arith) Real() string { return a.Type().Accumulator().Real().OpenCL }

// Lanes is the number of reals in a vector.
func (a Arith) Lanes() int { return a.Width * RealsPer(a.Precision) }

// Suffix turns a scalar type or builtin into the one for vectors.
func (a Arith) Suffix() string {
	if a.Lanes() == 1 {
		return ""
	}
	return strconv.Itoa(a.Lanes())
}

// VectorCodec completes "vload" and "vstore" to the functions for vectors of a 16-bit type.
func (a Arith) VectorCodec() string {
	// OpenCL's own vload_half finds the alignment for itself or does without.
	if a.Aligned && a.Width > 1 && a.Type().Codec != a.Type().OpenCL {
		return "a_" + a.Type().Codec + a.Suffix()
	}
	return "_" + a.Type().Codec + a.Suffix()
}

// Lane is the swizzle that picks element i of a vector.
func (a Arith) Lane(i int) string {
	switch {
	case a.Width == 1:
		return ""
	case a.Complex():
		return fmt.Sprintf(".s%x%x", 2*i, 2*i+1)
	}
	return fmt.Sprintf(".s%x", i)
}

// Pairs is the swizzle that rebuilds every complex element from the given parts:
// 1, 0 swaps them, and 0, 0 doubles the real one.
func (a Arith) Pairs(first, second int) string {
	swizzle := []byte(".s")
	for i := range a.Width {
		swizzle = fmt.Appendf(swizzle, "%x%x", 2*i+first, 2*i+second)
	}
	return string(swizzle)
}

// RealsPer counts the reals in an element.
func RealsPer(p kernels.Precision) int {
	if p.IsComplex() {
		return 2
	}
	return 1
}

// RealProducts counts the real multiply-adds in one of the precision.
func RealProducts(p kernels.Precision) int { return RealsPer(p) * RealsPer(p) }
