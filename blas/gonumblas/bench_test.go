package gonumblas_test

import (
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	gonum "gonum.org/v1/gonum/blas"
	reference "gonum.org/v1/gonum/blas/gonum"
	"gonum.org/v1/gonum/mat"

	"github.com/blastune/blastune/blas"
	"github.com/blastune/blastune/blas/gonumblas"
	"github.com/blastune/blastune/internal/cltest"
)

// BenchmarkDenseMul takes turns between gonum's own product and the device's, with its
// transfers and the device's profile, and reports the medians and their ratio.
func BenchmarkDenseMul(b *testing.B) {
	const n = 2048
	h, err := blas.Open(cltest.Index(b), blas.WithCacheDir(""))
	cltest.Check(b, err)
	defer h.Close()
	im := gonumblas.New(h)
	defer im.Release()
	random := rand.New(rand.NewPCG(1, 1))
	x, y := randomDense(random, n, n), randomDense(random, n, n)
	timed := func(impl gonum.Float64, product *mat.Dense) float64 {
		use(b, impl)
		start := time.Now()
		product.Mul(x, y)
		return time.Since(start).Seconds() * 1e3
	}
	ours, theirs := mat.NewDense(n, n, nil), mat.NewDense(n, n, nil)
	timed(im, ours) // compiles and allocates
	var device, host []float64
	for b.Loop() {
		host, device = append(host, timed(reference.Implementation{}, theirs)), append(device, timed(im, ours))
	}
	if !mat.EqualApprox(ours, theirs, 1e-9) {
		b.Fatal("the products differ")
	}
	median := func(times []float64) float64 { return slices.Sorted(slices.Values(times))[len(times)/2] }
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(median(device), "device-ms")
	b.ReportMetric(median(host), "gonum-ms")
	b.ReportMetric(median(host)/median(device), "speedup")
}
