// Package team shares short loops between the host's threads.
//
// Waking a thread takes longer than such a loop, which may last ten microseconds. So a team's
// helpers do not sleep between loops: they poll, and end when nothing has come for a while.
package team

import (
	"runtime"
	"sync/atomic"
	"time"
)

const (
	// idleTime is how long a helper polls in vain before it ends. It spans the time that a chunk
	// of a transfer spends on a slow bus.
	idleTime = time.Millisecond
	// busyTime is how long a thread polls before it lets other goroutines run in between. To do
	// that sooner would often make it late for a loop, or move it away from its caches.
	busyTime = 100 * time.Microsecond
)

// Team is the caller of [Team.Run] and its helpers. It is safe from many goroutines, and holds
// nothing that needs releasing.
type Team struct {
	current atomic.Pointer[loop]
	// running has a flag for each member. Member 0 is the caller.
	running []atomic.Bool
}

// New gives a team of so many threads, with the caller's.
func New(threads int) *Team { return &Team{running: make([]atomic.Bool, max(threads, 1))} }

// Threads is the size of a team on this host. It leaves some cores to the driver, and stops
// where more would not raise the memory's throughput.
func Threads() int {
	const most = 12
	return min(runtime.GOMAXPROCS(0)*3/4, most)
}

// Awake reports whether helpers are still polling after a recent loop, so that the next starts at once.
func (t *Team) Awake() bool { return len(t.running) > 1 && t.running[1].Load() }

// A loop is one call of Run.
type loop struct {
	do func(part int)
	// shares has a range of parts for each member. Loops of a like length so give a member
	// the same data again, which it finds in its own caches.
	shares []share
	_      cacheLinePad
	left   atomic.Int64
}

type share struct {
	next atomic.Int64
	end  int64
	_    cacheLinePad
}

type cacheLinePad [64]byte

// Run calls do for each part from 0 to parts-1, in any order, and waits for all. While
// the team works for another goroutine, the caller does all parts itself. do must not panic.
func (t *Team) Run(parts int, do func(part int)) {
	members := min(len(t.running), parts)
	l := &loop{do: do, shares: make([]share, members)}
	l.left.Store(int64(parts))
	for i := range l.shares {
		l.shares[i].next.Store(int64(parts * i / members))
		l.shares[i].end = int64(parts * (i + 1) / members)
	}
	if members > 1 && t.current.CompareAndSwap(nil, l) {
		defer t.current.Store(nil)
		for member := 1; member < members; member++ {
			if !t.running[member].Load() && !t.running[member].Swap(true) {
				go t.help(member)
			}
		}
	}
	l.work(0)
	for since, done := time.Now(), false; !done; {
		done = poll(since, func() bool { return l.left.Load() == 0 })
	}
}

func (t *Team) help(member int) {
	defer t.running[member].Store(false)
	var l, last *loop
	isNew := func() bool {
		l = t.current.Load()
		return l != nil && l != last && member < len(l.shares)
	}
	for since := time.Now(); time.Since(since) < idleTime; {
		if poll(since, isNew) {
			l.work(member)
			last, since = l, time.Now()
		}
	}
}

// poll tries a condition for a few microseconds, as part of a wait that began at since.
func poll(since time.Time, holds func() bool) bool {
	const tries = 2048
	for range tries {
		if holds() {
			return true
		}
	}
	if time.Since(since) > busyTime {
		runtime.Gosched()
	}
	return false
}

// work does a member's own share, and then what is left of the others'.
func (l *loop) work(member int) {
	for i := range l.shares {
		s, done := &l.shares[(member+i)%len(l.shares)], int64(0)
		for s.next.Load() < s.end {
			if part := s.next.Add(1) - 1; part < s.end {
				l.do(int(part))
				done++
			}
		}
		if done > 0 {
			l.left.Add(-done)
		}
	}
}
