package bridge_test

import (
	"errors"
	"slices"
	"strings"
	"testing"
	"unsafe"

	"github.com/blastune/blastune/cl"
	"github.com/blastune/blastune/cl/bridge"
	"github.com/blastune/blastune/internal/cltest"
)

// These have the shape of go-opencl's types.
type (
	opaque  struct{}
	device  struct{ id *opaque }
	event   struct{ clEvent *opaque }
	context struct {
		clContext *opaque
		devices   []*device
	}
	commandQueue struct {
		clQueue *opaque
		device  *device
	}
	memObject struct {
		clMem *opaque
		size  int
	}
	kernel struct {
		clKernel *opaque
		name     string
	}
)

func pointer(handle uintptr) *opaque { return *(**opaque)(unsafe.Pointer(&handle)) }

func TestBridgedObjectsAreTheProgramsOwn(t *testing.T) {
	queue := cltest.Queue(t, 0)
	cltest.SameReferences(t, queue) // first, since PoCL's buffers refer to the queue that used them last
	buffer := cltest.Buffer(t, queue.Context(), []int32{1, 2, 3})
	twice := cltest.Kernel(t, queue.Context(), "__kernel void twice(__global int *x) { x[get_global_id(0)] *= 2; }", "twice")
	gate := cltest.Own(queue.Context().NewUserEvent())(t)
	cltest.Check(t, gate.Signal(0))
	cltest.SameReferences(t, buffer, twice, gate)

	theirs := &device{pointer(queue.Device().Handle())}
	d, err := bridge.Device(theirs)
	cltest.Check(t, err)
	c := cltest.Own(bridge.Context(&context{pointer(queue.Context().Handle()), []*device{theirs}}))(t)
	q := cltest.Own(bridge.Queue(&commandQueue{pointer(queue.Handle()), theirs}))(t)
	b := cltest.Own(bridge.Buffer(&memObject{pointer(buffer.Handle()), 12}))(t)
	k := cltest.Own(bridge.Kernel(&kernel{pointer(twice.Handle()), "twice"}))(t)
	e := cltest.Own(bridge.Event(&event{pointer(gate.Handle())}))(t)
	if d != queue.Device() || !c.Same(queue.Context()) || e.Handle() != gate.Handle() {
		t.Error("the bridge gave other objects than the program's")
	}
	cltest.Check(t, q.Launch(k, cl.Range1D(3, 1), []cl.Arg{cl.BufferArg(b)}, nil, nil))
	if got := cltest.Read[int32](t, queue, buffer); !slices.Equal(got, []int32{2, 4, 6}) {
		t.Errorf("the program's buffer holds %v", got)
	}
}

func failure[T any](_ T, err error) error { return err }

func TestOtherValuesAreRefused(t *testing.T) {
	some := new(opaque)
	for name, c := range map[string]struct{ err, want error }{
		"no struct":          {failure(bridge.Device(new(int))), bridge.ErrShape},
		"no field":           {failure(bridge.Device(some)), bridge.ErrShape},
		"another type":       {failure(bridge.Queue(&memObject{some, 4})), bridge.ErrShape},
		"pointer to pointer": {failure(bridge.Device(new(*device))), bridge.ErrShape},
		"integer handle":     {failure(bridge.Device(&struct{ id uintptr }{1})), bridge.ErrShape},
		"Go pointer":         {failure(bridge.Device(&struct{ id *int }{new(int)})), bridge.ErrShape},
		"missing field":      {failure(bridge.Buffer(&struct{ clMem *opaque }{some})), bridge.ErrShape},
		"extra field":        {failure(bridge.Device(&struct{ id, more *opaque }{some, some})), bridge.ErrShape},
		"field's type":       {failure(bridge.Buffer(&struct{ clMem, size *opaque }{some, some})), bridge.ErrShape},
		"nil":                {failure(bridge.Context((*context)(nil))), cl.ErrInvalidValue},
		"released":           {failure(bridge.Kernel(&kernel{nil, "gone"})), cl.ErrReleased},
	} {
		if !errors.Is(c.err, c.want) {
			t.Errorf("%s: got %v, want %v", name, c.err, c.want)
		}
	}
	if err := failure(bridge.Queue(&event{})); !strings.Contains(err.Error(), "CommandQueue{clQueue, device}") {
		t.Errorf("the error does not name the expected shape: %v", err)
	}
}
