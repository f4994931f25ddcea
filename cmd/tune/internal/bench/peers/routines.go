package peers

import (
	"slices"

	"github.com/blastune/blastune/kernels"
)

// A routine describes a call of reference BLAS.
type routine struct {
	// name gives its name for a problem, such as "sgemm".
	name namer
	// rows lists its arguments for row-major operands, without the layout.
	rows []word
	// columns lists the column-major call that does the same work on the same
	// memory, which holds each matrix's transpose. It is nil if that is rows.
	columns []word
}

var routines = map[kernels.Op]routine{
	kernels.Axpy:   {name: plain, rows: []word{n, alpha, first, second}},
	kernels.Axpby:  {name: plain, rows: []word{n, alpha, first, beta, second}},
	kernels.Scal:   {name: plain, rows: []word{n, alpha, first}},
	kernels.Rscal:  {name: mixed("scal", "cs", "zd"), rows: []word{n, realPart(alpha), first}},
	kernels.Copy:   {name: plain, rows: []word{n, first, second}},
	kernels.Swap:   {name: plain, rows: []word{n, first, second}},
	kernels.Rot:    {name: mixed("rot", "cs", "zd"), rows: []word{n, first, second, realPart(alpha), realPart(beta)}},
	kernels.Rotm:   {name: plain, rows: []word{n, first, second, rotation}},
	kernels.Had:    {name: plain, rows: []word{n, alpha, first, second, beta, third}},
	kernels.Dot:    {name: conjugating, rows: []word{n, first, second, result}},
	kernels.Dsdot:  {name: fixed, rows: []word{n, first, second, result}},
	kernels.Sdsdot: {name: fixed, rows: []word{n, alpha, first, second, result}},
	kernels.Nrm2:   {name: mixed("nrm2", "sc", "dz"), rows: []word{n, first, result}},
	kernels.Asum:   {name: mixed("asum", "sc", "dz"), rows: []word{n, first, result}},
	kernels.Iamax:  {name: indexOfLargest, rows: []word{n, first, result}},

	kernels.Gemv: {
		name:    plain,
		rows:    []word{transA, m, n, alpha, first, second, beta, third},
		columns: []word{flipped(transA), n, m, alpha, first, second, beta, third},
	},
	kernels.Gbmv: {
		name:    plain,
		rows:    []word{transA, m, n, below, above, alpha, first, second, beta, third},
		columns: []word{flipped(transA), n, m, above, below, alpha, first, second, beta, third},
	},
	kernels.Ger: {
		name:    conjugating,
		rows:    []word{lacking(kernels.ConjA), m, n, alpha, first, second, third},
		columns: []word{lacking(kernels.ConjB), n, m, alpha, second, first, third},
	},
	kernels.Symv: symmetric(n, alpha, first, second, beta, third),
	kernels.Sbmv: symmetric(m, n, alpha, first, second, beta, third),
	kernels.Spmv: symmetric(n, alpha, packed(first), second, beta, third),
	kernels.Hemv: hermitian(n, alpha, first, second, beta, third),
	kernels.Hbmv: hermitian(m, n, alpha, first, second, beta, third),
	kernels.Hpmv: hermitian(n, alpha, packed(first), second, beta, third),
	kernels.Trmv: triangular(n, first, second),
	kernels.Tbmv: triangular(m, n, first, second),
	kernels.Tpmv: triangular(n, packed(first), second),
	kernels.Trsv: triangular(n, first, second),
	kernels.Tbsv: triangular(m, n, first, second),
	kernels.Tpsv: triangular(n, packed(first), second),
	kernels.Syr:  symmetric(n, alpha, first, second),
	kernels.Spr:  symmetric(n, alpha, first, packed(second)),
	kernels.Her:  hermitian(n, realPart(alpha), first, second),
	kernels.Hpr:  hermitian(n, realPart(alpha), first, packed(second)),
	kernels.Syr2: symmetric(n, alpha, first, second, third),
	kernels.Spr2: symmetric(n, alpha, first, second, packed(third)),
	kernels.Her2: hermitianRank2(third),
	kernels.Hpr2: hermitianRank2(packed(third)),

	kernels.Gemm: {
		name:    plain,
		rows:    []word{lacking(kernels.Upper | kernels.Lower), transA, transB, m, n, k, alpha, first, second, beta, third},
		columns: []word{lacking(kernels.Upper | kernels.Lower), transB, transA, n, m, k, alpha, second, first, beta, third},
	},
	kernels.Symm: sided([]word{only(0)}, alpha, first, second, beta, third),
	kernels.Hemm: sided([]word{only(0)}, alpha, first, second, beta, third),
	kernels.Trsm: sided([]word{transA, diagonal}, alpha, first, second),
	kernels.Trmm: {
		name: plain,
		rows: sided([]word{transA, diagonal}, alpha, first, second).rows,
		// cuBLAS names its output apart.
		columns: sided([]word{transA, diagonal}, alpha, first, second, second).columns,
	},
	kernels.Syrk:  rankUpdate(kernels.TransA, trans, alpha, first, beta, second),
	kernels.Herk:  rankUpdate(kernels.TransA|kernels.ConjA, conjTrans, realPart(alpha), first, realPart(beta), second),
	kernels.Syr2k: rankUpdate(kernels.TransA|kernels.TransB, trans, alpha, first, second, beta, third),
	kernels.Her2k: {
		name:    plain,
		rows:    rankUpdate(letterForms, conjTrans, alpha, first, second, realPart(beta), third).rows,
		columns: rankUpdate(letterForms, conjTrans, alpha, second, first, realPart(beta), third).columns,
	},
	// Reference BLAS lacks it. cuBLAS's geam adds two matrices; the second is the output, times 0.
	kernels.Transpose: {
		name:    mixed("omatcopy", "c", "z"),
		rows:    []word{flipped(transA), storedRows, storedColumns, constant(1), first, second},
		columns: []word{flipped(transA), transB, m, n, constant(1), first, constant(0), second, second},
	},
}

// sharing describes a routine whose layouts differ in their leading words only.
func sharing(rows, columns []word, rest ...word) routine {
	return routine{plain, append(rows, rest...), append(columns, rest...)}
}

func symmetric(rest ...word) routine {
	return sharing([]word{lacking(kernels.ConjA), triangle}, []word{lacking(kernels.ConjA), flipped(triangle)}, rest...)
}

// hermitian has only the conjugated form by columns: a Hermitian matrix's transpose is its conjugate.
func hermitian(rest ...word) routine {
	return sharing([]word{lacking(kernels.ConjA), triangle}, []word{having(kernels.ConjA), flipped(triangle)}, rest...)
}

func hermitianRank2(a word) routine {
	return routine{plain, hermitian(n, alpha, first, second, a).rows, hermitian(n, alpha, second, first, a).columns}
}

func triangular(rest ...word) routine {
	return sharing([]word{triangle, transA, diagonal}, []word{flipped(triangle), flipped(transA), diagonal}, rest...)
}

// sided describes a product with a square matrix on one side.
func sided(options []word, rest ...word) routine {
	return sharing(
		slices.Concat([]word{side, triangle}, options, []word{m, n}),
		slices.Concat([]word{flipped(side), flipped(triangle)}, options, []word{n, m}), rest...)
}

// rankUpdate describes a routine with two forms: the plain one, and the one that code names.
func rankUpdate(transposed kernels.Form, code int, rest ...word) routine {
	return sharing(
		[]word{only(0, transposed), triangle, option(kernels.TransA, code, noTrans), m, n},
		[]word{only(0, transposed), flipped(triangle), option(kernels.TransA, noTrans, code), m, n}, rest...)
}
