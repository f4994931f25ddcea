package kernels

import (
	"fmt"
	"slices"
	"strings"

	"github.com/blastune/blastune/internal/kernel/binding"
)

//go:generate go run ../internal/generate ..

// Op names a routine.
type Op string

// routine is a row of the table of routines, which level1.go, level2.go and level3.go hold.
// After a change to the table, run "go generate ./kernels".
type routine struct {
	op         Op
	level      int
	rank       int
	precisions []Precision
	forms      Form
	batches    bool
	alpha      bool
	// triangle is set if the form must name one.
	triangle bool
	storage  Storage
	operands func(Problem) []Operand
	// flops counts one product of a batch, as if its elements were real.
	flops func(Problem) float64
	// bindings are what the C library, gonumblas and the CLBlast drop-in are generated from.
	bindings []binding.Binding
}

// bind adds a way to call the routine; [binding.Binding] explains the notation.
func (r routine) bind(c, goCall, doc string) routine {
	r.bindings = append(r.bindings, binding.Binding{C: c, Go: goCall, Doc: doc})
	return r
}

func init() {
	for _, r := range routines {
		binding.ByOp[string(r.op)] = r.bindings
	}
}

var fourPrecisions = []Precision{F32, F64, C64, C128}

var routines = slices.Concat(level1, level2, level3)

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

// ShapeName says how the routine's shape is written, such as "MxN".
func (op Op) ShapeName() string {
	if op.Storage() == Banded && op.Rank() == 2 {
		return "NxK"
	}
	return []string{"", "N", "MxN", "MxNxK"}[op.Rank()]
}

// Precisions lists the precisions that the routine comes in. Gemm and gemv also come
// in the [MixedPrecisions].
func (op Op) Precisions() []Precision {
	r, _ := routineOf(op)
	return slices.Clone(r.precisions)
}

// Forms holds every part of a form that the routine takes at a precision, but for
// those of an [Epilogue].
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
