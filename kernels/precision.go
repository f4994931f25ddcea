package kernels

import (
	"fmt"
	"slices"
	"strings"

	"github.com/blastune/blastune/internal/dtype"
)

// Precision is the type of a problem's elements, or a [Mixed] precision.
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
	if Precision(name).IsMixed() {
		return Precision(name), nil
	}
	for _, t := range dtype.All() {
		if name == t.Name || slices.Contains(t.Aliases, name) {
			return Precision(t.Name), nil
		}
	}
	return "", fmt.Errorf("unknown precision %q: use one of %s; or, for the two inputs and the result of gemm or gemv, one of %v",
		text, strings.Join(dtype.Names(), ", "), MixedPrecisions())
}

// Size is the size of an element in bytes, or 0 if p is no precision. For a mixed
// precision it is that of the result.
func (p Precision) Size() int { return dtype.Of(p.Result()).Size }

// IsComplex reports whether elements have an imaginary part.
func (p Precision) IsComplex() bool { return dtype.Of(p).Complex() }

// Real is the precision of an element's real part.
func (p Precision) Real() Precision {
	if t := dtype.Of(p); t.Complex() {
		return Precision(t.Real().Name)
	}
	return p
}

// Scalar is the precision of sums, alpha and beta: F32 for the 16-bit and the mixed
// precisions, otherwise p.
func (p Precision) Scalar() Precision {
	if t := dtype.Of(p); t.Half() {
		return Precision(t.Accumulator().Name)
	}
	return p.Result()
}
