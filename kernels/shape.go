package kernels

import (
	"fmt"
	"strconv"
	"strings"
)

// Shape is a problem's size: N, MxN or MxNxK. Shapes compare with ==.
type Shape struct {
	rank    int
	m, n, k int
}

// N is the shape of a problem with one size.
func N(n int) Shape { return Shape{rank: 1, n: n} }

// MN is the shape of a problem with two sizes.
func MN(m, n int) Shape { return Shape{rank: 2, m: m, n: n} }

// MNK is the shape of a product of an m×k and a k×n matrix.
func MNK(m, n, k int) Shape { return Shape{rank: 3, m: m, n: n, k: k} }

// M is the number of rows, or 0 in a shape of one size.
func (s Shape) M() int { return s.m }

// N is the number of columns, or a vector's length.
func (s Shape) N() int { return s.n }

// K is the inner size of a product, or 0 in a shape of fewer than three sizes.
func (s Shape) K() int { return s.k }

// Rank is the number of sizes.
func (s Shape) Rank() int { return s.rank }

// Sizes lists the sizes in the order in which they are written.
func (s Shape) Sizes() []int {
	if s.rank == 1 {
		return []int{s.n}
	}
	return []int{s.m, s.n, s.k}[:s.rank]
}

// ShapeOf is the inverse of [Shape.Sizes]. Any other count of sizes than one to
// three gives the zero Shape.
func ShapeOf(sizes ...int) Shape {
	switch len(sizes) {
	case 1:
		return N(sizes[0])
	case 2:
		return MN(sizes[0], sizes[1])
	case 3:
		return MNK(sizes[0], sizes[1], sizes[2])
	}
	return Shape{}
}

// ParseShape reads "N", "MxN" or "MxNxK".
func ParseShape(text string) (Shape, error) {
	malformed := fmt.Errorf("malformed shape %q: write N, MxN or MxNxK in whole numbers, such as 512x512x512", text)
	parts := strings.SplitN(strings.ReplaceAll(strings.ToLower(text), "×", "x"), "x", 4)
	if len(parts) > 3 {
		return Shape{}, malformed
	}
	sizes := make([]int, len(parts))
	for i, part := range parts {
		size, err := strconv.Atoi(strings.TrimSpace(part))
		if err != nil || size < 0 {
			return Shape{}, malformed
		}
		sizes[i] = size
	}
	return ShapeOf(sizes...), nil
}

func (s Shape) String() string {
	parts := make([]string, s.rank)
	for i, size := range s.Sizes() {
		parts[i] = strconv.Itoa(size)
	}
	return strings.Join(parts, "x")
}

// MarshalText writes the shape as [Shape.String] does.
func (s Shape) MarshalText() ([]byte, error) { return []byte(s.String()), nil }

// UnmarshalText reads what [Shape.MarshalText] wrote.
func (s *Shape) UnmarshalText(text []byte) (err error) {
	if len(text) == 0 {
		*s = Shape{}
		return nil
	}
	*s, err = ParseShape(string(text))
	return err
}
