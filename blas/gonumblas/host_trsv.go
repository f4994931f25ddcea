package gonumblas

import gonum "gonum.org/v1/gonum/blas"

// trsvBlock is the order of the diagonal blocks, which one thread solves.
const trsvBlock = 128

// Dtrsv uses threads for the large solves with which gonum estimates a condition number. After
// each diagonal block, they subtract its part of the solution from the rest of x.
func (h threadedHost) Dtrsv(ul gonum.Uplo, tA gonum.Transpose, d gonum.Diag, n int, a []float64, lda int, x []float64, incX int) {
	if n < leastRows || incX != 1 || len(x) < n || !holds(n, n, a, lda) {
		h.Implementation.Dtrsv(ul, tA, d, n, a, lda, x, incX)
		return
	}
	forward := (ul == gonum.Lower) == (tA == gonum.NoTrans)
	for solved := 0; solved < n; solved += trsvBlock {
		size := min(trsvBlock, n-solved)
		// The block starts at index `block`, and the `unsolved` elements at `rest`.
		block, rest, unsolved := solved, solved+size, n-solved-size
		if !forward {
			block, rest = unsolved, 0
		}
		h.Implementation.Dtrsv(ul, tA, d, size, a[block*lda+block:], lda, x[block:], 1)
		h.byBlocks(unsolved, func(_, first, count int) {
			switch i := rest + first; {
			case count == 0:
			case tA == gonum.NoTrans:
				h.Implementation.Dgemv(tA, count, size, -1, a[i*lda+block:], lda, x[block:], 1, 1, x[i:][:count], 1)
			default:
				h.Implementation.Dgemv(tA, size, count, -1, a[block*lda+i:], lda, x[block:], 1, 1, x[i:][:count], 1)
			}
		})
	}
}
