package blas_test

import (
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"testing"
	"time"

	"github.com/blastune/blastune/blas"
	"github.com/blastune/blastune/internal/cltest"
	"github.com/blastune/blastune/internal/formats/workload"
	"github.com/blastune/blastune/internal/tuning/sampling"
	"github.com/blastune/blastune/internal/tuning/timing"
	"github.com/blastune/blastune/kernels"
)

// These benchmarks set two different problems side by side, which "tune bench" does not.
// Run them with -benchtime 1x.

// speedup gives the speed of one call over that of a baseline. They take turns, and a sample
// starts calls back to back for about 3 ms before it waits.
func speedup(b *testing.B, h *blas.Handle, budget time.Duration, call, baseline func() error) sampling.Estimate {
	const burstSeconds, longestBurst = 3e-3, 200
	calls := 1
	series := func(call func() error) *timing.Series {
		return &timing.Series{Sample: func() (float64, error) {
			start := time.Now()
			for range calls {
				check(call())
			}
			err := h.Finish()
			return time.Since(start).Seconds() / float64(calls), err
		}}
	}
	ours, theirs := series(call), series(baseline)
	check(errors.Join(call(), baseline(), h.Finish())) // compiles
	calls = min(max(int(burstSeconds/must(theirs.Sample())), 1), longestBurst)
	cltest.Check(b, timing.Interleave(b.Context(), []*timing.Series{ours, theirs}, budget))
	cltest.Check(b, errors.Join(ours.Err, theirs.Err))
	return sampling.Gain(theirs.Rounds, ours.Rounds)
}

func reportSpeedup(b *testing.B, e sampling.Estimate) {
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(e.Value, "speedup")
	b.ReportMetric(e.Low, "low")
	b.ReportMetric(e.High, "high")
}

// uniform gives n values between -1 and 1. Zeros would not do: a GPU multiplies them faster.
func uniform[T blas.Element](b *testing.B, h *blas.Handle, n int, convert func(float32) T) blas.Vector[T] {
	const period = 1_000_003
	values := make([]T, n)
	for i := range min(n, period) {
		values[i] = convert(2*rand.Float32() - 1)
	}
	for i := period; i < n; i += period {
		copy(values[i:], values[:period])
	}
	return vec(b, h, values...)
}

func asFloat32(v float32) float32 { return v }

// matrixIn views the start of v as a row-major matrix, which is stored transposed if asked.
func matrixIn[T blas.Element](v blas.Vector[T], rows, cols int, transposed bool) blas.Matrix[T] {
	if transposed {
		return v.Matrix(blas.RowMajor, cols, rows, rows).T()
	}
	return v.Matrix(blas.RowMajor, rows, cols, cols)
}

func squareProduct[T blas.Half](b *testing.B, h *blas.Handle, n int, convert func(float32) T) func() error {
	square := func() blas.Matrix[T] { return matrixIn(uniform(b, h, n*n, convert), n, n, false) }
	x, y, c := square(), square(), square()
	return func() error { return blas.Gemm(h, float32(1), x, y, 0, c) }
}

// BenchmarkBFloat16 gives the speed of a bf16 gemm over that of an f16 one.
func BenchmarkBFloat16(b *testing.B) {
	h := open(b)
	for _, n := range []int{1024, 4096} {
		b.Run(fmt.Sprint(n), func(b *testing.B) {
			brain, half := squareProduct(b, h, n, blas.NewBFloat16), squareProduct(b, h, n, blas.NewFloat16)
			for b.Loop() {
				reportSpeedup(b, speedup(b, h, 300*time.Millisecond, brain, half))
			}
		})
	}
}

// BenchmarkHalfWeights multiplies one row of f32 by a layer's weights, and gives the speed with
// f16 weights over that with f32 ones.
func BenchmarkHalfWeights(b *testing.B) {
	const inputs, outputs = 4096, 14336
	h := open(b)
	x, y := matrixIn(uniform(b, h, inputs, asFloat32), 1, inputs, false), mat[float32](b, h, 1, outputs)
	halves, singles := uniform(b, h, inputs*outputs, blas.NewFloat16), uniform(b, h, inputs*outputs, asFloat32)
	for _, form := range []string{"NN", "NT"} {
		b.Run(form, func(b *testing.B) {
			half, single := matrixIn(halves, inputs, outputs, form == "NT"), matrixIn(singles, inputs, outputs, form == "NT")
			for b.Loop() {
				reportSpeedup(b, speedup(b, h, 500*time.Millisecond,
					func() error { return blas.GemmMixed(h, 1, x, half, 0, y) },
					func() error { return blas.Gemm(h, 1, x, single, 0, y) }))
			}
		})
	}
}

// BenchmarkFusedEpilogue gives the speed of f16 gemm with a bias and GELU over that of plain
// gemm, at the shapes of the workload file that BLASTUNE_TEST_WORKLOAD names.
func BenchmarkFusedEpilogue(b *testing.B) {
	path := os.Getenv("BLASTUNE_TEST_WORKLOAD")
	if path == "" {
		b.Skip("set BLASTUNE_TEST_WORKLOAD to a table of gemm shapes")
	}
	list, err := workload.Load(path, workload.Defaults{})
	cltest.Check(b, err)
	largest := 0
	for _, p := range list.Problems {
		largest = max(largest, p.Shape.M()*p.Shape.K(), p.Shape.K()*p.Shape.N(), p.Shape.M()*p.Shape.N())
	}
	h := open(b)
	inputs, results := uniform(b, h, largest, blas.NewFloat16), uniform(b, h, largest, blas.NewFloat16)
	for b.Loop() {
		logSum, worst := 0.0, math.Inf(1)
		for _, p := range list.Problems {
			m, n, k := p.Shape.M(), p.Shape.N(), p.Shape.K()
			x, weights := matrixIn(inputs, m, k, p.Form.Has(kernels.TransA)), matrixIn(inputs, k, n, p.Form.Has(kernels.TransB))
			y := matrixIn(results, m, n, false)
			layer := blas.WithEpilogue(blas.Epilogue[blas.Float16]{BiasPerCol: inputs.Slice(0, n), Activation: blas.GELU})
			e := speedup(b, h, 50*time.Millisecond,
				func() error { return blas.Gemm(h, float32(1), x, weights, 0, y, layer) },
				func() error { return blas.Gemm(h, float32(1), x, weights, 0, y) })
			logSum, worst = logSum+math.Log(e.Value), min(worst, e.Value)
		}
		b.ReportMetric(0, "ns/op")
		b.ReportMetric(math.Exp(logSum/float64(len(list.Problems))), "geomean")
		b.ReportMetric(worst, "worst")
	}
}
