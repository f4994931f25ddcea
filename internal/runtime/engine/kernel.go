package engine

import (
	"github.com/blastune/blastune/cl"
	"github.com/blastune/blastune/internal/kernel/plan"
)

// Kernel lends a kernel whose arguments no plan can describe, for
// [Engine.Enqueue]. It is compiled, cached and checked like those of a plan.
func (e *Engine) Kernel(source plan.Source, name string, groupSize int) (*cl.Kernel, error) {
	e.mu.Lock()
	defer e.mu.Unlock()
	if e.closed {
		return nil, ErrClosed
	}
	p, err := e.programOf(source)
	if err != nil {
		return nil, err
	}
	return e.kernelOf(p, name, groupSize)
}
