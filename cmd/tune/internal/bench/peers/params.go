package peers

import (
	"fmt"
	"math"
	"slices"

	"github.com/blastune/blastune/internal/dtype"
	"github.com/blastune/blastune/kernels"
)

// An argument is one parameter of a BLAS call, before it is converted to a library's types.
type argument struct {
	kind kind
	// value is a size, an option, or an array's increment or leading dimension.
	value int
	// scalars holds one number, or the parameters of a rotation.
	scalars []complex128
	// precision is that of the scalars.
	precision kernels.Precision
	buffer    Buffer
	// elements and size give an array's length in one product of a batch, and the
	// bytes of an element.
	elements, size int
}

type kind uint8

const (
	sizeKind kind = iota
	optionKind
	scalarKind
	rotationKind
	arrayKind
	// packedKind is an array without a leading dimension.
	packedKind
	resultKind
	// A condition is no argument. If its value is 0, the library has no such call.
	conditionKind
)

// The options, by their CBLAS codes, which CLBlast shares.
const (
	rowMajor    = 101
	noTrans     = 111
	trans       = 112
	conjTrans   = 113
	conjNoTrans = 114
	upper       = 121
	lower       = 122
	nonUnit     = 131
	unit        = 132
	left        = 141
	right       = 142
)

// A param derives one argument of a BLAS function from a call.
type param func(Call) argument

var (
	m = sized(kernels.Shape.M)
	n = sized(kernels.Shape.N)
	k = sized(kernels.Shape.K)

	transA = transposition(kernels.TransA, kernels.ConjA)
	transB = transposition(kernels.TransB, kernels.ConjB)

	triangle = option(kernels.Upper, upper, lower)
	side     = option(kernels.Right, right, left)
	diagonal = option(kernels.Unit, unit, nonUnit)

	alpha = scalar(0)
	beta  = scalar(1)

	first  = operand(0)
	second = operand(1)
	third  = operand(2)
)

func sized(size func(kernels.Shape) int) param {
	return func(c Call) argument { return argument{kind: sizeKind, value: size(c.Shape)} }
}

func storedRows(c Call) argument    { return argument{kind: sizeKind, value: c.Operands()[0].Rows} }
func storedColumns(c Call) argument { return argument{kind: sizeKind, value: c.Operands()[0].Cols} }

func below(c Call) argument {
	count, _ := c.Diagonals()
	return argument{kind: sizeKind, value: count}
}

func above(c Call) argument {
	_, count := c.Diagonals()
	return argument{kind: sizeKind, value: count}
}

// option chooses a code by whether the form has a part.
func option(part kernels.Form, with, without int) param {
	return func(c Call) argument {
		if c.Form.Has(part) {
			return argument{kind: optionKind, value: with}
		}
		return argument{kind: optionKind, value: without}
	}
}

// having and lacking limit a call to some forms.
func having(part kernels.Form) param   { return ofKind(conditionKind, option(part, 1, 0)) }
func lacking(parts kernels.Form) param { return ofKind(conditionKind, option(parts, 0, 1)) }

// letterForms holds the parts of a form that transpose and conjugate.
const letterForms = kernels.TransA | kernels.ConjA | kernels.TransB | kernels.ConjB

// only limits a call to some combinations of letterForms.
func only(forms ...kernels.Form) param {
	return func(c Call) argument {
		return argument{kind: conditionKind, value: 1 + slices.Index(forms, c.Form&letterForms)}
	}
}

func packed(array param) param { return ofKind(packedKind, array) }

func ofKind(k kind, w param) param {
	return func(c Call) argument {
		a := w(c)
		a.kind = k
		return a
	}
}

func transposition(transposed, conjugated kernels.Form) param {
	return func(c Call) argument {
		codes := map[kernels.Form]int{0: noTrans, transposed: trans, transposed | conjugated: conjTrans, conjugated: conjNoTrans}
		return argument{kind: optionKind, value: codes[c.Form&(transposed|conjugated)]}
	}
}

// flipped gives an option's meaning for the transposed matrix.
func flipped(w param) param {
	opposites := map[int]int{
		noTrans: trans, trans: noTrans, conjTrans: conjNoTrans, conjNoTrans: conjTrans,
		upper: lower, lower: upper, left: right, right: left,
	}
	return func(c Call) argument {
		a := w(c)
		a.value = opposites[a.value]
		return a
	}
}

func scalar(i int) param {
	return func(c Call) argument {
		return argument{kind: scalarKind, scalars: []complex128{c.Scalars[i]}, precision: c.Precision.Scalar()}
	}
}

func constant(value complex128) param {
	return func(c Call) argument {
		c.Scalars[0] = value
		return alpha(c)
	}
}

func realPart(scalar param) param {
	return func(c Call) argument {
		a := scalar(c)
		a.precision = a.precision.Real()
		return a
	}
}

// rotation passes rotm's array: the flag for a full matrix, then that by columns.
func rotation(c Call) argument {
	h := c.Scalars
	return argument{kind: rotationKind, scalars: []complex128{-1, h[0], h[2], h[1], h[3]}, precision: c.Precision}
}

// operand passes a vector with its increment, or a matrix with its leading dimension.
func operand(i int) param {
	return func(c Call) argument {
		o := c.Operands()[i]
		return argument{kind: arrayKind, buffer: c.Buffers[i], value: max(o.Cols, 1), elements: o.Rows * o.Cols, size: o.Size}
	}
}

// result passes the last operand as the place of a reduction's result.
func result(c Call) argument { return ofKind(resultKind, operand(len(c.Buffers)-1))(c) }

// describe gives a call's name in reference BLAS, and its arguments.
func describe(c Call, columnMajor bool) (string, []argument, error) {
	r, ok := routines[c.Op]
	halfVectors := dtype.Of(c.Precision).Half() && c.Op != kernels.Gemm
	if !ok || halfVectors || c.Precision.IsMixed() || c.Form.Has(kernels.Epilogue) {
		return "", nil, ErrNoRoutine
	}
	words := r.rows
	if columnMajor && r.columns != nil {
		words = r.columns
	}
	var args []argument
	if !columnMajor && c.Op.Level() > 1 {
		args = append(args, argument{kind: optionKind, value: rowMajor})
	}
	for _, w := range words {
		switch a := w(c); {
		case a.kind == conditionKind && a.value == 0:
			return "", nil, errForm
		case a.value > math.MaxInt32:
			return "", nil, fmt.Errorf("%w for a size past 2³¹", ErrNoRoutine)
		case a.kind != conditionKind:
			args = append(args, a)
		}
	}
	return r.name(c.Problem), args, nil
}

var errForm = fmt.Errorf("%w for this form", ErrNoRoutine)
