package cl_test

import (
	"errors"
	"testing"
	"time"

	"github.com/blastune/blastune/cl"
	"github.com/blastune/blastune/internal/cltest"
)

func TestOneQueueForEveryDevice(t *testing.T) {
	first, _ := twoQueues(t, 0)
	c := first.Context()
	queues, err := c.NewQueues(cl.Profiling)
	if err != nil || len(queues) != len(c.Devices()) {
		t.Fatalf("%d queues for %d devices, error %v", len(queues), len(c.Devices()), err)
	}
	for i, q := range queues {
		if q.Device() != c.Devices()[i] || q.Properties() != cl.Profiling || !q.Context().Same(c) {
			t.Errorf("queue %d is on %s with properties %d", i, q.Device(), q.Properties())
		}
		cltest.Check(t, q.Release())
	}
	expectRefusals(t, map[string]refusal{
		"index past the end": {failure(c.NewQueueAt(len(queues), 0)), cl.ErrNoDevice},
		"nil device":         {failure(c.NewQueue(nil, 0)), cl.ErrInvalidDevice},
		"released queue":     {queues[0].Flush(), cl.ErrReleased},
		"no device":          {failure(cl.NewContext()), cl.ErrInvalidValue},
	})
}

// gate returns a user event and a function that checks that done is held back
// by it, opens it and waits for done.
func gate(t *testing.T, q *cl.Queue) (wait []*cl.Event, open func(done *cl.Event)) {
	t.Helper()
	e := cltest.Own(q.Context().NewUserEvent())(t)
	// A driver may block in a call behind the gate, and a failed test never opens it.
	watchdog := time.AfterFunc(5*time.Second, func() { _ = e.Signal(0) })
	t.Cleanup(func() { _ = e.Signal(0) })
	return []*cl.Event{e}, func(done *cl.Event) {
		t.Helper()
		cltest.Check(t, q.Flush())
		time.Sleep(5 * time.Millisecond)
		switch {
		case watchdog.Stop():
			if status, err := done.Status(); status == cl.Complete {
				t.Errorf("the command ended before its wait list did (error %v)", err)
			}
			cltest.Check(t, e.Signal(0))
		case q.Device().Info().Platform == "Portable Computing Language":
			t.Error("a call blocked behind the gate, so its order was not checked")
		default:
			t.Skip("this driver blocks in a call behind a user event, so the order cannot be checked")
		}
		cltest.Check(t, done.Wait())
	}
}

func TestBarrierHoldsBackLaterCommands(t *testing.T) {
	q, k, x := fixture(t, cl.OutOfOrder)
	cltest.Check(t, errors.Join(q.Launch(k, four, affine(x, x, 1, 0), nil, nil), q.Finish()))
	wait, open := gate(t, q)
	var barrier, launch cl.Event
	defer barrier.Release()
	defer launch.Release()
	cltest.Check(t, q.Barrier(wait, &barrier))
	cltest.Check(t, q.Launch(k, four, affine(x, x, 2, 0), nil, &launch))
	open(&launch)
	if status, err := barrier.Status(); status != cl.Complete || err != nil {
		t.Errorf("the barrier is at stage %d, error %v", status, err)
	}
	expect(t, q, x, []int32{2, 4, 6, 8})
}

func TestMarkerWaitsForEarlierCommands(t *testing.T) {
	q, _, x := fixture(t, cl.OutOfOrder)
	wait, open := gate(t, q)
	var done cl.Event
	defer done.Release()
	cltest.Check(t, q.Fill(x, 0, 16, []byte{0}, wait, nil))
	cltest.Check(t, q.Marker(nil, &done))
	open(&done)
	expect(t, q, x, []int32{0, 0, 0, 0})
}

func TestFailedEventReportsItsStatus(t *testing.T) {
	e := cltest.Own(cltest.Context(t).NewUserEvent())(t)
	cltest.Check(t, e.Signal(cl.ErrOutOfResources))
	expectRefusals(t, map[string]refusal{
		"wait":        {e.Wait(), cl.ErrOutOfResources},
		"status":      {failure(e.Status()), cl.ErrOutOfResources},
		"empty event": {new(cl.Event).Wait(), nil},
	})
}

// Only a driver that holds commands back until a flush, such as rusticl, can fail this.
func TestWaitingForAnotherQueueFlushesIt(t *testing.T) {
	first := cltest.Queue(t, 0)
	second, b := cltest.QueueOn(t, first.Context(), 0, 0), cltest.Buffer(t, first.Context(), []int32{0})
	for _, adopt := range []bool{false, true} {
		filled, seen := cltest.Own(new(cl.Event), nil)(t), cltest.Own(new(cl.Event), nil)(t)
		cltest.Check(t, first.Fill(b, 0, 4, []byte{1}, nil, filled))
		if adopt {
			filled = cltest.Own(cl.AdoptEvent(filled.Handle()))(t)
		}
		cltest.Check(t, second.Marker([]*cl.Event{filled}, seen))
		cltest.Check(t, second.Flush())
		if !cltest.Eventually(func() bool { status, err := seen.Status(); return err == nil && status == cl.Complete }) {
			t.Errorf("the second queue still waits (adopted event: %v)", adopt)
		}
		cltest.Check(t, first.Finish())
	}
}
