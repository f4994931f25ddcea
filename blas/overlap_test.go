package blas

import (
	"math/rand/v2"
	"testing"
)

func randomView(random *rand.Rand) view {
	v := view{
		store: &storage{origin: 4 * random.IntN(3)}, size: 2 << random.IntN(2), offset: 100 + random.IntN(30),
		rows: random.IntN(12), cols: 1, stride: random.IntN(17) - 8, count: 1,
	}
	if random.IntN(2) == 0 {
		v.cols = 1 + random.IntN(3)
		v.stride = v.cols + random.IntN(12)
		if v.count = random.IntN(5); v.count > 1 {
			v.batchStride = random.IntN(6) * random.IntN(6)
		}
	}
	if v.rows <= 1 {
		v.stride = v.cols
	}
	return v
}

// countBytes says how often the view holds each byte.
func countBytes(v view) (counts [2048]int) {
	for i := range v.count * v.rows {
		start := v.store.origin + (v.offset+i/v.rows*v.batchStride+i%v.rows*v.stride)*v.size
		for b := range v.cols * v.size {
			counts[start+b]++
		}
	}
	return counts
}

func TestOverlapIsExact(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	for range 100_000 {
		v, w := randomView(random), randomView(random)
		var overlap, repeat bool
		other := countBytes(w)
		for at, count := range countBytes(v) {
			overlap, repeat = overlap || count*other[at] > 0, repeat || count > 1
		}
		if v.overlaps(&w) != overlap || v.repeats() != repeat {
			t.Fatalf("%+v and %+v: want overlap %v and repeat %v", v, w, overlap, repeat)
		}
	}
}

// The check must not visit the elements, or this would never end.
func TestOverlapOfHugeViews(t *testing.T) {
	even := view{store: &storage{}, size: 4, rows: 1 << 50, cols: 1, stride: 6, count: 1}
	odd := even
	odd.offset, odd.stride = 1, 4
	if even.overlaps(&odd) {
		t.Error("even and odd elements overlap")
	}
}
