package worker

import (
	"encoding/binary"
	"errors"
	"fmt"
	"math/bits"
	"math/rand/v2"

	"github.com/blastune/blastune/cl"
	"github.com/blastune/blastune/internal/dtype"
	"github.com/blastune/blastune/internal/kernel/plan"
	"github.com/blastune/blastune/internal/runtime/engine"
	"github.com/blastune/blastune/internal/tuning/oracle"
	"github.com/blastune/blastune/internal/tuning/timing"
	"github.com/blastune/blastune/kernels"
)

// pool holds the operands that routines are timed on. It is filled once with random
// numbers, and a call is a view of it, so timing another shape costs no host work.
//
// To time with cold caches, each call takes the bytes after the last call's, and the
// pool is made so large that they have left the caches before their turn comes again:
//
//	| A B | A B | A B | ... | A B |   inputs
//	| C | C | C | ... | C |           outputs
type pool struct {
	engine *engine.Engine
	// room is the device memory that it should not exceed.
	room   int
	arenas map[arenaKind]*arena
}

// arenaKind parts the pool by element type, and keeps results from spoiling inputs.
type arenaKind struct {
	element *dtype.Type
	written bool
}

type arena struct {
	buffer *cl.Buffer
	// next is the byte at which the next operand starts.
	next int
}

// Operands start at multiples of pageSize, as separate allocations would.
const pageSize = 4096

func kindOf(o kernels.Operand) arenaKind {
	if o.Precision == "" { // an index
		return arenaKind{dtype.F32, true}
	}
	return arenaKind{dtype.Of(o.Precision).Real(), o.Access != kernels.Read}
}

// extent is the number of bytes that an operand takes in the pool.
func extent(o kernels.Operand, batch int) int {
	return (max(o.Rows*o.Cols*max(batch, 1)*o.Size, 1) + pageSize - 1) / pageSize * pageSize
}

// Mixable reports whether a routine can be repeated on any data, without restoring it.
// A triangular solve cannot: it needs a well-conditioned matrix.
func Mixable(d kernels.Device, p kernels.Problem) bool {
	total := 0
	for _, o := range p.Operands() {
		total += extent(o, p.Batch)
	}
	return !oracle.Compounds(p.Op) && total <= d.MaxBuffer
}

func (p *pool) suits(problem kernels.Problem) bool { return Mixable(p.engine.Device(), problem) }

// reserve makes the arenas large enough for each request and, up to the size that
// outgrows the caches, for all together. It calls growing before any slow work.
// Views from before are void if an arena grows.
func (p *pool) reserve(requests []plan.Request, cold bool, growing func()) error {
	largest, sum, total := map[arenaKind]int{}, map[arenaKind]int{}, 0
	for _, r := range requests {
		own := map[arenaKind]int{}
		for _, o := range r.Operands() {
			kind, bytes := kindOf(o), extent(o, r.Batch)
			own[kind], sum[kind], total = own[kind]+bytes, sum[kind]+bytes, total+bytes
			largest[kind] = max(largest[kind], own[kind])
		}
	}
	cycle := min(timing.ColdBytes(p.engine.Device()), p.room/2)
	if !cold {
		cycle = min(cycle, total)
	}
	for kind, bytes := range sum {
		// Each arena gets its share of the bytes of one cycle through the pool.
		size := max(largest[kind], int(float64(cycle)*(float64(bytes)/float64(total))))
		if a := p.arenas[kind]; a == nil || a.buffer.Size() < size {
			growing()
			if err := p.grow(kind, size, sum); err != nil {
				return fmt.Errorf("placing %d MiB of operands on the device (free its memory or use a smaller shape): %w", size>>20, err)
			}
		}
	}
	return nil
}

// grow replaces an arena. If the pool is then too large, it drops those not in use.
func (p *pool) grow(kind arenaKind, size int, inUse map[arenaKind]int) error {
	// Sizes go up in steps of an eighth of a power of two, so that an arena grows seldom.
	step := max(1<<bits.Len(uint(size))/8, noiseBytes)
	size = max(size, min((size+step-1)/step*step, p.engine.Device().MaxBuffer))
	held := size
	for k, a := range p.arenas {
		if k != kind {
			held += a.buffer.Size()
		}
	}
	for k, a := range p.arenas {
		if k == kind || held > p.room && inUse[k] == 0 {
			_ = a.buffer.Release() // an allocation that then fails is reported
			delete(p.arenas, k)
		}
	}
	q := p.engine.Queue()
	buffer, err := q.Context().NewBuffer(cl.ReadWrite, size)
	if err != nil {
		return err
	}
	filled := min(noiseBytes, size)
	err = q.Write(buffer, 0, noise(kind.element)[:filled], nil)
	for ; filled < size && err == nil; filled *= 2 {
		err = errors.Join(q.Copy(buffer, filled, buffer, 0, min(filled, size-filled), nil, nil), q.Finish())
	}
	if err != nil {
		return errors.Join(err, buffer.Release())
	}
	p.arenas[kind] = &arena{buffer: buffer}
	return nil
}

// noiseBytes are drawn on the host, and repeated on the device.
const noiseBytes = 256 << 10

// noise draws numbers that use their whole mantissa. Zeros or small integers draw less
// power, so a GPU would multiply them at a higher clock than it does real data.
func noise(t *dtype.Type) []byte {
	random, data := rand.New(rand.NewPCG(1, 1)), make([]byte, 0, noiseBytes)
	for len(data) < noiseBytes {
		bits := t.Encode((1 + random.Float64()) / 2 * float64(1-2*random.IntN(2)))
		switch t.Size {
		case 2:
			data = binary.NativeEndian.AppendUint16(data, uint16(bits))
		case 4:
			data = binary.NativeEndian.AppendUint32(data, uint32(bits))
		default:
			data = binary.NativeEndian.AppendUint64(data, bits)
		}
	}
	return data
}

// view gives a reserved request the next operands.
func (p *pool) view(r plan.Request) engine.Call {
	call := engine.Call{Problem: r.Problem, Scalars: oracle.RepeatableScalars(r.Problem)}
	for i, o := range r.Operands() {
		call.Operands[i] = engine.Operand{Size: o.Size, Stride: r.Layouts[i].Stride, BatchStride: r.Layouts[i].BatchStride}
	}
	p.advance(&call)
	return call
}

// advance moves a call's operands on.
func (p *pool) advance(call *engine.Call) {
	operands := call.Problem.Operands()
	// An arena wraps around before a call, not within one, so that no two of its operands overlap.
	for _, o := range operands {
		a, end := p.arenas[kindOf(o)], 0
		for _, other := range operands {
			if kindOf(other) == kindOf(o) {
				end += extent(other, call.Batch)
			}
		}
		if a.next+end > a.buffer.Size() {
			a.next = 0
		}
	}
	for i, o := range operands {
		a := p.arenas[kindOf(o)]
		call.Operands[i].Buffer, call.Operands[i].Offset = a.buffer, a.next/o.Size
		a.next += extent(o, call.Batch)
	}
}

// rewind makes the next view start at the beginning, so that warm timings share their bytes.
func (p *pool) rewind() {
	for _, a := range p.arenas {
		a.next = 0
	}
}
