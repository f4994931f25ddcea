package main

import (
	"fmt"

	"github.com/blastune/blastune/internal/dtype"
)

// cFunction is a routine in the C library: its generic call, and the typed calls that forward to it.
type cFunction struct {
	// Level is set for the first routine of a level.
	Level     int
	Name, Doc string
	Params    []string
	// Fields initialise its struct arguments.
	Fields []string
	Typed  []typedCall
}

type typedCall struct {
	Name         string
	Params, Args []string
}

// operandMacros names the macros that declare (with BLASTUNE_), store and pass on (with PASS_) an operand's parameters.
var operandMacros = map[kind]string{
	vectorKind: "VECTOR", elementKind: "AT", matrixKind: "MATRIX", bandKind: "MATRIX", packedKind: "AT", batchKind: "BATCH",
}

func cFunctions(routines []*routine) any {
	var functions []cFunction
	for i, r := range routines {
		f := cFunction{Name: r.name, Doc: r.doc, Params: r.cParams(nil), Fields: r.cFields(i)}
		if i == 0 || routines[i-1].level != r.level {
			f.Level = r.level
		}
		for _, t := range r.types {
			if name := r.blasName(t); name != "" && name != r.name {
				f.Typed = append(f.Typed, typedCall{Name: name, Params: r.cParams(t), Args: r.cArgs(t)})
			}
		}
		functions = append(functions, f)
	}
	return functions
}

// takesPrecision reports whether the generic call has a precision: one with a single type needs none.
func (r *routine) takesPrecision() bool { return len(r.types) > 1 }

// byPointer reports whether the generic call takes the scalar by its address, as its type depends on the precision.
func (p param) byPointer() bool { return p.kind == scalarKind && (p.typed == "" || p.typed == "real") }

// cParams declares the parameters of the typed call for t, or of the generic call if t is nil.
func (r *routine) cParams(t *dtype.Type) (params []string) {
	if t == nil && r.takesPrecision() {
		params = append(params, "blastune_precision precision")
	}
	for _, p := range r.params {
		switch {
		case p.kind == optionKind:
			params = append(params, optionTypes[p.name]+" "+p.name)
		case p.kind == sizeKind:
			params = append(params, "size_t "+p.name)
		case p.kind == rotationKind:
			params = append(params, "const double "+p.name+"[4]")
		case p.isOperand():
			params = append(params, fmt.Sprintf("BLASTUNE_%s(%s)", operandMacros[p.kind], p.name))
		case t == nil && p.byPointer():
			params = append(params, "blastune_scalar "+p.name)
		default:
			params = append(params, spellings[p.scalarType(t)].cType+" "+p.name)
		}
	}
	return append(params, "BLASTUNE_QUEUE")
}

// cArgs are what the typed call for t passes to the generic one.
func (r *routine) cArgs(t *dtype.Type) []string {
	args := []string{cConstant(t)}
	for _, p := range r.params {
		if p.byPointer() {
			args = append(args, "&"+p.name)
		} else {
			args = append(args, p.passed())
		}
	}
	return append(args, "queue", "event")
}

// passed hands a parameter on to another function, unchanged.
func (p param) passed() string {
	if p.isOperand() {
		return fmt.Sprintf("PASS_%s(%s)", operandMacros[p.kind], p.name)
	}
	return p.name
}

func (r *routine) cFields(index int) []string {
	precision := "precision"
	if !r.takesPrecision() {
		precision = cConstant(r.types[0])
	}
	fields := []string{fmt.Sprint(".routine = ", index), ".precision = " + precision}
	for _, p := range r.params {
		switch {
		case p.isOperand():
			fields = append(fields, fmt.Sprintf(".operands[%d] = {%s(%s)}", p.place, operandMacros[p.kind], p.name))
		case p.byPointer() || p.kind == rotationKind:
			fields = append(fields, fmt.Sprintf(".scalars[%d] = %s", p.place, p.name))
		case p.isScalar():
			fields = append(fields, fmt.Sprintf(".scalars[%d] = &%s", p.place, p.name))
		default:
			fields = append(fields, fmt.Sprintf(".%s = %[1]s", p.name))
		}
	}
	return append(fields, ".queue = queue", ".event = event")
}
