package engine

import (
	"bytes"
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
	refs    []placedRef
	// boundScalars are the call's scalars that values holds, once bound is set.
	boundScalars [plan.MaxScalars]complex128
	bound        bool
}

// placedRef is a buffer argument, with the buffer and the offset in bytes that values holds for it.
type placedRef struct {
	placed[plan.Ref]
	buffer *cl.Buffer
	bytes  int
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
			b.refs = append(b.refs, placedRef{placed: placed[plan.Ref]{len(b.values), arg}})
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

// bind gives the kernel arguments for a call. They hold until the next bind. It makes only those
// anew that differ from the last call's.
func (b *binding) bind(c *Call, own ownBuffers) []cl.Arg {
	// Comparing bytes tells 0 from -0, and finds a NaN equal to itself.
	if !b.bound || !bytes.Equal(cl.Bytes(b.boundScalars[:]), cl.Bytes(c.Scalars[:])) {
		for _, s := range b.scalars {
			b.values[s.at] = scalarArg(s.arg, c)
		}
		b.boundScalars = c.Scalars
	}
	for i := range b.refs {
		r := &b.refs[i]
		var buffer *cl.Buffer
		offset := r.arg.Bytes
		switch r.arg.Slot {
		case plan.NullSlot:
		case plan.ScratchSlot:
			buffer = own.scratch
		case plan.CounterSlot:
			buffer = own.counter
		default:
			o := &c.Operands[r.arg.Slot]
			buffer, offset = o.Buffer, offset+o.Offset*o.Size
		}
		if !b.bound || buffer != r.buffer || offset != r.bytes {
			r.buffer, r.bytes = buffer, offset
			b.values[r.at], b.values[r.at+1] = cl.BufferArg(buffer), cl.ScalarArg(int64(offset/r.arg.Size))
		}
	}
	b.bound = true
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
