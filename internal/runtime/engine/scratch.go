package engine

import (
	"errors"
	"fmt"

	"github.com/blastune/blastune/cl"
	"github.com/blastune/blastune/internal/kernel/plan"
)

// scratch holds the engine's own buffers. An engine's commands run one after
// another, so every plan can use the same memory. A buffer that grew would have to
// outlive its successor's birth, or make the call wait; instead there are three
// fixed sizes that add up to the limit, each allocated when first needed.
type scratch struct {
	context *cl.Context
	sizes   [3]int
	buffers [3]*cl.Buffer
	counter *cl.Buffer
}

func newScratch(context *cl.Context, limit, maxBuffer int) scratch {
	small, medium := min(limit/256, 1<<20), min(limit/16, 16<<20)
	return scratch{context: context, sizes: [3]int{small, medium, min(limit-small-medium, maxBuffer)}}
}

func (s *scratch) largest() int { return s.sizes[len(s.sizes)-1] }

// get returns a buffer of at least size bytes, which must not exceed largest.
func (s *scratch) get(size int) (*cl.Buffer, error) {
	i := 0
	for s.sizes[i] < size {
		i++
	}
	if s.buffers[i] == nil {
		b, err := s.context.NewBuffer(cl.ReadWrite, s.sizes[i])
		if err != nil {
			return nil, fmt.Errorf("allocating %d bytes of scratch memory (free device memory or lower the scratch limit): %w", s.sizes[i], err)
		}
		s.buffers[i] = b
	}
	return s.buffers[i], nil
}

// ownBuffers stand for plan.ScratchSlot and plan.CounterSlot. Those that a plan
// does not use may be nil.
type ownBuffers struct{ scratch, counter *cl.Buffer }

func (s *scratch) buffersFor(p *Prepared) (own ownBuffers, err error) {
	if p.counter && s.counter == nil {
		if s.counter, err = newCounter(s.context); err != nil {
			return own, err
		}
	}
	own.counter = s.counter
	if p.Scratch > 0 {
		own.scratch, err = s.get(p.Scratch)
	}
	return own, err
}

func newCounter(context *cl.Context) (*cl.Buffer, error) {
	return context.NewBufferFrom(cl.ReadWrite, make([]byte, 4*plan.Counters))
}

func (s *scratch) held() (bytes int) {
	for i, b := range s.buffers {
		if b != nil {
			bytes += s.sizes[i]
		}
	}
	return bytes
}

func (s *scratch) release() (err error) {
	for _, b := range append(s.buffers[:], s.counter) {
		if b != nil {
			err = errors.Join(err, b.Release())
		}
	}
	s.buffers, s.counter = [3]*cl.Buffer{}, nil
	return err
}
