package dtype

import "math"

func encodeFloat32(v float64) uint64    { return uint64(math.Float32bits(float32(v))) }
func decodeFloat32(bits uint64) float64 { return float64(math.Float32frombits(uint32(bits))) }

// A smallFloat is a binary format with the layout of IEEE 754, narrower than float32:
// a sign, then the given numbers of bits.
type smallFloat struct{ exponent, fraction uint }

var (
	binary16 = smallFloat{exponent: 5, fraction: 10}
	bfloat16 = smallFloat{exponent: 8, fraction: 7}
)

// The layout of a float64.
const (
	fraction64 = 52
	bias64     = 1023
)

func (f smallFloat) bias() uint64     { return 1<<(f.exponent-1) - 1 }
func (f smallFloat) signBit() uint64  { return 1 << (f.exponent + f.fraction) }
func (f smallFloat) infinity() uint64 { return (1<<f.exponent - 1) << f.fraction }

// subnormalStep is the distance between subnormal numbers.
func (f smallFloat) subnormalStep() float64 {
	return math.Float64frombits((bias64 + 1 - f.bias() - uint64(f.fraction)) << fraction64)
}

// encode takes a float64, which holds every float32, so that either is rounded only once.
func (f smallFloat) encode(v float64) uint64 {
	sign := math.Float64bits(v) >> 63 * f.signBit()
	v = math.Abs(v)
	bits := math.Float64bits(v)
	switch {
	case math.IsNaN(v):
		return sign | f.infinity() | 1<<(f.fraction-1)
	case bits>>fraction64 <= bias64-f.bias():
		return sign | uint64(math.RoundToEven(v/f.subnormalStep()))
	}
	// A carry out of the fraction raises the exponent, as it should.
	dropped := fraction64 - f.fraction
	bits += 1<<(dropped-1) - 1 + bits>>dropped&1
	return sign | min(bits>>dropped-(bias64-f.bias())<<f.fraction, f.infinity())
}

func (f smallFloat) decode(bits uint64) float64 {
	sign, magnitude := bits>>(f.exponent+f.fraction)<<63, bits&(f.signBit()-1)
	widened := magnitude << (fraction64 - f.fraction)
	switch {
	case magnitude >= f.infinity():
		return math.Float64frombits(sign | math.Float64bits(math.Inf(1)) | widened)
	case magnitude < 1<<f.fraction:
		return math.Float64frombits(sign | math.Float64bits(float64(magnitude)*f.subnormalStep()))
	}
	return math.Float64frombits(sign | (widened + (bias64-f.bias())<<fraction64))
}
