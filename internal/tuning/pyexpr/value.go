package pyexpr

import (
	"errors"
	"fmt"
	"math"

	"go.starlark.net/starlark"
)

// Value is a number, a text or a list.
type Value struct{ v starlark.Value }

// Int makes a whole number.
func Int(n int) Value { return Value{starlark.MakeInt(n)} }

// Float makes a floating-point number.
func Float(x float64) Value { return Value{starlark.Float(x)} }

// List makes a list.
func List(values []Value) Value {
	list := make(starlark.Tuple, len(values))
	for i, v := range values {
		list[i] = v.v
	}
	return Value{list}
}

// Array makes a list of n numbers that can only be indexed, and so may be of any length.
func Array(n int, at func(int) Value) Value { return Value{&array{n, at}} }

// Holds reports whether Python takes v as true.
func (v Value) Holds() bool { return bool(v.v.Truth()) }

// Items lists a list's elements. Any other value is a list of one.
func (v Value) Items() []Value {
	list, ok := v.v.(starlark.Tuple)
	if !ok {
		return []Value{v}
	}
	values := make([]Value, len(list))
	for i, item := range list {
		values[i] = Value{item}
	}
	return values
}

// Number refuses a text or a list.
func (v Value) Number() (float64, error) {
	x, ok := starlark.AsFloat(v.v)
	if !ok {
		return 0, fmt.Errorf("%s is no number", v)
	}
	return x, nil
}

// ErrFraction marks a number where a whole one belongs.
var ErrFraction = errors.New("no whole number of up to 53 bits")

// Whole takes 4.0 as well as 4.
func (v Value) Whole() (int, error) {
	x, err := v.Number()
	if err == nil && (x != math.Trunc(x) || math.Abs(x) >= 1<<53) {
		err = fmt.Errorf("%s is %w", v, ErrFraction)
	}
	return int(x), err
}

// Macro gives a number or a text as C source.
func (v Value) Macro() (string, error) {
	if text, ok := starlark.AsString(v.v); ok {
		return text, nil
	}
	_, err := v.Number()
	return v.String(), err
}

// String describes v for a message.
func (v Value) String() string {
	if _, ok := v.v.(starlark.Tuple); ok {
		return "a list"
	}
	return v.v.String()
}

type array struct {
	n  int
	at func(int) Value
}

func (a *array) String() string        { return "a buffer" }
func (a *array) Type() string          { return "buffer" }
func (a *array) Freeze()               {}
func (a *array) Truth() starlark.Bool  { return true }
func (a *array) Hash() (uint32, error) { return 0, errors.ErrUnsupported }
func (a *array) Len() int              { return a.n }

func (a *array) Index(i int) starlark.Value { return a.at(i).v }
