package main

import (
	"fmt"
	"go/ast"
	"go/parser"
	"go/types"
	"slices"

	"github.com/blastune/blastune/internal/dtype"
	"github.com/blastune/blastune/internal/kernel/binding"
	"github.com/blastune/blastune/kernels"
)

// routine is a parsed [binding.Binding], with what else the table says of its routine.
type routine struct {
	name, doc string
	level     int
	types     []*dtype.Type
	params    []param
	// function and args are the call of package blas.
	function string
	args     []string
}

// kind tells parameters apart. The kinds from vectorKind on are operands, in device memory.
type kind int

const (
	optionKind kind = iota
	sizeKind
	scalarKind
	rotationKind
	vectorKind
	elementKind
	matrixKind
	bandKind
	packedKind
	batchKind
)

type param struct {
	name string
	kind kind
	// typed is "real", "float", "double" or "index" for a value that is not of the routine's type.
	typed string
	// sizes are those of a vector or of op(A).
	sizes []string
	// op is set for a matrix that a transposition applies to.
	op bool
	// place counts the scalars, or the operands, before this one.
	place int
}

func (p param) isOperand() bool { return p.kind >= vectorKind }
func (p param) isScalar() bool  { return p.kind == scalarKind || p.kind == rotationKind }

// has reports whether the routine has a parameter of that name.
func (r *routine) has(name string) bool {
	return slices.ContainsFunc(r.params, func(p param) bool { return p.name == name })
}

// readTable lists the bindings of all routines, by level.
func readTable() (routines []*routine, _ error) {
	for _, op := range kernels.Ops() {
		bindings := binding.ByOp[string(op)]
		if len(bindings) == 0 {
			return nil, fmt.Errorf("%s has no binding: add one to its row in package kernels", op)
		}
		for _, b := range bindings {
			r, err := parseBinding(b)
			if err != nil {
				return nil, fmt.Errorf("the binding of %s: %w", op, err)
			}
			r.level = op.Level()
			for _, precision := range op.Precisions() {
				r.types = append(r.types, dtype.Of(precision))
			}
			routines = append(routines, r)
		}
	}
	return routines, nil
}

func parseBinding(b binding.Binding) (*routine, error) {
	name, params, err := parseCall(b.C)
	if err != nil {
		return nil, err
	}
	function, args, err := parseCall(b.Go)
	if err != nil {
		return nil, err
	}
	r := &routine{name: name, doc: b.Doc, function: function}
	for _, arg := range args {
		r.args = append(r.args, types.ExprString(arg))
	}
	scalars, operands := 0, 0
	for _, expr := range params {
		p, err := parseParam(expr)
		switch {
		case err != nil:
			return nil, err
		case p.isOperand():
			p.place = operands
			operands++
		case p.isScalar():
			p.place = scalars
			scalars++
		}
		r.params = append(r.params, p)
	}
	return r, nil
}

func parseCall(text string) (name string, args []ast.Expr, _ error) {
	expr, err := parser.ParseExpr(text)
	if err != nil {
		return "", nil, fmt.Errorf("%q: %w", text, err)
	}
	call, ok := expr.(*ast.CallExpr)
	if !ok {
		return "", nil, fmt.Errorf("%q is no call", text)
	}
	return types.ExprString(call.Fun), call.Args, nil
}

var (
	// optionTypes gives the C type of each option.
	optionTypes = map[string]string{
		"layout": "blastune_layout", "side": "blastune_side", "uplo": "blastune_uplo", "diag": "blastune_diag",
		"a_trans": "blastune_transpose", "b_trans": "blastune_transpose",
	}
	sizeNames    = []string{"m", "n", "k", "kl", "ku", "count"}
	storageKinds = map[string]kind{"band": bandKind, "packed": packedKind, "batch": batchKind}
)

// parseParam reads a parameter in the notation of [binding.Binding].
func parseParam(expr ast.Expr) (param, error) {
	switch e := expr.(type) {
	case *ast.Ident:
		switch {
		case optionTypes[e.Name] != "":
			return param{name: e.Name, kind: optionKind}, nil
		case slices.Contains(sizeNames, e.Name):
			return param{name: e.Name, kind: sizeKind}, nil
		}
		return param{name: e.Name, kind: scalarKind}, nil
	case *ast.IndexExpr:
		return param{name: types.ExprString(e.X), kind: vectorKind, sizes: []string{types.ExprString(e.Index)}}, nil
	case *ast.IndexListExpr:
		if len(e.Indices) == 2 {
			sizes := []string{types.ExprString(e.Indices[0]), types.ExprString(e.Indices[1])}
			return param{name: types.ExprString(e.X), kind: matrixKind, sizes: sizes}, nil
		}
	case *ast.CallExpr:
		if len(e.Args) == 1 {
			p, err := parseParam(e.Args[0])
			if err != nil || p.qualify(types.ExprString(e.Fun)) {
				return p, err
			}
		}
	}
	return param{}, fmt.Errorf("%s is no parameter: package binding lists the forms", types.ExprString(expr))
}

// qualify applies a word such as op or real, and reports whether it suits the parameter.
func (p *param) qualify(word string) bool {
	storage, isStorage := storageKinds[word]
	switch {
	case p.kind == scalarKind && slices.Contains([]string{"real", "float", "double", "index"}, word):
		p.typed = word
	case p.kind == scalarKind && word == "rotation":
		p.kind = rotationKind
	case p.kind == scalarKind && word == "buffer":
		p.kind = elementKind
	case p.kind == matrixKind && isStorage:
		p.kind = storage
	case p.kind >= matrixKind && word == "op":
		p.op = true
	default:
		return false
	}
	return true
}
