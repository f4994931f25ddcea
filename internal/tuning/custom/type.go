package custom

import (
	"encoding/binary"
	"fmt"
	"math"
	"slices"

	"github.com/blastune/blastune/internal/dtype"
)

// Type is a scalar type of OpenCL C.
type Type struct {
	Name          string
	Size          int
	Float, Signed bool
	// float is the row of a floating-point type.
	float *dtype.Type
}

func floating(t *dtype.Type) Type {
	return Type{Name: t.OpenCL, Size: t.Size, Float: true, Signed: true, float: t}
}
func signed(name string, size int) Type   { return Type{Name: name, Size: size, Signed: true} }
func unsigned(name string, size int) Type { return Type{Name: name, Size: size} }

// Types lists them all.
var Types = []Type{
	floating(dtype.F32), floating(dtype.F64), floating(dtype.F16),
	signed("int", 4), unsigned("uint", 4), signed("long", 8), unsigned("ulong", 8),
	signed("short", 2), unsigned("ushort", 2), signed("char", 1), unsigned("uchar", 1),
}

// MarshalText writes the type's name, which is how it travels to a worker.
func (t Type) MarshalText() ([]byte, error) { return []byte(t.Name), nil }

// UnmarshalText finds the type among [Types].
func (t *Type) UnmarshalText(name []byte) error {
	i := slices.IndexFunc(Types, func(known Type) bool { return known.Name == string(name) })
	if i < 0 {
		return fmt.Errorf("unknown type %q", name)
	}
	*t = Types[i]
	return nil
}

// Check refuses a number that an integer type cannot hold, or that is not exact
// as a float64.
func (t Type) Check(x float64) error {
	low, high := 0.0, math.Ldexp(1, 8*t.Size)
	if t.Signed {
		low, high = -high/2, high/2
	}
	if !t.Float && (x != math.Trunc(x) || x < low || x >= high || math.Abs(x) >= 1<<53) {
		return fmt.Errorf("%v does not fit the type %s", x, t.Name)
	}
	return nil
}

// At reads element i.
func (t Type) At(data []byte, i int) float64 {
	bits := t.bits(data, i)
	switch unused := 64 - 8*t.Size; {
	case !t.Float && t.Signed:
		return float64(int64(bits<<unused) >> unused)
	case !t.Float:
		return float64(bits)
	}
	return t.float.Decode(bits)
}

// Set writes element i.
func (t Type) Set(data []byte, i int, x float64) {
	if t.Float {
		t.setBits(data, i, t.float.Encode(x))
	} else {
		t.setBits(data, i, uint64(int64(math.Floor(x))))
	}
}

func (t Type) bits(data []byte, i int) uint64 {
	switch data = data[i*t.Size:]; t.Size {
	case 1:
		return uint64(data[0])
	case 2:
		return uint64(binary.LittleEndian.Uint16(data))
	case 4:
		return uint64(binary.LittleEndian.Uint32(data))
	}
	return binary.LittleEndian.Uint64(data)
}

func (t Type) setBits(data []byte, i int, bits uint64) {
	if t.Size == 4 {
		binary.LittleEndian.PutUint32(data[4*i:], uint32(bits))
		return
	}
	for b := range t.Size {
		data[i*t.Size+b] = byte(bits >> (8 * b))
	}
}

// poison is an element that no kernel should read or produce. For floats it is a
// signalling NaN, whose bits any arithmetic changes. It differs from buffer to
// buffer, so that copying it shows too.
func (t Type) poison(buffer int) []byte {
	bits := 0xa5a5a5a5a5a5a5a5 ^ uint64(buffer%256)
	if t.Float {
		bits = t.float.SignallingNaN(buffer)
	}
	element := make([]byte, t.Size)
	t.setBits(element, 0, bits)
	return element
}
