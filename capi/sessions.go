package main

import (
	"errors"
	"maps"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/blastune/blastune/blas"
	"github.com/blastune/blastune/cl"
)

// session is what the library keeps for one queue. Its handle retains the queue, so no
// other queue can get that address while the session exists.
type session struct {
	queue uintptr
	// handle opens the handle when it is first called. Until then it blocks only the calls on this queue.
	handle func() (*blas.Handle, error)
	opened atomic.Bool
	// inUse is shared by the calls in progress. It is locked only by whoever takes the
	// session out of the table, so a call never waits for it.
	inUse sync.RWMutex
	// configured sessions have settings that a new one would lack, so they are never released as idle.
	configured bool
	// lastCall is the table's count of calls at the session's latest one.
	lastCall uint64
	wrappers wrapperCache
}

// leave ends a call that [sessionTable.enter] began.
func (s *session) leave() { s.inUse.RUnlock() }

// drain waits for the calls in progress on a session that has left the table.
func (s *session) drain() {
	s.inUse.Lock()
	defer s.inUse.Unlock()
}

// close waits for the calls in progress and for the queue, and releases the handle.
func (s *session) close() error {
	s.drain()
	h, err := s.handle()
	if err != nil {
		return nil // it never opened, as its first call has reported
	}
	return h.Close()
}

// fence orders a queue's later commands after those so far. A handle does that for its
// own calls, so this is needed only between two handles on an out-of-order queue.
func fence(queue *cl.Queue) error {
	if queue.Properties()&cl.OutOfOrder == 0 {
		return nil
	}
	return queue.Barrier(nil, nil)
}

// sessionTable holds the session of each queue.
type sessionTable struct {
	mu      sync.Mutex
	byQueue map[uintptr]*session
	calls   uint64

	releasesIdle atomic.Bool
	// releasing counts the idle sessions that are being closed in the background.
	releasing atomic.Int64
}

var sessions = sessionTable{byQueue: map[uintptr]*session{}}

// enter begins a call on a queue. After success, the caller must call the session's leave.
func (t *sessionTable) enter(queue uintptr) (*session, *blas.Handle, error) {
	t.mu.Lock()
	s, known := t.byQueue[queue]
	if !known {
		s = &session{queue: queue, handle: sync.OnceValues(func() (*blas.Handle, error) { return open(queue) })}
		t.byQueue[queue] = s
	}
	t.calls++
	s.lastCall = t.calls
	s.inUse.RLock()
	t.mu.Unlock()

	h, err := s.handle()
	if err != nil {
		s.leave()
		t.forget(s)
		return nil, nil, err
	}
	if !known {
		s.opened.Store(true)
		// The new handle is open by now, so the programs that it shares with idle ones survive them.
		t.releaseIdle()
	}
	return s, h, nil
}

func (t *sessionTable) forget(s *session) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.byQueue[s.queue] == s {
		delete(t.byQueue, s.queue)
	}
}

// replace gives a queue a configured handle. Calls in progress end on the previous one,
// and new calls wait until they have, so that all take effect in order.
func (t *sessionTable) replace(queue uintptr, h *blas.Handle) error {
	var fenceErr error
	t.mu.Lock()
	previous := t.byQueue[queue]
	next := &session{queue: queue, configured: true, handle: sync.OnceValues(func() (*blas.Handle, error) {
		if previous != nil {
			_, _ = previous.handle() // it may itself be waiting for the session before it
			previous.drain()
			fenceErr = fence(h.Queue())
		}
		return h, nil
	})}
	t.byQueue[queue] = next
	t.mu.Unlock()

	if _, err := next.handle(); err != nil || previous == nil {
		return err
	}
	return errors.Join(fenceErr, previous.close())
}

// remove takes a queue's session out of the table, or all sessions for the queue 0.
func (t *sessionTable) remove(queue uintptr) (removed []*session) {
	t.mu.Lock()
	defer t.mu.Unlock()
	for _, s := range t.byQueue {
		if queue == 0 || s.queue == queue {
			removed = append(removed, s)
			delete(t.byQueue, s.queue)
		}
	}
	return removed
}

func (t *sessionTable) all() []*session {
	t.mu.Lock()
	defer t.mu.Unlock()
	return slices.Collect(maps.Values(t.byQueue))
}

// awaitReleases waits until no session is being closed in the background, or for patience.
func (t *sessionTable) awaitReleases(patience time.Duration) {
	for deadline := time.Now().Add(patience); t.releasing.Load() > 0 && time.Now().Before(deadline); {
		time.Sleep(time.Millisecond)
	}
}
