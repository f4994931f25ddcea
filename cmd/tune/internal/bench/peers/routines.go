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
	rows []param
	// columns lists the column-major call that does the same work on the same
	// memory, which holds each matrix's transpose. It is nil if that is rows.
	columns []param
}

var routines = map[kernels.Op]routine{
	kernels.Axpy:   {name: plain, rows: []param{n, alpha, first, second}},
	kernels.Axpby:  {name: plain, rows: []param{n, alpha, first, beta, second}},
	kernels.Scal:   {name: plain, rows: []param{n, alpha, first}},
	kernels.Rscal:  {name: mixed("scal", "cs", "zd"), rows: []param{n, realPart(alpha), first}},
	kernels.Copy:   {name: plain, rows: []param{n, first, second}},
	kernels.Swap:   {name: plain, rows: []param{n, first, second}},
	kernels.Rot:    {name: mixed("rot", "cs", "zd"), rows: []param{n, first, second, realPart(alpha), realPart(beta)}},
	kernels.Rotm:   {name: plain, rows: []param{n, first, second, rotation}},
	kernels.Had:    {name: plain, rows: []param{n, alpha, first, second, beta, third}},
	kernels.Dot:    {name: conjugating, rows: []param{n, first, second, result}},
	kernels.Dsdot:  {name: fixed, rows: []param{n, first, second, result}},
	kernels.Sdsdot: {name: fixed, rows: []param{n, alpha, first, second, result}},
	kernels.Nrm2:   {name: mixed("nrm2", "sc", "dz"), rows: []param{n, first, result}},
	kernels.Asum:   {name: mixed("asum", "sc", "dz"), rows: []param{n, first, result}},
	kernels.Iamax:  {name: indexOfLargest, rows: []param{n, first, result}},

	kernels.Gemv: {
		name:    plain,
		rows:    []param{transA, m, n, alpha, first, second, beta, third},
		columns: []param{flipped(transA), n, m, alpha, first, second, beta, third},
	},
	kernels.Gbmv: {
		name:    plain,
		rows:    []param{transA, m, n, below, above, alpha, first, second, beta, third},
		columns: []param{flipped(transA), n, m, above, below, alpha, first, second, beta, third},
	},
	kernels.Ger: {
		name:    conjugating,
		rows:    []param{lacking(kernels.ConjA), m, n, alpha, first, second, third},
		columns: []param{lacking(kernels.ConjB), n, m, alpha, second, first, third},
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
		rows:    []param{lacking(kernels.Upper | kernels.Lower), transA, transB, m, n, k, alpha, first, second, beta, third},
		columns: []param{lacking(kernels.Upper | kernels.Lower), transB, transA, n, m, k, alpha, second, first, beta, third},
	},
	kernels.Symm: sided([]param{only(0)}, alpha, first, second, beta, third),
	kernels.Hemm: sided([]param{only(0)}, alpha, first, second, beta, third),
	kernels.Trsm: sided([]param{transA, diagonal}, alpha, first, second),
	kernels.Trmm: {
		name: plain,
		rows: sided([]param{transA, diagonal}, alpha, first, second).rows,
		// cuBLAS names its output apart.
		columns: sided([]param{transA, diagonal}, alpha, first, second, second).columns,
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
		rows:    []param{flipped(transA), storedRows, storedColumns, constant(1), first, second},
		columns: []param{flipped(transA), transB, m, n, constant(1), first, constant(0), second, second},
	},
}

// sharing describes a routine whose layouts differ in their leading parameters only.
func sharing(rows, columns []param, rest ...param) routine {
	return routine{plain, append(rows, rest...), append(columns, rest...)}
}

func symmetric(rest ...param) routine {
	return sharing([]param{lacking(kernels.ConjA), triangle}, []param{lacking(kernels.ConjA), flipped(triangle)}, rest...)
}

// hermitian has only the conjugated form by columns: a Hermitian matrix's transpose is its conjugate.
func hermitian(rest ...param) routine {
	return sharing([]param{lacking(kernels.ConjA), triangle}, []param{having(kernels.ConjA), flipped(triangle)}, rest...)
}

func hermitianRank2(a param) routine {
	return routine{plain, hermitian(n, alpha, first, second, a).rows, hermitian(n, alpha, second, first, a).columns}
}

func triangular(rest ...param) routine {
	return sharing([]param{triangle, transA, diagonal}, []param{flipped(triangle), flipped(transA), diagonal}, rest...)
}

// sided describes a product with a square matrix on one side.
func sided(options []param, rest ...param) routine {
	return sharing(
		slices.Concat([]param{side, triangle}, options, []param{m, n}),
		slices.Concat([]param{flipped(side), flipped(triangle)}, options, []param{n, m}), rest...)
}

// rankUpdate describes a routine with two forms: the plain one, and the one that code names.
func rankUpdate(transposed kernels.Form, code int, rest ...param) routine {
	return sharing(
		[]param{only(0, transposed), triangle, option(kernels.TransA, code, noTrans), m, n},
		[]param{only(0, transposed), flipped(triangle), option(kernels.TransA, noTrans, code), m, n}, rest...)
}
