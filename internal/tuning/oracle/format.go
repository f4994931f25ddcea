package oracle

import (
	"cmp"
	"encoding/binary"
	"math"

	"github.com/blastune/blastune/internal/dtype"
	"github.com/blastune/blastune/kernels"
)

var order = binary.NativeEndian

// format is how an element is stored: one part, or two if it is complex.
type format struct {
	// float is the type of a part, and nil for an index, which is a 64-bit integer.
	float *dtype.Type
	// part is the size of a part in bytes.
	part    int
	complex bool
}

// formatOf takes an operand's precision, which is empty for an index.
func formatOf(p kernels.Precision) format {
	if p == "" {
		return format{part: 8}
	}
	t := dtype.Of(p)
	return format{float: t.Real(), part: t.Real().Size, complex: t.Complex()}
}

func (f format) integer() bool { return f.float == nil }

// round gives the nearest value that the format holds.
func (f format) round(v complex128) complex128 {
	if !f.complex {
		return complex(f.float.Round(real(v)), 0)
	}
	return complex(f.float.Round(real(v)), f.float.Round(imag(v)))
}

// poison is the NaN that fills an operand's unread memory. It signals, so that
// arithmetic changes its bits, and differs by operand, so that a copy does too.
// As an index it is far out of range.
func (f format) poison(operand int) uint64 {
	return cmp.Or(f.float, dtype.F64).SignallingNaN(operand)
}

// encode gives the bits of a part, and poison for a NaN.
func (f format) encode(v float64, poison uint64) uint64 {
	switch {
	case math.IsNaN(v):
		return poison
	case f.integer():
		return uint64(int64(v))
	}
	return f.float.Encode(v)
}

func (f format) decode(bits uint64) float64 {
	if f.integer() {
		return float64(int64(bits))
	}
	return f.float.Decode(bits)
}

// load gives the bits of the part that starts at a byte.
func (f format) load(data []byte, at int) uint64 {
	switch f.part {
	case 2:
		return uint64(order.Uint16(data[at:]))
	case 4:
		return uint64(order.Uint32(data[at:]))
	}
	return order.Uint64(data[at:])
}

func (f format) store(data []byte, at int, bits uint64) {
	switch f.part {
	case 2:
		order.PutUint16(data[at:], uint16(bits))
	case 4:
		order.PutUint32(data[at:], uint32(bits))
	default:
		order.PutUint64(data[at:], bits)
	}
}
