package engine

import (
	"sync"
	"time"

	"github.com/blastune/blastune/cl"
)

// sideContext is a second context of a device, for compiling. NVIDIA's driver blocks every
// enqueue in a context for the 0.1 s or more that it assembles a program there. It keeps the
// machine code in a cache of its own, so a binary that was built in another context loads at once.
//
// A context takes device memory, so this one is released soon after its last compile.
type sideContext struct {
	mu      sync.Mutex
	context *cl.Context
	users   int
	idle    *time.Timer
}

// sideContextIdleTime spans the gaps between the first calls of an application.
const sideContextIdleTime = 2 * time.Second

// acquire lends the context until release is called. It gives nil if the driver has no second
// one to give, as on a device that is out of memory.
func (s *sideContext) acquire(device *cl.Device) *cl.Context {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.context == nil {
		s.context, _ = cl.NewContext(device)
	}
	if s.context != nil {
		s.users++
	}
	return s.context
}

func (s *sideContext) release() {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.users--
	if s.idle != nil {
		s.idle.Stop()
	}
	s.idle = time.AfterFunc(sideContextIdleTime, func() { _ = s.closeIfUnused() }) // nobody is left to tell
}

func (s *sideContext) closeIfUnused() error {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.users > 0 {
		return nil
	}
	context := s.context
	s.context = nil
	return context.Release()
}
