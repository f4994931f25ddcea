package plan

import "github.com/blastune/blastune/kernels"

const (
	// MaxOperands bounds a routine's arguments in device memory.
	MaxOperands = 4
	// MaxScalars bounds its other arguments.
	MaxScalars = 4
	// MaxAlign is the widest alignment, in bytes, that a kernel can profit from.
	MaxAlign = 16
	// DefaultScratch is the default limit on an engine's scratch memory, in bytes.
	DefaultScratch = 256 << 20
)

// Layout is how an operand lies in its buffer.
type Layout struct {
	// Stride is a matrix's leading dimension or a vector's increment, in elements.
	// An increment may be negative: the operand's address is that of element 0.
	Stride int
	// BatchStride is the distance between the matrices of a batch, in elements.
	BatchStride int
	// Align is the largest power of two, up to MaxAlign, that divides the address
	// of the first element.
	Align int
}

// Request holds all that a plan may depend on. Requests compare with ==, so
// plans can be cached by them.
type Request struct {
	kernels.Problem
	// Layouts follows the order of Problem.Operands.
	Layouts [MaxOperands]Layout
	// ZeroAlpha is set when alpha is 0, which leaves inputs unread.
	ZeroAlpha bool
	// WriteOnly is set if kernels may not read the output's buffer. The engine sees to that.
	WriteOnly bool
	// Scratch is the number of bytes that the plan may reserve.
	Scratch int
}

// Dense is the request for a problem whose operands are aligned and have no gaps.
func Dense(p kernels.Problem) Request {
	r := Request{Problem: p, Scratch: DefaultScratch}
	for i, o := range p.Operands() {
		r.Layouts[i] = Layout{Stride: max(o.Cols, 1), Align: MaxAlign}
		if p.Batch > 0 && o.IsMatrix {
			r.Layouts[i].BatchStride = o.Rows * o.Cols
		}
	}
	return r
}

// AlignOf gives the Layout.Align of an address.
func AlignOf(address int) int {
	address |= MaxAlign
	return address & -address
}
