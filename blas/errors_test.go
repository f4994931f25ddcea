package blas_test

import (
	"math"
	"strings"
	"testing"

	"github.com/blastune/blastune/blas"
	"github.com/blastune/blastune/cl"
	"github.com/blastune/blastune/internal/cltest"
)

func errOf[T any](_ T, err error) error { return err }

func TestBadCallsAreRefusedByName(t *testing.T) {
	h, other, closed := open(t), open(t), open(t)
	cltest.Check(t, closed.Close())
	x, y, foreign, gone := vec[float32](t, h, 1, 2), vec[float32](t, h, 3, 4), vec[float32](t, other, 1, 2), vec[float32](t, h, 1, 2)
	goneView := gone.Slice(0, 2)
	cltest.Check(t, gone.Release())
	a, c, z := mat[float32](t, h, 2, 3, 1, 2, 3, 4, 5, 6), mat[float32](t, h, 2, 2, 1, 2, 3, 4), vec[complex64](t, h, 1, 2)
	fixed := cltest.Own(blas.AdoptVector[float32](h, cltest.Own(h.Context().NewBuffer(cl.ReadOnly, 8))(t).Handle(), 2))(t)
	foreignEvent, _ := gate(t, other)
	var event cl.Event
	done := blas.Done(&event)

	for _, test := range []struct {
		err, kind error
		words     string
	}{
		{blas.Axpy(nil, 1, x, y, done), blas.ErrArgument, "axpy: invalid argument: the handle"},
		{blas.Axpy(&blas.Handle{}, 1, x, y, done), blas.ErrArgument, "the handle"},
		{blas.Axpy(closed, 1, gone, y, done), blas.ErrReleased, "axpy: handle:"},
		{errOf(blas.Dot(closed, x, y)), blas.ErrReleased, "dot: handle:"},
		{blas.Axpy(h, 1, blas.Vector[float32]{}, y, done), blas.ErrArgument, "axpy: x:"},
		{blas.Axpy(h, 1, goneView, foreign, done), blas.ErrReleased, "axpy: x:"},
		{blas.Axpy(h, 1, x.Slice(0, 1), foreign, done), blas.ErrWrongContext, "axpy: y:"},
		{blas.Axpy(h, 1, x.Slice(0, 1), y, blas.WithoutProfiles()), blas.ErrShape, "y: sizes do not agree: it has 2 elements, want 1"},
		{blas.Axpy(h, 1, x.Slice(0, 3).Slice(0, 9), y, done), blas.ErrOutOfRange, "x: out of range: elements 0 to 3 of 2"},
		{blas.Axpy(h, 1, x, fixed, done), blas.ErrArgument, "y: invalid argument: its buffer is read-only"},
		{blas.Axpy(h, 1, z, z.Conj(), done), blas.ErrArgument, "conjugated"},
		{blas.Axpy(h, 1, x, y, blas.WithoutProfiles(), done), blas.ErrArgument, "WithoutProfiles is an option of Open"},
		{blas.Axpy(h, 1, x, y, blas.WithMath("fast"), done), blas.ErrArgument, `unknown mode "fast"`},
		{blas.Axpy(h, 1, x, y, blas.WaitFor(foreignEvent), done), blas.ErrWrongContext, "event"},
		{blas.Axpy(h, 1, x, y.Strided(0, 2, 0), done), blas.ErrOverlap, "y:"},
		{blas.Axpy(h, 1, y.Strided(0, 2, -1), y, done), blas.ErrOverlap, "with x"},
		{blas.DotTo(h, x, y, y.Slice(1, 2), done), blas.ErrOverlap, "result:"},
		{blas.DotTo(h, x, x, y, done), blas.ErrShape, "result:"},
		{blas.Gemv(h, 1, a, x, 0, y, done), blas.ErrShape, "gemv: x:"},
		{blas.Gemv(h, 1, c, x, 0, c.Col(1), done), blas.ErrOverlap, "y: operands overlap: it shares an element with a"},
		{blas.Gemm(h, 1, a, a, 0, c.T(), done), blas.ErrShape, "b: sizes do not agree: it is 2x3, want 3x3"},
		{blas.Gemm(h, 1, a.T(), a, 0, c, done), blas.ErrShape, "c: sizes do not agree: it is 2x2, want 3x3"},
		{blas.Gemm(h, 1, a.Slice(0, 9, 0, 1), blas.Matrix[float32]{}, 0, c.T(), done), blas.ErrOutOfRange, "gemm: a:"},
		{blas.Gemm(h, 1i, a, a.T(), 0, c, done), blas.ErrArgument, "alpha:"},
		{blas.Gemm(h, 1, c, c, 0, c, done), blas.ErrOverlap, "c:"},
		{blas.GemmBatched(h, 1, a.Repeat(2), a.T().Repeat(3), 0, c.Repeat(2), done), blas.ErrShape, "b: sizes do not agree: it has 3 matrices"},
		{blas.GemmBatched(h, 1, a.Repeat(2), a.T().Repeat(2), 0, c.Repeat(2), done), blas.ErrOverlap, "twice"},

		{errOf(blas.Open(99)), cl.ErrNoDevice, "99"},
		{errOf(blas.Open(0, done)), blas.ErrArgument, "Done is an option of a call"},
		{errOf(blas.Open(0, blas.WithScratchLimit(-1))), blas.ErrArgument, "negative"},
		{errOf(blas.OpenQueue(nil)), blas.ErrArgument, "queue"},
		{errOf(blas.OpenQueue(closed.Queue())), blas.ErrReleased, "queue"},
		{errOf(blas.OpenQueue(h.Queue(), blas.WithQueueProperties(cl.Profiling))), blas.ErrArgument, "cannot change"},
		{errOf(blas.NewMatrix(h, 2, 2, []float32{1})), blas.ErrShape, "data has 1 elements, want 4"},
		{errOf(blas.NewMatrix[float32](h, -2, -2, nil)), blas.ErrArgument, "negative"},
		{errOf(blas.NewMatrix[float32](h, 1<<32, 1<<32, nil)), blas.ErrUnsupported, "the largest"},
		{errOf(blas.MakeVector[float32](h, -1)), blas.ErrArgument, "negative"},
		{errOf(blas.AdoptVector[float32](h, foreign.Buffer().Handle(), 2)), blas.ErrWrongContext, "buffer"},
		{errOf(blas.AdoptVector[float32](h, gone.Buffer().Handle(), 2)), blas.ErrReleased, "buffer"},
		{errOf(blas.AdoptVector[float64](h, x.Buffer().Handle(), 2)), blas.ErrOutOfRange, "buffer of 8 bytes"},
		{errOf(blas.AdoptMatrix[float32](h, a.Buffer().Handle(), blas.ColMajor, 2, 3, 3)), blas.ErrOutOfRange, "take 8 elements of 6"},
		{x.Read(make([]float32, 1)), blas.ErrShape, "dst has 1"},
		{x.Write(make([]float32, 3)), blas.ErrShape, "src has 3"},
		{x.Strided(0, 2, 0).Write(make([]float32, 2)), blas.ErrOverlap, "twice"},
		{gone.Read(make([]float32, 2)), blas.ErrReleased, "read"},
		{x.Matrix(blas.RowMajor, 1, 2, 1).Err(), blas.ErrArgument, "leading dimension 1"},
		{x.Matrix(7, 1, 1, 1).Err(), blas.ErrArgument, "order 7"},
		{a.Col(0).Matrix(blas.RowMajor, 1, 2, 2).Err(), blas.ErrArgument, "increment 3"},
		{a.Slice(0, 2, 0, 2).Vector().Err(), blas.ErrArgument, "gaps"},
		{a.Col(3).Err(), blas.ErrOutOfRange, "column 3 of 3"},
		// Each of these would wrap around to a small extent.
		{x.Strided(0, 5, 1<<62).Err(), blas.ErrOutOfRange, "increment"},
		{x.Strided(0, 3, math.MinInt).Err(), blas.ErrOutOfRange, "increment"},
		{x.Matrix(blas.RowMajor, 1<<32+1, 1, 1<<32).Err(), blas.ErrOutOfRange, "leading dimension"},
		{x.Batch(blas.RowMajor, 5, 1, 1, 1, 1<<62).Err(), blas.ErrOutOfRange, "5 of 1x1"},
	} {
		refused(t, test.err, test.kind, test.words)
		if test.err != nil && strings.Count(test.err.Error(), "blas:") > 1 {
			t.Errorf("%q repeats its prefix", test.err)
		}
	}
	if event.Handle() != 0 {
		t.Error("a refused call enqueued a command")
	}
	expect(t, readVec(t, y), 3, 4)
	expect(t, readMat(t, c), 1, 2, 3, 4)
}

func TestDisjointViewsOfOneBufferMeet(t *testing.T) {
	h := open(t)
	m := mat[float32](t, h, 2, 4, 1, 2, 0, 0, 3, 4, 0, 0)
	left, right := m.Slice(0, 2, 0, 2), m.Slice(0, 2, 2, 4)
	cltest.Check(t, blas.Gemm(h, 1, left, left, 0, right))
	cltest.Check(t, blas.Axpy(h, 10, m.Col(0), m.Col(1)))
	cltest.Check(t, blas.Axpy(h, 1, m.Row(0), m.Row(0)))
	expect(t, readMat(t, m), 2, 24, 14, 20, 3, 34, 15, 22)
}

func TestOverlapIsSeenThroughSubBuffers(t *testing.T) {
	h := open(t)
	n := h.Queue().Device().Info().BaseAlign / 4
	all := vec(t, h, make([]float32, 2*n)...)
	upper := cltest.Own(blas.AdoptVector[float32](h, cltest.Own(all.Buffer().SubBuffer(4*n, 4*n))(t).Handle(), n))(t)
	refused(t, blas.Axpy(h, 1, all.Slice(1, n+1), upper), blas.ErrOverlap, "y:")
	cltest.Check(t, upper.Slice(1, 2).Write([]float32{7}))
	cltest.Check(t, blas.Axpy(h, 2, upper, all.Slice(0, n)))
	expect(t, readVec(t, all.Slice(0, 3)), 0, 14, 0)
}

func TestZeroValuesDoNotPanic(t *testing.T) {
	var (
		h *blas.Handle
		v blas.Vector[float32]
		r *blas.Recording
	)
	if h.Close() != nil || v.Release() != nil || r.Release() != nil || h.Queue() != nil || h.Context() != nil ||
		v.Buffer() != nil || v.Queue() != nil || v.Context() != nil || h.Warnings() != nil || h.ScratchHeld() != 0 || h.Device().Name != "" {
		t.Error("a zero value holds something")
	}
	for _, err := range []error{h.Finish(), v.Read(nil), v.Resize(1), v.Slice(0, 0).Err(), r.Replay(), errOf(blas.Record(h, nil))} {
		refused(t, err, blas.ErrArgument, "zero")
	}
}
