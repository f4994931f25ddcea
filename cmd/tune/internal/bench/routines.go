package bench

import (
	"github.com/blastune/blastune/blas"
	"github.com/blastune/blastune/kernels"
)

type (
	handle = *blas.Handle
	option = blas.Option
	// A call runs a routine of package blas on operands that it holds.
	call func(h handle, o ...option) error
	// A catalog gives the calls on one problem's views.
	catalog = map[kernels.Op]call
)

// vectorRoutines are those of level 1 for all four precisions.
func vectorRoutines[T blas.Scalar, R blas.Real](a *views[T], alpha, beta T, norm blas.Vector[R]) catalog {
	v, s := a.vectors, a.Scalars
	rotation := [2][2]float64{{real(s[0]), real(s[1])}, {real(s[2]), real(s[3])}}
	return catalog{
		kernels.Axpy:            func(h handle, o ...option) error { return blas.Axpy(h, alpha, v[0], v[1], o...) },
		kernels.Axpby:           func(h handle, o ...option) error { return blas.Axpby(h, alpha, v[0], beta, v[1], o...) },
		kernels.AxpyDeviceAlpha: func(h handle, o ...option) error { return blas.AxpyDeviceAlpha(h, v[0], v[1], v[2], o...) },
		kernels.Scal:            func(h handle, o ...option) error { return blas.Scal(h, alpha, v[0], o...) },
		kernels.Copy:            func(h handle, o ...option) error { return blas.Copy(h, v[0], v[1], o...) },
		kernels.Swap:            func(h handle, o ...option) error { return blas.Swap(h, v[0], v[1], o...) },
		kernels.Rot:             func(h handle, o ...option) error { return blas.Rot(h, real(s[0]), real(s[1]), v[0], v[1], o...) },
		kernels.Rotm:            func(h handle, o ...option) error { return blas.Rotm(h, rotation, v[0], v[1], o...) },
		kernels.Had:             func(h handle, o ...option) error { return blas.Had(h, alpha, v[0], v[1], beta, v[2], o...) },
		kernels.Dot:             func(h handle, o ...option) error { return blas.DotTo(h, v[0], v[1], v[2], o...) },
		kernels.Nrm2:            func(h handle, o ...option) error { return blas.Nrm2To(h, v[0], norm, o...) },
		kernels.Asum:            func(h handle, o ...option) error { return blas.AsumTo(h, v[0], norm, o...) },
		kernels.Iamax:           func(h handle, o ...option) error { return blas.IamaxTo(h, v[0], a.index, o...) },
	}
}

// matrixRoutines are those of levels 2 and 3 for all four precisions.
func matrixRoutines[T blas.Scalar](a *views[T], alpha, beta T) catalog {
	v, m, band, packed := a.vectors, a.matrices, a.band, a.packed
	side, stored, seen, diag := a.side(), a.storedTriangle(), a.seenTriangle(), a.diagonal()
	return catalog{
		kernels.Gemv:      func(h handle, o ...option) error { return blas.Gemv(h, alpha, m[0], v[1], beta, v[2], o...) },
		kernels.Gbmv:      func(h handle, o ...option) error { return blas.Gbmv(h, alpha, band, v[1], beta, v[2], o...) },
		kernels.Ger:       func(h handle, o ...option) error { return blas.Ger(h, alpha, v[0], v[1], m[2], o...) },
		kernels.Symv:      func(h handle, o ...option) error { return blas.Symv(h, stored, alpha, m[0], v[1], beta, v[2], o...) },
		kernels.Sbmv:      func(h handle, o ...option) error { return blas.Sbmv(h, stored, alpha, band, v[1], beta, v[2], o...) },
		kernels.Spmv:      func(h handle, o ...option) error { return blas.Spmv(h, alpha, packed, v[1], beta, v[2], o...) },
		kernels.Trmv:      func(h handle, o ...option) error { return blas.Trmv(h, seen, diag, m[0], v[1], o...) },
		kernels.Tbmv:      func(h handle, o ...option) error { return blas.Tbmv(h, seen, diag, band, v[1], o...) },
		kernels.Tpmv:      func(h handle, o ...option) error { return blas.Tpmv(h, diag, packed, v[1], o...) },
		kernels.Trsv:      func(h handle, o ...option) error { return blas.Trsv(h, seen, diag, m[0], v[1], o...) },
		kernels.Tbsv:      func(h handle, o ...option) error { return blas.Tbsv(h, seen, diag, band, v[1], o...) },
		kernels.Tpsv:      func(h handle, o ...option) error { return blas.Tpsv(h, diag, packed, v[1], o...) },
		kernels.Syr:       func(h handle, o ...option) error { return blas.Syr(h, stored, alpha, v[0], m[1], o...) },
		kernels.Spr:       func(h handle, o ...option) error { return blas.Spr(h, alpha, v[0], packed, o...) },
		kernels.Syr2:      func(h handle, o ...option) error { return blas.Syr2(h, stored, alpha, v[0], v[1], m[2], o...) },
		kernels.Spr2:      func(h handle, o ...option) error { return blas.Spr2(h, alpha, v[0], v[1], packed, o...) },
		kernels.Transpose: func(h handle, o ...option) error { return blas.Transpose(h, m[0], m[1], o...) },
		kernels.Gemm:      gemm(a, alpha, beta),
		kernels.Symm: func(h handle, o ...option) error {
			return blas.Symm(h, side, stored, alpha, m[0], m[1], beta, m[2], o...)
		},
		kernels.Syrk:  func(h handle, o ...option) error { return blas.Syrk(h, stored, alpha, m[0], beta, m[1], o...) },
		kernels.Syr2k: func(h handle, o ...option) error { return blas.Syr2k(h, stored, alpha, m[0], m[1], beta, m[2], o...) },
		kernels.Trmm:  func(h handle, o ...option) error { return blas.Trmm(h, side, seen, diag, alpha, m[0], m[1], o...) },
		kernels.Trsm:  func(h handle, o ...option) error { return blas.Trsm(h, side, seen, diag, alpha, m[0], m[1], o...) },
	}
}

func complexRoutines[T blas.Complex](a *views[T], alpha, beta T) catalog {
	v, m, band, packed := a.vectors, a.matrices, a.band, a.packed
	side, stored, realAlpha, realBeta := a.side(), a.storedTriangle(), real(a.Scalars[0]), real(a.Scalars[1])
	return catalog{
		kernels.Rscal: func(h handle, o ...option) error { return blas.Rscal(h, realAlpha, v[0], o...) },
		kernels.Hemv:  func(h handle, o ...option) error { return blas.Hemv(h, stored, alpha, m[0], v[1], beta, v[2], o...) },
		kernels.Hbmv:  func(h handle, o ...option) error { return blas.Hbmv(h, stored, alpha, band, v[1], beta, v[2], o...) },
		kernels.Hpmv:  func(h handle, o ...option) error { return blas.Hpmv(h, alpha, packed, v[1], beta, v[2], o...) },
		kernels.Her:   func(h handle, o ...option) error { return blas.Her(h, stored, realAlpha, v[0], m[1], o...) },
		kernels.Hpr:   func(h handle, o ...option) error { return blas.Hpr(h, realAlpha, v[0], packed, o...) },
		kernels.Her2:  func(h handle, o ...option) error { return blas.Her2(h, stored, alpha, v[0], v[1], m[2], o...) },
		kernels.Hpr2:  func(h handle, o ...option) error { return blas.Hpr2(h, alpha, v[0], v[1], packed, o...) },
		kernels.Hemm: func(h handle, o ...option) error {
			return blas.Hemm(h, side, stored, alpha, m[0], m[1], beta, m[2], o...)
		},
		kernels.Herk: func(h handle, o ...option) error { return blas.Herk(h, stored, realAlpha, m[0], realBeta, m[1], o...) },
		kernels.Her2k: func(h handle, o ...option) error {
			return blas.Her2k(h, stored, alpha, m[0], m[1], realBeta, m[2], o...)
		},
	}
}

func singleRoutines(a *views[float32], alpha float32) catalog {
	v := a.vectors
	return catalog{
		kernels.Dsdot:  func(h handle, o ...option) error { return blas.DsdotTo(h, v[0], v[1], a.double, o...) },
		kernels.Sdsdot: func(h handle, o ...option) error { return blas.SdsdotTo(h, alpha, v[0], v[1], v[2], o...) },
	}
}

// gemm stands apart since it also takes halves and batches. Package blas has no
// call for its forms that touch one triangle.
func gemm[T blas.Number, S blas.Factor](a *views[T], alpha, beta S) call {
	m, b := a.matrices, a.batches
	switch {
	case a.Form.Has(kernels.Upper | kernels.Lower):
		return nil
	case a.Batch > 0:
		return func(h handle, o ...option) error { return blas.GemmBatched(h, alpha, b[0], b[1], beta, b[2], o...) }
	}
	return func(h handle, o ...option) error { return blas.Gemm(h, alpha, m[0], m[1], beta, m[2], o...) }
}
