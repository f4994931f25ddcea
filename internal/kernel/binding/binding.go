// Package binding carries the routines' signatures from their table in package kernels
// to internal/generate, so that they are no part of the public API.
package binding

// Binding is one way to call a routine from outside package blas. Most routines have one;
// dot has two, since C names its conjugated form dotc.
type Binding struct {
	// C gives the name and the parameters in the order of the BLAS, as a Go expression:
	//
	//	layout, side, uplo, diag, a_trans, b_trans   the options
	//	m, n, k, kl, ku, count                       the sizes
	//	alpha, real(alpha), float(s), double(s)      a scalar, and its type if that is not the routine's
	//	rotation(h)                                  the four doubles of a 2×2 matrix
	//	x[n]                                         a vector and its length
	//	buffer(result), buffer(index(result))        one element in device memory, typed like a scalar
	//	a[m, n], band(a[m, n]), packed(a[n, n])      a matrix, by its storage
	//	batch(a[m, n])                               count matrices, a stride apart
	//	op(a[m, k])                                  a matrix that a_trans or b_trans applies to
	//
	// The sizes in brackets are those after op. Besides m, n and k they may be rows and cols,
	// which are m and n after a_trans, and order, which is m on the left side and n on the right.
	C string
	// Go is the call of package blas, without its handle and options. It may use the
	// scalars, the operands, side, diag, uplo, and opUplo for the triangle of op(A).
	Go string
	// Doc says what the routine computes, for the C header and gonumblas. In it, ' transposes,
	// and in a Hermitian routine also conjugates.
	Doc string
}

// ByOp holds the bindings of each routine. Package kernels fills it when it is initialised.
var ByOp = map[string][]Binding{}
