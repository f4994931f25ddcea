package blas_test

import (
	"fmt"
	"math/cmplx"
	"math/rand/v2"
	"slices"
	"testing"

	gblas "gonum.org/v1/gonum/blas"
	"gonum.org/v1/gonum/blas/gonum"

	"github.com/blastune/blastune/blas"
	"github.com/blastune/blastune/internal/cltest"
	"github.com/blastune/blastune/internal/kernel/family"
	"github.com/blastune/blastune/internal/kernel/registry"
	"github.com/blastune/blastune/kernels"
	"github.com/blastune/blastune/params"
)

// oracle serves all precisions, since the data are small integers and every result is exact.
var oracle gonum.Implementation

// randomVariants chooses one random valid configuration of each routine's first family.
// The other forms of gemm get a small kernel, which compiles in half the time.
func randomVariants(t *testing.T, random *rand.Rand) func(kernels.Device, kernels.Problem) []kernels.Variant {
	chosen := map[string]params.Config{}
	return func(d kernels.Device, p kernels.Problem) []kernels.Variant {
		f := registry.For(d, p, family.Good)[0]
		if p.Op == kernels.Gemm && p.Form != 0 {
			p.Shape = kernels.MNK(64, 1, 64)
			return registry.Defaults(d, p)
		}
		p.Shape = kernels.ShapeOf(slices.Repeat([]int{256}, p.Op.Rank())...)
		for space := f.Space(d, p); chosen[f.Name] == nil || !space.Allows(chosen[f.Name]); {
			chosen[f.Name] = params.Config{}
			for _, param := range space.Params {
				chosen[f.Name][param.Name] = param.Values[random.IntN(len(param.Values))]
			}
			if space.Allows(chosen[f.Name]) {
				t.Log(f.Variant(chosen[f.Name]))
			}
		}
		return []kernels.Variant{f.Variant(chosen[f.Name])}
	}
}

// trial3 draws the arguments of level 3 calls, and compares their results with gonum's.
type trial3[T blas.Scalar] struct {
	*testing.T
	h      *blas.Handle
	random *rand.Rand
	limit  int
	// look gives the order and the conjugation of the next view.
	look func() (order blas.Order, conj bool)
	uplo func() blas.Uplo
}

// dense is a matrix on the host, row by row, and a view of it with NaN in all gaps.
type dense[T blas.Scalar] struct {
	host       []complex128
	rows, cols int
	buffer     blas.Vector[T]
	blas.Matrix[T]
}

func (tr *trial3[T]) size() int { return 1 + tr.random.IntN(tr.limit) }

func (tr *trial3[T]) scalar() (T, complex128) {
	v := integers[T](tr.random, 1)[0]
	return narrow[T](v), v
}

func (tr *trial3[T]) matrix(rows, cols int) dense[T] {
	return tr.place(rows, cols, integers[T](tr.random, rows*cols))
}

func (tr *trial3[T]) place(rows, cols int, host []complex128) dense[T] {
	order, conj := tr.look()
	offset, ld := tr.random.IntN(4), map[blas.Order]int{blas.RowMajor: cols, blas.ColMajor: rows}[order]+tr.random.IntN(4)
	buffer := vec(tr, tr.h, slices.Repeat([]T{narrow[T](cmplx.NaN())}, offset+(rows+4)*(cols+4))...)
	view := buffer.Slice(offset, buffer.Len()).Matrix(order, rows, cols, ld)
	if conj {
		view = view.Conj()
	}
	cltest.Check(tr, view.Write(narrowAll[T](host)))
	return dense[T]{host, rows, cols, buffer, view}
}

// triangle is a square matrix with NaN outside one triangle.
func (tr *trial3[T]) triangle(n int, diagonal func(complex128) complex128) (dense[T], blas.Uplo, gblas.Uplo) {
	host, uplo := integers[T](tr.random, n*n), tr.uplo()
	for e := range host {
		if i, j := e/n, e%n; i == j {
			host[e] = diagonal(host[e])
		} else if (i < j) != (uplo == blas.Upper) {
			host[e] = cmplx.NaN()
		}
	}
	return tr.place(n, n, host), uplo, map[blas.Uplo]gblas.Uplo{blas.Upper: gblas.Upper, blas.Lower: gblas.Lower}[uplo]
}

func (tr *trial3[T]) side(m, n int) (_ blas.Side, _ gblas.Side, order int) {
	if tr.random.IntN(2) == 0 {
		return blas.Left, gblas.Left, m
	}
	return blas.Right, gblas.Right, n
}

// compare checks a result, and that as many of its buffer's elements are NaN as should be.
func (tr *trial3[T]) compare(name string, err error, out dense[T]) {
	tr.Helper()
	cltest.Check(tr, err)
	numbers := 0
	for e, got := range readMat(tr, out.Matrix) {
		if !cmplx.IsNaN(out.host[e]) {
			numbers++
		}
		if want := narrow[T](out.host[e]); got != want && (isNumber(got) || isNumber(want)) {
			tr.Fatalf("%s: element (%d, %d) of %dx%d is %v, want %v", name, e/out.cols, e%out.cols, out.rows, out.cols, got, want)
		}
	}
	if written := len(slices.DeleteFunc(readVec(tr, out.buffer), func(v T) bool { return !isNumber(v) })); written != numbers {
		tr.Fatalf("%s: the buffer holds %d numbers, want %d", name, written, numbers)
	}
}

func isNumber[T blas.Scalar](v T) bool { return v-v == 0 } //nolint:gocritic // false for NaN

func asDrawn(v complex128) complex128 { return v }

func (tr *trial3[T]) gemm() {
	m, n, k, count := tr.size(), tr.size(), tr.size(), 2+tr.random.IntN(3)
	alpha, a0 := tr.scalar()
	beta, b0 := tr.scalar()
	a, b, c := tr.matrix(m, k), tr.matrix(k, n), tr.matrix(m, n)
	oracle.Zgemm(gblas.NoTrans, gblas.NoTrans, m, n, k, a0, a.host, k, b.host, n, b0, c.host, n)
	tr.compare("gemm", blas.Gemm(tr.h, alpha, a.Matrix, b.Matrix, beta, c.Matrix), c)

	// The matrices of a batch are stacked blocks of rows, and share b.
	stack := func(d dense[T]) blas.Batch[T] {
		apart := m * d.Stride()
		if d.Order() == blas.ColMajor {
			apart = m
		}
		batch := d.buffer.Slice(d.Offset(), d.buffer.Len()).Batch(d.Order(), count, m, d.cols, d.Stride(), apart)
		if _, conj := tr.look(); conj {
			return batch.Conj()
		}
		return batch
	}
	a, c = tr.matrix(count*m, k), tr.matrix(count*m, n)
	oracle.Zgemm(gblas.NoTrans, gblas.NoTrans, count*m, n, k, a0, a.host, k, b.host, n, b0, c.host, n)
	tr.compare("batched gemm", blas.GemmBatched(tr.h, alpha, stack(a), b.Repeat(count), beta, stack(c)), c)
}

type symmFunc[T blas.Scalar] func(*blas.Handle, blas.Side, blas.Uplo, T, blas.Matrix[T], blas.Matrix[T], T, blas.Matrix[T], ...blas.Option) error

func (tr *trial3[T]) symm(routine symmFunc[T], hermitian bool) {
	m, n := tr.size(), tr.size()
	side, s, order := tr.side(m, n)
	alpha, a0 := tr.scalar()
	beta, b0 := tr.scalar()
	a, uplo, ul := tr.triangle(order, asDrawn)
	b, c, reference := tr.matrix(m, n), tr.matrix(m, n), oracle.Zsymm
	if hermitian {
		reference = oracle.Zhemm
	}
	reference(s, ul, m, n, a0, a.host, order, b.host, n, b0, c.host, n)
	tr.compare(fmt.Sprint("symm, Hermitian ", hermitian), routine(tr.h, side, uplo, alpha, a.Matrix, b.Matrix, beta, c.Matrix), c)
}

// trmm multiplies, and then solves for what it started with.
func (tr *trial3[T]) trmm() {
	m, n := tr.size(), tr.size()
	side, s, order := tr.side(m, n)
	diag, d, diagonal := blas.Unit, gblas.Unit, func(complex128) complex128 { return cmplx.NaN() }
	if tr.random.IntN(3) > 0 {
		// Powers of two divide exactly.
		diag, d, diagonal = blas.NonUnit, gblas.NonUnit, func(v complex128) complex128 {
			if imag(v) > 0 {
				return 2i
			}
			return []complex128{1, -2, 4}[tr.random.IntN(3)]
		}
	}
	a, uplo, ul := tr.triangle(order, diagonal)
	b := tr.matrix(m, n)
	x := slices.Clone(b.host)
	alpha, a0 := tr.scalar()
	oracle.Ztrmm(s, ul, gblas.NoTrans, d, m, n, a0, a.host, order, b.host, n)
	tr.compare("trmm", blas.Trmm(tr.h, side, uplo, diag, alpha, a.Matrix, b.Matrix), b)

	oracle.Ztrmm(s, ul, gblas.NoTrans, d, m, n, 1, a.host, order, x, n)
	b = tr.place(m, n, x)
	oracle.Ztrsm(s, ul, gblas.NoTrans, d, m, n, a0, a.host, order, b.host, n)
	tr.compare("trsm", blas.Trsm(tr.h, side, uplo, diag, alpha, a.Matrix, b.Matrix), b)
}

func (tr *trial3[T]) syrk() {
	n, k := tr.size(), tr.size()
	alpha, a0 := tr.scalar()
	beta, b0 := tr.scalar()
	a, b := tr.matrix(n, k), tr.matrix(n, k)
	c, uplo, ul := tr.triangle(n, asDrawn)
	oracle.Zsyrk(ul, gblas.NoTrans, n, k, a0, a.host, k, b0, c.host, n)
	tr.compare("syrk", blas.Syrk(tr.h, uplo, alpha, a.Matrix, beta, c.Matrix), c)
	oracle.Zsyr2k(ul, gblas.NoTrans, n, k, a0, a.host, k, b.host, k, b0, c.host, n)
	tr.compare("syr2k", blas.Syr2k(tr.h, uplo, alpha, a.Matrix, b.Matrix, beta, c.Matrix), c)
}

func (tr *trial3[T]) transpose() {
	m, n := tr.size(), tr.size()
	a, b := tr.matrix(m, n), tr.matrix(n, m)
	for e, v := range a.host {
		b.host[e%n*m+e/n] = v
	}
	tr.compare("transpose", blas.Transpose(tr.h, a.Matrix, b.Matrix), b)
}

func herkTrial[T blas.Complex](tr *trial3[T]) {
	n, k := tr.size(), tr.size()
	alpha, a0 := tr.scalar()
	_, b0 := tr.scalar()
	a, b := tr.matrix(n, k), tr.matrix(n, k)
	c, uplo, ul := tr.triangle(n, asDrawn)
	oracle.Zher2k(ul, gblas.NoTrans, n, k, a0, a.host, k, b.host, k, real(b0), c.host, n)
	tr.compare("her2k", blas.Her2k(tr.h, uplo, alpha, a.Matrix, b.Matrix, real(b0), c.Matrix), c)
	oracle.Zherk(ul, gblas.NoTrans, n, k, real(a0), a.host, k, imag(b0), c.host, n)
	tr.compare("herk", blas.Herk(tr.h, uplo, real(a0), a.Matrix, imag(b0), c.Matrix), c)
}

func hermitianTrials[T blas.Complex](tr *trial3[T]) {
	tr.symm(blas.Hemm[T], true)
	herkTrial(tr)
}

// agree runs every routine at sizes that cross the edges of tiles and leaves. All views
// have one order, since each further form of gemm takes a second to compile.
func agree[T blas.Scalar](order blas.Order, uplo blas.Uplo, more ...func(*trial3[T])) func(*testing.T) {
	return func(t *testing.T) {
		random := rand.New(rand.NewPCG(uint64(len(t.Name())), uint64(order)))
		tr := &trial3[T]{t, open(t), random, 150, func() (blas.Order, bool) { return order, false }, func() blas.Uplo { return uplo }}
		cltest.Check(t, tr.h.ChooseBy(randomVariants(t, random)))
		for range 3 {
			tr.gemm()
			tr.symm(blas.Symm[T], false)
			tr.syrk()
			tr.trmm()
			tr.transpose()
			for _, trial := range more {
				trial(tr)
			}
		}
	}
}

func TestLevel3AgreesWithGonum(t *testing.T) {
	t.Run("f32", agree[float32](blas.ColMajor, blas.Lower))
	t.Run("f64", agree[float64](blas.RowMajor, blas.Upper))
	t.Run("c64", agree(blas.RowMajor, blas.Lower, hermitianTrials[complex64]))
	t.Run("c128", agree(blas.ColMajor, blas.Upper, hermitianTrials[complex128]))
}

// Small calls need few programs, so they can take every mix of views.
func TestLevel3TakesAnyViews(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	tr := &trial3[complex64]{T: t, h: open(t), random: random, limit: 7}
	tr.look = func() (blas.Order, bool) { return blas.Order(random.IntN(2)), random.IntN(2) == 0 }
	tr.uplo = func() blas.Uplo { return []blas.Uplo{blas.Upper, blas.Lower}[random.IntN(2)] }
	for range 200 {
		tr.symm(blas.Symm[complex64], false)
		tr.symm(blas.Hemm[complex64], true)
		tr.trmm()
		tr.transpose()
	}
	// The factors of a rank update are stored plainly, as far as the kernels see.
	cltest.Check(t, tr.h.ChooseBy(func(d kernels.Device, p kernels.Problem) []kernels.Variant {
		p.Shape = kernels.ShapeOf(slices.Repeat([]int{1}, p.Op.Rank())...)
		return registry.Defaults(d, p)
	}))
	for _, order := range []blas.Order{blas.RowMajor, blas.ColMajor} {
		for _, conj := range []bool{false, true} {
			for hermitian, trial := range []func(*trial3[complex64]){(*trial3[complex64]).syrk, herkTrial[complex64]} {
				factor := conj != (hermitian == 1 && order == blas.ColMajor)
				orders, conjs := []blas.Order{blas.RowMajor, blas.RowMajor, order}, []bool{factor, factor, conj}
				tr.look = func() (o blas.Order, c bool) {
					o, c, orders, conjs = orders[0], conjs[0], orders[1:], conjs[1:]
					return o, c
				}
				trial(tr)
			}
		}
	}
}
