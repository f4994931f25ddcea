package blas

import (
	"fmt"

	"github.com/blastune/blastune/kernels"
)

// Activation is a function that a fused [Epilogue] applies to each element of a result.
type Activation int

const (
	// NoActivation leaves the elements as they are.
	NoActivation Activation = iota
	// ReLU is max(v, 0). NaN stays NaN.
	ReLU
	// GELU is the tanh approximation, v/2·(1 + tanh(√(2/π)·(v + 0.044715·v³))).
	GELU
	// SiLU is v / (1 + exp(−v)).
	SiLU
)

var activationForms = []kernels.Form{NoActivation: 0, ReLU: kernels.ReLU, GELU: kernels.GELU, SiLU: kernels.SiLU}

// Epilogue is what [WithEpilogue] does to a result whose elements have the type T. Set at
// most one of the biases. All products of a batch share it.
type Epilogue[T Number] struct {
	// BiasPerRow adds its element i to row i of the result. A gemv's result is a column.
	BiasPerRow Vector[T]
	// BiasPerCol adds its element j to column j of the result.
	BiasPerCol Vector[T]
	Activation Activation
}

// WithEpilogue makes a gemm or gemv of real numbers compute
//
//	c = activation(alpha·a·b + beta·c + bias)
//
// with no further pass over c. A 16-bit result is rounded only once, at the end. The
// option may serve many calls.
func WithEpilogue[T Number](e Epilogue[T]) Option {
	fused := &epilogue{precision: precisionOf[T]()}
	switch perRow, perCol := e.BiasPerRow.isSet(), e.BiasPerCol.isSet(); {
	case e.Activation < 0 || int(e.Activation) >= len(activationForms):
		fused.err = fmt.Errorf("%w: %d is no activation; use ReLU, GELU, SiLU or NoActivation", ErrArgument, e.Activation)
		return Option{name: optionEpilogue, epilogue: fused}
	case perRow && perCol:
		fused.err = fmt.Errorf("%w: it has two biases; set BiasPerRow or BiasPerCol", ErrArgument)
	case perRow:
		fused.form, fused.bias = kernels.BiasPerRow, e.BiasPerRow.view
	case perCol:
		fused.form, fused.bias = kernels.BiasPerCol, e.BiasPerCol.view
	}
	fused.form |= activationForms[e.Activation]
	return Option{name: optionEpilogue, epilogue: fused}
}

// isSet tells a view, even a failed one, from the zero value.
func (v *view) isSet() bool { return v.store != nil || v.err != nil }

// epilogue is an [Epilogue] without its type parameter.
type epilogue struct {
	form      kernels.Form
	bias      view
	precision kernels.Precision
	err       error
}

// fuse adds an epilogue, which may be nil, to a call that has all its other operands.
func (c *call) fuse(e *epilogue) error {
	switch {
	case e == nil:
		return nil
	case e.err != nil:
		c.fail(optionEpilogue, e.err)
	case c.Op != kernels.Gemm && c.Op != kernels.Gemv || c.Precision.IsComplex() || c.Form.Has(kernels.Upper|kernels.Lower):
		c.fail(optionEpilogue, fmt.Errorf("%w: it is an option of gemm and gemv on real numbers", ErrArgument))
	case c.Op == kernels.Gemv && e.form.Has(kernels.BiasPerCol):
		c.fail(optionEpilogue, fmt.Errorf("%w: a gemv's result is a column; set BiasPerRow", ErrArgument))
	case e.form.Has(kernels.Bias) && e.precision != c.Precision.Result():
		c.fail("bias", fmt.Errorf("%w: its elements are %s and the result's are %s", ErrArgument, e.precision, c.Precision.Result()))
	case e.form.Has(kernels.Bias):
		c.Form |= e.form
		if c.transposedResult {
			c.Form ^= kernels.Bias
		}
		result := &c.operands[c.nOperands-1]
		length := result.rows
		if c.Form.Has(kernels.BiasPerCol) {
			length = result.cols
		}
		c.input("bias", e.bias)
		c.wantLen("bias", e.bias, length)
	default:
		c.Form |= e.form
	}
	return c.err
}
