package engine

import (
	"github.com/blastune/blastune/cl"
	"github.com/blastune/blastune/internal/kernel/plan"
	"github.com/blastune/blastune/kernels"
)

// Operand is a view of a buffer. The engine trusts it to lie inside the buffer.
type Operand struct {
	Buffer *cl.Buffer
	// Size is the size of an element in bytes.
	Size int
	// Offset places element 0, also when Stride is negative. It and the strides
	// count elements; see plan.Layout.
	Offset, Stride, BatchStride int
}

// Call is a problem with its arguments.
type Call struct {
	kernels.Problem
	// Operands follows the order of Problem.Operands.
	Operands [plan.MaxOperands]Operand
	// Scalars holds alpha, then beta.
	Scalars [plan.MaxScalars]complex128
}

// Request is what the call's plan may depend on.
func (e *Engine) Request(c *Call) plan.Request {
	r := plan.Request{Problem: c.Problem, Scratch: e.scratch.limit, ZeroAlpha: c.Scalars[0] == 0 && c.Op.HasAlpha()}
	for i := range c.Operands {
		if o := &c.Operands[i]; o.Buffer != nil {
			r.WriteOnly = r.WriteOnly || o.Buffer.Flags()&cl.WriteOnly != 0
			// A device may work on the host's memory, or on an aligned copy of it.
			r.Layouts[i] = plan.Layout{
				Stride: o.Stride, BatchStride: o.BatchStride, Align: plan.AlignOf(int(o.Buffer.HostPointer()) | o.Offset*o.Size),
			}
		}
	}
	return r
}

// Dense is the request of a problem whose operands are aligned and have no gaps.
func (e *Engine) Dense(p kernels.Problem) plan.Request {
	r := plan.Dense(p)
	r.Scratch = e.scratch.limit
	return r
}
