package pyexpr

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"go.starlark.net/syntax"
)

// renderer writes a syntax tree as Starlark in which every operator is a call of
// a builtin, and every truth value is 0 or 1, as Python's arithmetic sees it.
type renderer struct {
	names []string
	used  map[int]bool
	// bound holds the variables of the enclosing comprehensions.
	bound []string
	depth int
	out   strings.Builder
	err   error
}

func variable(index int) string { return fmt.Sprint("v", index) }

func (r *renderer) fail(format string, args ...any) {
	r.err = cmp.Or(r.err, fmt.Errorf(format, args...))
}

// write puts an expression in place of each § of a pattern.
func (r *renderer) write(pattern string, parts ...syntax.Expr) {
	for i, text := range strings.Split(pattern, "§") {
		if r.out.WriteString(text); i < len(parts) {
			r.expr(parts[i])
		}
	}
}

func (r *renderer) list(opener string, items []syntax.Expr, closer string) {
	r.write(opener+strings.Repeat("§,", len(items))+closer, items...)
}

func (r *renderer) expr(e syntax.Expr) {
	defer func() { r.depth-- }()
	if r.depth++; r.depth > maxDepth {
		r.fail("%w", errDeep)
		return
	}
	switch e := e.(type) {
	case *syntax.Literal:
		r.out.WriteString(e.Raw)
	case *syntax.Ident:
		r.name(e.Name)
	case *syntax.ParenExpr:
		r.write("(§)", e.X)
	case *syntax.ListExpr:
		r.list("(", e.List, ")")
	case *syntax.TupleExpr:
		r.list("(", e.List, ")")
	case *syntax.IndexExpr:
		r.write("index(§,§)", e.X, e.Y)
	case *syntax.CondExpr:
		r.write("(§ if § else §)", e.True, e.Cond, e.False)
	case *syntax.UnaryExpr:
		r.unary(e)
	case *syntax.BinaryExpr:
		r.binary(e)
	case *syntax.CallExpr:
		r.call(e)
	case *syntax.Comprehension:
		r.comprehension(e)
	case *syntax.DotExpr:
		r.fail("the attribute .%s is not supported", e.Name.Name)
	case *syntax.SliceExpr:
		r.fail("a slice is not supported")
	case *syntax.LambdaExpr:
		r.fail("a lambda is not supported: write its body, with the parameters' names")
	default:
		r.fail("a dictionary is not supported")
	}
}

func (r *renderer) name(name string) {
	if slices.Contains(r.bound, name) {
		r.write("b_" + name)
		return
	}
	alike := func(other string) bool { return strings.EqualFold(name, other) }
	i := slices.Index(r.names, name)
	if i < 0 {
		if i = slices.IndexFunc(r.names, alike); slices.ContainsFunc(r.names[i+1:], alike) {
			r.fail("the name %s is ambiguous: write it in the letter case of its declaration", name)
		}
	}
	switch {
	case i >= 0:
		r.used[i] = true
		r.write(variable(i))
	case alike("true"):
		r.write("1")
	case alike("false"):
		r.write("0")
	default:
		r.fail("the name %s is unknown here: the names are %s", name, cmp.Or(strings.Join(r.names, ", "), "none"))
	}
}

func (r *renderer) unary(e *syntax.UnaryExpr) {
	switch e.Op {
	case syntax.NOT:
		r.write("(0 if § else 1)", e.X)
	case syntax.MINUS, syntax.PLUS, syntax.TILDE:
		r.write("("+e.Op.String()+"§)", e.X)
	default:
		r.fail("unpacking with %s is not supported", e.Op)
	}
}

func (r *renderer) binary(e *syntax.BinaryExpr) {
	switch e.Op {
	case syntax.AND, syntax.OR:
		r.write("(§ "+e.Op.String()+" §)", e.X, e.Y)
	case syntax.EQ:
		r.fail("a keyword argument is not supported")
	default:
		r.write(operatorName(e.Op)+"(§,§)", e.X, e.Y)
	}
}

func (r *renderer) call(e *syntax.CallExpr) {
	name := "of an expression"
	switch f := e.Fn.(type) {
	case *syntax.Ident:
		name = f.Name
	case *syntax.DotExpr:
		name = "." + f.Name.Name
		if module, ok := f.X.(*syntax.Ident); ok {
			name = strings.TrimPrefix(module.Name+name, "math.")
		}
	}
	if functions[strings.ToLower(name)].call == nil {
		r.fail("the function %s is not supported: the functions are %s", name, strings.Join(slices.Sorted(maps.Keys(functions)), ", "))
	}
	r.list("f_"+strings.ToLower(name)+"(", e.Args, ")")
}

// comprehension writes the clauses in the scope of those before them, and the
// body, which comes first, in the scope of all.
func (r *renderer) comprehension(e *syntax.Comprehension) {
	outer := len(r.bound)
	for _, clause := range e.Clauses {
		if loop, ok := clause.(*syntax.ForClause); ok {
			name, ok := loop.Vars.(*syntax.Ident)
			if !ok {
				r.fail("a comprehension over several variables at once is not supported")
				return
			}
			r.bound = append(r.bound, name.Name)
		}
	}
	if len(e.Clauses) > maxNesting {
		r.fail("%w", errDeep)
		return
	}
	r.write("f_list([§", e.Body)
	inner := slices.Clone(r.bound[outer:])
	r.bound = r.bound[:outer]
	for _, clause := range e.Clauses {
		switch clause := clause.(type) {
		case *syntax.ForClause:
			r.write(" for b_"+inner[0]+" in §", clause.X)
			r.bound, inner = append(r.bound, inner[0]), inner[1:]
		case *syntax.IfClause:
			r.write(" if §", clause.Cond)
		}
	}
	r.write("])")
	r.bound = r.bound[:outer]
}
