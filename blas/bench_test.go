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
	"github.com/blastune/blastune/internal/kernel/plan"
	"github.com/blastune/blastune/internal/kernel/registry"
)

// bareLaunch enqueues, through package cl, the kernel that served a call in float32,
// with arguments like the call's.
func bareLaunch(b *testing.B, h *blas.Handle, served blas.Choice) func() error {
	steps := must(registry.Plan(h.Device(), plan.Dense(served.Problem), served.Variant)).Steps
	launch, ok := steps[0].(plan.Launch)
	if !ok || len(steps) != 1 {
		b.Fatalf("%v is not one launch", served)
	}
	var args []cl.Arg
	buffers := map[plan.Slot]*cl.Buffer{}
	for _, arg := range launch.Args {
		switch arg := arg.(type) {
		case plan.Int:
			args = append(args, cl.ScalarArg(int32(arg)))
		case plan.Ints:
			var lanes [len(arg)]int32
			for i, v := range arg {
				lanes[i] = int32(v)
			}
			args = append(args, cl.RawArg(cl.Bytes(lanes[:])))
		case plan.Longs:
			var lanes [len(arg)]int64
			for i, v := range arg {
				lanes[i] = int64(v)
			}
			args = append(args, cl.RawArg(cl.Bytes(lanes[:])))
		case plan.Long:
			args = append(args, cl.ScalarArg(int64(arg)))
		case plan.Scalar:
			args = append(args, cl.ScalarArg[float32](1))
		case plan.Ref:
			if buffers[arg.Slot] == nil {
				buffers[arg.Slot] = mat[float32](b, h, 8, 8).Buffer()
			}
			args = append(args, cl.BufferArg(buffers[arg.Slot]), cl.ScalarArg[int64](0))
		}
	}
	size := cl.Range{Dims: 3}
	for i := range size.Dims {
		size.Local[i] = max(launch.Local[i], 1)
		size.Global[i] = size.Local[i] * max(launch.Groups[i], 1)
	}
	kernel := cltest.Kernel(b, h.Context(), must(launch.Source.Text()), launch.Kernel)
	return func() error { return h.Queue().Launch(kernel, size, args, nil, nil) }
}

// BenchmarkCallOverhead times a warm call and a bare launch with the same arguments,
// in turns. A gate keeps the device idle, so that only the host's side counts.
func BenchmarkCallOverhead(b *testing.B) {
	h := open(b)
	traced := openOn(b, h.Queue(), blas.WithTrace(filepath.Join(b.TempDir(), "trace.json")))
	a, other, c := mat[float32](b, h, 8, 8), mat[float32](b, h, 8, 8), mat[float32](b, h, 8, 8)
	x, y := a.Row(0), c.Row(0)
	for _, test := range []struct {
		name string
		call func(...blas.Option) error
	}{
		{"axpy", func(o ...blas.Option) error { return blas.Axpy(h, 1, x, y, o...) }},
		{"gemm", func(o ...blas.Option) error { return blas.Gemm(h, 1, a, other, 0, c, o...) }},
		{"traced-gemm", func(o ...blas.Option) error { return blas.Gemm(traced, 1, a, other, 0, c, o...) }},
	} {
		b.Run(test.name, func(b *testing.B) {
			var served blas.Choice
			cltest.Check(b, test.call(blas.ServedBy(&served)))
			call, launch := func() error { return test.call() }, bareLaunch(b, h, served)
			var ours, bare []time.Duration
			for b.Loop() {
				ours, bare = append(ours, timeEnqueue(h, call)), append(bare, timeEnqueue(h, launch))
			}
			b.ReportMetric(0, "ns/op")
			b.ReportMetric(median(bare), "cl-ns")
			b.ReportMetric(median(ours)-median(bare), "extra-ns")
		})
	}
}

func timeEnqueue(h *blas.Handle, call func() error) time.Duration {
	const count = 128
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

// BenchmarkNewQueue times a gemm, to its end, on an open handle and on one that is opened for it
// on a new queue of the same context. The queue is made and used once outside the clock.
func BenchmarkNewQueue(b *testing.B) {
	h := open(b)
	a, c := mat[float32](b, h, 64, 64), mat[float32](b, h, 64, 64)
	gemm := func(h *blas.Handle) { check(errors.Join(blas.Gemm(h, 1, a, a, 0, c), h.Finish())) }
	gemm(h)
	var old, fresh []time.Duration
	for b.Loop() {
		q := must(h.Context().NewQueueAt(0, 0))
		check(errors.Join(q.Marker(nil, nil), q.Finish()))
		start := time.Now()
		gemm(h)
		old, start = append(old, time.Since(start)), time.Now()
		other := must(blas.OpenQueue(q, blas.WithCacheDir("")))
		gemm(other)
		fresh = append(fresh, time.Since(start))
		check(errors.Join(other.Close(), q.Release()))
	}
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(median(old)/1e3, "old-µs")
	b.ReportMetric(median(fresh)/1e3, "new-µs")
}

// BenchmarkEnqueueDuringCompile times the enqueues of a warm axpy while another goroutine's
// calls compile. Run it with -benchtime 1x, and with the driver's own cache empty.
func BenchmarkEnqueueDuringCompile(b *testing.B) {
	for b.Loop() {
		h := open(b, blas.WithCacheDir(b.TempDir()))
		x, a, c := vec[float32](b, h, 1, 2), mat[complex64](b, h, 200, 200), mat[complex64](b, h, 200, 200)
		check(errors.Join(blas.Axpy(h, 1, x, x), h.Finish()))
		compiled, begun := make(chan error, 1), time.Now()
		go func() {
			compiled <- errors.Join(blas.Gemm(h, 1, a, a, 0, c), blas.Gemm(h, 1, a.T(), a.H(), 0, c), h.Finish())
		}()
		var times []time.Duration
		for ; len(compiled) == 0; time.Sleep(time.Millisecond) {
			start := time.Now()
			check(blas.Axpy(h, 1, x, x))
			times = append(times, time.Since(start))
		}
		check(<-compiled)
		b.ReportMetric(time.Since(begun).Seconds()*1e3, "compile-ms")
		b.ReportMetric(median(times)/1e3, "median-µs")
		b.ReportMetric(float64(slices.Max(times))/1e3, "longest-µs")
	}
}

// BenchmarkTransfer times Write and Read of 256 MiB.
func BenchmarkTransfer(b *testing.B) {
	values := slices.Repeat([]float32{1}, 64<<20)
	v := vec(b, open(b), values...)
	for name, move := range map[string]func([]float32) error{"write": v.Write, "read": v.Read} {
		b.Run(name, func(b *testing.B) {
			b.SetBytes(int64(4 * len(values)))
			for b.Loop() {
				check(move(values))
			}
		})
	}
}
