package blas

import (
	"math/cmplx"
	"unsafe"

	"github.com/blastune/blastune/internal/dtype"
	"github.com/blastune/blastune/kernels"
)

// Real is a real precision.
type Real interface{ float32 | float64 }

// Complex is a complex precision.
type Complex interface{ complex64 | complex128 }

// Scalar is one of the four precisions of the BLAS.
type Scalar interface{ Real | Complex }

// Half is a 16-bit precision. Routines compute with it in float32.
type Half interface{ Float16 | BFloat16 }

// Number is a type that [Gemm] multiplies.
type Number interface{ Scalar | Half }

// Element is a type that vectors and matrices hold. Integers serve as indices,
// and as arguments of the application's own kernels.
type Element interface{ Number | int32 | int64 }

// Factor is a type of [Gemm]'s alpha and beta. They have a type of their own since
// matrices of a [Half] type take float32 ones; int is there for constants such as 1.
type Factor interface{ Scalar | int }

// Float16 holds the bits of an IEEE 754 half-precision number.
type Float16 uint16

// NewFloat16 rounds v to the nearest half, ties to even.
func NewFloat16(v float32) Float16 { return Float16(dtype.F16.Encode(float64(v))) }

// Float32 returns the number's exact value.
func (f Float16) Float32() float32 { return float32(dtype.F16.Decode(uint64(f))) }

// BFloat16 holds the bits of a bfloat16 number: the upper half of a float32, so with
// its range and 8 significant bits.
type BFloat16 uint16

// NewBFloat16 rounds v to the nearest bfloat16, ties to even.
func NewBFloat16(v float32) BFloat16 { return BFloat16(dtype.BF16.Encode(float64(v))) }

// Float32 returns the number's exact value.
func (f BFloat16) Float32() float32 { return float32(dtype.BF16.Decode(uint64(f))) }

func sizeOf[T Element]() int {
	var element T
	return int(unsafe.Sizeof(element))
}

// precisionOf is empty for integers.
func precisionOf[T Element]() kernels.Precision {
	switch any((*T)(nil)).(type) {
	case *Float16:
		return kernels.F16
	case *BFloat16:
		return kernels.BF16
	case *float32:
		return kernels.F32
	case *float64:
		return kernels.F64
	case *complex64:
		return kernels.C64
	case *complex128:
		return kernels.C128
	}
	return ""
}

// widen converts without loss.
func widen[S Factor](value S) complex128 {
	switch v := any(value).(type) {
	case int:
		return complex(float64(v), 0)
	case float32:
		return complex(float64(v), 0)
	case float64:
		return complex(v, 0)
	case complex64:
		return complex128(v)
	}
	return any(value).(complex128) //nolint:errcheck // the last type of Factor
}

func conjugate[T Element](values []T) {
	switch values := any(values).(type) {
	case []complex64:
		for i, v := range values {
			values[i] = complex(real(v), -imag(v))
		}
	case []complex128:
		for i, v := range values {
			values[i] = cmplx.Conj(v)
		}
	}
}
