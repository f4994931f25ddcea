package band

import (
	"slices"

	"github.com/blastune/blastune/internal/kernel/family"
	"github.com/blastune/blastune/internal/kernel/plan"
	"github.com/blastune/blastune/kernels"
)

// Matrix is the used part of a level 2 matrix in any storage, as band.cl sees it. A
// triangle or a whole matrix is a wide band, so one kernel serves every storage.
type Matrix struct {
	Rows, Cols int
	// Element (i, j) lies at at + i·pitch + curve·i(i+1)/2 + j.
	at           plan.Ref
	pitch, curve int
	// Row i holds the columns from i−below to i+above.
	below, above int
}

// MatrixOf describes the request's matrix.
func MatrixOf(r plan.Request) Matrix {
	i := slices.IndexFunc(r.Operands(), func(o kernels.Operand) bool { return o.IsMatrix })
	b := Matrix{Rows: r.Shape.Sizes()[0], Cols: r.Shape.N(), at: r.Operand(i), pitch: r.Layouts[i].Stride}
	if r.Form.Has(kernels.Upper | kernels.Lower) {
		b.Cols = b.Rows
	}
	b.below, b.above = b.Rows, b.Cols
	switch storage := r.Op.Storage(); {
	case storage == kernels.Banded:
		b.below, b.above = r.Diagonals()
		b.at, b.pitch = b.at.At(b.below), b.pitch-1
	case storage == kernels.Packed && r.Form.Has(kernels.Upper):
		b.below, b.pitch, b.curve = 0, b.Cols, -1
	case storage == kernels.Packed:
		b.above, b.pitch, b.curve = 0, 0, 1
	case r.Form.Has(kernels.Upper):
		b.below = 0
	case r.Form.Has(kernels.Lower):
		b.above = 0
	}
	b.below, b.above = min(b.below, b.Rows), min(b.above, b.Cols)
	return b
}

// WidthOf is the most elements in a row of the problem's matrix.
func WidthOf(p kernels.Problem) int { return MatrixOf(plan.Request{Problem: p}).width() }

func (b Matrix) width() int { return min(b.below+b.above+1, b.Cols) }

// offDiagonal takes the diagonal out of the triangle that the form names.
func (b Matrix) offDiagonal(f kernels.Form) Matrix {
	if f.Has(kernels.Upper) {
		b.below = -1
	} else if f.Has(kernels.Lower) {
		b.above = -1
	}
	return b
}

// Args gives the arguments of the template "band-params".
func (b Matrix) Args() []plan.Arg {
	return []plan.Arg{b.at, plan.Long(b.pitch), plan.Int(b.curve), plan.Int(b.below), plan.Int(b.above)}
}

// Hermitian reports whether a routine of level 2 has a Hermitian matrix.
func Hermitian(op kernels.Op) bool {
	return slices.Contains([]kernels.Op{kernels.Hemv, kernels.Hbmv, kernels.Hpmv, kernels.Her, kernels.Hpr, kernels.Her2, kernels.Hpr2}, op)
}

// triangular reports whether the routine works on x in place.
func triangular(op kernels.Op) bool { return op.Forms(kernels.F32).Has(kernels.Unit) }

// The values of band.cl's constants of like names.
const (
	alongRows, downColumns = 1, 2

	// NoDiagonal makes a product leave out the diagonal of a triangle.
	NoDiagonal, unitDiagonal, storedDiagonal, realDiagonal = 0, 1, 2, 3
)

// sidesOf says how the stored elements enter a product.
func sidesOf(p kernels.Problem) int {
	switch {
	case p.Op != kernels.Gbmv && !triangular(p.Op):
		return alongRows | downColumns
	case p.Form.Has(kernels.TransA):
		return downColumns
	}
	return alongRows
}

func diagonalOf(p kernels.Problem) int {
	switch {
	case p.Op == kernels.Gbmv:
		return NoDiagonal
	case p.Form.Has(kernels.Unit):
		return unitDiagonal
	case Hermitian(p.Op):
		return realDiagonal
	}
	return storedDiagonal
}

// operatorArgs gives the arguments of the template "operator-params".
func operatorArgs(r plan.Request, diagonal int) []plan.Arg {
	conj := r.Form.Has(kernels.ConjA)
	return append(MatrixOf(r).offDiagonal(r.Form).Args(),
		plan.Int(sidesOf(r.Problem)), family.Flag(conj), family.Flag(conj != Hermitian(r.Op)), plan.Int(diagonal))
}
