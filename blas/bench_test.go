package blas_test

import (
	"errors"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"github.com/blastune/blastune/blas"
	"github.com/blastune/blastune/cl"
	"github.com/blastune/blastune/internal/cltest"
)

const bareSource = `__kernel void bare(long n, float alpha, __global const float* x, long xAt, long xInc,
    __global float* y, long yAt, long yInc) { y[yAt] += alpha * x[xAt]; }`

// BenchmarkCallOverhead times warm calls beside a bare launch through package cl,
// in turns. A gate keeps the device idle, so that only the host's side counts.
func BenchmarkCallOverhead(b *testing.B) {
	h := open(b)
	traced := openOn(b, h.Queue(), blas.WithTrace(filepath.Join(b.TempDir(), "trace.json")))
	a, c := mat[float32](b, h, 8, 8), mat[float32](b, h, 8, 8)
	x, y, kernel, long := a.Row(0), c.Row(0), cltest.Kernel(b, h.Context(), bareSource, "bare"), cl.ScalarArg[int64]
	names := []string{"cl", "axpy", "gemm", "traced-gemm"}
	calls := []func() error{
		func() error {
			args := []cl.Arg{long(8), cl.ScalarArg[float32](1), cl.BufferArg(x.Buffer()), long(0), long(1), cl.BufferArg(y.Buffer()), long(0), long(1)}
			return h.Queue().Launch(kernel, cl.Range1D(1, 1), args, nil, nil)
		},
		func() error { return blas.Axpy(h, 1, x, y) },
		func() error { return blas.Gemm(h, 1, a, a, 0, c) },
		func() error { return blas.Gemm(traced, 1, a, a, 0, c) },
	}
	for _, call := range calls {
		cltest.Check(b, errors.Join(call(), h.Finish()))
	}
	times := make([][]time.Duration, len(calls))
	for b.Loop() {
		for i, call := range calls {
			times[i] = append(times[i], timeEnqueue(h, call))
		}
	}
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(median(times[0]), "cl-ns")
	for i := 1; i < len(names); i++ {
		b.ReportMetric(median(times[i])-median(times[0]), names[i]+"-extra-ns")
	}
}

func timeEnqueue(h *blas.Handle, call func() error) time.Duration {
	const count = 32
	held := must(h.Context().NewUserEvent())
	check(h.Queue().Marker([]*cl.Event{held}, nil))
	start := time.Now()
	for range count {
		check(call())
	}
	took := time.Since(start)
	check(errors.Join(held.Signal(0), h.Finish(), held.Release()))
	return took / count
}

func median(times []time.Duration) float64 {
	slices.Sort(times)
	return float64(times[len(times)/2])
}

// BenchmarkFirstGemm times Open and a first gemm of 256³ with a warm disk cache,
// beside the driver's own making of a context and a queue.
func BenchmarkFirstGemm(b *testing.B) {
	dir, data := b.TempDir(), make([]float32, 256*256)
	first := func() time.Duration {
		start := time.Now()
		h := must(blas.Open(cltest.Index(b), blas.WithCacheDir(dir)))
		a, c := must(blas.NewMatrix(h, 256, 256, data)), must(blas.NewMatrix(h, 256, 256, data))
		check(errors.Join(blas.Gemm(h, 1, a, a, 0, c), h.Finish()))
		took := time.Since(start)
		check(errors.Join(a.Release(), c.Release(), h.Close()))
		return took
	}
	cold := first()
	var driver, ours []time.Duration
	for b.Loop() {
		start := time.Now()
		context := must(cl.NewContext(cltest.Device(b)))
		q := must(context.NewQueueAt(0, 0))
		driver = append(driver, time.Since(start))
		check(errors.Join(q.Release(), context.Release()))
		ours = append(ours, first())
	}
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(cold.Seconds()*1e3, "uncached-ms")
	b.ReportMetric(median(driver)/1e6, "driver-ms")
	b.ReportMetric((median(ours)-median(driver))/1e6, "extra-ms")
}
