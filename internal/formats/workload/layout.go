package workload

import (
	"fmt"
	"slices"
	"strings"

	"github.com/blastune/blastune/kernels"
)

// The spellings of the layouts, with CBLAS's two constants.
var (
	rowMajorNames    = []string{"row", "rows", "r", "rowmajor", "cblasrowmajor", "101"}
	columnMajorNames = []string{"col", "cols", "column", "columns", "colmajor", "columnmajor", "cblascolmajor", "f", "fortran", "102"}
)

// parseLayout refuses "C", which is NumPy's row-major and others' column-major.
func parseLayout(text string) (columnMajor bool, err error) {
	name := strings.ToLower(strings.NewReplacer("-", "", "_", "", " ", "").Replace(text))
	if name != "" && !slices.Contains(rowMajorNames, name) && !slices.Contains(columnMajorNames, name) {
		return false, fmt.Errorf("the layout %q is unknown or ambiguous: write row or col", text)
	}
	return slices.Contains(columnMajorNames, name), nil
}

func isLayout(cell string) bool {
	_, err := parseLayout(cell)
	return err == nil
}

// toRowMajor gives the row-major problem that does the work of a column-major call on
// the same memory. A column-major matrix is the row-major storage of its transpose, so
// C = A·B becomes Cᵀ = Bᵀ·Aᵀ.
func toRowMajor(p kernels.Problem) (kernels.Problem, error) {
	const ofA, ofB, triangle = kernels.TransA | kernels.ConjA, kernels.TransB | kernels.ConjB, kernels.Upper | kernels.Lower
	const aToB = kernels.TransB / kernels.TransA
	swapped := p.Form&ofA*aToB | p.Form&ofB/aToB
	switch s := p.Shape; {
	case p.Op.Level() == 1:
	case p.Op == kernels.Gemm:
		for _, pair := range []kernels.Form{triangle, kernels.Bias} {
			if p.Form.Has(pair) {
				swapped |= p.Form&pair ^ pair
			}
		}
		p.Shape, p.Form = kernels.MNK(s.N(), s.M(), s.K()), swapped|p.Form&kernels.Activation
		if p.Precision.IsMixed() {
			p.Precision, _ = kernels.Mixed(p.Precision.Input(1), p.Precision.Input(0)) // each pair comes in both orders
		}
	case p.Op == kernels.Gemv:
		p.Shape, p.Form = kernels.MN(s.N(), s.M()), p.Form^kernels.TransA
	case p.Op == kernels.Ger:
		p.Shape, p.Form = kernels.MN(s.N(), s.M()), swapped
	default:
		return p, fmt.Errorf("the layout col is read for gemm, gemv, ger and level 1, not for %s: write the row-major call, or record a trace", p.Op)
	}
	return p, nil
}

// checkLeadingDimensions compares lda, ldb and ldc with the row-major problem. They do
// not change which kernel serves, but they give away a layout that the row misstates.
func (r row) checkLeadingDimensions(p kernels.Problem, columnMajor bool) error {
	columns := map[string]field{"a": lda, "b": ldb, "c": ldc}
	if columnMajor && p.Op == kernels.Gemm {
		columns["a"], columns["b"] = ldb, lda
	}
	for _, o := range p.Operands() {
		f := columns[o.Name]
		if f == unknown || r[f] == "" || !o.IsMatrix || p.Op.Storage() == kernels.Packed {
			continue
		}
		name := fieldNames[f][0]
		ld, err := wholeNumber(name, r[f])
		switch {
		case err != nil:
			return err
		case ld != o.Cols && r[layout] == "":
			return fmt.Errorf("%s is %d and a row of that matrix holds %d, so the call may be column-major: add a column \"layout\" with row or col", name, ld, o.Cols)
		case ld < o.Cols:
			return fmt.Errorf("%s is %d, and the layout %s needs at least %d: correct one of the two", name, ld, r[layout], o.Cols)
		}
	}
	return nil
}
