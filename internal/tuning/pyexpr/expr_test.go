package pyexpr

import (
	"errors"
	"fmt"
	"strings"
	"testing"
)

var names = []string{"a", "tile", "kind", "max", "Ab", "aB"}

func evaluate(text string) (string, error) {
	e, err := Compile(text, names)
	if err != nil {
		return "", err
	}
	kind, _ := Compile("'float'", nil)
	float, _ := kind.Eval(nil)
	v, err := e.Eval(func(i int) Value { return []Value{Int(3), Int(32), float, Int(9), Int(0), Int(0)}[i] })
	if err != nil {
		return "", err
	}
	return strings.Trim(fmt.Sprint(v.Items()), "[]"), nil
}

// The results are Python's, with 1 and 0 for True and False.
func TestAgreesWithPython(t *testing.T) {
	for text, want := range map[string]string{
		"[1, 2] + list(range(32, 96+1, 32))":            "1 2 32 64 96",
		"[2**i for i in range(0, 4)]":                   "1 2 4 8",
		"[a*b for a in range(a) for b in [a, 5] if a]":  "1 5 4 10",
		"range(4, 0, -2)":                               "4 2",
		"1, 2, 4":                                       "1 2 4",
		"32 <= a * tile <= 1024, 1 < a < 3, 5 > a > 1":  "1 0 1",
		"not 1 < a < 3, not a == 4, a == 3 == 1":        "1 1 0",
		"1 if 1 < a < 3 else 2":                         "2",
		"-2**2, 2**3**2, 2**-1, (1+1)**a*2, -a**-0":     "-4 512 0.5 16 -1",
		"min(a, 2)**[1, 2][-1], 1e1**2":                 "4 100.0",
		"7 / 2, 7 // 2, -7 // 2, -7 % 3, 7.5 % -2":      "3.5 3 -4 2 -0.5",
		"tile % ((8 * 8) / 16) == 0":                    "1",
		"(a > 1) + (a > 2) * 4, (a > 1) == True":        "5 1",
		"a & 1 == 1, 1 << a | 0x10, ~a, a ^ 1":          "1 24 -4 2",
		"a in [1, 3], a not in {1, 3}, 0 or a, a and 7": "1 0 3 7",
		"(a, tile) in [(3, 32)], kind == 'float'":       "1 1",
		"math.ceil(tile / a), round(2.5), int(-1.5)":    "11 2 -1",
		"max(max, a), max([a]), abs(-a), len(range(a))": "9 3 3 3",
		"sum(i for i in range(4)), all([1, 0])":         "6 0",
		"a == 3 or 1 / 0, 0 > a < 1 / 0":                "1 0",
		"TILE > 1 AND Not False && MIN(a, 1)":           "1",
		" a\r\n + 1 ":                                   "4",
		"'a**b' + \"<\"":                                `"a**b<"`,
	} {
		if got, err := evaluate(text); got != want || err != nil {
			t.Errorf("%s: got %q, %v, want %q", text, got, err, want)
		}
	}
}

func TestNamesWhatItRefuses(t *testing.T) {
	doubling := "[1]"
	for range 25 {
		doubling = "[[x, x] for x in " + doubling + "]"
	}
	for text, want := range map[string]string{
		"":                     "empty",
		"b":                    "name b is unknown",
		"ab":                   "ambiguous",
		"np.arange(4)":         "function np.arange",
		"__import__('os')":     "function __import__",
		"kind.upper":           "attribute .upper",
		"lambda p: p['a']":     "lambda",
		"[1, 2][:1]":           "slice",
		"{1: 2}":               "dictionary",
		"a is 3":               `"is"`,
		"!a":                   "'!'",
		"a ? 1 : 2":            "'?'",
		"a = 3":                "no Python expression",
		"max([1], key=a)":      "keyword argument",
		"max(*[1])":            "unpacking",
		"round(1.5, 1)":        "round with 2 arguments",
		"[i for i, j in []]":   "several variables",
		"(a":                   "brackets",
		"a]":                   "brackets",
		"a **":                 "each side",
		"[0] * 10**9":          "numbers only",
		"[1][1]":               "index 1",
		"9**9**9":              "bits",
		"prod(range(1, 9999))": "bits",
		"range(10**12)":        "steps",
		"[0 for i in range(9999) for j in range(9999)]": "steps",
		doubling:                         "steps",
		strings.Repeat("(", 100):         "deeper",
		strings.Repeat("1+", 9999) + "1": "deeper",
		strings.Repeat("1", maxLength+1): "longer",
		strings.Repeat("1<(", 30) + "1" + strings.Repeat(")<1", 30): "longer",
	} {
		if got, err := evaluate(text); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.50s: got %q, %v, want %q", text, got, err, want)
		}
	}
	if _, err := evaluate("a % (tile - 32)"); !errors.Is(err, ErrDivision) {
		t.Errorf("a division by zero gave %v", err)
	}
}

func FuzzExpr(f *testing.F) {
	for _, seed := range []string{"[2**i for i in range(a) if 0 < i <= 2]", "max(a, tile) // 2 in {1, 16}", "kind[0] + 'x'", "-~a if not a else .5e1"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		got, err := evaluate(text)
		if again, errAgain := evaluate(text); again != got || (err == nil) != (errAgain == nil) {
			t.Errorf("%q gave %q and then %q", text, got, again)
		}
	})
}
