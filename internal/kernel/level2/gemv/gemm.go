package gemv

import (
	"fmt"

	"github.com/blastune/blastune/internal/kernel/family"
	"github.com/blastune/blastune/internal/kernel/plan"
	"github.com/blastune/blastune/kernels"
)

type gemmParams struct {
	// ByRows makes each row of C a gemv with op(B)ᵀ. Otherwise each column is one with op(A).
	ByRows int `values:"0,1"`
}

// maxCalls bounds the gemv calls of a plan. Only the verifier's shapes need more than one.
const maxCalls = 1024

// Gemm serves a gemm with one row or one column by whichever variant serves that gemv,
// so that it is never the slower way to write the product.
var Gemm = family.Define(family.Spec[gemmParams]{
	Name: "gemm-as-gemv", Version: 1, Op: kernels.Gemm, Supports: features,
	Fit: func(t family.Target) family.Fit {
		switch {
		case t.Form.Has(kernels.Upper | kernels.Lower):
			return family.Unable
		case IsGemv(t.Problem):
			return family.Best
		}
		return family.Fallback
	},
	Needs: []family.Rule[gemmParams]{
		{Name: "the vector is not conjugated", Holds: func(t family.Target, p gemmParams) bool { return p.takesForm(t.Form) }},
	},
	Wants: []family.Rule[gemmParams]{
		{Name: "the product is one gemv", Holds: func(t family.Target, p gemmParams) bool { return p.calls(t.Problem) == 1 }},
	},
	Starts: func(family.Target) []gemmParams { return []gemmParams{{ByRows: 0}, {ByRows: 1}} },
	Plan:   planGemm,
})

// IsGemv reports whether a gemm is one matrix-vector product, which [Gemm] serves.
func IsGemv(p kernels.Problem) bool {
	serves := func(g gemmParams) bool { return g.calls(p) == 1 && g.takesForm(p.Form) }
	return !p.Form.Has(kernels.Upper|kernels.Lower) && (serves(gemmParams{ByRows: 0}) || serves(gemmParams{ByRows: 1}))
}

func (g gemmParams) takesForm(f kernels.Form) bool {
	return !f.Has([]kernels.Form{kernels.ConjB, kernels.ConjA}[g.ByRows])
}

func (g gemmParams) calls(p kernels.Problem) int {
	return max(p.Batch, 1) * []int{p.Shape.N(), p.Shape.M()}[g.ByRows]
}

// strided is an operand of a gemm, as the product reads it.
type strided struct {
	ref                             plan.Ref
	rowStride, colStride, batchStep int
	precision                       kernels.Precision
}

func stridedOf(r plan.Request, i int, transposed bool) strided {
	l := r.Layouts[i]
	s := strided{ref: r.Operand(i), rowStride: l.Stride, colStride: 1, batchStep: l.BatchStride, precision: r.Operands()[i].Precision}
	if transposed {
		return s.transposed()
	}
	return s
}

func (s strided) transposed() strided {
	s.rowStride, s.colStride = s.colStride, s.rowStride
	return s
}

// column is column j of one matrix of the batch.
func (s strided) column(matrix, j int) plan.View {
	return plan.View{Ref: s.ref.At(matrix*s.batchStep + j*s.colStride), Stride: s.rowStride}
}

func planGemm(_ kernels.Device, r plan.Request, p gemmParams) (out plan.Plan, _ error) {
	if p.calls(r.Problem) > maxCalls {
		return out, fmt.Errorf("%w: it would take more than %d calls of gemv", plan.ErrUnsuited, maxCalls)
	}
	m, n, k, conj := r.Shape.M(), r.Shape.N(), r.Shape.K(), r.Form.Has(kernels.ConjA)
	a, b, c := stridedOf(r, 0, r.Form.Has(kernels.TransA)), stridedOf(r, 1, r.Form.Has(kernels.TransB)), stridedOf(r, 2, false)
	// As an m×n matrix, the bias repeats one column or one row.
	var bias strided
	if r.Form.Has(kernels.Bias) {
		bias = strided{ref: r.Operand(family.BiasOperand), rowStride: r.Layouts[family.BiasOperand].Stride}
		if r.Form.Has(kernels.BiasPerCol) {
			bias = bias.transposed()
		}
	}
	if p.ByRows == 1 {
		m, n, conj = n, m, r.Form.Has(kernels.ConjB)
		a, b, c, bias = b.transposed(), a.transposed(), c.transposed(), bias.transposed()
	}

	gemv := kernels.Problem{Op: kernels.Gemv, Precision: r.Precision, Shape: kernels.MN(m, k), Form: r.Form & kernels.Activation}
	lda := a.rowStride
	if a.colStride != 1 {
		gemv.Shape, gemv.Form, lda = kernels.MN(k, m), gemv.Form|kernels.TransA, a.colStride
	}
	if mixed, ok := kernels.Mixed(a.precision, b.precision); ok && r.Precision.IsMixed() {
		gemv.Precision = mixed
	}
	if conj {
		gemv.Form |= kernels.ConjA
	}
	if r.Form.Has(kernels.Bias) {
		gemv.Form |= kernels.BiasPerRow
	}
	for matrix := range max(r.Batch, 1) {
		for j := range n {
			operands := []plan.View{{Ref: a.ref.At(matrix * a.batchStep), Stride: lda}, b.column(matrix, j), c.column(matrix, j)}
			if r.Form.Has(kernels.Bias) {
				operands = append(operands, bias.column(matrix, j))
			}
			out.Steps = append(out.Steps, plan.SubCall{Problem: gemv, Operands: operands, Scalars: []plan.Scalar{r.Scalar(0), r.Scalar(1)}})
		}
	}
	return out, nil
}
