package cl_test

import (
	"errors"
	"testing"

	"github.com/blastune/blastune/cl"
	"github.com/blastune/blastune/internal/cltest"
)

// pingPong is a buffer whose launches alternate between two queues, each waiting for the one before.
type pingPong struct {
	*cl.CommandBuffer
	first, second *cl.Queue
	x             *cl.Buffer
	last          cl.SyncPoint
	want          []int32
}

const pingPongSteps = 6

func newPingPong(t *testing.T, flags cl.CommandBufferFlags, properties cl.QueueProperties) *pingPong {
	t.Helper()
	p := &pingPong{want: []int32{1, 2, 3, 4}}
	p.first, p.second = twoQueues(t, properties)
	k := cltest.Kernel(t, p.first.Context(), source, "affine")
	p.x = cltest.Buffer(t, k.Context(), p.want)
	cltest.SameReferences(t, k, p.x)
	p.CommandBuffer = cltest.Own(cl.NewCommandBuffer(flags, p.first, p.second))(t)
	for step := range int32(pingPongSteps) {
		p.last = point(p.Launch(p.Queues()[step%2], k, four, affine(p.x, p.x, 3, step), p.last))(t)
	}
	cltest.Check(t, p.Finalize())
	return p
}

// check replays b, which is p or a copy whose last launch adds lastTerm.
func (p *pingPong) check(t *testing.T, b *cl.CommandBuffer, lastTerm int32) {
	t.Helper()
	replay(t, b)
	for i := range p.want {
		for range 2 {
			for step := range int32(pingPongSteps - 1) {
				p.want[i] = 3*p.want[i] + step
			}
			p.want[i] = 3*p.want[i] + lastTerm
		}
	}
	expect(t, p.second, p.x, p.want)
}

func TestTwoQueuesInOneBuffer(t *testing.T) {
	everyWay(t, func(t *testing.T, flags cl.CommandBufferFlags, properties cl.QueueProperties) {
		p := newPingPong(t, flags, properties)
		if properties == 0 {
			expectWay(t, p.CommandBuffer, nativeIf(p.first.Device().CommandBuffers().MultipleQueues, flags))
		}
		for range 10 {
			p.check(t, p.CommandBuffer, pingPongSteps-1)
		}
	})
}

func TestReplayIsInOrderOnEveryQueue(t *testing.T) {
	for _, flags := range []cl.CommandBufferFlags{0, cl.Emulated} {
		first, second := twoQueues(t, 0)
		k, x := cltest.Kernel(t, first.Context(), source, "affine"), cltest.Buffer(t, first.Context(), []int32{1, 2, 3, 4})
		b := cltest.Own(cl.NewCommandBuffer(flags, first, second))(t)
		point(b.Launch(first, k, four, affine(x, x, 10, 0)))(t)
		wait, open := gate(t, second)
		var done cl.Event
		cltest.Check(t, errors.Join(b.Finalize(),
			second.Launch(k, four, affine(x, x, 1, 1), wait, nil),
			b.Enqueue(nil, nil),
			second.Launch(k, four, affine(x, x, 1, 5), nil, &done)))
		open(&done)
		expect(t, second, x, []int32{25, 35, 45, 55})
		cltest.Check(t, done.Release())
	}
}

func TestDeviceSideSyncIsGivenOrReported(t *testing.T) {
	p := newPingPong(t, cl.DeviceSideSync, 0)
	if len(p.first.Device().CommandBuffers().SyncDevices) == 0 {
		expectWay(t, p.CommandBuffer, cl.ByEnqueues)
	}
	p.check(t, p.CommandBuffer, pingPongSteps-1)
}

func TestRemap(t *testing.T) {
	everyWay(t, func(t *testing.T, flags cl.CommandBufferFlags, properties cl.QueueProperties) {
		p := newPingPong(t, flags, 0)
		c := p.first.Context()
		other := cltest.Own(c.NewQueue(p.second.Device(), properties))(t)
		swapped := cltest.Own(p.Remap(other, cltest.QueueOn(t, c, 0, properties)))(t)
		single := cltest.Own(p.RemapAutomatic(other))(t)
		if s := other.Device().CommandBuffers(); flags == 0 && properties == 0 && s.AutomaticRemap {
			expectWay(t, swapped, cl.ByRemap)
			expectWay(t, single, cl.ByRemap)
		}
		if mine, theirs := p.MutableHandle(p.last), swapped.MutableHandle(p.last); properties == 0 && mine != 0 && (theirs == 0 || theirs == mine) {
			t.Errorf("mutable handle %#x maps to %#x", mine, theirs)
		}
		cltest.Check(t, swapped.Update(p.last, cl.Range{}, []cl.Arg{3: cl.ScalarArg(int32(77))}))
		p.check(t, swapped, 77)
		p.check(t, p.CommandBuffer, pingPongSteps-1)
		cltest.Check(t, p.Release())
		p.check(t, single, pingPongSteps-1)
	})
}

func TestRemapKeepsTheOrderOfAnInOrderQueue(t *testing.T) {
	first, second := twoQueues(t, 0)
	k, x := cltest.Kernel(t, first.Context(), source, "affine"), cltest.Buffer(t, first.Context(), []int32{0, 0, 0, 0})
	b := cltest.Own(cl.NewCommandBuffer(0, first))(t)
	for digit := range int32(4) {
		point(b.Launch(first, k, four, affine(x, x, 10, digit+1)))(t)
	}
	cltest.Check(t, b.Finalize())
	unordered := cltest.Own(first.Context().NewQueue(second.Device(), cl.OutOfOrder))(t)
	replay(t, cltest.Own(b.RemapAutomatic(unordered, second))(t))
	expect(t, first, x, []int32{12341234, 12341234, 12341234, 12341234})
}
