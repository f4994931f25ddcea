package gonumblas

import (
	gonum "gonum.org/v1/gonum/blas"

	"github.com/blastune/blastune/blas"
)

// addOuter checks and runs an update of a by one vector or two, unless idle is set.
func addOuter[T blas.Scalar, A any](
	im *Implementation, idle bool, a stored[T, A], update func(h *blas.Handle, x, y blas.Vector[T], a A) error, vectors ...operand[T],
) {
	if !a.admit(vectors...) || idle {
		return
	}
	last := len(vectors)
	run(im, func(h *blas.Handle, d []blas.Matrix[T]) error {
		return update(h, d[0].Vector(), d[last-1].Vector(), a.view(d[last]))
	}, append(vectors, a.output())...)
}

func ger[T blas.Scalar](im *Implementation, conj bool, m, n int, alpha T, x []T, incX int, y []T, incY int, a []T, lda int) {
	addOuter(im, alpha == 0, general(m, n, a, lda), func(h *blas.Handle, x, y blas.Vector[T], a blas.Matrix[T]) error {
		if conj {
			y = y.Conj()
		}
		return blas.Ger(h, alpha, x, y, a)
	}, vector(x, m, incX), vector(y, n, incY))
}

func syr[T blas.Scalar, S blas.Factor](
	im *Implementation, update func(*blas.Handle, blas.Uplo, S, blas.Vector[T], blas.Matrix[T], ...blas.Option) error,
	ul gonum.Uplo, n int, alpha S, x []T, incX int, a []T, lda int,
) {
	addOuter(im, alpha == 0, square(ul, n, a, lda), func(h *blas.Handle, x, _ blas.Vector[T], a blas.Matrix[T]) error {
		return update(h, uploOf(ul, gonum.NoTrans), alpha, x, a)
	}, vector(x, n, incX))
}

func spr[T blas.Scalar, S blas.Factor](
	im *Implementation, update func(*blas.Handle, S, blas.Vector[T], blas.Packed[T], ...blas.Option) error,
	ul gonum.Uplo, n int, alpha S, x []T, incX int, ap []T,
) {
	addOuter(im, alpha == 0, packed(ul, n, ap), func(h *blas.Handle, x, _ blas.Vector[T], a blas.Packed[T]) error {
		return update(h, alpha, x, a)
	}, vector(x, n, incX))
}

func syr2[T blas.Scalar](
	im *Implementation, update func(*blas.Handle, blas.Uplo, T, blas.Vector[T], blas.Vector[T], blas.Matrix[T], ...blas.Option) error,
	ul gonum.Uplo, n int, alpha T, x []T, incX int, y []T, incY int, a []T, lda int,
) {
	addOuter(im, alpha == 0, square(ul, n, a, lda), func(h *blas.Handle, x, y blas.Vector[T], a blas.Matrix[T]) error {
		return update(h, uploOf(ul, gonum.NoTrans), alpha, x, y, a)
	}, vector(x, n, incX), vector(y, n, incY))
}

func spr2[T blas.Scalar](
	im *Implementation, update func(*blas.Handle, T, blas.Vector[T], blas.Vector[T], blas.Packed[T], ...blas.Option) error,
	ul gonum.Uplo, n int, alpha T, x []T, incX int, y []T, incY int, ap []T,
) {
	addOuter(im, alpha == 0, packed(ul, n, ap), func(h *blas.Handle, x, y blas.Vector[T], a blas.Packed[T]) error {
		return update(h, alpha, x, y, a)
	}, vector(x, n, incX), vector(y, n, incY))
}
