package gonumblas

import (
	"math"

	gonum "gonum.org/v1/gonum/blas"

	"github.com/blastune/blastune/blas"
)

// Srotg is [Implementation.Drotg] in float32.
func (*Implementation) Srotg(a, b float32) (c, s, r, z float32) { return rotg(a, b) }

// Drotg gives the rotation (c, s) that turns (a, b) into (r, 0), and the number z from
// which it can be rebuilt. It computes on the host.
func (*Implementation) Drotg(a, b float64) (c, s, r, z float64) { return rotg(a, b) }

// Srotmg is [Implementation.Drotmg] in float32.
func (*Implementation) Srotmg(d1, d2, x1, y1 float32) (p gonum.SrotmParams, rd1, rd2, rx1 float32) {
	g := rotmg(d1, d2, x1, y1)
	return gonum.SrotmParams{Flag: g.flag, H: g.stated()}, g.d[0], g.d[1], g.x
}

// Drotmg gives the modified rotation that clears the second element of (√d1·x1, √d2·y1),
// with the new weights and the new first element. It computes on the host.
func (*Implementation) Drotmg(d1, d2, x1, y1 float64) (p gonum.DrotmParams, rd1, rd2, rx1 float64) {
	g := rotmg(d1, d2, x1, y1)
	return gonum.DrotmParams{Flag: g.flag, H: g.stated()}, g.d[0], g.d[1], g.x
}

func abs[T blas.Real](v T) T { return T(math.Abs(float64(v))) }

func rotg[T blas.Real](a, b T) (c, s, r, z T) {
	if b == 0 {
		return 1, 0, a, 0
	}
	if a == 0 {
		return 0, 1, b, 1
	}
	larger := b
	if abs(a) > abs(b) {
		larger = a
	}
	// The bounds keep the unit and its reciprocal finite.
	unit := min(max(float64(abs(larger)), 0x1p-1022), 0x1p1022)
	u, v := float64(a)/unit, float64(b)/unit
	r = T(math.Copysign(unit*math.Sqrt(u*u+v*v), float64(larger)))
	c, s, z = a/r, b/r, 1
	if abs(a) > abs(b) {
		z = s
	} else if c != 0 {
		z = 1 / c
	}
	return c, s, r, z
}

// modified is a modified rotation h, with the weights d of its rows and the element x
// that it leaves.
type modified[T blas.Real] struct {
	flag gonum.Flag
	h    [2][2]T
	d    [2]T
	x    T
}

func rotmg[T blas.Real](d1, d2, x, y T) modified[T] {
	impossible := modified[T]{flag: gonum.Rescaling}
	var g modified[T]
	switch first, second := d1*x*x, d2*y*y; {
	case d1 < 0:
		return impossible
	case d2 == 0 || y == 0:
		return modified[T]{flag: gonum.Identity, d: [2]T{d1, d2}, x: x}
	case d2 > 0 && (d1 == 0 || x == 0):
		g = modified[T]{gonum.Diagonal, [2][2]T{{0, 1}, {-1, 0}}, [2]T{d2, d1}, y}
	case abs(first) > abs(second):
		h := [2][2]T{{1, d2 * y / (d1 * x)}, {-y / x, 1}}
		det := 1 - h[0][1]*h[1][0]
		if det <= 0 {
			return impossible
		}
		g = modified[T]{gonum.OffDiagonal, h, [2]T{d1 / det, d2 / det}, x * det}
	case second < 0:
		return impossible
	default:
		h := [2][2]T{{d1 * x / (d2 * y), 1}, {-1, x / y}}
		det := 1 + h[0][0]*h[1][1]
		g = modified[T]{gonum.Diagonal, h, [2]T{d2 / det, d1 / det}, y * det}
	}
	g.x *= g.rebalance(0)
	g.rebalance(1)
	return g
}

// rebalance moves powers of two from a weight to its row until the weight is moderate,
// and gives the factor of the row.
func (g *modified[T]) rebalance(row int) (factor T) {
	const step, limit = 1 << 12, 1 << 24
	for factor = 1; ; g.flag = gonum.Rescaling {
		switch size := abs(g.d[row]); {
		case size > 0 && size <= 1.0/limit:
			g.d[row], factor = g.d[row]*limit, factor/step
		case size > limit && !math.IsInf(float64(size), 0):
			g.d[row], factor = g.d[row]/limit, factor*step
		default:
			g.h[row][0], g.h[row][1] = g.h[row][0]*factor, g.h[row][1]*factor
			return factor
		}
	}
}

// stated lists the matrix column by column, with 0 for what the flag implies.
func (g *modified[T]) stated() [4]T {
	h := [4]T{g.h[0][0], g.h[1][0], g.h[0][1], g.h[1][1]}
	switch g.flag {
	case gonum.OffDiagonal:
		h[0], h[3] = 0, 0
	case gonum.Diagonal:
		h[1], h[2] = 0, 0
	}
	return h
}
