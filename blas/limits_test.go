package blas_test

import (
	"errors"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/blastune/blastune/blas"
	"github.com/blastune/blastune/cl"
	"github.com/blastune/blastune/internal/cltest"
)

func TestDeviceWithoutDoubles(t *testing.T) {
	h := open(t)
	blas.HideFP64(h)
	x, z := vec[float64](t, h, 1), vec[complex128](t, h, 1)
	refused(t, blas.Axpy(h, 1, x, x), blas.ErrUnsupported, "has no double precision; use f32")
	refused(t, errOf(blas.Dot(h, z, z)), blas.ErrUnsupported, "c128")
	axpyChoice(t, h, 10)
}

func TestARepeatedMatrixTakesItsMemoryOnce(t *testing.T) {
	const n = 2048
	h := open(t)
	count := h.Device().MaxBuffer/(4*n*n) + 1
	rows, out := mat[float32](t, h, 1, n).Repeat(count), vec(t, h, slices.Repeat([]float32{1}, count*n)...)
	// An alpha of 0 spares the products.
	cltest.Check(t, blas.GemmBatched(h, 0, rows, mat[float32](t, h, n, n).Repeat(count), 2, out.Batch(blas.RowMajor, count, 1, n, n, n)))
	expect(t, readVec(t, out), slices.Repeat([]float32{2}, count*n)...)
}

func TestSizesPastTheLimitAreUnsupported(t *testing.T) {
	h := open(t)
	tall := mat[float32](t, h, 1<<31, 0)
	refused(t, blas.Gemm(h, 1, tall, mat[float32](t, h, 0, 0), 0, tall), blas.ErrUnsupported, "a matrix has at most")
}

func TestScratchStaysUnderItsLimit(t *testing.T) {
	const m, n, k = 16, 16, 4096 // deep enough to be split, or packed
	random := rand.New(rand.NewPCG(7, 8))
	left, right := integers[float32](random, m*k), integers[float32](random, k*n)
	want := narrowAll[float32](product(m, n, k, 1, left, right, 0, make([]complex128, m*n)))
	for _, limit := range []int{256 << 20, 4096, 0} {
		h := open(t, blas.WithScratchLimit(limit))
		a, b, c := mat(t, h, m, k, narrowAll[float32](left)...), mat(t, h, k, n, narrowAll[float32](right)...), mat[float32](t, h, m, n)
		cltest.Check(t, blas.Gemm(h, 1, a, b, 0, c))
		expect(t, readMat(t, c), want...)

		x := vec(t, h, slices.Repeat([]float32{1}, 1<<20)...)
		var free, bounded blas.Choice
		sums := []float32{must(blas.Dot(h, x, x, blas.ServedBy(&free))), must(blas.Dot(h, x, x, blas.ServedBy(&bounded), blas.WithScratchLimit(0)))}
		expect(t, sums, 1<<20, 1<<20)
		if held := h.ScratchHeld(); held > limit || bounded.Scratch > 0 || limit > 4096 && (free.Scratch == 0 || held == 0) {
			t.Errorf("with a limit of %d the handle holds %d, and the calls use %d and %d", limit, held, free.Scratch, bounded.Scratch)
		}
	}
}

func TestWarmCallsAllocateNothing(t *testing.T) {
	onBothQueues(t, func(t *testing.T, q *cl.Queue) {
		h := openOn(t, q, blas.WithTrace(t.TempDir()+"/trace.json"))
		a, c := mat[float32](t, h, 2, 2, 1, 2, 3, 4), mat[float32](t, h, 2, 2)
		add, event := cltest.Kernel(t, h.Context(), ownSource, "add"), cltest.Own(new(cl.Event), nil)(t)
		recording := cltest.Own(blas.Record(h, func(r *blas.Handle) error { return blas.Axpy(r, 1, a.Row(0), c.Row(1)) }))(t)
		var choice blas.Choice
		for name, call := range map[string]func() error{
			"axpy": func() error { return blas.Axpy(h, 1, a.Row(0), c.Row(1)) },
			"dot":  func() error { return blas.DotTo(h, a.Row(0), a.Row(1), c.Row(0).Slice(0, 1)) },
			"gemv": func() error { return blas.Gemv(h, 1, a, c.Row(0), 0, c.Row(1)) },
			"gemm": func() error { return blas.Gemm(h, 1, a.T(), a.T(), 0.5, c.T()) },
			"options": func() error {
				return blas.Gemm(h, 1, a, a, 0, c, blas.WaitFor(event), blas.Done(event), blas.ServedBy(&choice))
			},
			"launch": func() error {
				return blas.Launch(h, add, cl.Range1D(4, 1), []blas.Arg{c.Arg(), blas.Value[float32](1)})
			},
			"replay": func() error { return recording.Replay() },
		} {
			var err error
			if n := testing.AllocsPerRun(200, func() { err = call() }); n != 0 || errors.Join(err, h.Finish()) != nil {
				t.Errorf("%s allocates %v times (error: %v)", name, n, err)
			}
		}
	})
}
