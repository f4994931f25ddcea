package oracle

import (
	"errors"

	"github.com/blastune/blastune/cl"
	"github.com/blastune/blastune/internal/kernel/family"
	"github.com/blastune/blastune/internal/kernel/plan"
	"github.com/blastune/blastune/internal/runtime/engine"
)

// A digest sums a hash of each 8-byte word of a buffer and its place, taking −0 as
// 0. The host computes the digest of bytes that it has verified, and the device
// that of a buffer; so a fault in this kernel cannot make them agree.
type digest [2]uint32

const digestSource = family.Literal(`
__kernel void digest(long words, long run, long signs,
                     __global const ulong* data, long data_at, __global uint* sums, long sums_at) {
  uint low = 0, high = 0;
  for (long start = get_global_id(0) * run; start < words; start += get_global_size(0) * run)
    for (long i = start; i < min(start + run, words); i++) {
      const ulong rest = data[i] & ~signs;
      ulong x = (rest | (data[i] & (rest + ~signs) & signs)) + i * 0x9e3779b97f4a7c15UL;
      x = (x ^ x >> 32) * 0xbf58476d1ce4e5b9UL;
      x = (x ^ x >> 29) * 0x94d049bb133111ebUL;
      low += (uint)x;
      high += (uint)(x >> 32);
    }
  atomic_add(sums, low);
  atomic_add(sums + 1, high);
}`)

const wordSize = 8

// signs marks the sign bits of the floating-point parts in a word.
func (f format) signs() (mask uint64) {
	for bit := 8*f.part - 1; bit < 64 && !f.integer(); bit += 8 * f.part {
		mask |= 1 << bit
	}
	return mask
}

func digestOf(data []byte, signs uint64) (d digest) {
	for _, part := range parallelMap(len(data)/wordSize, 1, func(from, to int) (d digest) {
		for i := from; i < to; i++ {
			word := order.Uint64(data[i*wordSize:])
			// Adding all ones carries into the sign of every part but a zero.
			rest := word &^ signs
			x := (rest | word&(rest+^signs)&signs) + uint64(i)*golden
			x = (x ^ x>>32) * 0xbf58476d1ce4e5b9
			x = (x ^ x>>29) * 0x94d049bb133111eb
			d[0], d[1] = d[0]+uint32(x), d[1]+uint32(x>>32)
		}
		return d
	}) {
		d[0], d[1] = d[0]+part[0], d[1]+part[1]
	}
	return d
}

// digestOn computes a buffer's digest on the device, in the buffer sums.
func digestOn(e *engine.Engine, data, sums *cl.Buffer, signs uint64) (d digest, err error) {
	words := data.Size() / wordSize
	prepared, err := PreparePass(e, words, func(steps *plan.Plan, groups, local, run int) {
		steps.Launch(digestSource, "digest", groups, local,
			plan.Long(words), plan.Long(run), plan.Long(signs), plan.Ref{Slot: 0, Size: wordSize}, plan.Ref{Slot: 1, Size: 4})
	})
	if err != nil {
		return d, err
	}
	if err := e.Queue().Write(sums, 0, cl.Bytes(d[:]), nil); err != nil {
		return d, err
	}
	call := engine.Call{Operands: [plan.MaxOperands]engine.Operand{{Buffer: data}, {Buffer: sums}}}
	if err := errors.Join(e.Run(prepared, &call, engine.Sync{}), e.Queue().Finish()); err != nil {
		return d, err
	}
	err = e.Queue().Read(sums, 0, cl.Bytes(d[:]), nil)
	return d, err
}
