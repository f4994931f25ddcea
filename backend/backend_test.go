package backend_test

import (
	"errors"
	"os"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/blastune/blastune/backend"
	"github.com/blastune/blastune/blas"
	"github.com/blastune/blastune/cl"
	"github.com/blastune/blastune/internal/cltest"
)

// TestMain keeps the user's own profiles and cache out of the tests.
func TestMain(m *testing.M) {
	home := must(os.MkdirTemp("", "blastune"))
	defer os.RemoveAll(home)
	check(os.Setenv("BLASTUNE_HOME", home))
	m.Run()
}

func releaseAtEnd(t *testing.T) { t.Cleanup(func() { cltest.Check(t, backend.Release()) }) }

func errOf[T any](_ T, err error) error { return err }

func refused(t *testing.T, err, kind error, words string) {
	t.Helper()
	if !errors.Is(err, kind) || !strings.Contains(err.Error(), words) {
		t.Errorf("got error %q, want %q with %q", err, kind, words)
	}
}

func TestContextsAreMadeOnFirstUse(t *testing.T) {
	releaseAtEnd(t)
	first := must(backend.Current())
	if first.ID() != 0 || must(backend.CurrentDevice()) != must(cl.DeviceByIndex(0)) {
		t.Errorf("context %d is on %v", first.ID(), first.Device())
	}
	refused(t, backend.SetupType(0, cl.CPU), backend.ErrInUse, "context 0")
	refused(t, backend.SetupOptions(0), backend.ErrInUse, "before its first use")

	backend.Switch(7)
	check(backend.SetupDevices(7, cltest.Device(t)))
	check(backend.SetupType(7, cl.CPU))
	check(backend.SetupOptions(7, blas.WithScratchLimit(-1)))
	if c := must(backend.Current()); backend.CurrentID() != 7 || c.CL().Same(first.CL()) || c.Device().Info().Type&cl.CPU == 0 ||
		!must(backend.CurrentQueue()).Context().Same(c.CL()) {
		t.Errorf("context %d is on %v", c.ID(), c.Device())
	}
	refused(t, errOf(backend.CurrentBLAS()), blas.ErrArgument, "WithScratchLimit")

	check(backend.Release())
	refused(t, errOf(first.BLAS()), cl.ErrReleased, "context 0")
	if backend.CurrentID() != 0 || backend.SetupDevices(0, cltest.Device(t)) != nil {
		t.Error("Release did not start afresh")
	}
}

func TestBadSetups(t *testing.T) {
	releaseAtEnd(t)
	device, context, gone := cltest.Device(t), cltest.Context(t), cltest.Queue(t, 0)
	check(gone.Release())
	q := cltest.QueueOn(t, context, 0, 0)
	cltest.SameReferences(t, context, q)
	refused(t, backend.SetupDevices(0), cl.ErrNoDevice, "empty")
	refused(t, backend.SetupDevices(0, device, nil), cl.ErrInvalidDevice, "device 1")
	refused(t, backend.SetupDevices(0, device, device), cl.ErrInvalidDevice, "repeated")
	refused(t, backend.SetupType(0, 0), cl.ErrNoDevice, "tune devices")
	refused(t, backend.SetupExisting(0, nil), cl.ErrReleased, "context")
	refused(t, backend.SetupExisting(0, context, q, gone), cl.ErrReleased, "queue 1")
	refused(t, backend.SetupExisting(0, context, q, cltest.Queue(t, 0)), cl.ErrWrongContext, "queue 1")
	must(backend.Get(0))
	refused(t, backend.SetupExisting(0, context, q), backend.ErrInUse, "context 0")
}

func TestSwitchingDevicesAndQueues(t *testing.T) {
	device, _ := cltest.PoCL(t)
	if !cltest.InChild(t) {
		// PoCL's device is named after its driver: pthread or cpu.
		driver, _, _ := strings.Cut(device.Info().Name, "-")
		cltest.Rerun(t, "POCL_DEVICES="+driver+" "+driver)
		return
	}
	devices := device.Platform().Devices()
	context := cltest.Own(cl.NewContext(devices...))(t)
	queues := []*cl.Queue{cltest.QueueOn(t, context, 1, 0), cltest.QueueOn(t, context, 1, cl.OutOfOrder)}
	releaseAtEnd(t)
	check(backend.SetupExisting(0, context, queues...))
	check(backend.SetupOptions(0, blas.WithCacheDir("")))
	c := must(backend.Current())
	x := cltest.Own(blas.NewVector(must(c.BLAS()), []float32{1}))(t)
	got, want := make([]float32, 1), float32(1)
	doubleOn := func(device *cl.Device, q *cl.Queue) {
		t.Helper()
		h := must(backend.CurrentBLAS())
		check(errors.Join(blas.Axpy(h, 1, x, x), x.Read(got)))
		if want *= 2; c.Device() != device || h.Queue().Handle() != q.Handle() || must(c.Queue()).Handle() != q.Handle() || got[0] != want {
			t.Errorf("on device %#x and queue %#x, x is %v", c.Device().Handle(), h.Queue().Handle(), got)
		}
	}
	doubleOn(devices[1], queues[0])
	check(c.SwitchQueue(1))
	doubleOn(devices[1], queues[1])
	check(c.SwitchDevice(devices[0]))
	doubleOn(devices[0], must(c.Queues(devices[0]))[0])
	refused(t, c.SwitchQueue(1), backend.ErrNotFound, "queues 0 to 0")
	added := must(c.AddQueue(devices[0], cl.Profiling))
	check(c.SwitchQueue(1))
	doubleOn(devices[0], added)
	check(c.SwitchDevice(devices[1]))
	doubleOn(devices[1], queues[1])
	refused(t, c.SwitchDevice(nil), backend.ErrNotFound, "device")
}

func TestPrograms(t *testing.T) {
	releaseAtEnd(t)
	check(backend.SetupDevices(0, cltest.Device(t)))
	c := must(backend.Current())
	check(c.AddProgram("p", productSource, ""))
	x := cltest.Own(blas.NewVector(must(c.BLAS()), []float32{2, 3}))(t)
	got := make([]float32, 2)
	check(errors.Join(c.Launch("p", "product", cl.Range1D(2, 1), []blas.Arg{x.Arg(), x.Arg(), x.Arg(), blas.Value[uint32](2)}), x.Read(got)))
	if !slices.Equal(got, []float32{4, 9}) || !must(c.Program("p")).Context().Same(c.CL()) {
		t.Errorf("got %v", got)
	}
	refused(t, c.AddProgram("p", productSource, ""), backend.ErrDuplicate, `"p"`)
	refused(t, c.AddProgram("q", "nonsense", ""), cl.ErrBuildFailure, "nonsense")
	refused(t, errOf(c.Kernel("q", "product")), backend.ErrNotFound, `there are ["p"]`)
	refused(t, errOf(c.Kernel("p", "sum")), backend.ErrNotFound, "sum")
	foreign := cltest.Own(cltest.Context(t).BuildProgram(productSource, ""))(t)
	refused(t, c.AdoptProgram("q", foreign.Handle()), cl.ErrWrongContext, `"q"`)
	foreignKernel := cltest.Own(foreign.NewKernel("product"))(t)
	refused(t, c.AdoptProgram("q", must(c.Program("p")).Handle(), foreignKernel.Handle()), cl.ErrWrongContext, "product")
}

func TestAdoptedObjectsKeepTheirReferenceCounts(t *testing.T) {
	q := cltest.Queue(t, 0)
	program := cltest.Own(q.Context().BuildProgram(productSource, ""))(t)
	kernel := cltest.Own(program.NewKernel("product"))(t)
	cltest.SameReferences(t, q.Context(), q, program, kernel)
	releaseAtEnd(t)
	for _, id := range []int{0, 0, 1} { // one is replaced, and one never used
		check(backend.SetupExisting(id, q.Context(), q))
	}
	c := must(backend.Current())
	must(c.BLAS())
	check(c.AdoptProgram("p", program.Handle(), kernel.Handle()))
	refused(t, c.AdoptProgram("p", program.Handle(), kernel.Handle()), backend.ErrDuplicate, `"p"`)
	if must(c.Kernel("p", "product")).Handle() != kernel.Handle() {
		t.Error("the lookup gives another kernel than the adopted one")
	}
}

func TestManyGoroutinesGetOneHandleForEachContext(t *testing.T) {
	releaseAtEnd(t)
	var handles [32]*blas.Handle
	var group sync.WaitGroup
	for i := range handles {
		group.Go(func() {
			backend.Switch(i % 2)
			check(must(backend.Current()).SwitchQueue(0))
			handles[i] = must(must(backend.Get(i % 2)).BLAS())
		})
	}
	group.Wait()
	for i, h := range handles {
		if h != handles[i%2] || h == handles[1-i%2] {
			t.Errorf("goroutine %d has the wrong handle", i)
		}
	}
}
