package cl_test

import (
	"os"
	"os/signal"
	"sync"
	"syscall"
	"testing"
	"time"

	"github.com/blastune/blastune/internal/cltest"
)

func TestGoKeepsItsSignalHandlers(t *testing.T) {
	if !cltest.InChild(t) {
		cltest.Rerun(t) // a new process, so that the driver starts after Notify
		return
	}
	received := make(chan os.Signal, 1)
	signal.Notify(received, syscall.SIGUSR1)
	q, k, x := fixture(t, 0)
	cltest.Check(t, q.Launch(k, four, affine(x, x, 1, 1), nil, nil))
	expect(t, q, x, []int32{2, 3, 4, 5})

	cltest.Check(t, syscall.Kill(os.Getpid(), syscall.SIGUSR1))
	select {
	case <-received:
	case <-time.After(5 * time.Second):
		t.Error("SIGUSR1 was lost")
	}
	var group sync.WaitGroup
	for range 8 {
		group.Go(func() {
			for range 100 {
				if !panics(nil) {
					t.Error("a nil dereference did not panic")
				}
			}
		})
	}
	group.Wait()
}

//go:noinline
func panics(p *int) (panicked bool) {
	defer func() { panicked = recover() != nil }()
	*p = 1
	return false
}
