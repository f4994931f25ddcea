package engine

import (
	"errors"
	"fmt"

	"github.com/blastune/blastune/cl"
	"github.com/blastune/blastune/internal/kernel/plan"
)

// scratch holds the engine's own buffers. An engine's commands run one after
// another, so every plan can use the same memory.
//
// There is one scratch buffer, whose size is the limit halved as often as the largest
// plan so far allows. When it must grow, the old one is released first, and the driver
// frees it once the commands that use it have ended. All the smaller sizes together are
// less than the limit, so only a plan that needs over half of the limit can pass it
// meanwhile.
type scratch struct {
	context *cl.Context
	limit   int
	buffer  *cl.Buffer
	counter *cl.Buffer
}

// smallestScratch spares small plans a series of allocations.
const smallestScratch = 64 << 10

// sizeClass is the size of the buffer for a plan that needs size bytes, up to the limit.
func (s *scratch) sizeClass(size int) int {
	class := s.limit
	for class/2 >= max(size, smallestScratch) {
		class /= 2
	}
	return class
}

// grow makes the buffer at least size bytes long.
func (s *scratch) grow(size int) error {
	smaller := s.buffer
	s.buffer = nil
	if err := smaller.Release(); err != nil {
		return err
	}
	class := s.sizeClass(size)
	larger, err := s.context.NewBuffer(cl.ReadWrite, class)
	if err != nil {
		return fmt.Errorf("allocating %d bytes of scratch memory (free device memory or lower the scratch limit): %w", class, err)
	}
	s.buffer = larger
	return nil
}

// ownBuffers stand for plan.ScratchSlot and plan.CounterSlot. Those that a plan
// does not use may be nil.
type ownBuffers struct{ scratch, counter *cl.Buffer }

func (s *scratch) buffersFor(p *Prepared) (_ ownBuffers, err error) {
	if p.counter && s.counter == nil {
		s.counter, err = newCounter(s.context)
	}
	if err == nil && p.Scratch > s.held() {
		err = s.grow(p.Scratch)
	}
	return ownBuffers{scratch: s.buffer, counter: s.counter}, err
}

func newCounter(context *cl.Context) (*cl.Buffer, error) {
	return context.NewBufferFrom(cl.ReadWrite, make([]byte, 4*plan.Counters))
}

func (s *scratch) held() int {
	if s.buffer == nil {
		return 0
	}
	return s.buffer.Size()
}

func (s *scratch) release() error {
	err := errors.Join(s.buffer.Release(), s.counter.Release())
	s.buffer, s.counter = nil, nil
	return err
}
