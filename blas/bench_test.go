package blas_test

import (
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/blastune/blastune/blas"
	"github.com/blastune/blastune/cl"
	"github.com/blastune/blastune/internal/cltest"
)

// bareLaunch enqueues, through package cl, a kernel with so many buffers and numbers.
func bareLaunch(b *testing.B, h *blas.Handle, buffers, numbers int) func() error {
	var parameters []string
	var args []cl.Arg
	for i := range buffers {
		parameters = append(parameters, fmt.Sprintf("__global float* p%d", i))
		args = append(args, cl.BufferArg(vec[float32](b, h, 0).Buffer()))
	}
	for i := range numbers {
		parameters = append(parameters, fmt.Sprintf("long n%d", i))
		args = append(args, cl.ScalarArg(int64(i)))
	}
	kernel := cltest.Kernel(b, h.Context(), "__kernel void bare("+strings.Join(parameters, ", ")+") {}", "bare")
	return func() error { return h.Queue().Launch(kernel, cl.Range1D(1, 1), args, nil, nil) }
}

// BenchmarkCallOverhead times a warm call and a bare launch with about as many
// arguments, in turns. A gate keeps the device idle, so that only the host's side counts.
func BenchmarkCallOverhead(b *testing.B) {
	h := open(b)
	traced := openOn(b, h.Queue(), blas.WithTrace(filepath.Join(b.TempDir(), "trace.json")))
	a, c := mat[float32](b, h, 8, 8), mat[float32](b, h, 8, 8)
	x, y := a.Row(0), c.Row(0)
	for _, test := range []struct {
		name       string
		call, bare func() error
	}{
		{"axpy", func() error { return blas.Axpy(h, 1, x, y) }, bareLaunch(b, h, 2, 7)},
		{"gemm", func() error { return blas.Gemm(h, 1, a, a, 0, c) }, bareLaunch(b, h, 3, 14)},
		{"traced-gemm", func() error { return blas.Gemm(traced, 1, a, a, 0, c) }, bareLaunch(b, h, 3, 14)},
	} {
		b.Run(test.name, func(b *testing.B) {
			cltest.Check(b, errors.Join(test.call(), test.bare(), h.Finish()))
			var ours, bare []time.Duration
			for b.Loop() {
				ours, bare = append(ours, timeEnqueue(h, test.call)), append(bare, timeEnqueue(h, test.bare))
			}
			b.ReportMetric(0, "ns/op")
			b.ReportMetric(median(bare), "cl-ns")
			b.ReportMetric(median(ours)-median(bare), "extra-ns")
		})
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
