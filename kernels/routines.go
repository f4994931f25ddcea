package kernels

import (
	"fmt"
	"slices"
	"strings"
)

// Op names a routine.
type Op string

// The routines.
const (
	// Axpy is y += alpha·x. Its shape is N.
	Axpy Op = "axpy"
	// Dot is the sum of x[i]·y[i]; ConjA conjugates x. Its shape is N.
	Dot Op = "dot"
	// Gemv is y = alpha·op(A)·x + beta·y. Its shape is the MxN of A as stored.
	Gemv Op = "gemv"
	// Gemm is C = alpha·op(A)·op(B) + beta·C. Its shape is MxNxK.
	Gemm Op = "gemm"
)

type routine struct {
	op         Op
	level      int
	rank       int
	precisions []Precision
	forms      Form
	batches    bool
	alpha      bool
	operands   func(Problem) []Operand
	// flops counts one product of a batch, as if its elements were real.
	flops func(Problem) float64
}

var fourPrecisions = []Precision{F32, F64, C64, C128}

var routines = []routine{
	{
		op: Axpy, level: 1, alpha: true, rank: 1, precisions: fourPrecisions, flops: twoPerPoint,
		operands: func(p Problem) []Operand {
			return []Operand{p.vector("x", p.Shape.n, Read), p.vector("y", p.Shape.n, Update)}
		},
	},
	{
		op: Dot, level: 1, rank: 1, precisions: fourPrecisions, forms: ConjA, flops: twoPerPoint,
		operands: func(p Problem) []Operand {
			return []Operand{p.vector("x", p.Shape.n, Read), p.vector("y", p.Shape.n, Read), p.vector("result", 1, Write)}
		},
	},
	{
		op: Gemv, level: 2, alpha: true, rank: 2, precisions: fourPrecisions, forms: TransA | ConjA, flops: twoPerPoint,
		operands: func(p Problem) []Operand {
			in, out := p.Shape.n, p.Shape.m
			if p.Form.Has(TransA) {
				in, out = out, in
			}
			return []Operand{p.matrix("a", out, in, TransA, Read), p.vector("x", in, Read), p.vector("y", out, Accumulate)}
		},
	},
	{
		op: Gemm, level: 3, alpha: true, rank: 3, precisions: []Precision{F16, F32, F64, C64, C128}, batches: true,
		forms: TransA | ConjA | TransB | ConjB | Upper | Lower,
		flops: func(p Problem) float64 {
			if p.Form.Has(Upper | Lower) {
				return twoPerPoint(p) / 2
			}
			return twoPerPoint(p)
		},
		operands: func(p Problem) []Operand {
			s := p.Shape
			return []Operand{
				p.matrix("a", s.m, s.k, TransA, Read), p.matrix("b", s.k, s.n, TransB, Read), p.matrix("c", s.m, s.n, 0, Accumulate),
			}
		},
	},
}

// twoPerPoint counts one multiply-add for each point of the shape.
func twoPerPoint(p Problem) float64 {
	flops := 2.0
	for _, size := range p.Shape.Sizes() {
		flops *= float64(size)
	}
	return flops
}

var routinesByOp = func() map[Op]routine {
	byOp := make(map[Op]routine, len(routines))
	for _, r := range routines {
		byOp[r.op] = r
	}
	return byOp
}()

func routineOf(op Op) (routine, bool) {
	r, ok := routinesByOp[op]
	return r, ok
}

// Ops lists the routines, by BLAS level.
func Ops() []Op {
	ops := make([]Op, len(routines))
	for i, r := range routines {
		ops[i] = r.op
	}
	return ops
}

// ParseOp reads a routine's name, in any letter case.
func ParseOp(text string) (Op, error) {
	op := Op(strings.ToLower(strings.TrimSpace(text)))
	if _, ok := routineOf(op); !ok {
		return "", unknownOp(text)
	}
	return op, nil
}

func unknownOp(text string) error {
	return fmt.Errorf("unknown routine %q: use one of %v", text, Ops())
}

// Level is the routine's BLAS level, or 0 if op is no routine.
func (op Op) Level() int {
	r, _ := routineOf(op)
	return r.level
}

// Rank is the number of sizes in the routine's shape.
func (op Op) Rank() int {
	r, _ := routineOf(op)
	return r.rank
}

// Precisions lists the precisions that the routine comes in.
func (op Op) Precisions() []Precision {
	r, _ := routineOf(op)
	return slices.Clone(r.precisions)
}

// Forms holds every part of a form that the routine takes at a precision.
func (op Op) Forms(p Precision) Form {
	r, _ := routineOf(op)
	if !p.IsComplex() {
		return r.forms &^ (ConjA | ConjB)
	}
	return r.forms
}

// HasAlpha reports whether the routine's first scalar is an alpha that, when 0,
// leaves the inputs unread.
func (op Op) HasAlpha() bool {
	r, _ := routineOf(op)
	return r.alpha
}
