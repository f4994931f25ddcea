package main

import (
	"cmp"
	"slices"
)

// A reference count does not always show that the application is done with a queue: on
// some drivers events and buffers hold references too. So what idle queues keep is also bounded.
const (
	maxIdleQueues  = 64
	maxIdleScratch = 512 << 20
)

// releaseIdle gives up the queues that only the library still holds, and past the bounds
// those that were used longest ago. It waits for nothing. A later call on such a queue
// opens it again. blastune_release_idle_queues turns it on.
func (t *sessionTable) releaseIdle() {
	if !t.releasesIdle.Load() {
		return
	}
	t.mu.Lock()
	defer t.mu.Unlock()
	var idle []*session
	for _, s := range t.byQueue {
		if !s.configured && s.opened.Load() && s.inUse.TryLock() {
			idle = append(idle, s)
		}
	}
	slices.SortFunc(idle, func(a, b *session) int { return cmp.Compare(b.lastCall, a.lastCall) })
	kept, scratch := 0, 0
	for _, s := range idle {
		s.inUse.Unlock() // no call can begin while t.mu is held
		h, _ := s.handle()
		references, err := h.Queue().RefCount()
		abandoned := err == nil && references == 1
		if !abandoned && kept < maxIdleQueues && scratch+h.ScratchHeld() <= maxIdleScratch || fence(h.Queue()) != nil {
			kept, scratch = kept+1, scratch+h.ScratchHeld()
			continue
		}
		delete(t.byQueue, s.queue)
		t.releasing.Add(1)
		go func() {
			defer t.releasing.Add(-1)
			_ = s.close() // no call is left to hear of an error
		}()
	}
}
