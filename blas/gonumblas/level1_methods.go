package gonumblas

import (
	gonum "gonum.org/v1/gonum/blas"

	"github.com/blastune/blastune/blas"
)

// Saxpy computes y += alpha·x.
func (im *Implementation) Saxpy(n int, alpha float32, x []float32, incX int, y []float32, incY int) {
	if !axpy(im, n, alpha, x, incX, y, incY) {
		im.host.Saxpy(n, alpha, x, incX, y, incY)
	}
}

// Sscal computes x = alpha·x. An alpha of 0 clears x.
func (im *Implementation) Sscal(n int, alpha float32, x []float32, incX int) {
	if !scal(im, blas.Scal[float32], n, alpha, x, incX) {
		im.host.Sscal(n, alpha, x, incX)
	}
}

// Scopy sets y to x.
func (im *Implementation) Scopy(n int, x []float32, incX int, y []float32, incY int) {
	if !copyVector(im, n, x, incX, y, incY) {
		im.host.Scopy(n, x, incX, y, incY)
	}
}

// Sswap exchanges x and y.
func (im *Implementation) Sswap(n int, x []float32, incX int, y []float32, incY int) {
	if !swap(im, n, x, incX, y, incY) {
		im.host.Sswap(n, x, incX, y, incY)
	}
}

// Srot applies a plane rotation.
func (im *Implementation) Srot(n int, x []float32, incX int, y []float32, incY int, c, s float32) {
	if !rot(im, n, x, incX, y, incY, c, s) {
		im.host.Srot(n, x, incX, y, incY, c, s)
	}
}

// Srotm applies a modified rotation.
func (im *Implementation) Srotm(n int, x []float32, incX int, y []float32, incY int, p gonum.SrotmParams) {
	if !rotm(im, n, x, incX, y, incY, p.Flag, p.H) {
		im.host.Srotm(n, x, incX, y, incY, p)
	}
}

// Sdot returns the sum of x[i]·y[i].
func (im *Implementation) Sdot(n int, x []float32, incX int, y []float32, incY int) float32 {
	if value, done := dot(im, blas.Dot[float32], n, x, incX, y, incY); done {
		return value
	}
	return im.host.Sdot(n, x, incX, y, incY)
}

// Dsdot is [Implementation.Sdot] in float64.
func (im *Implementation) Dsdot(n int, x []float32, incX int, y []float32, incY int) float64 {
	if value, done := dot(im, blas.Dsdot, n, x, incX, y, incY); done {
		return value
	}
	return im.host.Dsdot(n, x, incX, y, incY)
}

// Sdsdot returns alpha plus [Implementation.Dsdot] or, as gonum does, 0 if n is.
func (im *Implementation) Sdsdot(n int, alpha float32, x []float32, incX int, y []float32, incY int) float32 {
	if value, done := dot(im, sdsdot(alpha), n, x, incX, y, incY); done {
		return value
	}
	return im.host.Sdsdot(n, alpha, x, incX, y, incY)
}

// Snrm2 returns the Euclidean norm of x.
func (im *Implementation) Snrm2(n int, x []float32, incX int) float32 {
	if value, done := measure(im, blas.Nrm2[float32], 0, n, x, incX); done {
		return float32(value)
	}
	return im.host.Snrm2(n, x, incX)
}

// Sasum returns the sum of the magnitudes of x's elements.
func (im *Implementation) Sasum(n int, x []float32, incX int) float32 {
	if value, done := asum(im, n, x, incX); done {
		return float32(value)
	}
	return im.host.Sasum(n, x, incX)
}

// Isamax returns the first index of the largest magnitude, or −1 if there is none.
func (im *Implementation) Isamax(n int, x []float32, incX int) int {
	if value, done := measure(im, blas.Iamax[float32], -1, n, x, incX); done {
		return value
	}
	return im.host.Isamax(n, x, incX)
}

// Daxpy computes y += alpha·x.
func (im *Implementation) Daxpy(n int, alpha float64, x []float64, incX int, y []float64, incY int) {
	if !axpy(im, n, alpha, x, incX, y, incY) {
		im.host.Daxpy(n, alpha, x, incX, y, incY)
	}
}

// Dscal computes x = alpha·x. An alpha of 0 clears x.
func (im *Implementation) Dscal(n int, alpha float64, x []float64, incX int) {
	if !scal(im, blas.Scal[float64], n, alpha, x, incX) {
		im.host.Dscal(n, alpha, x, incX)
	}
}

// Dcopy sets y to x.
func (im *Implementation) Dcopy(n int, x []float64, incX int, y []float64, incY int) {
	if !copyVector(im, n, x, incX, y, incY) {
		im.host.Dcopy(n, x, incX, y, incY)
	}
}

// Dswap exchanges x and y.
func (im *Implementation) Dswap(n int, x []float64, incX int, y []float64, incY int) {
	if !swap(im, n, x, incX, y, incY) {
		im.host.Dswap(n, x, incX, y, incY)
	}
}

// Drot applies a plane rotation.
func (im *Implementation) Drot(n int, x []float64, incX int, y []float64, incY int, c, s float64) {
	if !rot(im, n, x, incX, y, incY, c, s) {
		im.host.Drot(n, x, incX, y, incY, c, s)
	}
}

// Drotm applies a modified rotation.
func (im *Implementation) Drotm(n int, x []float64, incX int, y []float64, incY int, p gonum.DrotmParams) {
	if !rotm(im, n, x, incX, y, incY, p.Flag, p.H) {
		im.host.Drotm(n, x, incX, y, incY, p)
	}
}

// Ddot returns the sum of x[i]·y[i].
func (im *Implementation) Ddot(n int, x []float64, incX int, y []float64, incY int) float64 {
	if value, done := dot(im, blas.Dot[float64], n, x, incX, y, incY); done {
		return value
	}
	return im.host.Ddot(n, x, incX, y, incY)
}

// Dnrm2 returns the Euclidean norm of x.
func (im *Implementation) Dnrm2(n int, x []float64, incX int) float64 {
	if value, done := measure(im, blas.Nrm2[float64], 0, n, x, incX); done {
		return value
	}
	return im.host.Dnrm2(n, x, incX)
}

// Dasum returns the sum of the magnitudes of x's elements.
func (im *Implementation) Dasum(n int, x []float64, incX int) float64 {
	if value, done := asum(im, n, x, incX); done {
		return value
	}
	return im.host.Dasum(n, x, incX)
}

// Idamax returns the first index of the largest magnitude, or −1 if there is none.
func (im *Implementation) Idamax(n int, x []float64, incX int) int {
	if value, done := measure(im, blas.Iamax[float64], -1, n, x, incX); done {
		return value
	}
	return im.host.Idamax(n, x, incX)
}

// Caxpy computes y += alpha·x.
func (im *Implementation) Caxpy(n int, alpha complex64, x []complex64, incX int, y []complex64, incY int) {
	if !axpy(im, n, alpha, x, incX, y, incY) {
		im.host.Caxpy(n, alpha, x, incX, y, incY)
	}
}

// Cscal computes x = alpha·x. An alpha of 0 clears x.
func (im *Implementation) Cscal(n int, alpha complex64, x []complex64, incX int) {
	if !scal(im, blas.Scal[complex64], n, alpha, x, incX) {
		im.host.Cscal(n, alpha, x, incX)
	}
}

// Csscal is [Implementation.Cscal] for a real alpha.
func (im *Implementation) Csscal(n int, alpha float32, x []complex64, incX int) {
	if !scal(im, blas.Rscal[complex64], n, float64(alpha), x, incX) {
		im.host.Csscal(n, alpha, x, incX)
	}
}

// Ccopy sets y to x.
func (im *Implementation) Ccopy(n int, x []complex64, incX int, y []complex64, incY int) {
	if !copyVector(im, n, x, incX, y, incY) {
		im.host.Ccopy(n, x, incX, y, incY)
	}
}

// Cswap exchanges x and y.
func (im *Implementation) Cswap(n int, x []complex64, incX int, y []complex64, incY int) {
	if !swap(im, n, x, incX, y, incY) {
		im.host.Cswap(n, x, incX, y, incY)
	}
}

// Cdotu returns the sum of x[i]·y[i].
func (im *Implementation) Cdotu(n int, x []complex64, incX int, y []complex64, incY int) complex64 {
	if value, done := dot(im, blas.Dot[complex64], n, x, incX, y, incY); done {
		return value
	}
	return im.host.Cdotu(n, x, incX, y, incY)
}

// Cdotc returns the sum of conj(x[i])·y[i].
func (im *Implementation) Cdotc(n int, x []complex64, incX int, y []complex64, incY int) complex64 {
	if value, done := dot(im, dotc[complex64], n, x, incX, y, incY); done {
		return value
	}
	return im.host.Cdotc(n, x, incX, y, incY)
}

// Scnrm2 returns the Euclidean norm of x.
func (im *Implementation) Scnrm2(n int, x []complex64, incX int) float32 {
	if value, done := measure(im, blas.Nrm2[complex64], 0, n, x, incX); done {
		return float32(value)
	}
	return im.host.Scnrm2(n, x, incX)
}

// Scasum returns the sum of the magnitudes of all parts of x.
func (im *Implementation) Scasum(n int, x []complex64, incX int) float32 {
	if value, done := asum(im, n, x, incX); done {
		return float32(value)
	}
	return im.host.Scasum(n, x, incX)
}

// Icamax returns the first index of the largest |re|+|im|, or −1 if there is none.
func (im *Implementation) Icamax(n int, x []complex64, incX int) int {
	if value, done := measure(im, blas.Iamax[complex64], -1, n, x, incX); done {
		return value
	}
	return im.host.Icamax(n, x, incX)
}

// Zaxpy computes y += alpha·x.
func (im *Implementation) Zaxpy(n int, alpha complex128, x []complex128, incX int, y []complex128, incY int) {
	if !axpy(im, n, alpha, x, incX, y, incY) {
		im.host.Zaxpy(n, alpha, x, incX, y, incY)
	}
}

// Zscal computes x = alpha·x. An alpha of 0 clears x.
func (im *Implementation) Zscal(n int, alpha complex128, x []complex128, incX int) {
	if !scal(im, blas.Scal[complex128], n, alpha, x, incX) {
		im.host.Zscal(n, alpha, x, incX)
	}
}

// Zdscal is [Implementation.Zscal] for a real alpha.
func (im *Implementation) Zdscal(n int, alpha float64, x []complex128, incX int) {
	if !scal(im, blas.Rscal[complex128], n, alpha, x, incX) {
		im.host.Zdscal(n, alpha, x, incX)
	}
}

// Zcopy sets y to x.
func (im *Implementation) Zcopy(n int, x []complex128, incX int, y []complex128, incY int) {
	if !copyVector(im, n, x, incX, y, incY) {
		im.host.Zcopy(n, x, incX, y, incY)
	}
}

// Zswap exchanges x and y.
func (im *Implementation) Zswap(n int, x []complex128, incX int, y []complex128, incY int) {
	if !swap(im, n, x, incX, y, incY) {
		im.host.Zswap(n, x, incX, y, incY)
	}
}

// Zdotu returns the sum of x[i]·y[i].
func (im *Implementation) Zdotu(n int, x []complex128, incX int, y []complex128, incY int) complex128 {
	if value, done := dot(im, blas.Dot[complex128], n, x, incX, y, incY); done {
		return value
	}
	return im.host.Zdotu(n, x, incX, y, incY)
}

// Zdotc returns the sum of conj(x[i])·y[i].
func (im *Implementation) Zdotc(n int, x []complex128, incX int, y []complex128, incY int) complex128 {
	if value, done := dot(im, dotc[complex128], n, x, incX, y, incY); done {
		return value
	}
	return im.host.Zdotc(n, x, incX, y, incY)
}

// Dznrm2 returns the Euclidean norm of x.
func (im *Implementation) Dznrm2(n int, x []complex128, incX int) float64 {
	if value, done := measure(im, blas.Nrm2[complex128], 0, n, x, incX); done {
		return value
	}
	return im.host.Dznrm2(n, x, incX)
}

// Dzasum returns the sum of the magnitudes of all parts of x.
func (im *Implementation) Dzasum(n int, x []complex128, incX int) float64 {
	if value, done := asum(im, n, x, incX); done {
		return value
	}
	return im.host.Dzasum(n, x, incX)
}

// Izamax returns the first index of the largest |re|+|im|, or −1 if there is none.
func (im *Implementation) Izamax(n int, x []complex128, incX int) int {
	if value, done := measure(im, blas.Iamax[complex128], -1, n, x, incX); done {
		return value
	}
	return im.host.Izamax(n, x, incX)
}
