package pyexpr

import (
	"errors"
	"fmt"
	"math"
	"math/big"
	"slices"

	"go.starlark.net/starlark"
	"go.starlark.net/syntax"
)

var functions = map[string]builtin{
	"range": {1, 3, makeRange},
	"list":  {1, 1, func(args starlark.Tuple) (starlark.Value, error) { return items(args[0]) }},
	"len":   overList(func(list starlark.Tuple) (starlark.Value, error) { return starlark.MakeInt(len(list)), nil }),
	"all":   overList(func(list starlark.Tuple) (starlark.Value, error) { return truth(!anyIs(list, false)), nil }),
	"any":   overList(func(list starlark.Tuple) (starlark.Value, error) { return truth(anyIs(list, true)), nil }),
	"sum":   overList(fold(syntax.PLUS, 0)),
	"prod":  overList(fold(syntax.STAR, 1)),
	"min":   extreme(syntax.LT),
	"max":   extreme(syntax.GT),
	"pow":   {2, 2, power},
	"abs":   {1, 1, absolute},
	"bool":  {1, 1, func(args starlark.Tuple) (starlark.Value, error) { return truth(bool(args[0].Truth())), nil }},
	"int":   toWhole(math.Trunc),
	"ceil":  toWhole(math.Ceil),
	"floor": toWhole(math.Floor),
	"round": toWhole(math.RoundToEven),
	"float": onFloat(func(x float64) float64 { return x }),
	"sqrt":  onFloat(math.Sqrt),
	"log":   onFloat(math.Log),
	"log2":  onFloat(math.Log2),
	"exp":   onFloat(math.Exp),
	"sin":   onFloat(math.Sin),
	"cos":   onFloat(math.Cos),
	"tanh":  onFloat(math.Tanh),
}

func items(v starlark.Value) (starlark.Tuple, error) {
	switch v := v.(type) {
	case starlark.Tuple:
		return v, nil
	case *starlark.List:
		return slices.Collect(v.Elements()), nil
	}
	return nil, fmt.Errorf("%s is no list", Value{v})
}

func overList(f func(starlark.Tuple) (starlark.Value, error)) builtin {
	return builtin{1, 1, func(args starlark.Tuple) (starlark.Value, error) {
		list, err := items(args[0])
		if err != nil {
			return nil, err
		}
		return f(list)
	}}
}

func anyIs(list starlark.Tuple, want starlark.Bool) bool {
	return slices.ContainsFunc(list, func(v starlark.Value) bool { return v.Truth() == want })
}

func fold(op syntax.Token, start int) func(starlark.Tuple) (starlark.Value, error) {
	return func(list starlark.Tuple) (total starlark.Value, err error) {
		total = starlark.MakeInt(start)
		for i := 0; i < len(list) && err == nil; i++ {
			if x, _ := starlark.AsFloat(total); math.Abs(x) > 1<<maxBits && total.Type() == "int" {
				return nil, errHuge
			}
			total, err = arithmetic(op, total, list[i])
		}
		return total, err
	}
}

// extreme also takes a single number, which is how a parameter with one value
// appears where the others are lists.
func extreme(op syntax.Token) builtin {
	return builtin{1, math.MaxInt, func(args starlark.Tuple) (starlark.Value, error) {
		if list, ok := args[0].(starlark.Tuple); ok && len(args) == 1 {
			args = list
		}
		if len(args) == 0 {
			return nil, errors.New("an empty list has no min or max")
		}
		best := args[0]
		for _, v := range args {
			better, err := starlark.Compare(op, v, best)
			if err != nil {
				return nil, err
			} else if better {
				best = v
			}
		}
		return best, nil
	}}
}

func makeRange(args starlark.Tuple) (starlark.Value, error) {
	bounds := [3]int{0, 0, 1}
	if len(args) == 1 {
		args = starlark.Tuple{starlark.MakeInt(0), args[0]}
	}
	for i, arg := range args {
		var err error
		if bounds[i], err = (Value{arg}).Whole(); err != nil {
			return nil, err
		}
	}
	start, stop, step := bounds[0], bounds[1], bounds[2]
	switch {
	case step == 0:
		return nil, errors.New("a range has the step 0")
	case (stop-start)/step > maxSteps:
		return nil, errSteps
	}
	list := starlark.Tuple{}
	for i := start; step > 0 && i < stop || step < 0 && i > stop; i += step {
		list = append(list, starlark.MakeInt(i))
	}
	return list, nil
}

func power(args starlark.Tuple) (starlark.Value, error) {
	x, errX := Value{args[0]}.Number()
	y, errY := Value{args[1]}.Number()
	base, wholeBase := args[0].(starlark.Int)
	exponent, wholeExponent := args[1].(starlark.Int)
	switch {
	case errX != nil || errY != nil:
		return nil, errors.Join(errX, errY)
	case x == 0 && y < 0:
		return nil, ErrDivision
	case !wholeBase || !wholeExponent || y < 0:
		return starlark.Float(math.Pow(x, y)), nil
	case y*math.Log2(math.Abs(x)) > maxBits:
		return nil, errHuge
	}
	return starlark.MakeBigInt(new(big.Int).Exp(base.BigInt(), exponent.BigInt(), nil)), nil
}

func absolute(args starlark.Tuple) (starlark.Value, error) {
	x, err := Value{args[0]}.Number()
	if err != nil || x >= 0 {
		return args[0], err
	}
	return starlark.Unary(syntax.MINUS, args[0])
}

func onFloat(f func(float64) float64) builtin {
	return builtin{1, 1, func(args starlark.Tuple) (starlark.Value, error) {
		x, err := Value{args[0]}.Number()
		return starlark.Float(f(x)), err
	}}
}

func toWhole(round func(float64) float64) builtin {
	return builtin{1, 1, func(args starlark.Tuple) (starlark.Value, error) {
		x, err := Value{args[0]}.Number()
		if _, whole := args[0].(starlark.Int); whole || err != nil {
			return args[0], err
		}
		return starlark.NumberToInt(starlark.Float(round(x)))
	}}
}
