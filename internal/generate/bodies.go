package main

import (
	"fmt"
	"slices"
	"strings"

	"github.com/blastune/blastune/internal/dtype"
)

// goRoutine is the Go side of a C function.
type goRoutine struct {
	CName  string
	Bodies []goBody
}

// goBody calls one function of package blas. It is generic in T, the type of the elements, and
// where it needs them in S, that of scalars and sums, and R, that of real ones.
type goBody struct {
	Name       string
	TypeParams []string
	// Instances gives the type arguments for each precision.
	Instances []instance
	// Statements read the arguments.
	Statements []string
	Function   string
	Args       []string
}

type instance struct {
	Precision string
	Types     []string
}

func goBodies(routines []*routine) any {
	var all []goRoutine
	for _, r := range routines {
		g := goRoutine{CName: r.name}
		for _, part := range r.byFunction() {
			g.Bodies = append(g.Bodies, part.goBody())
		}
		all = append(all, g)
	}
	return all
}

// byFunction divides a routine's types among the functions of package blas. Below level 3, the
// 16-bit types have functions of their own: AxpyHalf beside Axpy, and DotHalfTo beside DotTo.
func (r *routine) byFunction() []routine {
	if r.level == 3 || !r.takesHalves() {
		return []routine{*r}
	}
	full, half := *r, *r
	full.types = slices.DeleteFunc(slices.Clone(r.types), (*dtype.Type).Half)
	half.types = slices.DeleteFunc(slices.Clone(r.types), func(t *dtype.Type) bool { return !t.Half() })
	stem := strings.TrimSuffix(r.function, "To")
	half.name, half.function = r.name+"_half", stem+"Half"+r.function[len(stem):]
	return []routine{full, half}
}

func (r *routine) goBody() goBody {
	b := goBody{Name: "run" + camel(r.name), Function: r.function, Args: r.args}
	for _, option := range []string{"side", "uplo", "opUplo", "diag"} {
		if slices.Contains(r.args, option) {
			b.Statements = append(b.Statements, fmt.Sprintf("%s := c.%[1]s()", option))
		}
	}
	for _, p := range r.params {
		if p.isScalar() || p.isOperand() {
			b.Statements = append(b.Statements, p.name+" := "+r.goValue(p))
		}
	}
	b.Statements, b.Args = renamed(b.Statements), renamed(b.Args)
	b.instantiate(r)
	return b
}

// renamed gives the matrix c another name than the call has.
func renamed(lines []string) []string {
	lines = slices.Clone(lines)
	for i, line := range lines {
		if line == "c" || strings.HasPrefix(line, "c := ") {
			lines[i] = "out" + line[1:]
		}
	}
	return lines
}

func (b *goBody) instantiate(r *routine) {
	uses := func(name string) bool {
		return slices.ContainsFunc(r.params, func(p param) bool { return (p.isScalar() || p.isOperand()) && r.goType(p) == name })
	}
	b.TypeParams = []string{"T " + r.constraint()}
	if uses("S") {
		b.TypeParams = append(b.TypeParams, "S blas.Scalar")
	}
	if uses("R") {
		b.TypeParams = append(b.TypeParams, "R blas.Real")
	}
	for _, t := range r.types {
		types := []string{spellings[t].goType}
		if uses("S") {
			types = append(types, spellings[t.Accumulator()].goType)
		}
		if uses("R") {
			types = append(types, spellings[t.Accumulator().Real()].goType)
		}
		if !r.takesPrecision() {
			b.TypeParams, types = nil, nil
		}
		b.Instances = append(b.Instances, instance{cConstant(t), types})
	}
}

func (r *routine) takesHalves() bool { return slices.ContainsFunc(r.types, (*dtype.Type).Half) }

func (r *routine) takesOnlyHalves() bool {
	return !slices.ContainsFunc(r.types, func(t *dtype.Type) bool { return !t.Half() })
}

// constraint is the narrowest one of package blas that holds the routine's types.
func (r *routine) constraint() string {
	switch {
	case r.takesOnlyHalves():
		return "blas.Half"
	case r.takesHalves():
		return "blas.Number"
	case slices.ContainsFunc(r.types, func(t *dtype.Type) bool { return !t.Complex() }):
		return "blas.Scalar"
	}
	return "blas.Complex"
}

// goType is the type of a scalar, or of an operand's elements.
func (r *routine) goType(p param) string {
	switch {
	case p.kind == rotationKind:
		return "[2][2]float64"
	case p.typed == "index":
		return "int64"
	case r.takesOnlyHalves() && (p.kind == scalarKind || p.name == "result"):
		return spellings[p.scalarType(r.types[0])].goType
	case p.typed == "real":
		return "R"
	case p.typed != "" || !r.takesPrecision():
		return spellings[p.scalarType(r.types[0])].goType
	case p.kind == scalarKind && r.takesHalves():
		return "S"
	}
	return "T"
}

// goValue reads a scalar or an operand, with the functions of capi/operands.go.
func (r *routine) goValue(p param) string {
	call := func(function string, more ...string) string {
		args := append([]string{"c", fmt.Sprintf("%q", p.name), fmt.Sprint(p.place)}, more...)
		return fmt.Sprintf("%s[%s](%s)", function, r.goType(p), strings.Join(args, ", "))
	}
	switch {
	case p.isScalar() && p.typed == "real":
		return "float64(" + call("scalar") + ")"
	case p.isScalar():
		return call("scalar")
	case p.kind == elementKind:
		return call("vector", "1")
	case p.kind == vectorKind:
		return call("vector", goSize(p.sizes[0]))
	}
	function := map[kind]string{matrixKind: "matrix", bandKind: "band", packedKind: "packed", batchKind: "batch"}[p.kind]
	if p.kind == bandKind && r.has("uplo") {
		function = "halfBand"
	}
	op := "noTrans"
	if p.op && p.name == "b" && r.has("b_trans") {
		op = "c.transB()"
	} else if p.op {
		op = "c.transA()"
	}
	return call(function, op, goSize(p.sizes[0]), goSize(p.sizes[1]))
}

// goSize is a field of the call for a size that C passes, and a method for one that follows from others.
func goSize(name string) string {
	if slices.Contains(sizeNames, name) {
		return "c." + name
	}
	return "c." + name + "()"
}
