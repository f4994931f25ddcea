package oracle

import (
	"math"

	"github.com/blastune/blastune/kernels"
)

// unread marks an element, or a part of one, that a routine must not use.
var unread = complex(math.NaN(), math.NaN())

// golden is 2⁶⁴ divided by the golden ratio: its multiples are spread evenly.
const golden = 0x9e3779b97f4a7c15

// mix64 is SplitMix64's finaliser.
func mix64(x uint64) uint64 {
	x = (x ^ x>>30) * 0xbf58476d1ce4e5b9
	x = (x ^ x>>27) * 0x94d049bb133111eb
	return x ^ x>>31
}

// initial is what an operand of one product of a batch holds before the call. Each
// element is a function of its place, so the oracle needs no copy of the inputs.
func (c Case) initial(operand, batch int) matrix {
	o, scalars := c.Operands()[operand], c.scalars()
	m := matrix{rows: o.Rows, cols: o.Cols}
	if isBias(o) {
		batch = 0
	}
	if o.Access == kernels.Write || o.Access == kernels.Accumulate && scalars[1] == 0 ||
		o.Access == kernels.Read && !isBias(o) && c.Op.HasAlpha() && scalars[0] == 0 {
		m.at = func(int, int) complex128 { return unread }
		return m
	}
	f := formatOf(o.Precision)
	key := mix64(mix64(c.Seed+uint64(operand)+1) + uint64(batch))
	m.at = c.Data.draw(f, o.Cols, key)
	if r := routines[c.Op]; r.input != nil && (r.keepsInput == nil || !r.keepsInput(c)) {
		shaped := r.input(c, operand, m).at
		m.at = func(i, j int) complex128 { return f.round(shaped(i, j)) }
	} else if c.Data == Integers && !f.complex {
		m.integers = &integers{key: key, down: uint64(o.Cols) * golden, across: golden, values: integersOf(f)}
	}
	return m
}

var (
	smallIntegers = [8]float64{1, -1, 2, -2, 3, -3, 4, -4}
	// The 16-bit types hold integers only up to 2,048 or 256.
	halfIntegers = [8]float64{1, -1, 1, -1, 1, -1, 1, -1}
)

func integersOf(f format) *[8]float64 {
	if f.float.Half() {
		return &halfIntegers
	}
	return &smallIntegers
}

func (d Data) draw(f format, cols int, key uint64) func(i, j int) complex128 {
	if d != Integers {
		// A random sign and mantissa under the exponent of ½.
		mask := 1<<63 | (uint64(1)<<(f.float.Digits-1)-1)<<(53-f.float.Digits)
		part := func(bits uint64) float64 { return math.Float64frombits(bits&mask | math.Float64bits(0.5)) }
		return func(i, j int) complex128 {
			bits := mix64(key + uint64(i*cols+j)*golden)
			if f.complex {
				return complex(part(bits), part(mix64(bits)))
			}
			return complex(part(bits), 0)
		}
	}
	re, im := integersOf(f), &[8]float64{}
	if f.complex {
		im = re
	}
	return func(i, j int) complex128 {
		bits := mix64(key + uint64(i*cols+j)*golden)
		return complex(re[bits&7], im[bits>>3&7])
	}
}
