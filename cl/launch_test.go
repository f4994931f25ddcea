package cl_test

import (
	"errors"
	"sync"
	"testing"

	"github.com/blastune/blastune/cl"
	"github.com/blastune/blastune/internal/cltest"
)

func TestArgumentKinds(t *testing.T) {
	q := cltest.Queue(t, 0)
	k := cltest.Kernel(t, q.Context(), source, "kinds")
	out := cltest.Buffer(t, q.Context(), make([]float32, 4))
	args := []cl.Arg{
		cl.BufferArg(out), cl.BufferArg(nil), cl.LocalArg(8), cl.ScalarArg(complex64(1 + 20i)),
		cl.RawArg(cl.Bytes([]float32{7: 300})), cl.RawArg([]byte{5}),
	}
	cltest.Check(t, q.Launch(k, cl.Range{Dims: 2, Global: [3]int{2, 2}, Local: [3]int{2, 1}}, args, nil, nil))
	expect(t, q, out, []float32{325, 325, 326, 326})
}

// A driver may resolve a cl_mem when it is set, and a borrowed one's address may since have gone to another buffer.
func TestABorrowedBufferIsSetAtEveryLaunch(t *testing.T) {
	q, k, x := fixture(t, 0)
	y, stale := cltest.Buffer(t, q.Context(), make([]int32, 4)), cltest.Buffer(t, q.Context(), make([]int32, 4))
	borrowed := q.Context().BorrowBuffer(y.Handle(), cl.BufferInfo{Size: y.Size()})
	cltest.Check(t, q.Launch(k, four, affine(borrowed, x, 1, 0), nil, nil))
	cltest.Check(t, cl.SetBufferUnseen(k, 0, stale))
	cltest.Check(t, q.Launch(k, four, affine(borrowed, x, 2, 0), nil, nil))
	expect(t, q, y, []int32{2, 4, 6, 8})
}

func TestOneEventChainsAnOutOfOrderQueue(t *testing.T) {
	q, k, x := fixture(t, cl.OutOfOrder)
	var last cl.Event
	defer last.Release()
	want := []int32{1, 2, 3, 4}
	for step := range int32(100) {
		cltest.Check(t, q.Launch(k, four, affine(x, x, 3, step), []*cl.Event{&last}, &last))
		for i := range want {
			want[i] = 3*want[i] + step
		}
	}
	expect(t, q, x, want)
}

func TestGoroutinesShareOneKernel(t *testing.T) {
	q, k, x := fixture(t, 0)
	var group sync.WaitGroup
	for id := range int32(16) {
		y := cltest.Buffer(t, q.Context(), make([]int32, 4))
		group.Go(func() {
			got := make([]int32, 4)
			for step := range int32(20) {
				err := errors.Join(q.Launch(k, four, affine(y, x, id, step), nil, nil), q.Read(y, 0, cl.Bytes(got), nil))
				if err != nil || got[3] != 4*id+step {
					t.Errorf("goroutine %d, step %d: got %v, error %v", id, step, got, err)
				}
			}
		})
	}
	group.Wait()
}

func TestArgumentsStaySet(t *testing.T) {
	q, k, x := fixture(t, 0)
	cltest.Check(t, q.Launch(k, four, affine(x, x, 2, 0), nil, nil))
	cltest.Check(t, k.SetArg(3, cl.ScalarArg(int32(5))))
	cltest.Check(t, q.Launch(k, four, nil, nil, nil))
	cltest.Check(t, q.Launch(k, cl.Range1D(0, 0), nil, nil, nil))
	expect(t, q, x, []int32{9, 13, 17, 21})
}

func TestBadLaunchesEnqueueNothing(t *testing.T) {
	q, k, x := fixture(t, 0)
	_, foreignKernel, foreign := fixture(t, 0)
	gone := cltest.Buffer(t, q.Context(), []int32{0, 0, 0, 0})
	cltest.Check(t, k.SetArg(1, cl.BufferArg(gone)))
	cltest.Check(t, gone.Release())
	foreignEvent := cltest.Own(foreign.Context().NewUserEvent())(t)
	cltest.Check(t, foreignEvent.Signal(0))
	args := affine(x, x, 2, 2)
	expectRefusals(t, map[string]refusal{
		"released buffer, set earlier": {q.Launch(k, four, args[:1], nil, nil), cl.ErrReleased},
		"released buffer":              {q.Launch(k, four, affine(x, gone, 2, 2), nil, nil), cl.ErrReleased},
		"foreign buffer":               {q.Launch(k, four, affine(x, foreign, 2, 2), nil, nil), cl.ErrWrongContext},
		"foreign kernel":               {q.Launch(foreignKernel, four, args, nil, nil), cl.ErrWrongContext},
		"foreign event":                {q.Launch(k, four, args, []*cl.Event{foreignEvent}, nil), cl.ErrWrongContext},
		"nil kernel":                   {q.Launch(nil, four, args, nil, nil), cl.ErrInvalidKernel},
		"too many arguments":           {q.Launch(k, four, append(args, args[3]), nil, nil), cl.ErrInvalidArgIndex},
		"no dimension":                 {q.Launch(k, cl.Range{}, args, nil, nil), cl.ErrInvalidValue},
		"negative size":                {q.Launch(k, cl.Range1D(-4, 1), args, nil, nil), cl.ErrInvalidValue},
	})
	expect(t, q, x, []int32{1, 2, 3, 4})
}

func TestEventsTimeAProfilingQueue(t *testing.T) {
	q, k, x := fixture(t, cl.Profiling)
	var done cl.Event
	defer done.Release()
	cltest.Check(t, q.Launch(k, four, affine(x, x, 1, 1), nil, &done))
	cltest.Check(t, done.Wait())
	times, err := done.Times()
	if err != nil || times.Queued <= 0 || times.Start < times.Submitted || times.End < times.Start {
		t.Errorf("times %+v, error %v", times, err)
	}
	plain := cltest.QueueOn(t, q.Context(), 0, 0)
	cltest.Check(t, plain.Launch(k, four, nil, nil, &done))
	cltest.Check(t, done.Wait())
	expectRefusals(t, map[string]refusal{"no profiling": {failure(done.Times()), cl.ErrNoProfiling}})
}
