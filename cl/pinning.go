package cl

import (
	"runtime"
	"slices"
	"sync"
	"sync/atomic"
	"time"
)

// reapInterval bounds how long memory stays pinned after its transfer, if the
// program does nothing more with the queue.
const reapInterval = 250 * time.Millisecond

// pinnedTransfer is Go memory that the driver uses until event ends.
type pinnedTransfer struct {
	pinner runtime.Pinner
	event  Event
}

// transfers lists a queue's transfers in flight. It polls, because waiting
// would take a thread each and would run commands on drivers that work lazily.
type transfers struct {
	mu      sync.Mutex
	pending []*pinnedTransfer
	armed   atomic.Bool // a timer is due, which also keeps pending reachable
}

func (t *transfers) add(p *pinnedTransfer) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.pending = append(t.pending, p)
	if !t.armed.Swap(true) {
		time.AfterFunc(reapInterval, t.tick)
	}
}

func (t *transfers) tick() {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.pending = slices.DeleteFunc(t.pending, (*pinnedTransfer).unpinIfEnded)
	if len(t.pending) > 0 {
		time.AfterFunc(reapInterval, t.tick)
	} else {
		t.armed.Store(false)
	}
}

// reap unpins the oldest transfers, up to the first that has not ended.
func (t *transfers) reap() {
	if !t.armed.Load() {
		return
	}
	t.mu.Lock()
	defer t.mu.Unlock()
	for len(t.pending) > 0 && t.pending[0].unpinIfEnded() {
		t.pending[0] = nil
		t.pending = t.pending[1:]
	}
}

func (p *pinnedTransfer) unpinIfEnded() bool {
	// An error here is the command's failure or the loss of its context; both end the transfer.
	if status, err := p.event.Status(); err == nil && status != Complete {
		return false
	}
	p.pinner.Unpin()
	_ = p.event.Release() // nobody waits for this outcome
	return true
}
