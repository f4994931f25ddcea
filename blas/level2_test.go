package blas_test

import (
	"fmt"
	"math"
	"math/cmplx"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/blastune/blastune/blas"
)

// laidOut is a matrix on the device in every storage, in one order, and seen through
// a view that may transpose or conjugate it.
type laidOut struct {
	t           *testing.T
	h           *blas.Handle
	order       blas.Order
	trans, conj bool
}

// entries gives a matrix's elements, with NaN for those that are not stored.
type entries func(i, j int) complex128

// store keeps the elements that the view must show at the places that place gives, in
// a new vector with NaN elsewhere. place takes the index of a run and the one within it.
func (l laidOut) store(rows, cols int, at entries, place func(run, k int) int) blas.Vector[complex128] {
	data := slices.Repeat([]complex128{cmplx.NaN()}, 200)
	for i := range rows {
		for j := range cols {
			v, run, k := at(i, j), i, j
			if l.conj {
				v = cmplx.Conj(v)
			}
			if l.trans != (l.order == blas.ColMajor) {
				run, k = j, i
			}
			if !cmplx.IsNaN(v) {
				data[place(run, k)] = v
			}
		}
	}
	return vec(l.t, l.h, data...)
}

func through[A interface {
	T() A
	Conj() A
}](l laidOut, a A) A {
	if l.trans {
		a = a.T()
	}
	if l.conj {
		a = a.Conj()
	}
	return a
}

const testPitch = 9

func (l laidOut) full(rows, cols int, at entries) (blas.Matrix[complex128], blas.Vector[complex128]) {
	v := l.store(rows, cols, at, func(run, k int) int { return run*testPitch + k })
	if l.trans {
		rows, cols = cols, rows
	}
	return through(l, v.Matrix(l.order, rows, cols, testPitch)), v
}

func (l laidOut) band(rows, cols, below, above int, at entries) blas.Band[complex128] {
	before := below
	if l.trans != (l.order == blas.ColMajor) {
		before = above
	}
	v := l.store(rows, cols, at, func(run, k int) int { return run*testPitch + before + k - run })
	if l.trans {
		rows, cols, below, above = cols, rows, above, below
	}
	return through(l, v.Band(l.order, rows, cols, below, above, testPitch))
}

func (l laidOut) packed(uplo blas.Uplo, n int, at entries) (blas.Packed[complex128], blas.Vector[complex128]) {
	shrinking := (uplo == blas.Upper) != (l.trans != (l.order == blas.ColMajor))
	v := l.store(n, n, at, func(run, k int) int {
		if shrinking {
			return run*n - run*(run+1)/2 + k
		}
		return run*(run+1)/2 + k
	})
	if l.trans {
		uplo = blas.Upper + blas.Lower - uplo
	}
	return through(l, v.Packed(l.order, uplo, n)), v
}

func eachLayout(t *testing.T, test func(l laidOut, uplo blas.Uplo)) {
	h := open(t)
	for bits := range 16 {
		l, uplo := laidOut{nil, h, blas.Order(bits & 1), bits&2 != 0, bits&4 != 0}, blas.Upper+blas.Uplo(bits>>3)
		t.Run(fmt.Sprintf("order=%d,trans=%v,conj=%v,uplo=%d", l.order, l.trans, l.conj, uplo), func(t *testing.T) {
			l.t = t
			test(l, uplo)
		})
	}
}

var testEntries = integers[complex128](rand.New(rand.NewPCG(1, 2)), 100)

func anyEntry(i, j int) complex128 { return testEntries[i*testPitch+j] }

// within leaves only so many diagonals, and puts outside in the rest.
func (e entries) within(below, above int, outside complex128) entries {
	return func(i, j int) complex128 {
		if j < i-below || j > i+above {
			return outside
		}
		return e(i, j)
	}
}

func (e entries) half(uplo blas.Uplo, k int, outside complex128) entries {
	if uplo == blas.Upper {
		return e.within(0, k, outside)
	}
	return e.within(k, 0, outside)
}

func (e entries) times(rows int, x []complex128) []complex128 {
	y := make([]complex128, rows)
	for i := range y {
		for j, v := range x {
			y[i] += e(i, j) * v
		}
	}
	return y
}

var (
	symmetricEntries entries = func(i, j int) complex128 { return anyEntry(i, j) + anyEntry(j, i) }
	hermitianEntries entries = func(i, j int) complex128 { return anyEntry(i, j) + cmplx.Conj(anyEntry(j, i)) }
)

func TestProductsReadEveryView(t *testing.T) {
	const n = 6
	values := testEntries[90 : 90+n]
	eachLayout(t, func(l laidOut, uplo blas.Uplo) {
		t, h, x, y := l.t, l.h, vec(l.t, l.h, values...), vec(l.t, l.h, values...)
		gives := func(whole entries, rows int, err error) {
			t.Helper()
			check(err)
			expect(t, readVec(t, y.Slice(0, rows)), whole.times(rows, values)...)
		}
		general := entries(anyEntry)
		gives(general.within(1, 2, 0), 4, blas.Gbmv(h, 1, l.band(4, n, 1, 2, general.within(1, 2, cmplx.NaN())), x, 0, y.Slice(0, 4)))
		for i, e := range []entries{symmetricEntries, hermitianEntries} {
			full, _ := l.full(n, n, e.half(uplo, n, cmplx.NaN()))
			packed, _ := l.packed(uplo, n, e.half(uplo, n, cmplx.NaN()))
			band := l.band(n, n, 2, 2, e.half(uplo, 2, cmplx.NaN()))
			if i == 0 {
				gives(e, n, blas.Symv(h, uplo, 1, full, x, 0, y))
				gives(e, n, blas.Spmv(h, 1, packed, x, 0, y))
				gives(e.within(2, 2, 0), n, blas.Sbmv(h, uplo, 1, band, x, 0, y))
			} else {
				gives(e, n, blas.Hemv(h, uplo, 1, full, x, 0, y))
				gives(e, n, blas.Hpmv(h, 1, packed, x, 0, y))
				gives(e.within(2, 2, 0), n, blas.Hbmv(h, uplo, 1, band, x, 0, y))
			}
		}
	})
}

func TestSolvesUndoTriangularProductsInEveryView(t *testing.T) {
	const n = 6
	values := testEntries[90 : 90+n]
	var e entries = func(i, j int) complex128 {
		if i == j {
			return 2i
		}
		return anyEntry(i, j)
	}
	eachLayout(t, func(l laidOut, uplo blas.Uplo) {
		t, h, x := l.t, l.h, vec(l.t, l.h, values...)
		leaves := func(want []complex128, err error) {
			t.Helper()
			check(err)
			expect(t, readVec(t, x), want...)
		}
		full, _ := l.full(n, n, e.half(uplo, n, cmplx.NaN()))
		packed, _ := l.packed(uplo, n, e.half(uplo, n, cmplx.NaN()))
		band := l.band(n, n, 2, 2, e.half(uplo, 2, cmplx.NaN()))
		leaves(e.half(uplo, n, 0).times(n, values), blas.Trmv(h, uplo, blas.NonUnit, full, x))
		leaves(values, blas.Tpsv(h, blas.NonUnit, packed, x))
		leaves(e.half(uplo, n, 0).times(n, values), blas.Tpmv(h, blas.NonUnit, packed, x))
		leaves(values, blas.Trsv(h, uplo, blas.NonUnit, full, x))
		leaves(e.half(uplo, 2, 0).times(n, values), blas.Tbmv(h, uplo, blas.NonUnit, band, x))
		leaves(values, blas.Tbsv(h, uplo, blas.NonUnit, band, x))
	})
}

func TestUpdatesWriteThroughEveryView(t *testing.T) {
	const n, alpha = 6, 2 - 1i
	u, v := testEntries[80:80+n], testEntries[90:90+n]
	eachLayout(t, func(l laidOut, uplo blas.Uplo) {
		t, h, x, y := l.t, l.h, vec(l.t, l.h, u...), vec(l.t, l.h, v...)
		adds := func(old, added entries, onFull func(blas.Matrix[complex128]) error, onPacked func(blas.Packed[complex128]) error) {
			t.Helper()
			sum := entries(func(i, j int) complex128 { return old(i, j) + added(i, j) }).half(uplo, n, cmplx.NaN())
			full, gotFull := l.full(n, n, old.half(uplo, n, cmplx.NaN()))
			packed, gotPacked := l.packed(uplo, n, old.half(uplo, n, cmplx.NaN()))
			check(onFull(full))
			check(onPacked(packed))
			_, wantFull := l.full(n, n, sum)
			_, wantPacked := l.packed(uplo, n, sum)
			expect(t, slices.Concat(readVec(t, gotFull), readVec(t, gotPacked)), slices.Concat(readVec(t, wantFull), readVec(t, wantPacked))...)
		}
		type (
			full   = blas.Matrix[complex128]
			packed = blas.Packed[complex128]
		)
		adds(symmetricEntries, func(i, j int) complex128 { return alpha * cmplx.Conj(u[i]*u[j]) },
			func(a full) error { return blas.Syr(h, uplo, alpha, x.Conj(), a) }, func(a packed) error { return blas.Spr(h, alpha, x.Conj(), a) })
		adds(symmetricEntries, func(i, j int) complex128 { return alpha * (u[i]*v[j] + v[i]*u[j]) },
			func(a full) error { return blas.Syr2(h, uplo, alpha, x, y, a) }, func(a packed) error { return blas.Spr2(h, alpha, x, y, a) })
		adds(hermitianEntries, func(i, j int) complex128 { return 3 * u[i] * cmplx.Conj(u[j]) },
			func(a full) error { return blas.Her(h, uplo, 3, x, a) }, func(a packed) error { return blas.Hpr(h, 3, x, a) })
		adds(hermitianEntries, func(i, j int) complex128 { return alpha*u[i]*cmplx.Conj(v[j]) + v[i]*cmplx.Conj(alpha*u[j]) },
			func(a full) error { return blas.Her2(h, uplo, alpha, x, y, a) }, func(a packed) error { return blas.Hpr2(h, alpha, x, y, a) })
		a, got := l.full(4, n, anyEntry)
		_, want := l.full(4, n, func(i, j int) complex128 { return anyEntry(i, j) + alpha*u[i]*cmplx.Conj(v[j]) })
		check(blas.Ger(h, alpha, x.Slice(0, 4), y.Conj(), a))
		expect(t, readVec(t, got), readVec(t, want)...)
	})
}

func TestTrianglesKeepInfinitiesWhereTheyBelong(t *testing.T) {
	h := open(t)
	a, x := mat(t, h, 3, 3, 1, nan, nan, 2, 1, nan, 3, 4, 1), vec(t, h, 1, 1, inf)
	check(blas.Trmv(h, blas.Lower, blas.Unit, a, x))
	expect(t, readVec(t, x), 1, 3, inf)
	check(blas.Trsv(h, blas.Lower, blas.NonUnit, a, x))
	expect(t, readVec(t, x), 1, 1, inf)
	singular := vec[float32](t, h, -1)
	check(blas.Trsv(h, blas.Upper, blas.NonUnit, mat[float32](t, h, 1, 1, 0), singular))
	expect(t, readVec(t, singular), -inf)
}

func TestComplexSolvesKeepTheExponentRange(t *testing.T) {
	h := open(t)
	for _, unit := range []complex128{0x1p1000, 0x1p-1000} {
		x := vec(t, h, (5+5i)*unit)
		check(blas.Trsv(h, blas.Upper, blas.NonUnit, mat(t, h, 1, 1, (1+2i)*unit), x))
		expect(t, readVec(t, x), 3-1i)
	}
}

func TestABetaOfOneKeepsComplexInfinities(t *testing.T) {
	h := open(t)
	y := vec(t, h, complex(math.Inf(1), 1))
	check(blas.Hemv(h, blas.Upper, 1, mat(t, h, 1, 1, complex(2, math.NaN())), vec(t, h, 1i), 1, y))
	expect(t, readVec(t, y), complex(math.Inf(1), 3))
}

func TestLevel2RefusesBadArguments(t *testing.T) {
	h := open(t)
	data, x, y := vec(t, h, make([]float32, 12)...), vec[float32](t, h, 1, 2, 3), vec[float32](t, h, 1, 2, 3)
	wide := data.Matrix(blas.RowMajor, 3, 4, 4)
	refused(t, blas.Symv(h, blas.Upper, 1, wide, x, 0, y), blas.ErrShape, "3x4, want a square")
	refused(t, blas.Ger(h, 1, x, y, wide), blas.ErrShape, "y: ")
	square := data.Matrix(blas.RowMajor, 3, 3, 3)
	refused(t, blas.Trsv(h, 0, blas.Unit, square, x), blas.ErrArgument, "uplo")
	refused(t, blas.Trmv(h, blas.Lower, blas.Unit, square, square.Row(1)), blas.ErrOverlap, "x")
	refused(t, blas.Syr2(h, blas.Lower, 1, x, data, square), blas.ErrShape, "y")
	refused(t, blas.Spr(h, 1, x, data.Packed(blas.RowMajor, blas.Upper, 5)), blas.ErrOutOfRange, "a: ")
	refused(t, blas.Spr(h, 1, x, data.Packed(blas.RowMajor, blas.Upper, math.MaxInt)), blas.ErrOutOfRange, "packed")
	refused(t, blas.Tpsv(h, blas.Unit, blas.Packed[float32]{}, x), blas.ErrArgument, "zero value")
	refused(t, blas.Gbmv(h, 1, data.Band(blas.RowMajor, 3, 3, 1, 1, 2), x, 0, y), blas.ErrArgument, "leading dimension")
	refused(t, blas.Gbmv(h, 1, data.Band(blas.ColMajor, 3, 3, -1, 1, 4), x, 0, y), blas.ErrArgument, "diagonals")
	refused(t, blas.Tbmv(h, blas.Upper, blas.Unit, data.Band(blas.RowMajor, 3, 3, 0, 4, 5), x), blas.ErrOutOfRange, "a: ")
}
