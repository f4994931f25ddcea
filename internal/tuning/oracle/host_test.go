package oracle_test

import (
	"errors"
	"math"
	"math/cmplx"
	"slices"
	"testing"

	"gonum.org/v1/gonum/blas"
	"gonum.org/v1/gonum/blas/gonum"

	"github.com/blastune/blastune/internal/dtype"
	"github.com/blastune/blastune/internal/tuning/oracle"
	"github.com/blastune/blastune/kernels"
)

func dense(o *oracle.Operand, batch int, conjugate bool) []complex128 {
	values := make([]complex128, o.Rows*o.Cols, o.Rows*o.Cols+1)
	for i := range values {
		if values[i] = o.At(batch, i/o.Cols, i%o.Cols); conjugate {
			values[i] = cmplx.Conj(values[i])
		}
	}
	return values
}

// byGonum computes in c128, and rounds once.
func byGonum(c *oracle.Call) error {
	var impl gonum.Implementation
	trans := func(part kernels.Form) blas.Transpose {
		return map[bool]blas.Transpose{false: blas.NoTrans, true: blas.Trans}[c.Form.Has(part)]
	}
	s, first, out, alpha, beta := c.Shape, &c.Operands[0], &c.Operands[len(c.Operands)-1], c.Scalars[0], c.Scalars[1]
	if c.Op == kernels.Gemv && s.M()*s.N() == 0 {
		return nil
	}
	for batch := range max(c.Batch, 1) {
		a, b, y := dense(first, batch, c.Form.Has(kernels.ConjA)), dense(&c.Operands[1], batch, c.Form.Has(kernels.ConjB)), dense(out, batch, false)
		switch c.Op {
		case kernels.Axpy:
			impl.Zaxpy(s.N(), alpha, a, 1, y, 1)
		case kernels.Dot:
			y[0] = impl.Zdotu(s.N(), a, 1, b, 1)
		case kernels.Gemv:
			impl.Zgemv(trans(kernels.TransA), s.M(), s.N(), alpha, a, s.N(), b, 1, beta, y, 1)
		default:
			if s.K() == 0 {
				a, b, alpha = make([]complex128, 100), make([]complex128, 100), 0
			}
			impl.Zgemm(trans(kernels.TransA), trans(kernels.TransB), s.M(), s.N(), s.K(),
				alpha, a, max(first.Cols, 1), b, max(c.Operands[1].Cols, 1), beta, y, max(s.N(), 1))
		}
		for at, v := range y {
			if i, j := at/out.Cols, at%out.Cols; (i <= j || !c.Form.Has(kernels.Upper)) && (i >= j || !c.Form.Has(kernels.Lower)) {
				out.Set(batch, i, j, v)
			}
		}
	}
	return nil
}

func TestTheOracleAgreesWithGonum(t *testing.T) {
	for _, op := range []kernels.Op{kernels.Axpy, kernels.Dot, kernels.Gemv, kernels.Gemm} {
		for i, precision := range op.Precisions() {
			forms := []kernels.Form{0, kernels.TransA | kernels.ConjB | kernels.Upper, kernels.ConjA | kernels.TransB | kernels.Lower}
			for _, form := range slices.Delete(forms, i%3, i%3+1) {
				p := kernels.Problem{Op: op, Precision: precision, Form: form & op.Forms(precision), Shape: kernels.ShapeOf([]int{5, 6, 7}[:op.Rank()]...)}
				if op == kernels.Gemm {
					p.Batch = i % 2
				}
				cases := append(oracle.Awkward(p), oracle.Screening(p)[1])
				if report, err := oracle.Check(byGonum, cases...); err != nil || report.Cases != len(cases) {
					t.Errorf("%s: %d of %d cases: %v", p, report.Cases, len(cases), err)
				}
			}
		}
	}
}

func cut(v float64, bits int) float64 {
	fraction, exponent := math.Frexp(v)
	return math.Ldexp(math.Trunc(math.Ldexp(fraction, bits)), exponent-bits)
}

func toTF32(v float64) float64 {
	return float64(math.Float32frombits((math.Float32bits(float32(v)) + 0x1000) &^ 0x1fff))
}

// An arithmetic adds one product to a sum.
type arithmetic func(sum, x, y float64, k int) float64

func inF32(sum, x, y float64, _ int) float64  { return float64(float32(sum) + float32(x*y)) }
func inTF32(sum, x, y float64, k int) float64 { return inF32(sum, toTF32(x), toTF32(y), k) }
func inHalf(sum, x, y float64, _ int) float64 { return dtype.F16.Round(sum + x*y) }
func inBF16(sum, x, y float64, _ int) float64 { return dtype.BF16.Round(sum + x*y) }
func inF64(sum, x, y float64, _ int) float64  { return sum + x*y }

// inSplitTF32 truncates its sum three times in every eight terms, as tensor cores do.
func inSplitTF32(sum, x, y float64, k int) float64 {
	xh, yh := toTF32(x), toTF32(y)
	if sum += xh*yh + cut(x-xh, 11)*yh + xh*cut(y-yh, 11); k%8 < 3 {
		return cut(sum, 24)
	}
	return sum
}

func gemmIn(add arithmetic) oracle.Executor {
	return func(c *oracle.Call) error {
		a, b, out, s := dense(&c.Operands[0], 0, false), dense(&c.Operands[1], 0, false), &c.Operands[2], c.Shape
		for i := range s.M() {
			for j := range s.N() {
				var sum float64
				for k := range s.K() {
					sum = add(sum, real(a[i*s.K()+k]), real(b[k*s.N()+j]), k)
				}
				out.Set(0, i, j, c.Scalars[0]*complex(sum, 0)+c.Scalars[1]*out.At(0, i, j))
			}
		}
		return nil
	}
}

func TestTheBoundTellsArithmeticsApart(t *testing.T) {
	for _, test := range []struct {
		name      string
		precision kernels.Precision
		math      kernels.Math
		add       arithmetic
		right     bool
	}{
		{"f32", kernels.F32, kernels.Strict, inF32, true},
		{"TF32 as f32", kernels.F32, kernels.Strict, inTF32, false},
		{"half as f32", kernels.F32, kernels.Strict, inHalf, false},
		{"split TF32", kernels.F32, kernels.SplitTF32, inSplitTF32, true},
		{"TF32 as split TF32", kernels.F32, kernels.SplitTF32, inTF32, false},
		{"f16 summed in f32", kernels.F16, kernels.Strict, inF32, true},
		{"f16 on tensor cores", kernels.F16, kernels.Strict, inSplitTF32, true},
		{"f16 summed in half", kernels.F16, kernels.Strict, inHalf, false},
		{"bf16 summed in f32", kernels.BF16, kernels.Strict, inF32, true},
		{"bf16 summed in bf16", kernels.BF16, kernels.Strict, inBF16, false},
		{"f64", kernels.F64, kernels.Strict, inF64, true},
		{"f32 as f64", kernels.F64, kernels.Strict, inF32, false},
	} {
		for _, k := range []int{8, 277, 4096} {
			p := kernels.Problem{Op: kernels.Gemm, Precision: test.precision, Math: test.math, Shape: kernels.MNK(12, 24, k)}
			_, err := oracle.Check(gemmIn(test.add), oracle.Plain(p, oracle.Mantissas))
			if test.right && err != nil || !test.right && !errors.Is(err, oracle.ErrWrong) {
				t.Errorf("%s at depth %d: %v", test.name, k, err)
			}
		}
	}
}

// The textbook bound would let a dot product of this length lose any term, or all.
func TestALongDotMustCountEveryTerm(t *testing.T) {
	const n = 1 << 22
	c := oracle.Plain(kernels.Problem{Op: kernels.Dot, Precision: kernels.F32, Shape: kernels.N(n)}, oracle.Integers)
	for _, terms := range []int{n, n - 1, 0} {
		_, err := oracle.Check(func(c *oracle.Call) error {
			var sum float32
			for i := range terms {
				sum += float32(real(c.Operands[0].At(0, i, 0) * c.Operands[1].At(0, i, 0)))
			}
			c.Operands[2].Set(0, 0, 0, complex(float64(sum), 0))
			return nil
		}, c)
		if errors.Is(err, oracle.ErrWrong) != (terms < n) {
			t.Errorf("%d of %d terms: %v", terms, n, err)
		}
	}
}

func TestSpoiltResultsAreRejected(t *testing.T) {
	lower := kernels.Problem{Op: kernels.Gemm, Precision: kernels.C64, Shape: kernels.MNK(90, 90, 40), Form: kernels.Lower, Batch: 3}
	axpy := oracle.Plain(kernels.Problem{Op: kernels.Axpy, Precision: kernels.F64, Shape: kernels.N(144)}, oracle.Integers)
	backwards := axpy
	backwards.Layouts[1].Increment = -2
	for name, test := range map[string]struct {
		c               oracle.Case
		batch, row, col int
	}{
		"the other triangle":          {oracle.Plain(lower, oracle.Integers), 0, 3, 4},
		"the diagonal of a batch":     {oracle.Plain(lower, oracle.Integers), 2, 40, 40},
		"one rounded element":         {oracle.Plain(lower, oracle.Mantissas), 1, 70, 2},
		"element 144 of 144":          {axpy, 0, 144, 0},
		"the gap of a negative step":  {backwards, 0, 5, 1},
		"the start of a reversed one": {backwards, 0, 0, 0},
	} {
		_, err := oracle.Check(func(c *oracle.Call) error {
			err, out := byGonum(c), &c.Operands[len(c.Operands)-1]
			if v := out.At(test.batch, test.row, test.col); cmplx.IsNaN(v) {
				out.Set(test.batch, test.row, test.col, 0)
			} else {
				out.Set(test.batch, test.row, test.col, v+0.05+0.05i)
			}
			return err
		}, test.c)
		if !errors.Is(err, oracle.ErrWrong) {
			t.Errorf("%s: %v", name, err)
		}
	}
}
