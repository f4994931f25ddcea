package engine

import (
	"math/cmplx"
	"slices"

	"github.com/blastune/blastune/cl"
	"github.com/blastune/blastune/internal/kernel/plan"
	"github.com/blastune/blastune/kernels"
)

// binding holds a launch's kernel arguments. The constant ones are made once, and
// each call fills in the rest under the engine's lock.
type binding struct {
	values  []cl.Arg
	scalars []placed[plan.Scalar]
	refs    []placed[plan.Ref]
}

// placed is an argument with its index among the kernel's parameters.
type placed[A plan.Arg] struct {
	at  int
	arg A
}

func bindingOf(args []plan.Arg) (b binding) {
	for _, arg := range args {
		switch arg := arg.(type) {
		case plan.Int:
			b.values = append(b.values, cl.ScalarArg(int32(arg)))
		case plan.Long:
			b.values = append(b.values, cl.ScalarArg(int64(arg)))
		case plan.Ints:
			b.values = append(b.values, vectorArg[int32](arg[:]))
		case plan.Longs:
			b.values = append(b.values, vectorArg[int64](arg[:]))
		case plan.Scalar:
			b.scalars = append(b.scalars, placed[plan.Scalar]{len(b.values), arg})
			b.values = append(b.values, cl.Arg{})
		case plan.Ref:
			b.refs = append(b.refs, placed[plan.Ref]{len(b.values), arg})
			b.values = append(b.values, cl.Arg{}, cl.Arg{})
		}
	}
	return b
}

func vectorArg[Lane int32 | int64, A plan.Int | plan.Long](values []A) cl.Arg {
	lanes := make([]Lane, len(values))
	for i, v := range values {
		lanes[i] = Lane(v)
	}
	return cl.RawArg(cl.Bytes(lanes))
}

// overflows reports whether a 32-bit argument has a value that does not fit.
func overflows(arg plan.Arg) bool {
	switch arg := arg.(type) {
	case plan.Int:
		return arg != plan.Int(int32(arg))
	case plan.Ints:
		return slices.ContainsFunc(arg[:], func(v plan.Int) bool { return overflows(v) })
	}
	return false
}

// bind gives the kernel arguments for a call. They hold until the next bind.
func (b *binding) bind(c *Call, own ownBuffers) []cl.Arg {
	for _, s := range b.scalars {
		b.values[s.at] = scalarArg(s.arg, c)
	}
	for _, r := range b.refs {
		var buffer *cl.Buffer
		bytes := r.arg.Bytes
		switch r.arg.Slot {
		case plan.NullSlot:
		case plan.ScratchSlot:
			buffer = own.scratch
		case plan.CounterSlot:
			buffer = own.counter
		default:
			o := &c.Operands[r.arg.Slot]
			buffer, bytes = o.Buffer, bytes+o.Offset*o.Size
		}
		b.values[r.at], b.values[r.at+1] = cl.BufferArg(buffer), cl.ScalarArg(int64(bytes/r.arg.Size))
	}
	return b.values
}

// scalarArg gives a scalar its value and its type.
func scalarArg(s plan.Scalar, c *Call) cl.Arg {
	v := s.Value
	if s.Index >= 0 {
		v = c.Scalars[s.Index]
	}
	if s.Conj {
		v = cmplx.Conj(v)
	}
	switch s.Precision {
	case kernels.F64:
		return cl.ScalarArg(real(v))
	case kernels.C64:
		return cl.ScalarArg(complex64(v))
	case kernels.C128:
		return cl.ScalarArg(v)
	default:
		return cl.ScalarArg(float32(real(v)))
	}
}
