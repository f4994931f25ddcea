package blas_test

import (
	"errors"
	"path/filepath"
	"testing"

	"github.com/blastune/blastune/blas"
	"github.com/blastune/blastune/internal/cltest"
	"github.com/blastune/blastune/kernels"
	"github.com/blastune/blastune/profiles"
)

// axpyIsReady asks a handle that compiles in the background.
func axpyIsReady(t *testing.T, h *blas.Handle, y blas.Vector[float32]) bool {
	t.Helper()
	ready, err := blas.CompileCalls(h, func(dry *blas.Handle) error { return blas.Axpy(dry, 1, y, y) })
	cltest.Check(t, err)
	return ready
}

func TestCompileAheadServesEveryQueueOfTheContext(t *testing.T) {
	saveAsUser(t, axpyProfile(t))
	for name, problems := range map[string][]kernels.Problem{"the profile": nil, "a list": {tunedAxpy}} {
		h := open(t)
		cltest.Check(t, blas.Compile(t.Context(), h, problems...))
		other := openOn(t, cltest.QueueOn(t, h.Context(), 0, 0), blas.WithBackgroundCompile())
		if !axpyIsReady(t, other, vec(t, other, make([]float32, tunedAxpy.Shape.N())...)) {
			t.Errorf("after compiling %s, axpy is not ready", name)
		}
	}
	refused(t, blas.Compile(t.Context(), open(t), kernels.Problem{Op: "gemmm"}), blas.ErrArgument, "gemmm")
}

func TestCompileCallsRunsNothing(t *testing.T) {
	h := open(t, blas.WithBackgroundCompile())
	y := vec[float32](t, h, 1, 2)
	if axpyIsReady(t, h, y) {
		t.Error("axpy is ready before its compile")
	}
	if !cltest.Eventually(func() bool {
		return blas.Compile(t.Context(), h, kernels.Problem{Op: kernels.Axpy, Precision: kernels.F32, Shape: kernels.N(2)}) == nil && axpyIsReady(t, h, y)
	}) {
		t.Error("axpy never gets ready")
	}
	expect(t, readVec(t, y), 1, 2)
	refused(t, errOf(blas.CompileCalls(h, func(dry *blas.Handle) error { return blas.Axpy(dry, 1, y, y.Slice(0, 1)) })), blas.ErrShape, "y")
	refused(t, errOf(blas.CompileCalls(h, (*blas.Handle).Close)), blas.ErrArgument, "only compiles")
	axpyChoice(t, h, 2)
}

func TestHandlesShareProfilesOnlyWhileTheFilesStayTheSame(t *testing.T) {
	p := axpyProfile(t)
	h := open(t)
	another := func(options ...blas.Option) *blas.Handle {
		return openOn(t, cltest.QueueOn(t, h.Context(), 0, 0), options...)
	}
	if blas.ProfilesOf(another()) != blas.ProfilesOf(h) {
		t.Error("a second handle has read the profiles again")
	}
	path := saveAsUser(t, p)
	if m := axpyChoice(t, another(), 1000).Match; m == nil || m.Path != path {
		t.Errorf("after a profile was saved, a new handle is served by %+v", m)
	}
	if m := axpyChoice(t, another(blas.WithoutProfiles()), 1000).Match; m != nil {
		t.Errorf("a handle without profiles is served by %+v", m)
	}
	absent := blas.WithProfile(profiles.Path(filepath.Join(t.TempDir(), "absent.json")))
	if _, err := blas.OpenQueue(h.Queue(), absent, blas.WithCacheDir("")); err == nil {
		t.Error("a missing profile is no error")
	}
}

func TestQueuesComeAndGoWithoutALeak(t *testing.T) {
	h := open(t)
	x := vec[float32](t, h, 1, 2)
	must(blas.Dot(h, x, x))
	cltest.SameReferences(t, h.Context())
	staysFlat(t, func() {
		for range soak(200, 10_000) / 10 {
			q := must(h.Context().NewQueueAt(0, 0))
			other := must(blas.OpenQueue(q, blas.WithCacheDir("")))
			expect(t, []float32{must(blas.Dot(other, x, x))}, 5)
			cltest.Check(t, errors.Join(other.Close(), q.Release()))
		}
	})
	must(blas.Dot(h, x, x)) // PoCL keeps the queue that used a buffer last
}

func TestReplayRefusesAResizedOperand(t *testing.T) {
	h := open(t)
	x, y := vec[float32](t, h, 1, 2), must(blas.NewVector(h, []float32{3, 4}))
	recording := cltest.Own(blas.Record(h, func(r *blas.Handle) error { return blas.Axpy(r, 1, x, y) }))(t)
	cltest.Check(t, errors.Join(recording.Replay(), y.Resize(3)))
	defer y.Release()
	refused(t, recording.Replay(), blas.ErrReleased, "resized")
	expect(t, readVec(t, y), 4, 6, 0)
}
