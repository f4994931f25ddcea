package blas_test

import (
	"slices"
	"testing"
	"time"

	"github.com/blastune/blastune/blas"
	"github.com/blastune/blastune/cl"
	"github.com/blastune/blastune/internal/cltest"
)

func onBothQueues(t *testing.T, test func(*testing.T, *cl.Queue)) {
	t.Run("in order", func(t *testing.T) { test(t, cltest.Queue(t, cl.Profiling)) })
	t.Run("out of order", func(t *testing.T) { test(t, cltest.Queue(t, cl.Profiling|cl.OutOfOrder)) })
}

// liftSoon gives work that ignores a gate the time to run first.
func liftSoon(lift func()) { time.AfterFunc(50*time.Millisecond, lift) }

func TestCallsTakeEffectInCallOrder(t *testing.T) {
	onBothQueues(t, func(t *testing.T, q *cl.Queue) {
		h := openOn(t, q)
		const n = 1 << 20 // long enough for a dot of several passes
		ones := slices.Repeat([]float32{1}, n)
		x, y, sum := vec(t, h, ones...), vec(t, h, ones...), vec[float32](t, h, 0)
		for _, gated := range []bool{false, true} { // the first round compiles
			cltest.Check(t, x.Write(ones))
			cltest.Check(t, y.Write(ones))
			start, lift := gate(t, h)
			if !gated {
				lift()
			}
			var first, done cl.Event
			cltest.Check(t, blas.Axpy(h, 1, x, y, blas.WaitFor(nil, new(cl.Event), nil, start)))
			cltest.Check(t, blas.Axpy(h, 1, y, x))
			cltest.Check(t, blas.DotTo(h, x, y, sum, blas.Started(&first), blas.Done(&done)))
			if gated && must(done.Status()) == cl.Complete {
				t.Error("the last call ended before the first could start")
			}
			liftSoon(lift)
			expect(t, readVec(t, sum), 6*n)
			cltest.Check(t, done.Wait())
			if from, to := must(first.Times()).Start, must(done.Times()).End; to <= from {
				t.Errorf("the call ran from %v to %v", from, to)
			}
			check(first.Release())
			check(done.Release())
		}
	})
}

func TestCallsWithoutWorkKeepTheirEvents(t *testing.T) {
	onBothQueues(t, func(t *testing.T, q *cl.Queue) {
		h := openOn(t, q)
		start, lift := gate(t, h)
		none, done := vec[float32](t, h), cltest.Own(new(cl.Event), nil)(t)
		cltest.Check(t, blas.Axpy(h, 1, none, none, blas.WaitFor(start), blas.Done(done)))
		if must(done.Status()) == cl.Complete {
			t.Error("the event ended before its wait list")
		}
		lift()
		cltest.Check(t, done.Wait())
	})
}

func TestTransfersWaitForOtherHandles(t *testing.T) {
	onBothQueues(t, func(t *testing.T, q *cl.Queue) {
		owner, guest := openOn(t, cltest.QueueOn(t, q.Context(), 0, 0)), openOn(t, q)
		x, y := vec[float32](t, owner, 1, 2), vec[float32](t, owner, 0, 0)
		for _, transfer := range []func(){
			func() { expect(t, readVec(t, y), 1, 2) },
			func() { cltest.Check(t, x.Write([]float32{9, 9})); expect(t, readVec(t, y), 2, 4) },
		} {
			start, lift := gate(t, guest)
			cltest.Check(t, blas.Axpy(guest, 1, x, y, blas.WaitFor(start)))
			liftSoon(lift)
			transfer()
		}
	})
}
