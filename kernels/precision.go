package kernels

import (
	"fmt"
	"slices"
	"strings"

	"github.com/blastune/blastune/internal/dtype"
)

// Precision is the type of a problem's elements.
type Precision string

// The precisions. Complex ones are named by their whole size, as in Go.
const (
	F16  Precision = "f16"
	BF16 Precision = "bf16"
	F32  Precision = "f32"
	F64  Precision = "f64"
	C64  Precision = "c64"
	C128 Precision = "c128"
)

// everyPrecision has one entry for each element type.
var everyPrecision = func() (list []Precision) {
	for _, name := range dtype.Names() {
		list = append(list, Precision(name))
	}
	return list
}()

// ParsePrecision reads a precision's name, or a usual one such as "half" or "float32",
// in any letter case.
func ParsePrecision(text string) (Precision, error) {
	name := strings.ToLower(strings.TrimSpace(text))
	for _, t := range dtype.All() {
		if name == t.Name || slices.Contains(t.Aliases, name) {
			return Precision(t.Name), nil
		}
	}
	return "", fmt.Errorf("unknown precision %q: use one of %s", text, strings.Join(dtype.Names(), ", "))
}

// Size is the size of an element in bytes, or 0 if p is no precision.
func (p Precision) Size() int { return dtype.Of(p).Size }

// IsComplex reports whether elements have an imaginary part.
func (p Precision) IsComplex() bool { return dtype.Of(p).Complex() }

// Real is the precision of an element's real part.
func (p Precision) Real() Precision {
	if t := dtype.Of(p); t.Complex() {
		return Precision(t.Real().Name)
	}
	return p
}

// Scalar is the precision of sums, alpha and beta: F32 for the 16-bit precisions, otherwise p.
func (p Precision) Scalar() Precision {
	if t := dtype.Of(p); t.Half() {
		return Precision(t.Accumulator().Name)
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
