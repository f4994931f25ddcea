package oracle

import (
	"cmp"
	"math"
	"math/cmplx"
	"slices"
)

// maxWeight keeps weighted sums of small integers exact in a float64.
const maxWeight = 1 << 12

// mismatchedRows checks a product in O(n²), as Freivalds does: it multiplies both sides by a random
// vector, and marks the rows that differ. Only those need computing element by
// element. Unless the sums are exact, the last row is marked too, to sample the rounding error.
func (o *output) mismatchedRows() []bool {
	weights := make([]float64, o.Cols)
	for j := range weights {
		weights[j] = float64(maxWeight + mix64(uint64(j+1)*golden)%maxWeight)
	}
	want := make([]sum, o.Rows)
	for _, p := range o.products {
		for _, part := range parallelMap(p.left.cols, o.Rows+o.Cols, func(from, to int) []sum { return o.weightedRowSums(p, weights, from, to) }) {
			for i, s := range part {
				want[i] = want[i].plus(s.times(p.scale))
			}
		}
	}
	mismatched := make([]bool, o.Rows)
	parallel(o.Rows, o.Cols, func(from, to int) {
		for i := from; i < to; i++ {
			mismatched[i] = !o.rowAgrees(i, weights, want[i])
		}
	})
	mismatched[o.Rows-1] = mismatched[o.Rows-1] || o.batch == 0 && o.bound.exactBelow == 0
	return mismatched
}

// weightedRowSums gives each row's weighted sum over a range of the product's depth. Running
// sums along a row of the right matrix serve every row's span at once.
func (o *output) weightedRowSums(p product, weights []float64, from, to int) []sum {
	if p.left.integers != nil && p.right.integers != nil && o.touched == nil {
		return p.left.integers.weightedRowSums(p.right.integers, o.Rows, weights, from, to)
	}
	type partial struct {
		value   complex128
		squares float64
	}
	rows, running := make([]sum, o.Rows), make([]partial, o.Cols+1)
	for k := from; k < to; k++ {
		var sofar partial
		for j, w := range weights {
			v := p.right.at(k, j)
			v = complex(real(v)*w, imag(v)*w)
			sofar = partial{sofar.value + v, sofar.squares + square(v)}
			running[j+1] = sofar
		}
		for i := range rows {
			lo, hi := o.touched.of(i, o.Cols)
			part := sum{value: running[hi].value - running[lo].value, squares: running[hi].squares - running[lo].squares, terms: 1}
			rows[i] = rows[i].plus(part.times(p.left.at(i, k)))
		}
	}
	return rows
}

func (o *output) rowAgrees(row int, weights []float64, want sum) bool {
	var got complex128
	from, to := o.touched.of(row, o.Cols)
	for j := from; j < to; j++ {
		w := complex(weights[j], 0)
		got += o.got(row, j) * w
		if o.plus != nil {
			s := o.plus(row, j).times(w)
			want.value, want.squares = want.value+s.value, want.squares+s.squares
		}
	}
	if o.bound.exactBelow > 0 {
		return got == want.value || o.bound.narrow != nil && o.roundingExplains(row, weights, want.value-got)
	}
	// The elements' errors are independent, so they add up as their terms do.
	typical := sum{value: complex(2*math.Sqrt(want.squares), 0), squares: want.squares, terms: want.terms}
	return cmplx.Abs(got-want.value) <= o.bound.allows(typical)
}

// roundingExplains reports whether a row of integers misses its weighted sum only because
// its largest elements were rounded to a 16-bit type. It computes those one by one, from
// the largest down, which spares computing the whole row.
func (o *output) roundingExplains(row int, weights []float64, missing complex128) bool {
	size := func(col int) float64 { return cmplx.Abs(o.got(row, col)) }
	var large []int
	for col, end := o.touched.of(row, o.Cols); col < end; col++ {
		if size(col) >= o.bound.exactBelow {
			large = append(large, col)
		}
	}
	slices.SortFunc(large, func(a, b int) int { return cmp.Compare(size(b), size(a)) })
	for _, col := range large {
		got, exact := o.got(row, col), o.at(row, col).value
		if got != o.format.round(exact) {
			return false
		}
		if missing -= (exact - got) * complex(weights[col], 0); missing == 0 {
			return true
		}
	}
	return false
}
