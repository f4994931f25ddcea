package custom

import (
	"bytes"
	"fmt"
	"math"
	"slices"
)

// Tolerance says how far a result may be from the reference. The zero Tolerance
// asks for equality.
type Tolerance struct {
	// An element may be off by Absolute, plus Relative times its size, plus Typical
	// times the median size of the buffer's elements. The last allows for a sum
	// whose terms cancel.
	Absolute, Relative, Typical float64
	// Total, if positive, bounds the sum of all errors.
	Total float64
	// Sum compares only the total of the elements. Typical then scales the sum of their sizes.
	Sum bool
}

// wrongElement is a fault that names the first wrong element.
type wrongElement struct {
	index int
	error
}

// compare reports the first element of got that is too far from want's.
func (b *Buffer) compare(got, want []byte) error {
	if bytes.Equal(got, want) {
		return nil
	}
	if b.Tolerance.Sum {
		return b.compareSums(got, want)
	}
	t, floor := b.Type, b.Tolerance.Absolute+b.Tolerance.Typical*b.typical(want)
	wrong, first, total := 0, 0, 0.0
	for i := range b.Count {
		if t.bits(got, i) == t.bits(want, i) {
			continue
		}
		x, y := t.At(got, i), t.At(want, i)
		off := math.Abs(x - y)
		if !t.Float {
			off = max(off, 1) // two longs can be one float64
		} else if x == y || math.IsNaN(x) && math.IsNaN(y) {
			continue
		}
		if total += off; math.IsNaN(off) || math.IsInf(off, 0) || off > floor+b.Tolerance.Relative*math.Abs(y) {
			if wrong++; wrong == 1 {
				first = i
			}
		}
	}
	if wrong > 0 {
		return &wrongElement{first, fmt.Errorf("%s[%d] is %.9g and should be %.9g (%d of %d elements are wrong)",
			b.Name, first, t.At(got, first), t.At(want, first), wrong, b.Count)}
	}
	if b.Tolerance.Total > 0 && total > b.Tolerance.Total {
		return fmt.Errorf("the errors in %s add up to %.3g, above the limit of %g", b.Name, total, b.Tolerance.Total)
	}
	return nil
}

// compareSums checks a reduction that leaves its result in any number of partial sums.
func (b *Buffer) compareSums(got, want []byte) error {
	t := b.Type
	var x, y, size float64
	var difference uint64 // of integers; exact, where a float64 loses the last bits of a long
	for i := range b.Count {
		x += t.At(got, i)
		y += t.At(want, i)
		size += math.Abs(t.At(want, i))
		difference += t.bits(got, i) - t.bits(want, i)
	}
	off := math.Abs(x - y)
	switch {
	case !t.Float && t.Size == 8:
		off = math.Abs(float64(int64(difference)))
	case x == y || math.IsNaN(x) && math.IsNaN(y):
		return nil
	}
	limit := b.Tolerance.Absolute + b.Tolerance.Relative*math.Abs(y) + b.Tolerance.Typical*size
	if off <= limit && !math.IsInf(off, 0) {
		return nil
	}
	return fmt.Errorf("the sum of %s is %.9g and should be %.9g", b.Name, x, y)
}

// typical is the median size of a sample of the finite elements other than zero.
func (b *Buffer) typical(data []byte) float64 {
	const sample = 1000
	var sizes []float64
	for i := 0; i < b.Count; i += b.Count/sample | 1 {
		if size := math.Abs(b.Type.At(data, i)); size > 0 && size <= math.MaxFloat64 {
			sizes = append(sizes, size)
		}
	}
	if len(sizes) == 0 {
		return 0
	}
	slices.Sort(sizes)
	return sizes[len(sizes)/2]
}

// telling reports whether a kernel that does nothing, or writes only NaN, differs from want.
func (b *Buffer) telling(before, want []byte) bool {
	for i := range len(want) / b.Type.Size {
		if b.Type.bits(before, i) != b.Type.bits(want, i) && !math.IsNaN(b.Type.At(want, i)) {
			return true
		}
	}
	return false
}
