package blas_test

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/blastune/blastune/blas"
	"github.com/blastune/blastune/internal/cltest"
)

var infinity = float32(math.Inf(1))

// Gonum's real gemm gives NaN here.
func TestLevel3ReadsNothingThatAZeroScales(t *testing.T) {
	h := open(t)
	poison := mat(t, h, 2, 2, nan, infinity, nan, -infinity)
	for name, call := range map[string]struct {
		run  func(c blas.Matrix[float32]) error
		want []float32
	}{
		"gemm":    {func(c blas.Matrix[float32]) error { return blas.Gemm(h, 0, poison, poison, 2, c) }, []float32{2, 4, 6, 8}},
		"gemm NT": {func(c blas.Matrix[float32]) error { return blas.Gemm(h, 0, poison, poison.T(), 2, c) }, []float32{2, 4, 6, 8}},
		"symm": {func(c blas.Matrix[float32]) error {
			return blas.Symm(h, blas.Left, blas.Upper, 0, poison, poison, 2, c)
		}, []float32{2, 4, 6, 8}},
		"syrk":  {func(c blas.Matrix[float32]) error { return blas.Syrk(h, blas.Lower, 0, poison, 2, c) }, []float32{2, 2, 6, 8}},
		"syr2k": {func(c blas.Matrix[float32]) error { return blas.Syr2k(h, blas.Upper, 0, poison, poison, 0, c) }, []float32{0, 0, 3, 0}},
		"trsm": {func(c blas.Matrix[float32]) error {
			return blas.Trsm(h, blas.Left, blas.Upper, blas.NonUnit, 0, poison, c)
		}, []float32{0, 0, 0, 0}},
	} {
		t.Run(name, func(t *testing.T) {
			c := mat[float32](t, h, 2, 2, 1, 2, 3, 4)
			cltest.Check(t, call.run(c))
			expect(t, readMat(t, c), call.want...)
		})
	}
}

// Gonum skips the zero, and gives 1.
func TestGemmMultipliesZeroByInfinity(t *testing.T) {
	h := open(t)
	c := mat[float32](t, h, 1, 1, 0)
	cltest.Check(t, blas.Gemm(h, 1, mat[float32](t, h, 1, 2, 0, 1), mat(t, h, 2, 1, infinity, 1), 0, c))
	expect(t, readMat(t, c), nan)
}

func TestHermitianDiagonalsAreReal(t *testing.T) {
	h := open(t)
	a, unread := mat[complex64](t, h, 2, 1, 1+2i, 3i), complex(nan, nan)
	for _, scratch := range []blas.Option{{}, blas.WithScratchLimit(0)} {
		// Gonum lets the NaN reach the real part.
		c := mat(t, h, 2, 2, complex(1, nan), unread, 1+1i, 2+7i)
		cltest.Check(t, blas.Herk(h, blas.Lower, 1, a, 2, c, scratch))
		expect(t, readMat(t, c), 7, unread, 8+5i, 13)
	}
	c := mat[complex64](t, h, 1, 1, 1+5i)
	cltest.Check(t, blas.Herk(h, blas.Upper, 0, a.Slice(0, 1, 0, 1), 1, c))
	expect(t, readMat(t, c), 1+5i)
	cltest.Check(t, blas.Herk(h, blas.Upper, 0, a.Slice(0, 1, 0, 1), 3, c))
	expect(t, readMat(t, c), 3)
}

func TestRealBetaScalesEachPartAlone(t *testing.T) {
	h := open(t)
	a := mat[complex64](t, h, 2, 1, 1+2i, 3i)
	for _, scratch := range []blas.Option{{}, blas.WithScratchLimit(0)} {
		c := mat(t, h, 2, 2, complex(infinity, 0), 0, complex(infinity, 1), complex(1, nan))
		cltest.Check(t, blas.Herk(h, blas.Lower, 1, a, 2, c, scratch))
		expect(t, readMat(t, c), complex(infinity, 0), 0, complex(infinity, 5), 11)
		cltest.Check(t, c.Write([]complex64{1, 0, complex(1, -infinity), complex(1, nan)}))
		cltest.Check(t, blas.Her2k(h, blas.Lower, 1, a, a, 2, c, scratch))
		expect(t, readMat(t, c), 12, 0, complex(14, -infinity), 20)
		cltest.Check(t, c.Write([]complex64{complex(1, nan), 0, 0, complex(1, infinity)}))
		cltest.Check(t, blas.Herk(h, blas.Lower, 1, a, 1, c, scratch))
		expect(t, readMat(t, c), 6, 0, 6+3i, 10)
	}
}

// In a lower triangle, rows before the poisoned one do not depend on it, nor do other columns.
func TestNothingLeaksThroughTheZeroTriangle(t *testing.T) {
	const n, cols, bad = 150, 40, 77
	h := open(t)
	a := mat(t, h, n, n, slices.Repeat([]float32{1}, n*n)...)
	for _, poison := range []float32{infinity, nan} {
		for _, solve := range []bool{false, true} {
			values, routine := slices.Repeat([]float32{1}, n*cols), blas.Trmm[float32]
			if values[bad*cols+3] = poison; solve {
				routine = blas.Trsm[float32]
			}
			b := mat(t, h, n, cols, values...)
			cltest.Check(t, routine(h, blas.Left, blas.Lower, blas.NonUnit, 1, a, b))
			for e, got := range readMat(t, b) {
				row, want := e/cols, float32(e/cols+1)
				if solve && row > 0 {
					want = 0
				}
				if poisoned := row >= bad && e%cols == 3; poisoned == isNumber(got) || !poisoned && got != want {
					t.Fatalf("solve %t, %v: element (%d, %d) is %v", solve, poison, row, e%cols, got)
				}
			}
		}
	}
}

// A reciprocal or a square of these diagonals would overflow.
func TestTrsmDividesByExtremeDiagonals(t *testing.T) {
	h := open(t)
	b := mat[float32](t, h, 1, 1, 0x1p-126)
	cltest.Check(t, blas.Trsm(h, blas.Left, blas.Upper, blas.NonUnit, 1, mat[float32](t, h, 1, 1, 0x1p-130), b))
	expect(t, readMat(t, b), 16)
	for _, scale := range []complex64{0x1p100, 0x1p-100} {
		z := mat(t, h, 1, 1, 4*scale)
		cltest.Check(t, blas.Trsm(h, blas.Left, blas.Upper, blas.NonUnit, 1, mat(t, h, 1, 1, (1+1i)*scale), z))
		expect(t, readMat(t, z), 2-2i)
	}
}

// The inverse of this triangle is huge, so a solve that multiplied by inverted blocks
// would leave a large residual.
func TestTrsmIsBackwardStable(t *testing.T) {
	const n, cols = 100, 40
	h, random := open(t), rand.New(rand.NewPCG(1, 1))
	a, b := make([]float32, n*n), make([]float32, n*cols)
	for i := range n {
		for j := range i {
			a[i*n+j] = -0.25 - random.Float32()/2
		}
		a[i*n+i] = 1
		for e := range cols {
			for _, v := range a[i*n : i*n+n] {
				b[i*cols+e] += v * float32(e+1)
			}
		}
	}
	x := mat(t, h, n, cols, b...)
	cltest.Check(t, blas.Trsm(h, blas.Left, blas.Lower, blas.NonUnit, 1, mat(t, h, n, n, a...), x))
	solved := readMat(t, x)
	for e, want := range b {
		residual, size := float64(want), 0.0
		for k := range n {
			term := float64(a[e/cols*n+k]) * float64(solved[k*cols+e%cols])
			residual, size = residual-term, size+math.Abs(term)
		}
		if !(math.Abs(residual) <= n*0x1p-24*size) {
			t.Fatalf("the residual at (%d, %d) is %g, beside terms of %g", e/cols, e%cols, residual, size)
		}
	}
}

func TestLevel3RefusesBadArguments(t *testing.T) {
	h := open(t)
	square, wide, other := mat[float32](t, h, 2, 2), mat[float32](t, h, 2, 3), mat[float32](t, h, 2, 3)
	refused(t, blas.Symm(h, 0, blas.Upper, 1, square, wide, 0, other), blas.ErrArgument, "symm: side")
	refused(t, blas.Symm(h, blas.Right, blas.Upper, 1, square, wide, 0, other), blas.ErrShape, "a: sizes do not agree: it is 2x2, want 3x3")
	refused(t, blas.Symm(h, blas.Left, blas.Upper, 1, square, wide.T(), 0, other), blas.ErrShape, "b: sizes")
	refused(t, blas.Symm(h, blas.Left, blas.Upper, 1, square, wide, 0, wide), blas.ErrOverlap, "c: ")
	refused(t, blas.Trsm(h, blas.Left, 0, blas.Unit, 1, square, wide), blas.ErrArgument, "trsm: uplo")
	refused(t, blas.Trmm(h, blas.Left, blas.Lower, 7, 1, square, wide), blas.ErrArgument, "trmm: diag")
	refused(t, blas.Trsm(h, blas.Left, blas.Lower, blas.Unit, 1, square, wide.T()), blas.ErrShape, "want 3x3")
	refused(t, blas.Syrk(h, blas.Lower, 1, wide.T(), 0, square), blas.ErrShape, "c: sizes")
	refused(t, blas.Syr2k(h, blas.Lower, 1, wide, other.T(), 0, square), blas.ErrShape, "b: sizes")
	refused(t, blas.Transpose(h, wide, other), blas.ErrShape, "want 3x2")
	refused(t, blas.Transpose(h, square, square), blas.ErrOverlap, "b: ")
	refused(t, blas.Syrk(nil, blas.Lower, 1, wide, 0, square), blas.ErrArgument, "handle")
}
