package oracle

import (
	"encoding/binary"
	"math"

	"github.com/blastune/blastune/internal/dtype/half"
	"github.com/blastune/blastune/kernels"
)

var order = binary.NativeEndian

// format is how an element is stored: one part, or two if it is complex.
type format struct {
	// part is the size of a part in bytes.
	part    int
	complex bool
	integer bool
}

func formatOf(p kernels.Precision) format {
	return format{part: p.Real().Size(), complex: p.IsComplex()}
}

// operandFormat tells from an operand's size whether it is a real or a wider
// result of a routine in another precision.
func operandFormat(p kernels.Problem, o kernels.Operand) format {
	if o.Access == kernels.Write && routines[p.Op].index {
		return format{part: o.Size, integer: true}
	}
	if o.Size == p.Precision.Size() {
		return formatOf(p.Precision)
	}
	return format{part: o.Size}
}

// digits is the number of bits in a mantissa.
func (f format) digits() int {
	switch f.part {
	case 2:
		return 11
	case 4:
		return 24
	}
	return 53
}

// round gives the nearest value that the format holds.
func (f format) round(v complex128) complex128 {
	if !f.complex {
		return complex(f.roundPart(real(v)), 0)
	}
	return complex(f.roundPart(real(v)), f.roundPart(imag(v)))
}

func (f format) roundPart(v float64) float64 {
	switch f.part {
	case 2:
		return float64(half.Float32(half.From(v)))
	case 4:
		return float64(float32(v))
	}
	return v
}

// poison is the NaN that fills an operand's unread memory. It signals, so that
// arithmetic changes its bits, and differs by operand, so that a copy does too.
func (f format) poison(operand int) uint64 {
	switch f.part {
	case 2:
		return 0x7c10 + uint64(operand)
	case 4:
		return 0x7f80_dea0 + uint64(operand)
	}
	return 0x7ff0_0000_0000_dea0 + uint64(operand)
}

// encode gives the bits of a part, and poison for a NaN.
func (f format) encode(v float64, poison uint64) uint64 {
	switch {
	case math.IsNaN(v):
		return poison
	case f.part == 4:
		return uint64(math.Float32bits(float32(v)))
	case f.part == 8:
		return math.Float64bits(v)
	}
	return uint64(half.From(v))
}

func (f format) decode(bits uint64) float64 {
	switch {
	case f.integer && f.part == 4:
		return float64(int32(bits))
	case f.integer:
		return float64(int64(bits))
	case f.part == 4:
		return float64(math.Float32frombits(uint32(bits)))
	case f.part == 8:
		return math.Float64frombits(bits)
	}
	return float64(half.Float32(uint16(bits)))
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
