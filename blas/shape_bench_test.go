package blas_test

import (
	"bytes"
	"math/rand/v2"
	"testing"
	"time"

	"github.com/blastune/blastune/blas"
	"github.com/blastune/blastune/internal/cltest"
	"github.com/blastune/blastune/internal/kernel/registry"
	"github.com/blastune/blastune/kernels"
	"github.com/blastune/blastune/profiles"
)

// BenchmarkNewShape reports how much longer a gemm takes to enqueue at a new shape than at a known one.
// The medians leave out the few calls that compile.
func BenchmarkNewShape(b *testing.B) {
	const least, most = 100, 600
	random := rand.New(rand.NewPCG(1, 1))
	size := func() int { return least + random.IntN(most-least) }
	device := open(b).Device()
	crowded := &profiles.Profile{Device: device.Identity}
	for range 5000 {
		p := kernels.Problem{Op: kernels.Gemm, Precision: kernels.F32, Shape: kernels.MNK(size(), size(), size())}
		crowded.Entries = append(crowded.Entries, profiles.Entry{Key: profiles.Key{Problem: p}, Variant: registry.Defaults(device, p)[0]})
	}
	var text bytes.Buffer
	check(crowded.Write(&text))
	for _, test := range []struct {
		name    string
		options []blas.Option
	}{
		{"defaults", []blas.Option{blas.WithoutProfiles()}},
		{"installed-profiles", nil},
		{"5000-entries", []blas.Option{blas.WithoutProfiles(), blas.WithProfile(profiles.Reader(&text))}},
	} {
		b.Run(test.name, func(b *testing.B) {
			h := closing(blas.Open(cltest.Index(b), test.options...))(b)
			in, out := mat[float32](b, h, most, most).Vector(), mat[float32](b, h, most, most).Vector()
			var fresh, known []time.Duration
			for b.Loop() {
				m, n, k := size(), size(), size()
				for _, times := range []*[]time.Duration{&fresh, &known} {
					start := time.Now()
					check(blas.Gemm(h, 1, in.Matrix(blas.RowMajor, m, k, k), in.Matrix(blas.RowMajor, k, n, n), 0, out.Matrix(blas.RowMajor, m, n, n)))
					*times = append(*times, time.Since(start))
					check(h.Finish())
				}
			}
			b.ReportMetric(0, "ns/op")
			b.ReportMetric((median(fresh)-median(known))/1e3, "extra-µs")
		})
	}
}
