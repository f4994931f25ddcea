package custom

import (
	"encoding/binary"
	"fmt"
	"math"

	"github.com/blastune/blastune/internal/dtype/half"
)

// Type is a scalar type of OpenCL C.
type Type struct {
	Name          string
	Size          int
	Float, Signed bool
}

// Types lists them all.
var Types = []Type{
	{"float", 4, true, true}, {"double", 8, true, true}, {"half", 2, true, true},
	{"int", 4, false, true}, {"uint", 4, false, false}, {"long", 8, false, true}, {"ulong", 8, false, false},
	{"short", 2, false, true}, {"ushort", 2, false, false}, {"char", 1, false, true}, {"uchar", 1, false, false},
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
	case t.Size == 2:
		return float64(half.Float32(uint16(bits)))
	case t.Size == 4:
		return float64(math.Float32frombits(uint32(bits)))
	}
	return math.Float64frombits(bits)
}

// Set writes element i.
func (t Type) Set(data []byte, i int, x float64) {
	switch {
	case !t.Float:
		t.setBits(data, i, uint64(int64(math.Floor(x))))
	case t.Size == 2:
		t.setBits(data, i, uint64(half.From(x)))
	case t.Size == 4:
		t.setBits(data, i, uint64(math.Float32bits(float32(x))))
	default:
		t.setBits(data, i, math.Float64bits(x))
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
	bits := uint64(0xa5a5a5a5a5a5a5a5)
	if t.Float {
		bits = map[int]uint64{2: 0x7d00, 4: 0x7fa00000, 8: 0x7ff4 << 48}[t.Size]
	}
	element := make([]byte, t.Size)
	t.setBits(element, 0, bits^uint64(buffer%256))
	return element
}
