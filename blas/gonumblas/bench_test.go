package gonumblas_test

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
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

// solvers gives gonum's own algorithms on matrices of order n.
func solvers(n int) map[string]func() {
	random := rand.New(rand.NewPCG(1, 1))
	general, positive := randomDense(random, n, n), mat.NewSymDense(n, randomDense(random, n, n).RawMatrix().Data)
	for i := range n {
		positive.SetSym(i, i, float64(2*n))
	}
	return map[string]func(){
		"cholesky": func() { new(mat.Cholesky).Factorize(positive) },
		"lu":       func() { new(mat.LU).Factorize(general) },
		"qr":       func() { new(mat.QR).Factorize(general) },
		"eigensym": func() { new(mat.EigenSym).Factorize(positive, true) },
		"eigen":    func() { new(mat.Eigen).Factorize(general, mat.EigenNone) },
		"svd":      func() { new(mat.SVD).Factorize(general, mat.SVDThin) },
		"cg": func() {
			x, residual, step := mat.NewVecDense(n, nil), mat.VecDenseCopyOf(general.ColView(0)), mat.NewVecDense(n, nil)
			direction := mat.VecDenseCopyOf(residual)
			for range 20 {
				step.MulVec(positive, direction)
				before := mat.Dot(residual, residual)
				alpha := before / mat.Dot(direction, step)
				x.AddScaledVec(x, alpha, direction)
				residual.AddScaledVec(residual, -alpha, step)
				direction.AddScaledVec(residual, mat.Dot(residual, residual)/before, direction)
			}
		},
	}
}

func secondsWith(b *testing.B, impl gonum.Float64, run func()) float64 {
	use(b, impl)
	start := time.Now()
	run()
	return time.Since(start).Seconds()
}

// BenchmarkSolvers takes turns between plain gonum and gonum after New, and reports the best times.
func BenchmarkSolvers(b *testing.B) {
	h, err := blas.Open(cltest.Index(b))
	cltest.Check(b, err)
	defer h.Close()
	im := cltest.Own(gonumblas.New(h), nil)(b)
	for _, c := range []struct {
		names string
		n     int
	}{{"cholesky lu qr cg", 1200}, {"cholesky lu qr", 4000}, {"eigensym eigen svd", 100}, {"eigensym eigen svd", 500}} {
		for name := range strings.FieldsSeq(c.names) {
			b.Run(fmt.Sprintf("%d/%s", c.n, name), func(b *testing.B) {
				run := solvers(c.n)[name]
				secondsWith(b, im, run) // compiles and measures
				var ours, theirs []float64
				for b.Loop() {
					// In a fixed order, each side would keep getting the same places in memory, which differ in speed.
					for _, side := range rand.Perm(2) {
						if side == 0 {
							theirs = append(theirs, secondsWith(b, reference.Implementation{}, run))
						} else {
							ours = append(ours, secondsWith(b, im, run))
						}
					}
				}
				b.ReportMetric(0, "ns/op")
				b.ReportMetric(1e3*slices.Min(ours), "ours-ms")
				b.ReportMetric(1e3*slices.Min(theirs), "gonum-ms")
				b.ReportMetric(slices.Min(theirs)/slices.Min(ours), "speedup")
			})
		}
	}
}

// BenchmarkFirstRun times three factorisations from Open to Close, with no cache and compiles in the
// background. Run one size at a time, with -benchtime 1x and with the driver's own cache empty too.
func BenchmarkFirstRun(b *testing.B) {
	for _, n := range []int{1200, 4000} {
		b.Run(fmt.Sprint(n), func(b *testing.B) { timeFirstRun(b, n) })
	}
}

func timeFirstRun(b *testing.B, n int) {
	all := solvers(n)
	run := func() {
		all["cholesky"]()
		all["lu"]()
		all["qr"]()
	}
	for b.Loop() {
		theirs, start := secondsWith(b, reference.Implementation{}, run), time.Now()
		h, err := blas.Open(cltest.Index(b), blas.WithCacheDir(""), blas.WithBackgroundCompile())
		cltest.Check(b, err)
		im, opening := gonumblas.New(h), time.Since(start).Seconds()
		secondsWith(b, im, run)
		cltest.Check(b, errors.Join(im.Release(), h.Close()))
		b.ReportMetric(1e3*opening, "open-ms")
		b.ReportMetric(1e3*theirs, "gonum-ms")
		b.ReportMetric(theirs/time.Since(start).Seconds(), "speedup")
	}
}
