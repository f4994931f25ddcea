package peers

import (
	"fmt"
	"math"

	"github.com/blastune/blastune/kernels"
)

// An argument is one parameter of a BLAS call, before a library spells it.
type argument struct {
	kind kind
	// value is a size, an option, or an array's increment or leading dimension.
	value  int
	scalar complex128
	// precision is a scalar's.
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
	arrayKind
	resultKind
)

// The options, by their CBLAS codes, which CLBlast shares.
const (
	rowMajor    = 101
	noTrans     = 111
	trans       = 112
	conjTrans   = 113
	conjNoTrans = 114
)

// A word takes one argument from a call.
type word func(Call) argument

var (
	m = sized(kernels.Shape.M)
	n = sized(kernels.Shape.N)
	k = sized(kernels.Shape.K)

	transA = transposition(kernels.TransA, kernels.ConjA)
	transB = transposition(kernels.TransB, kernels.ConjB)

	alpha = scalar(0)
	beta  = scalar(1)

	first  = operand(0)
	second = operand(1)
	third  = operand(2)
)

func sized(size func(kernels.Shape) int) word {
	return func(c Call) argument { return argument{kind: sizeKind, value: size(c.Shape)} }
}

func transposition(transposed, conjugated kernels.Form) word {
	return func(c Call) argument {
		codes := map[kernels.Form]int{0: noTrans, transposed: trans, transposed | conjugated: conjTrans, conjugated: conjNoTrans}
		return argument{kind: optionKind, value: codes[c.Form&(transposed|conjugated)]}
	}
}

// flipped gives an option's meaning for the transposed matrix.
func flipped(w word) word {
	opposites := map[int]int{noTrans: trans, trans: noTrans, conjTrans: conjNoTrans, conjNoTrans: conjTrans}
	return func(c Call) argument {
		a := w(c)
		a.value = opposites[a.value]
		return a
	}
}

func scalar(i int) word {
	return func(c Call) argument {
		return argument{kind: scalarKind, scalar: c.Scalars[i], precision: c.Precision.Scalar()}
	}
}

// operand passes a vector with its increment, or a matrix with its leading dimension.
func operand(i int) word {
	return func(c Call) argument {
		o := c.Operands()[i]
		return argument{kind: arrayKind, buffer: c.Buffers[i], value: max(o.Cols, 1), elements: o.Rows * o.Cols, size: o.Size}
	}
}

// result passes the last operand as the place of a reduction's result.
func result(c Call) argument {
	a := operand(len(c.Buffers) - 1)(c)
	a.kind = resultKind
	return a
}

// describe gives a call's name in reference BLAS, and its arguments.
func describe(c Call, columnMajor bool) (string, []argument, error) {
	r, ok := routines[c.Op]
	if !ok || r.name(c.Problem) == "" {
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
		a := w(c)
		if a.value > math.MaxInt32 {
			return "", nil, fmt.Errorf("%w for a size past 2³¹", ErrNoRoutine)
		}
		args = append(args, a)
	}
	return r.name(c.Problem), args, nil
}

// errConjugated refuses the one transposition that only OpenBLAS has.
var errConjugated = fmt.Errorf("%w for this conjugation", ErrNoRoutine)
