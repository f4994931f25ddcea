package kernels

import (
	"fmt"
	"math/bits"
)

// isProduct reports whether the routine is gemm or gemv, which alone come in mixed
// precisions and with a fused epilogue.
func (op Op) isProduct() bool { return op == Gemm || op == Gemv }

// validateEpilogue reports why the problem cannot have the epilogue that its form names.
func (p Problem) validateEpilogue() error {
	switch {
	case !p.Form.Has(Epilogue):
		return nil
	case !p.Op.isProduct() || p.Precision.IsComplex() || p.Form.Has(Upper|Lower):
		return fmt.Errorf("%s %s has no form %s: a bias and an activation are for gemm and gemv of real numbers, without +upper or +lower",
			p.Op, p.Precision, p.Form)
	case bits.OnesCount16(uint16(p.Form&Bias)) > 1 || bits.OnesCount16(uint16(p.Form&Activation)) > 1:
		return fmt.Errorf("%s has no form %s: name at most one bias and one activation", p.Op, p.Form)
	case p.Op == Gemv && p.Form.Has(BiasPerCol):
		return fmt.Errorf("%s has no form %s: its result is a column, so write +bias-per-row", p.Op, p.Form)
	}
	return nil
}

// productOperands gives the two inputs and the result of a gemm or gemv their types,
// and adds any bias.
func (p Problem) productOperands(operands []Operand) []Operand {
	for i, precision := range [...]Precision{p.Precision.Input(0), p.Precision.Input(1), p.Precision.Result()} {
		operands[i].Precision, operands[i].Size = precision, precision.Size()
	}
	if !p.Form.Has(Bias) {
		return operands
	}
	result := operands[2]
	bias := Operand{Name: "bias", Rows: result.Rows, Cols: 1, Precision: result.Precision, Size: result.Size, Access: Read}
	if p.Form.Has(BiasPerCol) {
		bias.Rows = result.Cols
	}
	return append(operands, bias)
}
