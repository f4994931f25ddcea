package dtype

import (
	"math"
	"slices"
)

// Type is one element type.
type Type struct {
	// Name is the precision's name in commands and files. Aliases are what other tools call it.
	Name    string
	Aliases []string
	// Letter starts a routine's name in the BLAS, as in sgemm. Not every type has one.
	Letter string
	// Size is the size of an element in bytes.
	Size int
	// Digits counts the bits of the significand, with the implicit one.
	Digits int
	// Encode rounds to nearest, ties to even, and returns the bits. Decode is exact.
	// Both are nil for a complex type: use those of its [Type.Real].
	Encode func(float64) uint64
	Decode func(uint64) float64
	// OpenCL is the OpenCL C type of an element in memory.
	OpenCL string
	// Codec is set for a type that kernels convert when they load and store it. It names
	// the functions that do so: "half" stands for vload_half, vstore_half4 and so on.
	Codec string
	// PTX is the type's suffix in NVIDIA's instructions, and CUDA its cudaDataType.
	PTX  string
	CUDA int

	// part is the type of a complex type's parts, and sums the accumulator of a half type.
	part, sums *Type
}

// The element types.
var (
	F16 = &Type{
		Name: "f16", Aliases: []string{"half", "fp16", "float16"}, Letter: "h", Size: 2, Digits: 11, sums: F32,
		Encode: binary16.encode, Decode: binary16.decode, OpenCL: "half", Codec: "half", PTX: "f16", CUDA: 2,
	}
	BF16 = &Type{
		Name: "bf16", Aliases: []string{"bfloat16"}, Size: 2, Digits: 8, sums: F32,
		Encode: bfloat16.encode, Decode: bfloat16.decode, OpenCL: "ushort", Codec: "bfloat", PTX: "bf16", CUDA: 14,
	}
	F32 = &Type{
		Name: "f32", Aliases: []string{"single", "float", "fp32", "float32"}, Letter: "s", Size: 4, Digits: 24,
		Encode: encodeFloat32, Decode: decodeFloat32, OpenCL: "float", PTX: "f32", CUDA: 0,
	}
	F64 = &Type{
		Name: "f64", Aliases: []string{"double", "fp64", "float64"}, Letter: "d", Size: 8, Digits: 53,
		Encode: math.Float64bits, Decode: math.Float64frombits, OpenCL: "double", PTX: "f64", CUDA: 1,
	}
	C64  = &Type{Name: "c64", Aliases: []string{"complex64"}, Letter: "c", Size: 8, Digits: 24, part: F32, OpenCL: "float2", CUDA: 4}
	C128 = &Type{Name: "c128", Aliases: []string{"complex128"}, Letter: "z", Size: 16, Digits: 53, part: F64, OpenCL: "double2", CUDA: 5}

	all = []*Type{F16, BF16, F32, F64, C64, C128}
)

// unknown is the row of every name that is no type. Its size is 0.
var unknown = &Type{}

// All lists the types, in the order in which the user sees them.
func All() []*Type { return slices.Clone(all) }

// Names lists the types' names.
func Names() (names []string) {
	for _, t := range all {
		names = append(names, t.Name)
	}
	return names
}

// Of finds a type by its name. For any other text it returns a row whose Size is 0.
func Of[S ~string](name S) *Type {
	for _, t := range all {
		if t.Name == string(name) {
			return t
		}
	}
	return unknown
}

// Complex reports whether elements have an imaginary part.
func (t *Type) Complex() bool { return t.part != nil }

// Half reports whether the type is a 16-bit one, which is only stored: its arithmetic
// is done in its [Type.Accumulator].
func (t *Type) Half() bool { return t.sums != nil }

// Real is the type of an element's real part.
func (t *Type) Real() *Type {
	if t.Complex() {
		return t.part
	}
	return t
}

// Accumulator is the type of sums, and of scalars such as alpha.
func (t *Type) Accumulator() *Type {
	if t.Half() {
		return t.sums
	}
	return t
}

// Unit is the rounding unit: the largest relative error of rounding a normal number.
func (t *Type) Unit() float64 { return math.Ldexp(1, -t.Digits) }

// Smallest is the least positive value of a real type.
func (t *Type) Smallest() float64 { return t.Decode(1) }

// Round gives the nearest value that a real type holds.
func (t *Type) Round(v float64) float64 { return t.Decode(t.Encode(v)) }

// SignallingNaN gives the bits of the n-th signalling NaN of a real type. Any arithmetic
// changes them. They repeat once the significand has no more payloads.
func (t *Type) SignallingNaN(n int) uint64 {
	payloads := uint64(1)<<(t.Digits-2) - 1
	return t.Encode(math.Inf(1)) | (payloads - uint64(n)%payloads)
}
