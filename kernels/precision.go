package kernels

import (
	"fmt"
	"strings"
)

// Precision is the type of a problem's elements.
type Precision string

// The precisions. Complex ones are named by their whole size, as in Go.
const (
	F16  Precision = "f16"
	F32  Precision = "f32"
	F64  Precision = "f64"
	C64  Precision = "c64"
	C128 Precision = "c128"
)

// ParsePrecision reads a precision's name, in any letter case.
func ParsePrecision(text string) (Precision, error) {
	p := Precision(strings.ToLower(strings.TrimSpace(text)))
	if p.Size() == 0 {
		return "", fmt.Errorf("unknown precision %q: use f16, f32, f64, c64 or c128", text)
	}
	return p, nil
}

// Size is the size of an element in bytes, or 0 if p is no precision.
func (p Precision) Size() int {
	switch p {
	case F16:
		return 2
	case F32:
		return 4
	case F64, C64:
		return 8
	case C128:
		return 16
	}
	return 0
}

// IsComplex reports whether elements have an imaginary part.
func (p Precision) IsComplex() bool { return p == C64 || p == C128 }

// Real is the precision of an element's real part.
func (p Precision) Real() Precision {
	switch p {
	case C64:
		return F32
	case C128:
		return F64
	default:
		return p
	}
}

// Scalar is the precision of sums, alpha and beta: F32 for F16, otherwise p.
func (p Precision) Scalar() Precision {
	if p == F16 {
		return F32
	}
	return p
}

// Math says which arithmetic a routine may use.
type Math string

const (
	// Strict computes in the problem's precision or better. It is the default.
	Strict Math = ""
	// SplitTF32 lets an f32 gemm split each operand into two TF32 parts and add
	// three tensor-core products. It keeps about 21 bits of each operand, and
	// turns infinite operands into NaN. Other devices compute as with Strict.
	SplitTF32 Math = "split-tf32"
)

// ParseMath reads "strict" or "split-tf32".
func ParseMath(text string) (Math, error) {
	switch m := Math(strings.ToLower(strings.TrimSpace(text))); m {
	case Strict, "strict":
		return Strict, nil
	case SplitTF32:
		return m, nil
	}
	return "", fmt.Errorf("unknown math mode %q: use strict or %s", text, SplitTF32)
}

func (m Math) String() string {
	if m == Strict {
		return "strict"
	}
	return string(m)
}
