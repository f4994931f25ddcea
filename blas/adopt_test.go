package blas_test

import (
	"testing"

	"github.com/blastune/blastune/blas"
	"github.com/blastune/blastune/cl"
	"github.com/blastune/blastune/internal/cltest"
)

func TestAdoptedObjectsKeepTheirReferenceCounts(t *testing.T) {
	q := cltest.Queue(t, 0)
	buffer := cltest.Buffer(t, q.Context(), []float32{1, 2, 3, 4})
	// PoCL keeps a queue's and a buffer's last command, and with it references.
	settle := func() { cltest.Read[float32](t, q, buffer) }
	settle()
	cltest.SameReferences(t, q.Context(), q, buffer)
	t.Cleanup(settle)

	h := closing(blas.AdoptQueue(q.Handle(), blas.WithCacheDir("")))(t)
	v := cltest.Own(blas.AdoptVector[float32](h, buffer.Handle(), 4))(t)
	m := cltest.Own(blas.AdoptMatrix[float32](h, buffer.Handle(), blas.ColMajor, 2, 2, 2))(t)
	if h.Queue().Handle() != q.Handle() || v.Queue().Handle() != q.Handle() || m.Buffer().Handle() != buffer.Handle() ||
		!h.Context().Same(q.Context()) || !m.Context().Same(q.Context()) {
		t.Error("the raw handles are not the application's")
	}
	cltest.Check(t, blas.Axpy(h, 10, v.Slice(0, 2), m.Col(1)))
	expect(t, cltest.Read[float32](t, q, buffer), 1, 2, 13, 24)
	expect(t, []float32{must(blas.Dot(h, m.Col(0), m.Col(0)))}, 5)
	refused(t, errOf(blas.AdoptVector[float32](h, buffer.Handle(), 5)), blas.ErrOutOfRange, "16 bytes")
}

func TestAnyOrderOfReleaseIsSafe(t *testing.T) {
	q := cltest.Queue(t, cl.OutOfOrder)
	buffer := cltest.Buffer(t, q.Context(), []float32{1, 2})
	h := openOn(t, q)
	x, y := cltest.Own(blas.AdoptVector[float32](h, buffer.Handle(), 2))(t), vec[float32](t, h, 10, 20)
	check(buffer.Release())
	check(q.Release())
	cltest.Check(t, blas.Axpy(h, 1, x, y))
	check(x.Release())
	check(h.Close())
	expect(t, readVec(t, y), 11, 22)
	cltest.Check(t, y.Resize(3))
	defer y.Release()
	expect(t, readVec(t, y), 11, 22, 0)
}

func TestResize(t *testing.T) {
	h := open(t)
	buffer := cltest.Buffer(t, h.Context(), []float32{1, 2, 3})
	v := must(blas.AdoptVector[float32](h, buffer.Handle(), 3))
	backwards, stale := v.Strided(0, 3, -1), v.Slice(0, 1)
	cltest.Check(t, backwards.Resize(4))
	defer backwards.Release()
	expect(t, readVec(t, backwards), 3, 2, 1, 0)
	expect(t, readVec(t, stale), 1)

	cltest.Check(t, v.Resize(2))
	expect(t, readVec(t, v), 1, 2)
	cltest.Check(t, v.Write([]float32{8, 9}))
	expect(t, cltest.Read[float32](t, h.Queue(), buffer), 1, 2, 3)
	refused(t, stale.Err(), blas.ErrReleased, "")
	refused(t, v.Resize(-1), blas.ErrArgument, "negative")
	cltest.Check(t, v.Resize(0))
	cltest.Check(t, v.Resize(1))
	expect(t, readVec(t, v), 0)
	check(v.Release())
}

const ownSource = `
__kernel void add(__global float* v, float amount) { v[get_global_id(0)] += amount; }
__kernel void negate(__global float* v, long offset, long inc) { v[offset + (long)get_global_id(0) * inc] *= -1; }`

func TestOwnKernels(t *testing.T) {
	onBothQueues(t, func(t *testing.T, q *cl.Queue) {
		h := openOn(t, q)
		add, negate := cltest.Kernel(t, h.Context(), ownSource, "add"), cltest.Kernel(t, h.Context(), ownSource, "negate")
		m, two := mat[float32](t, h, 2, 2, 1, 2, 3, 4), cl.Range1D(2, 1)
		start, lift := gate(t, h)
		cltest.Check(t, blas.Launch(h, add, cl.Range1D(4, 1), []blas.Arg{m.Arg(), blas.Value[float32](10)}, blas.WaitFor(start)))
		cltest.Check(t, blas.Launch(h, negate, two, []blas.Arg{m.Col(1).Strided(0, 2, -1).StridedArg()}))
		liftSoon(lift)
		expect(t, readMat(t, m), 11, -12, 13, -14)

		one := blas.RawArg(cl.ScalarArg[float32](1))
		refused(t, blas.Launch(h, add, two, []blas.Arg{m.Row(1).Arg(), one}), blas.ErrArgument, "argument 0: invalid argument: the view has an offset")
		refused(t, blas.Launch(h, add, two, []blas.Arg{m.Col(0).Arg(), one}), blas.ErrArgument, "StridedArg")
		refused(t, blas.Launch(h, add, two, []blas.Arg{vec[float32](t, open(t), 1, 2).Arg(), one}), blas.ErrWrongContext, "argument 0")
		refused(t, blas.Launch(h, add, two, nil, blas.WithScratchLimit(0)), blas.ErrArgument, "option of routines")
		refused(t, blas.Launch(h, nil, two, nil), cl.ErrInvalidKernel, "nil")
	})
}
