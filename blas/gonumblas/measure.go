package gonumblas

import (
	"math"
	"slices"
	"time"

	gonum "gonum.org/v1/gonum/blas"

	"github.com/blastune/blastune/blas"
)

// measureCrossover times the host and the device at a few sizes.
func measureCrossover[T blas.Scalar](im *Implementation) (*crossover, error) {
	const (
		// A product of this size reaches most of a CPU's speed, and on a GPU costs little beside its transfers.
		deviceEdge = 512
		// From this size on, gonum gives all of 16 threads a block of a product.
		hostEdge, structuredEdge = 256, 128
		// The operands of a factorisation are blocks of a larger matrix, and do not fit a cache.
		blockEdge, blockStride = 1024, 1100
	)
	flopsPerProduct := 2.0
	if isComplex[T]() {
		flopsPerProduct = 8
	}
	ones := slices.Repeat([]T{1}, deviceEdge*deviceEdge)
	square := func(data []T, edge int) operand[T] { return matrix(data, edge, edge, edge) }
	multiply := func(h *blas.Handle, d []blas.Matrix[T]) error { return blas.Gemm(h, T(1), d[0], d[1], T(1), d[2]) }
	idle := func(*blas.Handle, []blas.Matrix[T]) error { return nil }
	result := make([]T, len(ones))
	product := []operand[T]{square(ones, deviceEdge), square(ones, deviceEdge), square(result, deviceEdge).output()}
	if err := roundTrip(im, multiply, product, true); err != nil {
		return nil, err
	}

	var err error
	onDevice := func(compute routine[T], operands ...operand[T]) float64 {
		return shortest(func() {
			if err == nil {
				err = roundTrip(im, compute, operands, false)
			}
		})
	}
	block := matrix(slices.Repeat([]T{1}, blockEdge*blockStride), blockEdge, blockEdge, blockStride).output()
	const smallEdge = 128 // large enough for each operand to travel by itself
	smallest := onDevice(idle, square(ones, smallEdge), square(ones, smallEdge), square(result, smallEdge).output())
	// Planning a call of a new shape, and launching it, take about this long besides.
	const planning = 200e-6
	c := &crossover{RoundTrip: smallest + planning, PerByte: onDevice(idle, block) / float64(2*block.elements()*sizeOf[T]())}
	withProduct, transfersAlone := onDevice(multiply, product...), onDevice(idle, product...)
	// On a GPU the difference may be lost in the noise.
	c.DeviceGemm = max(withProduct-transfersAlone, withProduct/100) / (flopsPerProduct * volume(deviceEdge, deviceEdge, deviceEdge))

	gemm, trmm := hostRoutines[T](im.host)
	c.HostGemm = shortest(func() {
		gemm(gonum.NoTrans, gonum.NoTrans, hostEdge, hostEdge, hostEdge, 1, ones, hostEdge, ones, hostEdge, 1, result, hostEdge)
	}) / (flopsPerProduct * volume(hostEdge, hostEdge, hostEdge))
	c.HostStructured = shortest(func() {
		copy(result, ones[:structuredEdge*structuredEdge])
		trmm(gonum.Left, gonum.Upper, gonum.NoTrans, gonum.NonUnit, structuredEdge, structuredEdge, 1, ones, structuredEdge, result, structuredEdge)
	}) / (flopsPerProduct / 2 * volume(structuredEdge, structuredEdge, structuredEdge))
	return c, err
}

// shortest gives the best time of a few runs, in seconds. Other work can only add to it.
func shortest(run func()) float64 {
	const runs = 5
	best := math.Inf(1)
	for range runs {
		start := time.Now()
		run()
		// Some systems' clocks are too coarse to see a short run.
		best = min(best, max(time.Since(start), time.Microsecond).Seconds())
	}
	return best
}

type (
	hostGemm[T blas.Scalar] = func(tA, tB gonum.Transpose, m, n, k int, alpha T, a []T, lda int, b []T, ldb int, beta T, c []T, ldc int)
	hostTrmm[T blas.Scalar] = func(s gonum.Side, ul gonum.Uplo, tA gonum.Transpose, d gonum.Diag, m, n int, alpha T, a []T, lda int, b []T, ldb int)
)

// hostRoutines picks the host's methods for elements of type T.
func hostRoutines[T blas.Scalar](host Host) (gemm hostGemm[T], trmm hostTrmm[T]) {
	for _, method := range []any{host.Sgemm, host.Dgemm, host.Cgemm, host.Zgemm, host.Strmm, host.Dtrmm, host.Ctrmm, host.Ztrmm} {
		switch method := method.(type) {
		case hostGemm[T]:
			gemm = method
		case hostTrmm[T]:
			trmm = method
		}
	}
	return gemm, trmm
}
