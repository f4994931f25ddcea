package blas_test

import (
	"errors"
	"slices"
	"testing"

	"github.com/blastune/blastune/blas"
	"github.com/blastune/blastune/cl"
	"github.com/blastune/blastune/internal/cltest"
)

func TestRecordAndReplay(t *testing.T) {
	onBothQueues(t, func(t *testing.T, q *cl.Queue) {
		h, add := openOn(t, q), cltest.Kernel(t, q.Context(), ownSource, "add")
		const n = 1 << 20 // long enough for a dot that uses scratch memory
		x, total := vec(t, h, slices.Repeat([]float32{1}, n)...), vec[float32](t, h, 0)
		var lent *blas.Handle
		var dot blas.Choice
		recording := cltest.Own(blas.Record(h, func(r *blas.Handle) error {
			lent = r
			sum := must(blas.MakeVector[float32](r, 1))
			defer sum.Release()
			return errors.Join(
				blas.DotTo(r, x, x, sum, blas.ServedBy(&dot)),
				blas.Launch(r, add, cl.Range1D(1, 1), []blas.Arg{sum.Arg(), blas.Value[float32](3)}),
				blas.Axpy(r, 2, sum, total),
			)
		}))(t)
		if dot.Scratch == 0 || h.ScratchHeld() != 0 {
			t.Errorf("the dot uses %d bytes of scratch memory, and the handle holds %d", dot.Scratch, h.ScratchHeld())
		}
		way, reason := recording.Way()
		t.Log(way, reason)
		if native := q.Device().CommandBuffers().Native; (way == cl.ByDriver) == (reason != "") ||
			q.Properties()&cl.OutOfOrder == 0 && native != (way == cl.ByDriver) {
			t.Errorf("replay goes by %v (%s), with native support %v", way, reason, native)
		}
		expect(t, readVec(t, total), 0)

		start, lift := gate(t, h)
		first, done := cltest.Own(new(cl.Event), nil)(t), cltest.Own(new(cl.Event), nil)(t)
		cltest.Check(t, recording.Replay(blas.WaitFor(start)))
		cltest.Check(t, blas.Axpy(h, 1, total, total))
		cltest.Check(t, recording.Replay(blas.Started(first), blas.Done(done)))
		liftSoon(lift)
		expect(t, readVec(t, total), 6*(n+3))
		cltest.Check(t, errors.Join(first.Wait(), done.Wait()))

		// A replay sees the buffers' present contents, and keeps released ones alive.
		cltest.Check(t, errors.Join(x.Write(make([]float32, n)), x.Release(), total.Write([]float32{1}), recording.Replay()))
		expect(t, readVec(t, total), 7)
		refused(t, blas.Axpy(lent, 1, total, total), blas.ErrReleased, "the recording has ended")
		cltest.Check(t, errors.Join(recording.Replay(), recording.Release()))
		expect(t, readVec(t, total), 13)
		refused(t, recording.Replay(), blas.ErrReleased, "replay")
	})
}

func TestWhatCannotBeRecorded(t *testing.T) {
	h := open(t)
	x := vec[float32](t, h, 1)
	for _, calls := range []func(*blas.Handle) error{
		func(r *blas.Handle) error { return errOf(blas.Dot(r, x, x)) },
		func(r *blas.Handle) error { return blas.Axpy(r, 1, x, x, blas.Done(new(cl.Event))) },
		func(r *blas.Handle) error { return errOf(blas.Record(r, nil)) },
		(*blas.Handle).Finish, (*blas.Handle).Close,
	} {
		refused(t, errOf(blas.Record(h, calls)), blas.ErrArgument, "a handle that records")
	}
	empty := cltest.Own(blas.Record(h, func(*blas.Handle) error { return nil }))(t)
	cltest.Check(t, errors.Join(empty.Replay(), h.Close()))
	refused(t, empty.Replay(), blas.ErrReleased, "handle")
}

func TestRecordOnTwoQueuesAndRemap(t *testing.T) {
	context := cltest.Context(t)
	var queues [4]*cl.Queue
	for i := range queues {
		queues[i] = cltest.QueueOn(t, context, 0, 0)
	}
	first, second := openOn(t, queues[0]), openOn(t, queues[1])
	x, y := vec[float32](t, first, 1, 2), vec[float32](t, first, 0, 0)
	buffer := cltest.Own(cl.NewCommandBuffer(0, queues[:2]...))(t)
	point := must(blas.RecordInto(buffer, first, func(r *blas.Handle) error { return blas.Axpy(r, 2, x, y) }))
	must(blas.RecordInto(buffer, second, func(r *blas.Handle) error { return blas.Axpy(r, 1, y, x) }, point))
	cltest.Check(t, buffer.Finalize())
	remapped := cltest.Own(buffer.Remap(queues[2:]...))(t)
	for _, b := range []*cl.CommandBuffer{buffer, remapped} {
		done := cltest.Own(new(cl.Event), nil)(t)
		cltest.Check(t, errors.Join(b.Enqueue(nil, done), done.Wait()))
		if way, reason := b.Way(); (way != cl.ByEnqueues) != queues[0].Device().CommandBuffers().MultipleQueues {
			t.Errorf("replay goes by %v (%s)", way, reason)
		}
	}
	expect(t, readVec(t, x), 11, 22)
	expect(t, readVec(t, y), 8, 16)
}
