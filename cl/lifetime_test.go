package cl_test

import (
	"errors"
	"math/rand/v2"
	"testing"

	"github.com/blastune/blastune/cl"
	"github.com/blastune/blastune/internal/cltest"
)

// object is what every reference-counted type offers.
type object interface {
	cltest.Counted
	Handle() uintptr
	Retain() (uintptr, error)
	Release() error
}

// adoption pairs an object with the function that adopts its kind.
type adoption struct {
	original object
	adopt    func(handle uintptr) (object, error)
}

func adopting[T object](original T, adopt func(uintptr) (T, error)) adoption {
	return adoption{original, func(handle uintptr) (object, error) { return adopt(handle) }}
}

func TestAdoptionRetainsAndReleases(t *testing.T) {
	c := cltest.Context(t)
	program := cltest.Own(c.BuildProgram(source, ""))(t)
	event := cltest.Own(c.NewUserEvent())(t)
	cltest.Check(t, event.Signal(0))
	for name, a := range map[string]adoption{
		"context": adopting(c, cl.AdoptContext),
		"queue":   adopting(cltest.QueueOn(t, c, 0, 0), cl.AdoptQueue),
		"buffer":  adopting(cltest.Buffer(t, c, []int32{1}), cl.AdoptBuffer),
		"program": adopting(program, cl.AdoptProgram),
		"kernel":  adopting(cltest.Own(program.NewKernel("affine"))(t), cl.AdoptKernel),
		"event":   adopting(event, cl.AdoptEvent),
	} {
		t.Run(name, func(t *testing.T) {
			cltest.SameReferences(t, c, program)
			testAdoption(t, a)
		})
	}
}

func testAdoption(t *testing.T, a adoption) {
	t.Helper()
	cltest.SameReferences(t, a.original)
	before, err := a.original.RefCount()
	cltest.Check(t, err)
	expectMore := func(more int) {
		t.Helper()
		if n, err := a.original.RefCount(); err != nil || n != before+more {
			t.Errorf("%d references (error %v), want %d", n, err, before+more)
		}
	}
	adopted := cltest.Own(a.adopt(a.original.Handle()))(t)
	expectMore(1)
	handle, err := adopted.Retain()
	cltest.Check(t, err)
	expectMore(2)
	if handle != a.original.Handle() {
		t.Errorf("handle %#x, want %#x", handle, a.original.Handle())
	}
	cltest.Check(t, cl.ReleaseRaw(adopted, handle))
	cltest.Check(t, errors.Join(adopted.Release(), adopted.Release()))
	expectMore(0)
	if adopted.Handle() != 0 || !errors.Is(failure(adopted.Retain()), cl.ErrReleased) {
		t.Error("a released object still gives its handle")
	}
	if failure(a.adopt(0)) == nil {
		t.Error("a null handle was adopted")
	}
}

func TestAdoptedObjectsOutliveTheirOriginals(t *testing.T) {
	c := cltest.Context(t)
	queue, kernel, buffer := cltest.QueueOn(t, c, 0, cl.Profiling), cltest.Kernel(t, c, source, "affine"), cltest.Buffer(t, c, []int32{1, 2, 3, 4})
	for i, arg := range affine(buffer, buffer, 2, 1) {
		cltest.Check(t, kernel.SetArg(i, arg))
	}
	q := cltest.Own(cl.AdoptQueue(queue.Handle()))(t)
	k := cltest.Own(cl.AdoptKernel(kernel.Handle()))(t)
	x := cltest.Own(cl.AdoptBuffer(buffer.Handle()))(t)
	if !q.Context().Same(c) || q.Device() != queue.Device() || q.Properties() != cl.Profiling || k.Name() != "affine" || x.Size() != 16 {
		t.Errorf("adopted queue on %s with properties %d, kernel %s, buffer of %d bytes", q.Device(), q.Properties(), k.Name(), x.Size())
	}
	cltest.Check(t, errors.Join(c.Release(), queue.Release(), kernel.Release(), buffer.Release()))
	cltest.Check(t, q.Launch(k, four, nil, nil, nil))
	expect(t, q, x, []int32{3, 5, 7, 9})
}

func TestAnyOrderOfRelease(t *testing.T) {
	owner := cltest.Context(t)
	built := cltest.Own(owner.BuildProgram(source, ""))(t)
	reader, result := cltest.QueueOn(t, owner, 0, 0), cltest.Buffer(t, owner, []int32{1, 2, 3, 4})
	cltest.SameReferences(t, owner, built)
	const rounds = 40
	random := rand.New(rand.NewPCG(1, 2))
	for range rounds {
		c := cltest.Own(cl.AdoptContext(owner.Handle()))(t)
		p := cltest.Own(cl.AdoptProgram(built.Handle()))(t)
		k, q := cltest.Own(p.NewKernel("affine"))(t), cltest.Own(c.NewQueueAt(0, 0))(t)
		x := cltest.Own(cl.AdoptBuffer(result.Handle()))(t)
		b := cltest.Own(cl.NewCommandBuffer(0, q))(t)
		var done, kept cl.Event
		cltest.Check(t, errors.Join(failure(b.Launch(q, k, four, affine(x, x, 1, 1))), b.Finalize(), b.Enqueue(nil, &done), kept.Set(&done)))
		objects := []object{c, p, k, q, x, b, &done}
		for _, i := range random.Perm(len(objects)) {
			cltest.Check(t, objects[i].Release())
		}
		cltest.Check(t, errors.Join(kept.Wait(), kept.Release()))
	}
	expect(t, reader, result, []int32{1 + rounds, 2 + rounds, 3 + rounds, 4 + rounds})
}

func TestChildrenKeepTheirContextUsable(t *testing.T) {
	c := cltest.Context(t)
	q := cltest.QueueOn(t, c, 0, 0)
	cltest.Check(t, errors.Join(c.Release(), q.Context().Release()))
	expect(t, q, cltest.Buffer(t, q.Context(), []int32{7}), []int32{7})
	expectRefusals(t, map[string]refusal{
		"released context": {failure(c.NewBuffer(0, 4)), cl.ErrReleased},
		"nil context":      {failure((*cl.Context)(nil).NewBuffer(0, 4)), cl.ErrInvalidContext},
		"zero queue":       {new(cl.Queue).Finish(), cl.ErrInvalidValue},
	})
}
