package blas

import "fmt"

var errRepeats = fmt.Errorf("%w: the view holds an element twice, so it cannot be written", ErrOverlap)

// runs is a set of bytes: n runs of width bytes whose starts are pitch apart,
// with n ≥ 1 and pitch ≥ width > 0.
type runs struct{ start, width, pitch, n int }

// runs gives the bytes, in the root buffer, of the first item of a view that is not empty.
func (v *view) runs() runs {
	r := runs{start: v.store.origin + v.offset*v.size, width: v.cols * v.size, pitch: v.stride * v.size, n: v.rows}
	if r.pitch < 0 {
		r.start, r.pitch = r.start+(r.n-1)*r.pitch, -r.pitch
	}
	if r.n == 1 || r.pitch <= r.width {
		r.width = r.end() - r.start
		r.pitch, r.n = r.width, 1
	}
	return r
}

func (r runs) end() int { return r.start + (r.n-1)*r.pitch + r.width }

func (r runs) shifted(bytes int) runs {
	r.start += bytes
	return r
}

// touching gives the indices, from first up to but without last, of the runs that
// have a byte in [from, to). The runs may overlap each other.
func (r runs) touching(from, to int) (first, last int) {
	if gap := from - r.start - r.width; gap >= 0 {
		first = gap/r.pitch + 1
	}
	if to > r.start {
		last = min((to-r.start-1)/r.pitch+1, r.n)
	}
	return first, last
}

// meets reports whether r and s share a byte.
func (r runs) meets(s runs) bool {
	if r.pitch < s.pitch {
		r, s = s, r
	}
	first, last := r.touching(s.start, s.end())
	// Among the runs of r that lie inside s's span, the pattern repeats with this
	// period. One that holds an end of the span meets s at once.
	period := s.pitch / gcd(r.pitch, s.pitch)
	for i := first; i < last; i++ {
		if i > first+period {
			i = last - 1
		}
		at := r.start + i*r.pitch
		if from, to := s.touching(at, at+r.width); from < to {
			return true
		}
	}
	return false
}

func gcd(a, b int) int {
	for b != 0 {
		a, b = b, a%b
	}
	return a
}

// spans gives one run for each distinct item of a view, from its first byte to its last.
func (v *view) spans(item runs) runs {
	width := item.end() - item.start
	if v.batchStride == 0 {
		return runs{item.start, width, width, 1}
	}
	return runs{item.start, width, v.batchStride * v.size, v.count}
}

// overlaps reports whether two views share a byte.
func (v *view) overlaps(w *view) bool {
	if v.store.root != w.store.root || v.isEmpty() || w.isEmpty() {
		return false
	}
	a, b := v.runs(), w.runs()
	as, bs := v.spans(a), w.spans(b)
	for i := range as.n {
		item := a.shifted(i * as.pitch)
		first, last := bs.touching(item.start, item.end())
		if i > 0 && as.pitch == bs.pitch {
			last = min(last, 1) // the pair (i, j) lies as (i-1, j-1) did
		}
		for j := first; j < last; j++ {
			if item.meets(b.shifted(j * bs.pitch)) {
				return true
			}
		}
	}
	return false
}

// repeats reports whether the view holds an element twice.
func (v *view) repeats() bool {
	switch {
	case v.isEmpty():
		return false
	case v.stride == 0 || v.count > 1 && v.batchStride == 0:
		return true
	case v.count == 1:
		return false
	}
	item := v.runs()
	spans := v.spans(item)
	_, last := spans.touching(item.start, item.end())
	for i := 1; i < last; i++ {
		if item.meets(item.shifted(i * spans.pitch)) {
			return true
		}
	}
	return false
}

// coincides reports whether two vectors or matrices hold the same elements in the same order.
func (v *view) coincides(w *view) bool {
	return v.store.origin+v.offset*v.size == w.store.origin+w.offset*w.size &&
		v.size == w.size && v.rows == w.rows && v.cols == w.cols && v.stride == w.stride
}
