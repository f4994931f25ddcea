package half

import (
	"math"
	"testing"
)

func TestKnownValues(t *testing.T) {
	for bits, v := range map[uint16]float64{
		0: 0, 1: 0x1p-24, 0x03ff: 0x3ffp-24, 0x0400: 0x1p-14, 0x3c00: 1, 0xc000: -2,
		0x3555: 0.333251953125, 0x7bff: 65504, 0x7c00: math.Inf(1), 0xfc00: math.Inf(-1),
	} {
		if From(v) != bits || float64(Float32(bits)) != v {
			t.Errorf("From(%g) = %#x, Float32(%#x) = %g", v, From(v), bits, Float32(bits))
		}
	}
	if From(65519.9) != 0x7bff || From(65520) != infinity || From(math.Copysign(1e-30, -1)) != signBit {
		t.Error("wrong rounding at the ends of the range")
	}
	if !math.IsNaN(float64(Float32(From(math.NaN())))) {
		t.Error("NaN became a number")
	}
}

func TestEveryHalfRoundsToNearestEven(t *testing.T) {
	for h := range uint16(0x7bff) {
		low, high := float64(Float32(h)), float64(Float32(h+1))
		tie := (low + high) / 2
		got := [...]uint16{From(low), From(-low), From(math.Nextafter(tie, 0)), From(tie), From(math.Nextafter(tie, high))}
		if want := [...]uint16{h, h | signBit, h, h + h&1, h + 1}; got != want {
			t.Fatalf("around %#x: got %#x, want %#x", h, got, want)
		}
	}
}
