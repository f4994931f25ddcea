package gonumblas

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	gonum "gonum.org/v1/gonum/blas"
	native "gonum.org/v1/gonum/blas/gonum"
	"gonum.org/v1/gonum/floats"

	"github.com/blastune/blastune/internal/runtime/team"
)

// The matrix of these tests is just large enough to be shared, and no multiple of the blocks.
const tallRows, tallStride, panelCols = leastRows + 11, leastStride + 3, 7

// columnCalls work on the first m rows of a and on a vector v. They leave their results in those.
var columnCalls = map[string]func(h gonum.Float64, m int, a, v []float64){
	"ddot":   func(h gonum.Float64, m int, a, v []float64) { v[0] = h.Ddot(m, a[1:], tallStride, v, 2) },
	"dasum":  func(h gonum.Float64, m int, a, v []float64) { v[0] = h.Dasum(m, a[1:], tallStride) },
	"dnrm2":  func(h gonum.Float64, m int, a, v []float64) { v[0] = h.Dnrm2(m, a[1:], tallStride) },
	"idamax": func(h gonum.Float64, m int, a, v []float64) { v[0] = float64(h.Idamax(m, a[1:], tallStride)) },
	"idamax of adjacent elements": func(h gonum.Float64, m int, a, v []float64) {
		h.Dasum(tallRows, a, tallStride) // wakes the threads
		v[0] = float64(h.Idamax(m*tallStride-1, a[1:], 1))
	},
	"dscal": func(h gonum.Float64, m int, a, _ []float64) { h.Dscal(m, -3, a[1:], tallStride) },
	"daxpy": func(h gonum.Float64, m int, a, v []float64) { h.Daxpy(m, -3, a[1:], tallStride, v, 2) },
	"daxpy backwards": func(h gonum.Float64, m int, a, v []float64) {
		h.Daxpy(m, -3, a[1:], tallStride, v, -2)
	},
	"dger": func(h gonum.Float64, m int, a, v []float64) {
		h.Dger(m, panelCols, -3, a, tallStride, v, 2, a[1:], tallStride)
	},
	"dgemv": func(h gonum.Float64, m int, a, v []float64) {
		h.Dgemv(gonum.Trans, m, panelCols, -3, a[1:], tallStride, a, tallStride, 0.5, v, 2)
	},
	"dtrmm": func(h gonum.Float64, m int, a, v []float64) {
		h.Dtrmm(gonum.Right, gonum.Lower, gonum.Trans, gonum.NonUnit, m, panelCols, -3, v, panelCols, a[1:], tallStride)
	},
	"dtrmm with a bad option": func(h gonum.Float64, m int, a, v []float64) {
		h.Dtrmm(gonum.Right, gonum.All, gonum.Trans, gonum.NonUnit, m, panelCols, -3, v, panelCols, a[1:], tallStride)
	},
}

// outcomeOf gives the operands after a call, and its panic if it had one.
func outcomeOf(call func(gonum.Float64, int, []float64, []float64), h gonum.Float64, m int, data []float64) (after []float64, panicked any) {
	after = slices.Clone(data)
	defer func() { panicked = recover() }()
	call(h, m, after[:tallRows*tallStride:tallRows*tallStride], after[tallRows*tallStride:])
	return after, nil
}

func TestTheThreadedHostAgreesWithGonum(t *testing.T) {
	// secondBlock is the element of column 1 with which the second block starts.
	const secondBlock = tallRows/numBlocks*tallStride + 1
	near := func(a, b float64) bool { return a == b || math.Abs(a-b) < 1e-11 || math.IsNaN(a) && math.IsNaN(b) }
	for kind, special := range map[string]map[int]float64{
		"plain":                       nil,
		"equal maxima":                {secondBlock: 2, secondBlock + 100*tallStride: -2},
		"a NaN first":                 {1: math.NaN()},
		"a maximum after a block NaN": {secondBlock: math.NaN(), secondBlock + tallStride: 2},
		"an infinity":                 {secondBlock: math.Inf(-1)},
	} {
		random := rand.New(rand.NewPCG(1, 1))
		data := make([]float64, tallRows*(tallStride+2))
		for i := range data {
			data[i] = 2*random.Float64() - 1
		}
		for i, v := range special {
			data[i] = v
		}
		for name, call := range columnCalls {
			// One row more does not fit the slices.
			for _, m := range []int{tallRows, tallRows + 1} {
				t.Run(fmt.Sprintf("%s/%s/%d", kind, name, m), func(t *testing.T) {
					want, wantPanic := outcomeOf(call, native.Implementation{}, m, data)
					got, gotPanic := outcomeOf(call, threadedHost{team: team.New(3)}, m, data)
					if gotPanic != wantPanic {
						t.Fatalf("the panic is %v, and gonum's is %v", gotPanic, wantPanic)
					}
					if !floats.EqualFunc(got, want, near) {
						t.Error("the result differs from gonum's")
					}
					if alone, _ := outcomeOf(call, threadedHost{team: team.New(1)}, m, data); !floats.Same(got, alone) {
						t.Error("the result depends on the number of threads")
					}
				})
			}
		}
	}
}

func TestTheThreadedSolveAgreesWithGonum(t *testing.T) {
	// The last diagonal block is short, and the one before it leaves fewer elements than there are blocks of rows.
	const n, lda = leastRows + 5, leastRows + 8
	random := rand.New(rand.NewPCG(1, 1))
	a, b := make([]float64, n*lda), make([]float64, n)
	for i := range a {
		a[i] = (2*random.Float64() - 1) / n
	}
	for i := range b {
		a[i*lda+i], b[i] = 2, random.Float64()
	}
	for _, ul := range []gonum.Uplo{gonum.Upper, gonum.Lower} {
		for _, tA := range []gonum.Transpose{gonum.NoTrans, gonum.Trans, gonum.ConjTrans} {
			for _, d := range []gonum.Diag{gonum.Unit, gonum.NonUnit} {
				solvedBy := func(h gonum.Float64) []float64 {
					x := slices.Clone(b)
					h.Dtrsv(ul, tA, d, n, a, lda, x, 1)
					return x
				}
				got := solvedBy(threadedHost{team: team.New(3)})
				if !floats.EqualApprox(got, solvedBy(native.Implementation{}), 1e-13) {
					t.Errorf("%c %c %c: the result differs from gonum's", ul, tA, d)
				}
				if !floats.Same(got, solvedBy(threadedHost{team: team.New(1)})) {
					t.Errorf("%c %c %c: the result depends on the number of threads", ul, tA, d)
				}
			}
		}
	}
}
