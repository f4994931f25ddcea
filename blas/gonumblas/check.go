package gonumblas

import (
	gonum "gonum.org/v1/gonum/blas"

	"github.com/blastune/blastune/blas"
)

// The values that gonum's implementations panic with, which callers may compare.
const (
	negativeM = "blas: m < 0"
	negativeN = "blas: n < 0"
	negativeK = "blas: k < 0"

	negativeKL = "blas: kL < 0"
	negativeKU = "blas: kU < 0"
	zeroIncX   = "blas: zero x index increment"
	zeroIncY   = "blas: zero y index increment"

	badUplo      = "blas: illegal triangle"
	badTranspose = "blas: illegal transpose"
	badDiag      = "blas: illegal diagonal"
	badSide      = "blas: illegal side"

	badLdA = "blas: bad leading dimension of A"
	badLdB = "blas: bad leading dimension of B"
	badLdC = "blas: bad leading dimension of C"

	shortA = "blas: insufficient length of a"
	shortB = "blas: insufficient length of b"
	shortC = "blas: insufficient length of c"

	shortX  = "blas: insufficient length of x"
	shortY  = "blas: insufficient length of y"
	shortAP = "blas: insufficient length of ap"
)

func require(holds bool, message string) {
	if !holds {
		panic(message)
	}
}

func checkTranspose(t gonum.Transpose) {
	require(t == gonum.NoTrans || t == gonum.Trans || t == gonum.ConjTrans, badTranspose)
}

// transposer is a view of a matrix in any storage.
type transposer[A any] interface {
	T() A
	H() A
}

// applied is the view that t asks for.
func applied[A transposer[A]](t gonum.Transpose, m A) A {
	switch t {
	case gonum.Trans:
		return m.T()
	case gonum.ConjTrans:
		return m.H()
	}
	return m
}

// uploOf checks a triangle, and gives that of the view to which t is applied.
func uploOf(triangle gonum.Uplo, t gonum.Transpose) blas.Uplo {
	require(triangle == gonum.Upper || triangle == gonum.Lower, badUplo)
	if (triangle == gonum.Upper) == (t == gonum.NoTrans) {
		return blas.Upper
	}
	return blas.Lower
}

// diagOf checks and converts a kind of diagonal.
func diagOf(d gonum.Diag) blas.Diag {
	require(d == gonum.Unit || d == gonum.NonUnit, badDiag)
	if d == gonum.Unit {
		return blas.Unit
	}
	return blas.NonUnit
}

// sideOf checks and converts a side, and gives the order of the matrix that stands there.
func sideOf(s gonum.Side, m, n int) (side blas.Side, order int) {
	require(s == gonum.Left || s == gonum.Right, badSide)
	if s == gonum.Left {
		return blas.Left, m
	}
	return blas.Right, n
}
