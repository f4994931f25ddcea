package blas_test

import (
	"math"
	"slices"
	"testing"

	"github.com/blastune/blastune/blas"
)

var inf = float32(math.Inf(1))

// spread puts values far apart among zeros, so that they meet in different vectors,
// tiles and work-groups, and the last among the leftovers.
func spread[T blas.Scalar](values ...T) []T {
	all := make([]T, (len(values)-1)*spacing+1)
	for i, v := range values {
		all[i*spacing] = v
	}
	return all
}

const spacing = 50021

func TestNrm2KeepsTheExponentRange(t *testing.T) {
	h := open(t)
	for _, c := range []struct {
		x    []float32
		want float32
	}{
		{[]float32{3, -4}, 5},
		{[]float32{0x3p125, 0x4p125}, 0x5p125},
		{[]float32{0x3p-120, -0x4p-120}, 0x5p-120},
		{[]float32{0x3p-149, 0x4p-149}, 0x5p-149},
		{[]float32{0x5p41, 0xcp41}, 0xdp41},
		{[]float32{0x5p-47, 0xcp-47}, 0xdp-47},
		{[]float32{0x1p-140, 1, 0x1p120}, 0x1p120},
		{[]float32{math.MaxFloat32, math.MaxFloat32}, inf},
		{[]float32{-inf, 1, inf}, inf},
		{[]float32{inf, nan}, nan},
		{[]float32{0x1p-140, nan}, nan},
		{[]float32{0, 0}, 0},
	} {
		for _, x := range [][]float32{c.x, spread(c.x...)} {
			expect(t, []float32{float32(must(blas.Nrm2(h, vec(t, h, x...))))}, c.want)
		}
	}
	for _, unit := range []float64{0x1p1021, 0x1p478, 0x1p-482, 0x1p-1074} {
		x := vec(t, h, spread(complex(unit, -2*unit), complex(0, 2*unit))...)
		expect(t, []float64{must(blas.Nrm2(h, x))}, 3*unit)
	}
}

func TestIamaxFollowsTheReference(t *testing.T) {
	h := open(t)
	for _, c := range []struct {
		x    []float32
		want int
	}{
		{[]float32{1, -3, 3, -3}, 1},
		{[]float32{0, 0, 0}, 0},
		{[]float32{nan, inf, 2}, 0},
		{[]float32{1, nan, 2, nan}, 2},
		{[]float32{0, nan, nan}, 0},
		{[]float32{math.MaxFloat32, -inf, inf}, 1},
		{[]float32{0, 0x1p-149, 0x2p-149}, 2},
	} {
		expect(t, []int{must(blas.Iamax(h, vec(t, h, c.x...))), must(blas.Iamax(h, vec(t, h, spread(c.x...)...)))}, c.want, c.want*spacing)
	}
	backwards := vec[float32](t, h, 7, 1, 7, 2).Strided(0, 4, -1)
	expect(t, []int{must(blas.Iamax(h, backwards)), must(blas.Iamax(h, vec[float32](t, h)))}, 1, -1)
	// The parts are added, so 3+3i is larger than 5.
	expect(t, []int{must(blas.Iamax(h, vec[complex128](t, h, 5, 3-3i, -6).Conj()))}, 1)
}

func TestWideDotsSumInDoublePrecision(t *testing.T) {
	h := open(t)
	x, y := vec(t, h, spread[float32](0x1p100, 4097, 0x1p100)...), vec(t, h, spread[float32](0x1p-60, 4097, -0x1p-60)...)
	expect(t, []float64{must(blas.Dsdot(h, x, y)), must(blas.Dsdot(h, x.Slice(0, 1), x.Slice(0, 1)))}, 4097*4097, 0x1p200)
	empty := x.Slice(0, 0)
	expect(t, []float32{must(blas.Sdsdot(h, -4096*4098, x, y)), must(blas.Sdsdot(h, 3, empty, empty))}, 1, 3)
}

func TestReductionsLeaveTheirResultsOnTheDevice(t *testing.T) {
	h := open(t)
	x, results, index := vec[complex128](t, h, 1-2i, 2+4i), vec[float64](t, h, 9, 9, 9, 9), vec[int64](t, h, 9)
	check(blas.Nrm2To(h, x, results.Slice(0, 1)))
	check(blas.AsumTo(h, x.Slice(0, 0), results.Slice(1, 2)))
	check(blas.AsumTo(h, x.Slice(1, 2), results.Slice(2, 3)))
	check(blas.IamaxTo(h, x, index))
	expect(t, readVec(t, results), 5, 0, 6, 9)
	expect(t, readVec(t, index), 1)
	refused(t, blas.Nrm2To(h, x, vec[float32](t, h, 0)), blas.ErrArgument, "result for c128 elements is f64")
	refused(t, blas.AsumTo(h, x, results), blas.ErrShape, "result")
}

func TestScalMultipliesByZero(t *testing.T) {
	h := open(t)
	x := vec(t, h, nan, inf, -2)
	check(blas.Scal(h, 0, x))
	expect(t, readVec(t, x), nan, nan, 0)
	z := vec(t, h, complex(math.Inf(1), 3))
	check(blas.Scal(h, 1, z))
	check(blas.Rscal(h, -2, z))
	expect(t, readVec(t, z), complex(math.Inf(-1), -6))
}

func TestRotations(t *testing.T) {
	h := open(t)
	both := vec[float32](t, h, 1, 10, 2, 20)
	x, y := both.Strided(0, 2, 2), both.Strided(1, 2, 2)
	check(blas.Rot(h, 2, 3, x, y))
	expect(t, readVec(t, both), 32, 17, 64, 34)
	check(blas.Rotm(h, [2][2]float64{{1, -1}, {0, 2}}, x, y))
	check(blas.Swap(h, x, y))
	expect(t, readVec(t, both), 34, 15, 68, 30)
	check(blas.Copy(h, vec(t, h, inf, nan), y))
	check(blas.Rotm(h, [2][2]float64{{1, 0}, {0, 1}}, x, y))
	expect(t, readVec(t, both), 34, inf, 68, nan)
	refused(t, blas.Swap(h, x, both.Slice(0, 2)), blas.ErrOverlap, "shares an element")
	refused(t, blas.Rot(h, 1, 0, x, y.Slice(0, 1)), blas.ErrShape, "y")
}

func TestHadWorksInPlaceAndLeavesOperandsUnread(t *testing.T) {
	h := open(t)
	x, z := vec[float32](t, h, 1, 2, 3), vec(t, h, slices.Repeat([]float32{nan}, 3)...)
	check(blas.Had(h, 2, x, x, 0, z))
	check(blas.Had(h, 1, z, x, -1, z))
	expect(t, readVec(t, z), 0, 8, 36)
	check(blas.Had(h, 0, vec(t, h, nan, nan, nan), x, 2, z))
	expect(t, readVec(t, z), 0, 16, 72)
}
