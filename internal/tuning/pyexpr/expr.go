package pyexpr

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"go.starlark.net/starlark"
	"go.starlark.net/syntax"
)

// Limits on one expression, and on one evaluation of it.
const (
	maxLength  = 64 << 10
	maxNesting = 32  // brackets
	maxDepth   = 200 // operators
	maxSteps   = 1 << 18
	maxBits    = 256
)

var (
	// ErrDivision is the error of a division by zero.
	ErrDivision = errors.New("division by zero")

	errLong  = fmt.Errorf("it is longer than the limit of %d KiB", maxLength>>10)
	errDeep  = fmt.Errorf("it nests deeper than the limit of %d brackets or %d operators", maxNesting, maxDepth)
	errSteps = fmt.Errorf("it takes more than the limit of %d steps", maxSteps)
)

// Expr is a compiled expression. It is safe from many goroutines.
type Expr struct {
	function starlark.Value
	uses     []int
}

// Compile prepares an expression over the named variables. A name may be written
// in another letter case, unless that makes it ambiguous.
func Compile(text string, names []string) (*Expr, error) {
	if len(text) > maxLength {
		return nil, errLong
	}
	rewritten, err := rewrite(text, names)
	if err != nil {
		return nil, err
	}
	options := &syntax.FileOptions{}
	tree, err := options.ParseExpr("", rewritten, 0)
	if bad, ok := errors.AsType[syntax.Error](err); ok {
		return nil, fmt.Errorf("it is no Python expression: %s", bad.Msg)
	} else if err != nil {
		return nil, err
	}
	r := renderer{names: names, used: map[int]bool{}}
	if r.expr(tree); r.err != nil {
		return nil, r.err
	}
	e := &Expr{uses: slices.Sorted(maps.Keys(r.used))}
	var head []string
	for _, i := range e.uses {
		head = append(head, variable(i))
	}
	e.function, err = starlark.EvalOptions(options, &starlark.Thread{}, "", "lambda "+strings.Join(head, ",")+":"+r.out.String(), builtins)
	if err != nil {
		return nil, err
	}
	e.function.Freeze()
	return e, nil
}

// Uses lists the indices of the names that the expression holds.
func (e *Expr) Uses() []int { return e.uses }

// Eval evaluates the expression. It asks value for the variable of each index in Uses.
func (e *Expr) Eval(value func(index int) Value) (Value, error) {
	args := make(starlark.Tuple, len(e.uses))
	for i, index := range e.uses {
		args[i] = value(index).v
	}
	var thread starlark.Thread
	thread.SetMaxExecutionSteps(maxSteps)
	v, err := starlark.Call(&thread, e.function, args, nil)
	if thread.Steps >= maxSteps {
		err = errSteps
	}
	return Value{v}, err
}
