package dtype

import (
	"math"
	"testing"
)

func TestKnownValues(t *testing.T) {
	for typ, values := range map[*Type]map[uint64]float64{
		F16: {
			0: 0, 1: 0x1p-24, 0x03ff: 0x3ffp-24, 0x0400: 0x1p-14, 0x3c00: 1, 0xc000: -2,
			0x3555: 0.333251953125, 0x7bff: 65504, 0x7c00: math.Inf(1), 0xfc00: math.Inf(-1),
		},
		BF16: {0: 0, 1: 0x1p-133, 0x0080: 0x1p-126, 0x3f80: 1, 0xc000: -2, 0x4049: 3.140625, 0x7f7f: 0xffp120, 0xff80: math.Inf(-1)},
	} {
		for bits, v := range values {
			if typ.Encode(v) != bits || typ.Decode(bits) != v {
				t.Errorf("%s: Encode(%g) = %#x, Decode(%#x) = %g", typ.Name, v, typ.Encode(v), bits, typ.Decode(bits))
			}
		}
	}
}

func TestEveryHalfTypeRoundsToNearestEven(t *testing.T) {
	for _, typ := range All() {
		if !typ.Half() {
			continue
		}
		const signBit = 0x8000
		infinity := typ.Encode(math.Inf(1))
		for h := range infinity {
			low, high := typ.Decode(h), typ.Decode(h+1)
			if h+1 == infinity {
				high = 2*low - typ.Decode(h-1)
			}
			tie := (low + high) / 2
			var got [5]uint64
			for i, v := range []float64{low, -low, math.Nextafter(tie, 0), tie, math.Nextafter(tie, high)} {
				got[i] = typ.Encode(v)
			}
			if want := [...]uint64{h, h | signBit, h, h + h&1, h + 1}; got != want {
				t.Fatalf("%s around %#x: got %#x, want %#x", typ.Name, h, got, want)
			}
		}
		if typ.Encode(1e300) != infinity || typ.Encode(-1e-300) != signBit {
			t.Errorf("%s: wrong rounding beyond the range", typ.Name)
		}
	}
}

func TestEveryRowAgreesWithItsCodec(t *testing.T) {
	for _, typ := range All() {
		part := typ.Real()
		if Of(typ.Name) != typ || typ.Digits != part.Digits || part.Encode(math.Copysign(0, -1)) != 1<<(8*part.Size-1) {
			t.Errorf("%s: its name, digits or size is wrong", typ.Name)
		}
		if next := part.Decode(part.Encode(1) + 1); next != 1+2*typ.Unit() {
			t.Errorf("%s: the number after 1 is %v, but the rounding unit is %v", typ.Name, next, typ.Unit())
		}
		if !math.IsNaN(part.Round(math.NaN())) || !math.IsNaN(part.Decode(part.SignallingNaN(63))) || part.SignallingNaN(0) == part.SignallingNaN(1) {
			t.Errorf("%s: a NaN became a number, or two are the same", typ.Name)
		}
	}
}
