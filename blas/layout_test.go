package blas_test

import (
	"math"
	"math/cmplx"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/blastune/blastune/blas"
	"github.com/blastune/blastune/internal/cltest"
)

// placed is a view in a buffer that holds NaN elsewhere, with the host's own
// account of where its elements lie.
type placed[T blas.Number] struct {
	whole  blas.Vector[T]
	at     []int // of each element, in reading order
	conj   bool
	values []complex128
}

func place[T blas.Number](t *testing.T, h *blas.Handle, random *rand.Rand, at []int, conj bool) placed[T] {
	p := placed[T]{at: at, conj: conj, values: integers[T](random, len(at))}
	p.whole = vec(t, h, p.image(p.values)...)
	return p
}

// image gives the buffer's contents when the view holds values.
func (p placed[T]) image(values []complex128) []T {
	const margin = 5
	image := slices.Repeat([]complex128{complex(math.NaN(), 0)}, slices.Max(p.at)+margin)
	for i, at := range p.at {
		if image[at] = values[i]; p.conj {
			image[at] = cmplx.Conj(values[i])
		}
		image[at] += 0 // no negative zeros, which halves would tell apart
	}
	return narrowAll[T](image)
}

func (p placed[T]) holds(t *testing.T, values []complex128) {
	t.Helper()
	got := readVec(t, p.whole)
	for i, v := range got {
		if half, ok := any(v).(blas.Float16); ok && half.Float32() == 0 {
			got[i] = narrow[T](0)
		}
	}
	expect(t, got, p.image(values)...)
}

func placeVector[T blas.Number](t *testing.T, h *blas.Handle, random *rand.Rand, n, inc int, conj bool) (blas.Vector[T], placed[T]) {
	offset, at := 1+2*random.IntN(2), make([]int, n)
	for i := range at {
		if at[i] = offset + i*inc; inc < 0 {
			at[i] -= (n - 1) * inc
		}
	}
	p := place[T](t, h, random, at, conj)
	v := p.whole.Strided(offset, n, inc)
	if conj {
		v = v.Conj()
	}
	return v, p
}

// placeBatch stores matrices as the letter says: N by rows, T by columns, R and C
// likewise but conjugated.
func placeBatch[T blas.Number](t *testing.T, h *blas.Handle, random *rand.Rand, count, rows, cols int, letter byte) (blas.Batch[T], placed[T]) {
	offset, ld := random.IntN(4), max(rows, cols)+random.IntN(4)
	stride, order, down, across := ld*ld+1, blas.RowMajor, ld, 1
	if letter == 'T' || letter == 'C' {
		order, down, across = blas.ColMajor, 1, ld
	}
	var at []int
	for i := range count * rows * cols {
		at = append(at, offset+i/(rows*cols)*stride+i/cols%rows*down+i%cols*across)
	}
	p := place[T](t, h, random, at, letter == 'R' || letter == 'C')
	b := p.whole.Slice(offset, p.whole.Len()).Batch(order, count, rows, cols, ld, stride)
	if p.conj {
		b = b.Conj()
	}
	return b, p
}

// product is alpha·a·b + beta·c for row-major batches.
func product(m, n, k int, alpha complex128, a, b []complex128, beta complex128, c []complex128) []complex128 {
	out := make([]complex128, len(c))
	for at := range out {
		item, i, j := at/(m*n), at/n%m, at%n
		var sum complex128
		for l := range k {
			sum += a[(item*m+i)*k+l] * b[(item*k+l)*n+j]
		}
		out[at] = alpha*sum + beta*c[at]
	}
	return out
}

func checkGemm[T blas.Number, S blas.Scalar](t *testing.T, count int, alpha, beta complex128, forms ...string) {
	h, random := open(t), rand.New(rand.NewPCG(1, 2))
	const m, n, k = 33, 35, 17
	for _, form := range forms {
		t.Log(form)
		a, pa := placeBatch[T](t, h, random, count, m, k, form[0])
		b, pb := placeBatch[T](t, h, random, count, k, n, form[1])
		c, pc := placeBatch[T](t, h, random, count, m, n, form[2])
		if count == 1 {
			cltest.Check(t, blas.Gemm(h, narrow[S](alpha), a.At(0), b.At(0), narrow[S](beta), c.At(0)))
		} else {
			cltest.Check(t, blas.GemmBatched(h, narrow[S](alpha), a, b, narrow[S](beta), c))
		}
		pc.holds(t, product(m, n, k, alpha, pa.values, pb.values, beta, pc.values))
	}
}

func TestGemmInEveryLayout(t *testing.T) {
	t.Run("f32", func(t *testing.T) {
		checkGemm[float32, float32](t, 1, 2, -3, "NNN", "NTN", "TNN", "TTN", "NNT", "NTT", "TNT", "TTT")
	})
	t.Run("batch", func(t *testing.T) { checkGemm[float32, float32](t, 3, 2, -3, "NTN", "TTT") })
	t.Run("c64", func(t *testing.T) { checkGemm[complex64, complex64](t, 1, 2+1i, -3i, "CNN", "TRR", "TRT", "CNC") })
	t.Run("f16", func(t *testing.T) { checkGemm[blas.Float16, float32](t, 1, 2, -3, "NNN", "TTT") })
}

func TestBatchSharesAMatrix(t *testing.T) {
	h := open(t)
	a := cltest.Own(blas.NewBatch(h, 2, 1, 2, []float32{1, 2, 3, 4}))(t)
	c := cltest.Own(blas.NewBatch[float32](h, 2, 1, 2, nil))(t)
	cltest.Check(t, blas.GemmBatched(h, 1, a, mat[float32](t, h, 2, 2, 1, 10, 100, 1000).Repeat(2), 0, c))
	got := make([]float32, 4)
	cltest.Check(t, c.Read(got))
	expect(t, got, 201, 2010, 403, 4030)
}

func checkVectorRoutines[T blas.Scalar](t *testing.T, alpha, beta complex128, letters string) {
	h, random := open(t), rand.New(rand.NewPCG(3, 4))
	const m, n = 19, 131
	for i, inc := range [][2]int{{-2, 3}, {3, -1}} {
		x, px := placeVector[T](t, h, random, n, inc[0], false)
		y, py := placeVector[T](t, h, random, n, inc[1], false)
		cltest.Check(t, blas.Axpy(h, narrow[T](alpha), x, y))
		py.holds(t, product(n, 1, 1, alpha, px.values, []complex128{1}, 1, py.values))

		u, pu := placeVector[T](t, h, random, n, inc[1], true)
		want := narrowAll[T](product(1, 1, n, 1, px.values, pu.values, 0, []complex128{0}))[0]
		expect(t, []T{must(blas.Dot(h, x, u)), must(blas.Dot(h, u, x))}, want, want)

		a, pa := placeBatch[T](t, h, random, 1, m, n, letters[i])
		y, py = placeVector[T](t, h, random, m, inc[1], false)
		cltest.Check(t, blas.Gemv(h, narrow[T](alpha), a.At(0), x, narrow[T](beta), y))
		py.holds(t, product(m, 1, n, alpha, pa.values, px.values, beta, py.values))
	}
}

func TestVectorRoutinesWithIncrements(t *testing.T) {
	t.Run("f64", func(t *testing.T) { checkVectorRoutines[float64](t, 2, -3, "NT") })
	t.Run("c128", func(t *testing.T) { checkVectorRoutines[complex128](t, 2-1i, 1+3i, "RC") })
}

func TestViewsReadAndWrite(t *testing.T) {
	h, random := open(t), rand.New(rand.NewPCG(5, 6))
	type transferable interface {
		Read([]complex64) error
		Write([]complex64) error
	}
	roundTrip := func(v transferable, p placed[complex64]) {
		got := make([]complex64, len(p.values))
		cltest.Check(t, v.Read(got))
		expect(t, got, narrowAll[complex64](p.values)...)
		next := integers[complex64](random, len(got))
		src := narrowAll[complex64](next)
		cltest.Check(t, v.Write(src))
		p.holds(t, next)
		expect(t, src, narrowAll[complex64](next)...)
	}
	for i := range 60 {
		roundTrip(placeVector[complex64](t, h, random, 1+random.IntN(9), []int{1, -1, 7, -9}[i%4], i%3 == 0))
		roundTrip(placeBatch[complex64](t, h, random, 1+i%3, 1+random.IntN(40), 1+random.IntN(3), "NTRC"[i%4]))
	}
}

func TestViewsOfViews(t *testing.T) {
	m := mat[int32](t, open(t), 3, 4, 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11)
	expect(t, readMat(t, m.Slice(1, 3, 1, 4).T()), 5, 9, 6, 10, 7, 11)
	expect(t, readMat(t, m.T().Slice(1, 3, 0, 2)), 1, 5, 2, 6)
	expect(t, readMat(t, m.Slice(3, 3, 4, 4)))
	expect(t, readVec(t, m.Row(2)), 8, 9, 10, 11)
	expect(t, readVec(t, m.Col(1)), 1, 5, 9)
	expect(t, readVec(t, m.T().Row(3)), 3, 7, 11)
	expect(t, readVec(t, m.Slice(0, 3, 1, 4).Diag()), 1, 6, 11)
	expect(t, readVec(t, m.Vector().Strided(1, 5, -2).Slice(1, 5).Strided(0, 2, -3)), 1, 7)
	expect(t, readVec(t, m.Vector().Strided(4, 3, 0)), 4, 4, 4)
	if v := m.T().Slice(1, 3, 1, 2); v.Order() != blas.ColMajor || v.Stride() != 4 || v.Offset() != 5 {
		t.Errorf("order %v, stride %d, offset %d", v.Order(), v.Stride(), v.Offset())
	}
	// A view owns nothing.
	cltest.Check(t, m.T().Release())
	cltest.Check(t, m.Err())
}

func TestLargeVectorsStartAsZeros(t *testing.T) {
	const n = 1<<20 + 1
	v := cltest.Own(blas.MakeVector[blas.Float16](open(t), n))(t)
	expect(t, readVec(t, v), make([]blas.Float16, n)...)
}

func TestUnreadOperands(t *testing.T) {
	h := open(t)
	good, bad := mat[float32](t, h, 2, 2, 1, 2, 3, 4), mat(t, h, 2, 2, nan, nan, nan, nan)
	c, y := mat(t, h, 2, 2, nan, nan, nan, nan), vec(t, h, nan, nan)
	cltest.Check(t, blas.Gemm(h, 1, good, good, 0, c))
	expect(t, readMat(t, c), 7, 10, 15, 22)
	cltest.Check(t, blas.Gemm(h, 0, bad, bad, 2, c))
	expect(t, readMat(t, c), 14, 20, 30, 44)
	// This alpha is 0 in float32.
	cltest.Check(t, blas.Gemm(h, 1e-60, bad, bad, 0.5, c))
	expect(t, readMat(t, c), 7, 10, 15, 22)

	cltest.Check(t, blas.Gemv(h, 1, good, good.Row(0), 0, y))
	expect(t, readVec(t, y), 5, 11)
	cltest.Check(t, blas.Gemv(h, 0, bad, bad.Row(0), 2, y))
	cltest.Check(t, blas.Axpy(h, 0, bad.Row(0), y))
	expect(t, readVec(t, y), 10, 22)
	cltest.Check(t, blas.Gemm(h, 0, bad.Slice(0, 1, 0, 2), good, 0, bad.Slice(1, 2, 0, 2)))
	expect(t, readMat(t, bad), nan, nan, 0, 0)
}

func TestEmptySizes(t *testing.T) {
	h := open(t)
	c, none := mat[float32](t, h, 2, 2, 1, 2, 3, 4), vec[float32](t, h)
	tall, wide := mat[float32](t, h, 2, 0), mat[float32](t, h, 0, 2)
	cltest.Check(t, blas.Gemm(h, 1, wide, c, 1, wide))
	cltest.Check(t, blas.Gemm(h, 1, c, tall, 1, tall))
	cltest.Check(t, blas.GemmBatched(h, 1, c.Repeat(0), c.Repeat(0), 0, c.Repeat(0)))
	cltest.Check(t, blas.Gemv(h, 1, tall, none, 5, c.Row(0)))
	cltest.Check(t, blas.Axpy(h, 1, none, none))
	expect(t, readMat(t, c), 1, 2, 3, 4)
	cltest.Check(t, blas.Gemm(h, 1, tall, wide, 3, c.T()))
	expect(t, readMat(t, c), 3, 6, 9, 12)
	// The second result must replace the first.
	expect(t, []float32{must(blas.Dot(h, c.Row(0), c.Row(0))), must(blas.Dot(h, none, none))}, 45, 0)
}

// The buffer's pages are never touched, so it costs address space only.
func TestIndicesPast32Bits(t *testing.T) {
	h := open(t)
	const ld, n = 1<<30 + 64, 1<<31 + 256
	if 2*n > h.Device().MaxBuffer {
		_, err := blas.MakeVector[blas.Float16](h, n)
		refused(t, err, blas.ErrUnsupported, "the largest on")
		return
	}
	halves := func(values ...complex128) []blas.Float16 { return narrowAll[blas.Float16](values) }
	all := cltest.Own(blas.AdoptVector[blas.Float16](h, cltest.Own(h.Context().NewBuffer(0, 2*n))(t).Handle(), n))(t)
	a, c := all.Matrix(blas.RowMajor, 3, 2, ld), all.Slice(8, n).Matrix(blas.RowMajor, 3, 2, ld)
	b := all.Slice(n-4, n).Matrix(blas.RowMajor, 2, 2, 2)
	for i, row := range [][]blas.Float16{halves(1, 2), halves(3, 4), halves(5, 6)} {
		cltest.Check(t, a.Row(i).Write(row))
	}
	cltest.Check(t, b.Write(halves(1, 10, 2, 20)))
	cltest.Check(t, blas.Gemm(h, 1, a, b, 0, c))
	expect(t, readVec(t, c.Row(2)), halves(17, 170)...)
	expect(t, readVec(t, c.Row(0)), halves(5, 50)...)
}
