package team

import (
	"sync"
	"sync/atomic"
	"testing"
	"time"
)

func TestEachPartIsDoneOnceBeforeRunReturns(t *testing.T) {
	shared := New(4)
	var callers sync.WaitGroup
	for range 3 {
		callers.Go(func() {
			for parts := range 200 {
				counts := make([]int, parts)
				shared.Run(parts, func(part int) { counts[part]++ })
				for part, count := range counts {
					if count != 1 {
						t.Errorf("part %d of %d was done %d times", part, parts, count)
					}
				}
			}
		})
	}
	callers.Wait()
}

func TestHelpersTakePartAndEndWhenIdle(t *testing.T) {
	pair := New(2)
	var arrived atomic.Int32
	// Each part waits for the other, so the caller alone cannot do both. A helper that is
	// just ending misses a loop, which is why this has several tries.
	met := false
	for try := 0; try < 10 && !met; try++ {
		var alone atomic.Bool
		arrived.Store(0)
		pair.Run(2, func(int) {
			arrived.Add(1)
			if !eventually(func() bool { return arrived.Load() == 2 }) {
				alone.Store(true)
			}
		})
		met = !alone.Load()
	}
	if !met {
		t.Fatal("no helper took a part")
	}
	if !eventually(func() bool { return !pair.running[1].Load() }) {
		t.Error("the helper still polls")
	}
}

func eventually(holds func() bool) bool {
	for deadline := time.Now().Add(5 * time.Second); time.Now().Before(deadline); time.Sleep(time.Millisecond) {
		if holds() {
			return true
		}
	}
	return false
}
