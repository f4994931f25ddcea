// Package half converts between IEEE 754 binary16 and Go's floating-point types.
package half

import "math"

const (
	signBit  = 0x8000
	infinity = 0x7c00
	quietNaN = 0x7e00
)

// From rounds v to the nearest half, ties to even, and returns its bits. Every
// float32 is a float64, so either is rounded only once.
func From(v float64) uint16 {
	sign := uint16(math.Float64bits(v)>>48) & signBit
	switch v = math.Abs(v); {
	case math.IsNaN(v):
		return sign | quietNaN
	case v >= 65520: // halfway from the largest half to 2¹⁶
		return sign | infinity
	case v < 0x1p-14:
		return sign | uint16(math.RoundToEven(v*0x1p24))
	}
	// A carry out of the mantissa raises the exponent, as it should.
	const dropped = 52 - 10
	bits := math.Float64bits(v)
	bits += 1<<(dropped-1) - 1 + bits>>dropped&1
	return sign | uint16(bits>>dropped-(1023-15)<<10)
}

// Float32 returns the value of a half's bits, which is always exact.
func Float32(h uint16) float32 {
	sign, rest := uint32(h&signBit)<<16, uint32(h&^signBit)
	switch {
	case rest >= infinity:
		return math.Float32frombits(sign | 0xff<<23 | rest<<13)
	case rest < 1<<10:
		return math.Float32frombits(sign | math.Float32bits(float32(rest)*0x1p-24))
	}
	return math.Float32frombits(sign | (rest<<13 + (127-15)<<23))
}
