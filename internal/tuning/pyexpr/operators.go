package pyexpr

import (
	"errors"
	"fmt"
	"slices"

	"go.starlark.net/starlark"
	"go.starlark.net/syntax"
)

// A builtin takes from fewest to most arguments. Lists are always tuples.
type builtin struct {
	fewest, most int
	call         func(starlark.Tuple) (starlark.Value, error)
}

func operatorName(op syntax.Token) string { return fmt.Sprintf("op%d", op) }

var builtins = func() starlark.StringDict {
	all := starlark.StringDict{"index": starlark.NewBuiltin("index", index)}
	for name, f := range functions {
		all["f_"+name] = f.metered(name)
	}
	add := func(do func(syntax.Token, starlark.Value, starlark.Value) (starlark.Value, error), ops ...syntax.Token) {
		for _, op := range ops {
			call := func(args starlark.Tuple) (starlark.Value, error) { return do(op, args[0], args[1]) }
			all[operatorName(op)] = builtin{2, 2, call}.metered(op.String())
		}
	}
	add(compare, syntax.LT, syntax.LE, syntax.GT, syntax.GE, syntax.EQL, syntax.NEQ)
	add(member, syntax.IN, syntax.NOT_IN)
	add(arithmetic, syntax.PLUS, syntax.MINUS, syntax.STAR, syntax.SLASH, syntax.SLASHSLASH, syntax.PERCENT,
		syntax.AMP, syntax.PIPE, syntax.CIRCUMFLEX, syntax.LTLT, syntax.GTGT)
	return all
}()

// metered charges a step for each element that goes in or comes out. Starlark
// itself counts a call as one step, whatever it costs.
func (b builtin) metered(name string) *starlark.Builtin {
	return starlark.NewBuiltin(name, func(thread *starlark.Thread, _ *starlark.Builtin, args starlark.Tuple, _ []starlark.Tuple) (starlark.Value, error) {
		if len(args) < b.fewest || len(args) > b.most {
			return nil, fmt.Errorf("%s with %d arguments is not supported", name, len(args))
		}
		for _, arg := range args {
			charge(thread, arg)
		}
		if thread.Steps >= maxSteps {
			return nil, errSteps
		}
		v, err := b.call(args)
		if n, ok := v.(starlark.Int); ok && err == nil {
			if _, small := n.Int64(); !small && n.BigInt().BitLen() > maxBits {
				return nil, errHuge
			}
		}
		if err == nil {
			charge(thread, v)
		}
		return v, err
	})
}

var errHuge = fmt.Errorf("a number has more than the limit of %d bits", maxBits)

func charge(thread *starlark.Thread, v starlark.Value) {
	switch v := v.(type) {
	case starlark.String:
		thread.Steps += uint64(len(v))
	case starlark.Tuple:
		for i := 0; i < len(v) && thread.Steps < maxSteps; i++ {
			thread.Steps++
			charge(thread, v[i])
		}
	}
}

// index is free of charge for the list, which it does not walk.
func index(_ *starlark.Thread, _ *starlark.Builtin, args starlark.Tuple, _ []starlark.Tuple) (starlark.Value, error) {
	list, ok := args[0].(starlark.Indexable)
	if !ok {
		return nil, fmt.Errorf("%s is no list", Value{args[0]})
	}
	i, err := Value{args[1]}.Whole()
	if err != nil {
		return nil, err
	}
	if i < -list.Len() || i >= list.Len() {
		return nil, fmt.Errorf("the index %d is outside a list of %d", i, list.Len())
	}
	return list.Index((i + list.Len()) % list.Len()), nil
}

func truth(holds bool) starlark.Value {
	if holds {
		return starlark.MakeInt(1)
	}
	return starlark.MakeInt(0)
}

func compare(op syntax.Token, x, y starlark.Value) (starlark.Value, error) {
	holds, err := starlark.Compare(op, x, y)
	return truth(holds), err
}

func member(op syntax.Token, x, y starlark.Value) (starlark.Value, error) {
	found, err := starlark.Binary(op, x, y)
	return truth(found == starlark.True), err
}

func arithmetic(op syntax.Token, x, y starlark.Value) (starlark.Value, error) {
	_, xIsNumber := starlark.AsFloat(x)
	divisor, yIsNumber := starlark.AsFloat(y)
	switch {
	case op != syntax.PLUS && (!xIsNumber || !yIsNumber):
		return nil, errors.New(op.String() + " is supported on numbers only")
	case divisor == 0 && slices.Contains([]syntax.Token{syntax.SLASH, syntax.SLASHSLASH, syntax.PERCENT}, op):
		return nil, ErrDivision
	}
	return starlark.Binary(op, x, y)
}
