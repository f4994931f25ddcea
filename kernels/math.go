package kernels

import (
	"fmt"
	"strings"
)

// Math says which arithmetic a routine may use.
type Math string

const (
	// Strict computes in the problem's precision or better. It is the default.
	Strict Math = ""
	// SplitTF32 lets an f32 gemm split each operand into two TF32 parts and add
	// three tensor-core products. It keeps about 21 bits of each operand, and
	// turns operands that are infinite, or within 0.025% of the largest f32, into NaN.
	// Other devices compute as with Strict.
	SplitTF32 Math = "split-tf32"
	// SplitF16 lets an f32 gemm, and the f32 routines of level 3 that are built on it,
	// scale the rows of A and the columns of B by powers of two, split each element into
	// two f16 parts and add three tensor-core products. It keeps about 22 bits of each
	// element. An element far under the largest of its row or column keeps fewer, so
	// c[i,j] may be off by a further K·2⁻³⁶·|alpha|·max|a[i,:]|·max|b[:,j]|. With
	// infinities or NaN, and on other devices, the call computes as with Strict.
	SplitF16 Math = "split-f16"
)

// ParseMath reads "strict", "split-tf32" or "split-f16".
func ParseMath(text string) (Math, error) {
	switch m := Math(strings.ToLower(strings.TrimSpace(text))); m {
	case Strict, "strict":
		return Strict, nil
	case SplitTF32, SplitF16:
		return m, nil
	}
	return "", fmt.Errorf("unknown math mode %q: use strict, %s or %s", text, SplitTF32, SplitF16)
}

// AppliesTo reports whether a routine has the mode at a precision.
func (m Math) AppliesTo(op Op, p Precision) bool {
	switch m {
	case SplitTF32:
		return p == F32 && op == Gemm
	case SplitF16:
		return p == F32 && op.Level() == 3
	default:
		return m == Strict
	}
}

func (m Math) String() string {
	if m == Strict {
		return "strict"
	}
	return string(m)
}
