package custom

import (
	"math"
	"slices"
	"testing"
)

func encode(t Type, values ...float64) []byte {
	data := make([]byte, len(values)*t.Size)
	for i, x := range values {
		t.Set(data, i, x)
	}
	return data
}

func TestEveryTypeKeepsItsValues(t *testing.T) {
	for _, typ := range Types {
		x := 100.0
		if typ.Signed {
			x = -100
		}
		if got := typ.At(encode(typ, 1, x, 2), 1); got != x || typ.Check(x) != nil || (typ.Check(-0.5) == nil) != typ.Float {
			t.Errorf("%s holds %g as %g", typ.Name, x, got)
		}
		if math.IsNaN(typ.At(typ.poison(63), 0)) != typ.Float {
			t.Errorf("the poison of %s is %x", typ.Name, typ.poison(63))
		}
	}
}

func TestCompare(t *testing.T) {
	nan, inf := math.NaN(), math.Inf(1)
	usual := Tolerance{Relative: 1e-4, Typical: 1e-4}
	for name, c := range map[string]struct {
		tolerance Tolerance
		got, want []float64
		right     bool
	}{
		"rounding":                  {usual, []float64{1.00001, 1, 1}, []float64{1, 1, 1}, true},
		"cancellation":              {usual, []float64{1e-5, 1, 1}, []float64{0, 1, 1}, true},
		"an error":                  {usual, []float64{1.001, 1, 1}, []float64{1, 1, 1}, false},
		"an error beside a giant":   {usual, []float64{2, 1, 1e9}, []float64{1, 1, 1e9}, false},
		"small numbers":             {usual, []float64{2e-20}, []float64{1e-20}, false},
		"NaN":                       {usual, []float64{nan}, []float64{1}, false},
		"a number for NaN":          {usual, []float64{1}, []float64{nan}, false},
		"a number for infinity":     {usual, []float64{1}, []float64{inf}, false},
		"the same special values":   {Tolerance{}, []float64{-nan, inf, 0}, []float64{nan, inf, math.Copysign(0, -1)}, true},
		"errors that add up":        {Tolerance{Absolute: 1, Total: 1}, []float64{0.6, 0.6}, []float64{0, 0}, false},
		"errors that add up to few": {Tolerance{Absolute: 1, Total: 1}, []float64{0.4, 0.4}, []float64{0, 0}, true},
	} {
		b := Buffer{Type: Types[0], Count: len(c.got), Tolerance: c.tolerance}
		if err := b.compare(encode(b.Type, c.got...), encode(b.Type, c.want...)); (err == nil) != c.right {
			t.Errorf("%s: got %v", name, err)
		}
	}
}

func TestCompareSums(t *testing.T) {
	float, long := Types[0], Types[slices.IndexFunc(Types, func(t Type) bool { return t.Name == "long" })]
	for name, c := range map[string]struct {
		typ       Type
		got, want []float64
		right     bool
	}{
		"other parts":       {float, []float64{4, -1, 2.0001}, []float64{5, 0, 0}, true},
		"a missing part":    {float, []float64{4, -1, 0}, []float64{5, 0, 0}, false},
		"an unwritten part": {float, []float64{5, math.NaN()}, []float64{5, 0}, false},
		"a finite total":    {float, []float64{5, 0}, []float64{math.Inf(1), 0}, false},
		"integers":          {long, []float64{1 << 60, -3, 3}, []float64{1 << 60, 0, 0}, true},
		"the last bit":      {long, []float64{1 << 60, 1}, []float64{1 << 60, 0}, false},
	} {
		b := Buffer{Type: c.typ, Count: len(c.got), Tolerance: Tolerance{Sum: true}}
		if c.typ.Float {
			b.Tolerance.Relative = 1e-4
		}
		if err := b.compare(encode(b.Type, c.got...), encode(b.Type, c.want...)); (err == nil) != c.right {
			t.Errorf("%s: got %v", name, err)
		}
	}
}
