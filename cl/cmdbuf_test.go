package cl_test

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/blastune/blastune/cl"
	"github.com/blastune/blastune/internal/cltest"
)

// everyWay runs a test with the driver's command buffers and without, on both kinds of queue.
func everyWay(t *testing.T, test func(*testing.T, cl.CommandBufferFlags, cl.QueueProperties)) {
	for way, flags := range map[string]cl.CommandBufferFlags{"plain": 0, "mutable": cl.Mutable, "emulated": cl.Emulated} {
		for order, properties := range map[string]cl.QueueProperties{"in order": 0, "out of order": cl.OutOfOrder} {
			t.Run(way+", "+order, func(t *testing.T) { test(t, flags, properties) })
		}
	}
}

func point(p cl.SyncPoint, err error) func(*testing.T) cl.SyncPoint {
	return func(t *testing.T) cl.SyncPoint {
		t.Helper()
		cltest.Check(t, err)
		return p
	}
}

func expectWay(t *testing.T, b *cl.CommandBuffer, want cl.Way) {
	t.Helper()
	way, reason := b.Way()
	if way != want || (reason == "") == (way == cl.ByEnqueues) || (b.Handle() == 0) != (way == cl.ByEnqueues) {
		t.Errorf("replay goes by %v (reason %q, handle %#x), want %v", way, reason, b.Handle(), want)
	}
}

// nativeIf returns the way of a buffer whose needs the driver meets or does not.
func nativeIf(supported bool, flags cl.CommandBufferFlags) cl.Way {
	if supported && flags&cl.Emulated == 0 {
		return cl.ByDriver
	}
	return cl.ByEnqueues
}

// replay enqueues b twice, without waiting in between.
func replay(t *testing.T, b *cl.CommandBuffer) {
	t.Helper()
	var done cl.Event
	cltest.Check(t, errors.Join(b.Enqueue(nil, nil), b.Enqueue(nil, &done), done.Wait(), done.Release()))
}

// The other tests expect what the driver claims; this one checks that the claims are read.
func TestSupportOfKnownDrivers(t *testing.T) {
	d := cltest.Device(t)
	s, info := d.CommandBuffers(), d.Info()
	t.Logf("%s, driver %s: %+v", d, info.Driver, s)
	if s.Native && !info.HasExtension("cl_khr_command_buffer") {
		t.Error("native without the extension")
	}
	if info.Platform != "Portable Computing Language" {
		return
	}
	if n := len(d.Platform().Devices()); n != 2 {
		t.Errorf("PoCL has %d devices, want 2", n)
	}
	got := fmt.Sprint(s.Revision, s.MultiDevice, s.Native, s.MultipleQueues, s.RemapQueues, s.AutomaticRemap, s.MutableRange)
	for driver, want := range map[string]string{
		"3.1": "0.9.0 none true false false false false",
		"7.1": "0.9.6 0.9.1 true true true true true",
	} {
		if strings.HasPrefix(info.Driver, driver) && got != want {
			t.Errorf("support is %s, want %s", got, want)
		}
	}
}

func TestReplayKeepsOrderAndArguments(t *testing.T) {
	everyWay(t, func(t *testing.T, flags cl.CommandBufferFlags, properties cl.QueueProperties) {
		q, k, x := fixture(t, properties)
		y := cltest.Buffer(t, q.Context(), make([]int32, 4))
		cltest.SameReferences(t, k, x, y)
		b := cltest.Own(cl.NewCommandBuffer(flags, q))(t)
		p := point(b.Launch(q, k, four, affine(y, x, 2, 0)))(t)
		p = point(b.Launch(nil, k, cl.Range1D(0, 0), affine(y, x, 0, 0), p))(t)
		p = point(b.Launch(q, k, four, affine(y, y, 3, 1), p, 0))(t)
		point(b.Fill(q, y, 12, 4, cl.Bytes([]int32{-1}), p))(t)
		point(b.Barrier(q))(t)
		point(b.Copy(q, x, 0, y, 0, 16))(t)
		cltest.Check(t, b.Finalize())
		if properties == 0 {
			expectWay(t, b, nativeIf(q.Device().CommandBuffers().Native, flags))
		}
		replay(t, b)
		replay(t, b)
		expect(t, q, x, []int32{1555, 2851, 4147, -1}) // four times x = 6x + 1
	})
}

func TestReplayWaitsAndOutlivesWhatItUses(t *testing.T) {
	everyWay(t, func(t *testing.T, flags cl.CommandBufferFlags, properties cl.QueueProperties) {
		q, k, x := fixture(t, properties)
		reader, in := cltest.QueueOn(t, q.Context(), 0, 0), cltest.Buffer(t, q.Context(), []int32{10, 20, 30, 40})
		b := cltest.Own(cl.NewCommandBuffer(flags, q))(t)
		point(b.Launch(q, k, four, affine(x, in, 2, 1)))(t)
		cltest.Check(t, errors.Join(k.Release(), in.Release(), q.Release(), b.Finalize()))
		wait, open := gate(t, reader)
		var done cl.Event
		defer done.Release()
		cltest.Check(t, errors.Join(b.Enqueue(wait, &done), b.Release()))
		open(&done)
		expect(t, reader, x, []int32{21, 41, 61, 81})
	})
}

func TestUpdateChangesLaterReplaysOnly(t *testing.T) {
	everyWay(t, func(t *testing.T, flags cl.CommandBufferFlags, properties cl.QueueProperties) {
		q, k, x := fixture(t, properties)
		y := cltest.Buffer(t, q.Context(), make([]int32, 4))
		cltest.SameReferences(t, x, y)
		b := cltest.Own(cl.NewCommandBuffer(flags, q))(t)
		p := point(b.Launch(q, k, four, affine(x, x, 2, 0)))(t)
		cltest.Check(t, b.Finalize())
		handle := b.MutableHandle(p)
		if properties == 0 && (handle != 0) != (flags == cl.Mutable && q.Device().CommandBuffers().MutableRange) {
			t.Errorf("the mutable handle is %#x", handle)
		}
		cltest.Check(t, b.Update(p, cl.Range1D(2, 1), nil))
		if b.MutableHandle(p) != handle {
			t.Error("the buffer was recorded again, though the driver can update it")
		}
		wait, open := gate(t, q)
		var done cl.Event
		defer done.Release()
		cltest.Check(t, errors.Join(b.Enqueue(wait, nil),
			b.Update(p, cl.Range1D(3, 1), nil), b.Enqueue(nil, nil),
			b.Update(p, cl.Range{}, []cl.Arg{cl.BufferArg(y), 3: cl.ScalarArg(int32(100))}), b.Enqueue(nil, nil),
			b.Update(p, cl.Range1D(0, 0), affine(x, x, 0, 0)), b.Enqueue(nil, &done)))
		open(&done)
		expect(t, q, x, []int32{4, 8, 6, 4})
		expect(t, q, y, []int32{108, 116, 112, 0})
	})
}

func TestLaunchesAndReplaysAllocateNothing(t *testing.T) {
	everyWay(t, func(t *testing.T, flags cl.CommandBufferFlags, properties cl.QueueProperties) {
		q, k, x := fixture(t, properties)
		b, args := cltest.Own(cl.NewCommandBuffer(flags, q))(t), affine(x, x, 1, 0)
		point(b.Launch(q, k, four, args))(t)
		cltest.Check(t, b.Finalize())
		if n := testing.AllocsPerRun(50, func() {
			cltest.Check(t, errors.Join(q.Launch(k, four, args, nil, nil), b.Enqueue(nil, nil)))
		}); n > 0 {
			t.Errorf("%v allocations for a launch and a replay", n)
		}
	})
}

func TestEmptyBufferStillGivesAnEvent(t *testing.T) {
	q := cltest.Queue(t, 0)
	b := cltest.Own(cl.NewCommandBuffer(0, q))(t)
	wait, open := gate(t, q)
	var done cl.Event
	defer done.Release()
	cltest.Check(t, errors.Join(b.Finalize(), b.Enqueue(wait, &done)))
	open(&done)
}

func TestAdoptedCommandBuffer(t *testing.T) {
	q, k, x := fixture(t, 0)
	b := cltest.Own(cl.NewCommandBuffer(0, q))(t)
	point(b.Launch(q, k, four, affine(x, x, 2, 0)))(t)
	cltest.Check(t, b.Finalize())
	adopt := func(handle uintptr) (*cl.CommandBuffer, error) {
		return cl.AdoptCommandBuffer(handle, q)
	}
	if !q.Device().CommandBuffers().Native {
		if info := q.Device().Info(); strings.HasPrefix(info.Driver, "3.1") || strings.HasPrefix(info.Driver, "7.1") {
			t.Fatalf("PoCL %s has native command buffers, but they were not found", info.Driver)
		}
		expectRefusals(t, map[string]refusal{
			"retain": {failure(b.Retain()), cl.ErrInvalidOperation},
			"adopt":  {failure(adopt(b.Handle())), cl.ErrInvalidOperation},
		})
		return
	}
	testAdoption(t, adopting(b, adopt))
	adopted := cltest.Own(adopt(b.Handle()))(t)
	replay(t, adopted)
	expect(t, adopted.Queues()[0], x, []int32{4, 8, 12, 16})
}

func TestBadRecordingsAreRefused(t *testing.T) {
	q, k, x := fixture(t, 0)
	other, _, foreign := fixture(t, 0)
	cltest.SameReferences(t, k, x)
	b, args := cltest.Own(cl.NewCommandBuffer(0, q))(t), affine(x, x, 2, 0)
	fill := point(b.Fill(q, x, 0, 4, []byte{0}))(t)
	expectRefusals(t, map[string]refusal{
		"no queue":         {failure(cl.NewCommandBuffer(0)), cl.ErrInvalidValue},
		"queue twice":      {failure(cl.NewCommandBuffer(0, q, q)), cl.ErrInvalidValue},
		"two contexts":     {failure(cl.NewCommandBuffer(0, q, other)), cl.ErrWrongContext},
		"unknown flag":     {failure(cl.NewCommandBuffer(1<<9, q)), cl.ErrInvalidValue},
		"another queue":    {failure(b.Barrier(other)), cl.ErrInvalidQueue},
		"later sync point": {failure(b.Barrier(q, fill+1)), cl.ErrInvalidValue},
		"foreign buffer":   {failure(b.Launch(q, k, four, affine(x, foreign, 1, 1))), cl.ErrWrongContext},
		"unset argument":   {failure(b.Launch(q, k, four, args[:3])), cl.ErrInvalidKernelArgs},
		"long copy":        {failure(b.Copy(q, x, 0, x, 12, 8)), cl.ErrOutOfRange},
		"early replay":     {b.Enqueue(nil, nil), cl.ErrInvalidOperation},
	})
	cltest.Check(t, b.Finalize())
	expectRefusals(t, map[string]refusal{
		"late recording":     {failure(b.Launch(q, k, four, args)), cl.ErrInvalidOperation},
		"update of a fill":   {b.Update(fill, four, args), cl.ErrInvalidValue},
		"remap to a context": {failure(b.Remap(other)), cl.ErrWrongContext},
		"remap to no queue":  {failure(b.Remap()), cl.ErrInvalidValue},
	})
	replay(t, b)
	expect(t, q, x, []int32{0, 2, 3, 4})
	cltest.Check(t, b.Release())
	expectRefusals(t, map[string]refusal{"released": {b.Enqueue(nil, nil), cl.ErrReleased}})
}
