package main

// #include "arguments.h"
import "C"

import (
	"maps"

	"github.com/blastune/blastune/blas"
)

// routines holds the bodies of the routines in routines.c, by their names. Go
// evaluates a call's arguments in order, so a body ends with an operand.
type routines map[string]func(*call) error

var byPrecision = map[C.blastune_precision]routines{
	C.BLASTUNE_F16:  gemmIn[blas.Float16, float32](),
	C.BLASTUNE_BF16: gemmIn[blas.BFloat16, float32](),
	C.BLASTUNE_F32:  joined(plain[float32, float32](), wideDots()),
	C.BLASTUNE_F64:  plain[float64, float64](),
	C.BLASTUNE_C64:  joined(plain[complex64, float32](), hermitian[complex64, float32]()),
	C.BLASTUNE_C128: joined(plain[complex128, float64](), hermitian[complex128, float64]()),
}

func joined(parts ...routines) routines {
	all := routines{}
	for _, part := range parts {
		maps.Copy(all, part)
	}
	return all
}

// bodies is routines for one type of element.
type bodies[T blas.Element] map[string]func(typed[T]) error

func (b bodies[T]) untyped() routines {
	all := routines{}
	for name, body := range b {
		all[name] = func(c *call) error { return body(typed[T]{c}) }
	}
	return all
}

// plain gives the routines that all four precisions have. R is the type of T's parts.
func plain[T blas.Scalar, R blas.Real]() routines {
	return joined(level1[T, R](), level2[T](), level3[T](), gemmIn[T, T]())
}

func level1[T blas.Scalar, R blas.Real]() routines {
	return bodies[T]{
		"axpy": func(t typed[T]) error { return blas.Axpy(t.h, alphaOf[T](t.call), t.x(t.n), t.y(t.n), t.done) },
		"scal": func(t typed[T]) error { return blas.Scal(t.h, alphaOf[T](t.call), t.x(t.n), t.done) },
		"copy": func(t typed[T]) error { return blas.Copy(t.h, t.x(t.n), t.y(t.n), t.done) },
		"swap": func(t typed[T]) error { return blas.Swap(t.h, t.x(t.n), t.y(t.n), t.done) },
		"had": func(t typed[T]) error {
			return blas.Had(t.h, alphaOf[T](t.call), t.x(t.n), t.y(t.n), betaOf[T](t.call), t.z(t.n), t.done)
		},
		"rot": func(t typed[T]) error {
			return blas.Rot(t.h, t.rotation()[0][0], t.rotation()[0][1], t.x(t.n), t.y(t.n), t.done)
		},
		"rotm":  func(t typed[T]) error { return blas.Rotm(t.h, t.rotation(), t.x(t.n), t.y(t.n), t.done) },
		"dot":   func(t typed[T]) error { return blas.DotTo(t.h, t.x(t.n), t.y(t.n), resultOf[T](t.call), t.done) },
		"dotc":  func(t typed[T]) error { return blas.DotTo(t.h, t.x(t.n).Conj(), t.y(t.n), resultOf[T](t.call), t.done) },
		"nrm2":  func(t typed[T]) error { return blas.Nrm2To(t.h, t.x(t.n), resultOf[R](t.call), t.done) },
		"asum":  func(t typed[T]) error { return blas.AsumTo(t.h, t.x(t.n), resultOf[R](t.call), t.done) },
		"iamax": func(t typed[T]) error { return blas.IamaxTo(t.h, t.x(t.n), resultOf[int64](t.call), t.done) },
	}.untyped()
}

func wideDots() routines {
	return bodies[float32]{
		"dsdot": func(t typed[float32]) error {
			return blas.DsdotTo(t.h, t.x(t.n), t.y(t.n), resultOf[float64](t.call), t.done)
		},
		"sdsdot": func(t typed[float32]) error {
			return blas.SdsdotTo(t.h, alphaOf[float32](t.call), t.x(t.n), t.y(t.n), resultOf[float32](t.call), t.done)
		},
	}.untyped()
}

func level2[T blas.Scalar]() routines {
	return joined(symmetric(blas.Symv[T], blas.Sbmv[T], blas.Spmv[T], blas.Syr2[T], blas.Spr2[T], "sy", "s"),
		triangular(blas.Trmv[T], blas.Tbmv[T], blas.Tpmv[T], "mv"), triangular(blas.Trsv[T], blas.Tbsv[T], blas.Tpsv[T], "sv"),
		bodies[T]{
			"gemv": func(t typed[T]) error {
				rows, cols := t.transA().sizes(t.m, t.n)
				return blas.Gemv(t.h, alphaOf[T](t.call), t.a(t.transA(), rows, cols), t.x(cols), betaOf[T](t.call), t.y(rows), t.done)
			},
			"gbmv": func(t typed[T]) error {
				a := t.band(t.transA(), t.m, int(t.args.kl), int(t.args.ku))
				rows, cols := a.Dims()
				return blas.Gbmv(t.h, alphaOf[T](t.call), a, t.x(cols), betaOf[T](t.call), t.y(rows), t.done)
			},
			"ger": func(t typed[T]) error {
				return blas.Ger(t.h, alphaOf[T](t.call), t.x(t.m), t.y(t.n), t.a(op{}, t.m, t.n), t.done)
			},
			"gerc": func(t typed[T]) error {
				return blas.Ger(t.h, alphaOf[T](t.call), t.x(t.m), t.y(t.n).Conj(), t.a(op{}, t.m, t.n), t.done)
			},
			"syr": func(t typed[T]) error {
				return blas.Syr(t.h, t.uplo(), alphaOf[T](t.call), t.x(t.n), t.square(op{}), t.done)
			},
			"spr": func(t typed[T]) error { return blas.Spr(t.h, alphaOf[T](t.call), t.x(t.n), t.packed(op{}), t.done) },
			"copy_matrix": func(t typed[T]) error {
				return blas.Transpose(t.h, t.a(t.transA(), t.m, t.n).T(), t.b(op{}, t.m, t.n), t.done)
			},
		}.untyped())
}

// symmetric gives the level 2 routines whose symmetric and Hermitian forms take the
// same arguments. Their names start with full, or for other storage with short.
func symmetric[T blas.Scalar](
	mv func(*blas.Handle, blas.Uplo, T, blas.Matrix[T], blas.Vector[T], T, blas.Vector[T], ...blas.Option) error,
	bmv func(*blas.Handle, blas.Uplo, T, blas.Band[T], blas.Vector[T], T, blas.Vector[T], ...blas.Option) error,
	pmv func(*blas.Handle, T, blas.Packed[T], blas.Vector[T], T, blas.Vector[T], ...blas.Option) error,
	r2 func(*blas.Handle, blas.Uplo, T, blas.Vector[T], blas.Vector[T], blas.Matrix[T], ...blas.Option) error,
	pr2 func(*blas.Handle, T, blas.Vector[T], blas.Vector[T], blas.Packed[T], ...blas.Option) error,
	full, short string,
) routines {
	return bodies[T]{
		full + "mv": func(t typed[T]) error {
			return mv(t.h, t.uplo(), alphaOf[T](t.call), t.square(op{}), t.x(t.n), betaOf[T](t.call), t.y(t.n), t.done)
		},
		short + "bmv": func(t typed[T]) error {
			return bmv(t.h, t.uplo(), alphaOf[T](t.call), t.halfBand(op{}), t.x(t.n), betaOf[T](t.call), t.y(t.n), t.done)
		},
		short + "pmv": func(t typed[T]) error {
			return pmv(t.h, alphaOf[T](t.call), t.packed(op{}), t.x(t.n), betaOf[T](t.call), t.y(t.n), t.done)
		},
		full + "r2": func(t typed[T]) error {
			return r2(t.h, t.uplo(), alphaOf[T](t.call), t.x(t.n), t.y(t.n), t.square(op{}), t.done)
		},
		short + "pr2": func(t typed[T]) error {
			return pr2(t.h, alphaOf[T](t.call), t.x(t.n), t.y(t.n), t.packed(op{}), t.done)
		},
	}.untyped()
}

// triangular gives the level 2 products or solves, whose names end in suffix.
func triangular[T blas.Scalar](
	full func(*blas.Handle, blas.Uplo, blas.Diag, blas.Matrix[T], blas.Vector[T], ...blas.Option) error,
	band func(*blas.Handle, blas.Uplo, blas.Diag, blas.Band[T], blas.Vector[T], ...blas.Option) error,
	packed func(*blas.Handle, blas.Diag, blas.Packed[T], blas.Vector[T], ...blas.Option) error,
	suffix string,
) routines {
	return bodies[T]{
		"tr" + suffix: func(t typed[T]) error { return full(t.h, t.opUplo(), t.diag(), t.square(t.transA()), t.x(t.n), t.done) },
		"tb" + suffix: func(t typed[T]) error {
			return band(t.h, t.opUplo(), t.diag(), t.halfBand(t.transA()), t.x(t.n), t.done)
		},
		"tp" + suffix: func(t typed[T]) error { return packed(t.h, t.diag(), t.packed(t.transA()), t.x(t.n), t.done) },
	}.untyped()
}

func gemmIn[T blas.Number, S blas.Scalar]() routines {
	return bodies[T]{"gemm": func(t typed[T]) error {
		count := int(t.args.count)
		return blas.GemmBatched(t.h, alphaOf[S](t.call),
			t.batch("a", &t.args.a, t.transA(), count, t.m, t.k), t.batch("b", &t.args.b, t.transB(), count, t.k, t.n),
			betaOf[S](t.call), t.batch("c", &t.args.c, op{}, count, t.m, t.n), t.done)
	}}.untyped()
}

func level3[T blas.Scalar]() routines {
	return bodies[T]{
		"symm": func(t typed[T]) error {
			return blas.Symm(t.h, t.side(), t.uplo(), alphaOf[T](t.call), t.sided(op{}), t.b(op{}, t.m, t.n), betaOf[T](t.call), t.c(t.m, t.n), t.done)
		},
		"syrk": func(t typed[T]) error {
			return blas.Syrk(t.h, t.uplo(), alphaOf[T](t.call), t.a(t.transA(), t.n, t.k), betaOf[T](t.call), t.c(t.n, t.n), t.done)
		},
		"syr2k": func(t typed[T]) error {
			a, b := t.a(t.transA(), t.n, t.k), t.b(t.transA(), t.n, t.k)
			return blas.Syr2k(t.h, t.uplo(), alphaOf[T](t.call), a, b, betaOf[T](t.call), t.c(t.n, t.n), t.done)
		},
		"trmm": func(t typed[T]) error {
			return blas.Trmm(t.h, t.side(), t.opUplo(), t.diag(), alphaOf[T](t.call), t.sided(t.transA()), t.b(op{}, t.m, t.n), t.done)
		},
		"trsm": func(t typed[T]) error {
			return blas.Trsm(t.h, t.side(), t.opUplo(), t.diag(), alphaOf[T](t.call), t.sided(t.transA()), t.b(op{}, t.m, t.n), t.done)
		},
	}.untyped()
}

// hermitian gives the routines that only complex precisions have.
func hermitian[T blas.Complex, R blas.Real]() routines {
	alpha := func(t typed[T]) float64 { return float64(alphaOf[R](t.call)) }
	beta := func(t typed[T]) float64 { return float64(betaOf[R](t.call)) }
	return joined(symmetric(blas.Hemv[T], blas.Hbmv[T], blas.Hpmv[T], blas.Her2[T], blas.Hpr2[T], "he", "h"), bodies[T]{
		"rscal": func(t typed[T]) error { return blas.Rscal(t.h, alpha(t), t.x(t.n), t.done) },
		"her":   func(t typed[T]) error { return blas.Her(t.h, t.uplo(), alpha(t), t.x(t.n), t.square(op{}), t.done) },
		"hpr":   func(t typed[T]) error { return blas.Hpr(t.h, alpha(t), t.x(t.n), t.packed(op{}), t.done) },
		"hemm": func(t typed[T]) error {
			return blas.Hemm(t.h, t.side(), t.uplo(), alphaOf[T](t.call), t.sided(op{}), t.b(op{}, t.m, t.n), betaOf[T](t.call), t.c(t.m, t.n), t.done)
		},
		"herk": func(t typed[T]) error {
			return blas.Herk(t.h, t.uplo(), alpha(t), t.a(t.transA(), t.n, t.k), beta(t), t.c(t.n, t.n), t.done)
		},
		"her2k": func(t typed[T]) error {
			a, b := t.a(t.transA(), t.n, t.k), t.b(t.transA(), t.n, t.k)
			return blas.Her2k(t.h, t.uplo(), alphaOf[T](t.call), a, b, beta(t), t.c(t.n, t.n), t.done)
		},
	}.untyped())
}
