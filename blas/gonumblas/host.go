package gonumblas

import (
	"math"
	"slices"

	gonum "gonum.org/v1/gonum/blas"
	native "gonum.org/v1/gonum/blas/gonum"

	"github.com/blastune/blastune/internal/runtime/team"
)

// threadedHost is gonum's own BLAS, with the calls that walk down the columns of a large
// float64 matrix shared between threads.
//
// Once a device has the products, those calls are most of a factorisation's time: its panels, and the
// estimate of its condition number. Gonum's matrices are row-major, so every element of a column
// lies on another page, and one thread mostly waits for memory. No transfer could repay such a call.
//
// A call is cut into blocks of rows by its sizes alone, so its result does not depend on the threads.
// Calls with bad arguments go to gonum whole, which panics with its own message.
type threadedHost struct {
	native.Implementation
	team *team.Team
}

const (
	// leastRows is the height from which a call repays being shared.
	leastRows = 512
	// leastStride is a page of memory, in elements.
	leastStride = 512
	// numBlocks leaves each thread a few blocks, so that a late one holds up little.
	numBlocks = 24
)

// isLongColumn reports whether x holds n elements that are worth sharing.
func isLongColumn(n int, x []float64, inc int) bool {
	return n >= leastRows && inc >= leastStride && holds(n, 1, x, inc)
}

// holds reports whether a has room for the rows of a matrix, or of a vector with a positive increment.
func holds(rows, cols int, a []float64, stride int) bool {
	return cols > 0 && stride >= cols && len(a) >= cols && (len(a)-cols)/stride >= rows-1
}

// byBlocks calls do for each block of so many rows.
func (h threadedHost) byBlocks(rows int, do func(block, first, count int)) {
	h.team.Run(numBlocks, func(block int) {
		first := rows * block / numBlocks
		do(block, first, rows*(block+1)/numBlocks-first)
	})
}

// partialResults is the first stage of a reduction: it gives one value for each block.
func (h threadedHost) partialResults(rows int, of func(first, count int) float64) []float64 {
	values := make([]float64, numBlocks)
	h.byBlocks(rows, func(block, first, count int) { values[block] = of(first, count) })
	return values
}

func sum(values []float64) (total float64) {
	for _, v := range values {
		total += v
	}
	return total
}

func (h threadedHost) Ddot(n int, x []float64, incX int, y []float64, incY int) float64 {
	if !isLongColumn(n, x, incX) || !holds(n, 1, y, incY) {
		return h.Implementation.Ddot(n, x, incX, y, incY)
	}
	return sum(h.partialResults(n, func(i, count int) float64 { return h.Implementation.Ddot(count, x[i*incX:], incX, y[i*incY:], incY) }))
}

func (h threadedHost) Dasum(n int, x []float64, incX int) float64 {
	if !isLongColumn(n, x, incX) {
		return h.Implementation.Dasum(n, x, incX)
	}
	return sum(h.partialResults(n, func(i, count int) float64 { return h.Implementation.Dasum(count, x[i*incX:], incX) }))
}

func (h threadedHost) Dnrm2(n int, x []float64, incX int) float64 {
	if !isLongColumn(n, x, incX) {
		return h.Implementation.Dnrm2(n, x, incX)
	}
	norms := h.partialResults(n, func(i, count int) float64 { return h.Implementation.Dnrm2(count, x[i*incX:], incX) })
	return h.Implementation.Dnrm2(len(norms), norms, 1)
}

func (h threadedHost) Idamax(n int, x []float64, incX int) int {
	// A careful triangular solve (dlatrs) searches the vector that Daxpy has just left in the threads' caches.
	// Adjacent elements do not repay waking the threads. The result is the same either way.
	followsSharedCall := incX == 1 && n >= 2*leastRows && len(x) >= n && h.team.Awake()
	if !followsSharedCall && !isLongColumn(n, x, incX) {
		return h.Implementation.Idamax(n, x, incX)
	}
	var largest [numBlocks]int
	h.byBlocks(n, func(block, i, count int) {
		// Gonum's Idamax ignores a NaN unless it is the first element, so a block must not start
		// with one. A NaN in x[0] still wins below, as it does in gonum.
		for count > 1 && math.IsNaN(x[i*incX]) {
			i, count = i+1, count-1
		}
		largest[block] = i + h.Implementation.Idamax(count, x[i*incX:], incX)
	})
	best := 0
	for _, i := range largest {
		if math.Abs(x[i*incX]) > math.Abs(x[best*incX]) {
			best = i
		}
	}
	return best
}

func (h threadedHost) Dscal(n int, alpha float64, x []float64, incX int) {
	if !isLongColumn(n, x, incX) {
		h.Implementation.Dscal(n, alpha, x, incX)
		return
	}
	h.byBlocks(n, func(_, i, count int) { h.Implementation.Dscal(count, alpha, x[i*incX:], incX) })
}

func (h threadedHost) Daxpy(n int, alpha float64, x []float64, incX int, y []float64, incY int) {
	if !isLongColumn(n, x, incX) || !holds(n, 1, y, incY) {
		h.Implementation.Daxpy(n, alpha, x, incX, y, incY)
		return
	}
	h.byBlocks(n, func(_, i, count int) { h.Implementation.Daxpy(count, alpha, x[i*incX:], incX, y[i*incY:], incY) })
}

func (h threadedHost) Dger(m, n int, alpha float64, x []float64, incX int, y []float64, incY int, a []float64, lda int) {
	if !isLongColumn(m, a, lda) || !holds(m, n, a, lda) || !holds(m, 1, x, incX) || !holds(n, 1, y, incY) {
		h.Implementation.Dger(m, n, alpha, x, incX, y, incY, a, lda)
		return
	}
	h.byBlocks(m, func(_, i, count int) {
		h.Implementation.Dger(count, n, alpha, x[i*incX:], incX, y, incY, a[i*lda:], lda)
	})
}

// Dgemv uses threads for Aᵀ·x with a tall, narrow A, as in applying a Householder reflector (dlarf).
func (h threadedHost) Dgemv(tA gonum.Transpose, m, n int, alpha float64, a []float64, lda int, x []float64, incX int, beta float64, y []float64, incY int) {
	const widestPanel = 128
	if tA != gonum.Trans || n > widestPanel || alpha == 0 || !isLongColumn(m, a, lda) || !holds(m, n, a, lda) || !holds(m, 1, x, incX) || !holds(n, 1, y, incY) {
		h.Implementation.Dgemv(tA, m, n, alpha, a, lda, x, incX, beta, y, incY)
		return
	}
	// The blocks' sums lie on cache lines of their own.
	const lineElements = 8
	pitch := n + lineElements
	sums := make([]float64, numBlocks*pitch)
	h.byBlocks(m, func(block, i, count int) {
		// Where gonum has no assembly, a beta of 0 clears the whole slice, so it must end with this block's sums.
		h.Implementation.Dgemv(tA, count, n, 1, a[i*lda:], lda, x[i*incX:], incX, 0, sums[block*pitch:][:n], 1)
	})
	h.Implementation.Dgemv(tA, numBlocks, n, alpha, sums, pitch, blockOnes, 1, beta, y, incY)
}

var blockOnes = slices.Repeat([]float64{1}, numBlocks)

// Dtrmm uses threads for a tall B times a triangle, as in applying a block reflector (dlarfb).
func (h threadedHost) Dtrmm(s gonum.Side, ul gonum.Uplo, tA gonum.Transpose, d gonum.Diag, m, n int, alpha float64, a []float64, lda int, b []float64, ldb int) {
	if s != gonum.Right || m < leastRows || !holds(n, n, a, lda) || !holds(m, n, b, ldb) {
		h.Implementation.Dtrmm(s, ul, tA, d, m, n, alpha, a, lda, b, ldb)
		return
	}
	h.Implementation.Dtrmm(s, ul, tA, d, 0, n, alpha, a, lda, b, ldb) // checks the options
	h.byBlocks(m, func(_, i, count int) { h.Implementation.Dtrmm(s, ul, tA, d, count, n, alpha, a, lda, b[i*ldb:], ldb) })
}
