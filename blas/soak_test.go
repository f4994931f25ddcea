package blas_test

import (
	"errors"
	"fmt"
	"os"
	"runtime"
	"runtime/debug"
	"sync"
	"testing"

	"github.com/blastune/blastune/blas"
	"github.com/blastune/blastune/cl"
	"github.com/blastune/blastune/internal/cltest"
)

// soak gives the full count if BLASTUNE_TEST_FULL is set.
func soak(quick, full int) int {
	if os.Getenv("BLASTUNE_TEST_FULL") != "" {
		return full
	}
	return quick
}

// footprint gives the live Go heap and, on Linux, the resident memory with the driver's.
func footprint() (heap, resident int) {
	debug.FreeOSMemory()
	var stats runtime.MemStats
	runtime.ReadMemStats(&stats)
	if text, err := os.ReadFile("/proc/self/statm"); err == nil {
		must(fmt.Sscan(string(text), new(int), &resident))
	}
	return int(stats.HeapAlloc), resident * os.Getpagesize()
}

// staysFlat runs ten rounds, and compares memory after the second and the last.
func staysFlat(t *testing.T, round func()) {
	var heap, resident int
	for i := range 10 {
		if round(); i == 1 {
			heap, resident = footprint()
		}
	}
	heapAfter, residentAfter := footprint()
	t.Logf("heap from %d to %d KiB; resident from %d to %d KiB", heap>>10, heapAfter>>10, resident>>10, residentAfter>>10)
	if heapAfter > heap+1<<20 || residentAfter > resident+32<<20 {
		t.Error("memory grows")
	}
}

func TestManyGoroutinesShareAHandle(t *testing.T) {
	const goroutines, callsPerStep, stepsPerRead = 32, 3, 10
	reads := 1 + soak(20_000, 1_000_000)/(10*goroutines*callsPerStep*stepsPerRead)
	onBothQueues(t, func(t *testing.T, q *cl.Queue) {
		h := openOn(t, q)
		identity := mat[float32](t, h, 2, 2, 1, 0, 0, 1)
		work := func(id float32) error {
			m := must(blas.NewMatrix(h, 4, 2, []float32{id, 0, 0, 1, 0, 0, 0, 0}))
			defer m.Release()
			a, c := m.Slice(0, 2, 0, 2), m.Slice(2, 4, 0, 2)
			for read := range reads {
				for range stepsPerRead {
					err := errors.Join(blas.Gemm(h, 1, a, identity, 1, c),
						blas.Axpy(h, 1, a.Row(0), c.Row(0)), blas.Gemv(h, 1, identity, a.Row(0), 1, c.Row(0)))
					if err != nil {
						return err
					}
				}
				want := callsPerStep * stepsPerRead * float32(read+1) * id
				if got, err := blas.Dot(h, c.Row(0), identity.Row(0)); err != nil || got != want {
					return errors.Join(fmt.Errorf("goroutine %v: got %v, want %v", id, got, want), err)
				}
			}
			return nil
		}
		staysFlat(t, func() {
			var group sync.WaitGroup
			errs := make([]error, goroutines)
			for i := range errs {
				group.Go(func() { errs[i] = work(float32(i + 1)) })
			}
			group.Wait()
			cltest.Check(t, errors.Join(errs...))
		})
	})
}

// New contexts soon get the addresses of released ones.
func TestOpenAndCloseCycles(t *testing.T) {
	dir, addresses, cycles := t.TempDir(), map[uintptr]bool{}, 0
	staysFlat(t, func() {
		for range soak(20, 1000) / 10 {
			h := must(blas.Open(cltest.Index(t), blas.WithCacheDir(dir)))
			context := must(cl.AdoptContext(h.Context().Handle()))
			x := must(blas.NewVector(h, []float32{float32(cycles), 1}))
			expect(t, []float32{must(blas.Dot(h, x, x))}, float32(cycles*cycles+1))
			cltest.Check(t, errors.Join(x.Release(), h.Close()))
			// Every queue, buffer and program that is left holds a reference to the context.
			if !cltest.Eventually(func() bool { return must(context.RefCount()) == 1 }) {
				t.Fatalf("the context keeps %d references", must(context.RefCount()))
			}
			addresses[context.Handle()], cycles = true, cycles+1
			check(context.Release())
		}
	})
	t.Logf("%d contexts had %d addresses", cycles, len(addresses))
}

func TestCloseDuringCalls(t *testing.T) {
	h := open(t)
	x := vec[float32](t, h, 1, 2)
	must(blas.Dot(h, x, x))
	var group, started sync.WaitGroup
	for range 8 {
		started.Add(1)
		group.Go(func() {
			started.Done()
			for {
				if got, err := blas.Dot(h, x, x); err != nil || got != 5 {
					refused(t, err, blas.ErrReleased, "")
					return
				}
			}
		})
	}
	started.Wait()
	cltest.Check(t, h.Close())
	group.Wait()
}
