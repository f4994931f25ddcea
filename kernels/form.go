package kernels

import (
	"fmt"
	"slices"
	"strings"
)

// Form says how a routine reads its operands, once they are reduced to row-major
// storage, and what it does to its result. The zero Form reads them as they are stored.
type Form uint16

// The parts of a form. A is a routine's first input and B its second.
const (
	TransA Form = 1 << iota
	ConjA
	TransB
	ConjB
	// Upper and Lower name the stored triangle of a symmetric or triangular
	// matrix. In a gemm they name the only triangle of C that is touched.
	Upper
	Lower
	// Right puts the symmetric or triangular matrix on the right of the product.
	Right
	// Unit takes the diagonal as ones, without reading it.
	Unit

	// BiasPerRow adds bias[i] to row i of the result, and BiasPerCol adds bias[j] to
	// column j. The bias is the fourth operand. It has the result's precision, and
	// all products of a batch share it. A gemv's result is a column.
	BiasPerRow
	BiasPerCol
	// ReLU replaces each element v of the result by max(v, 0), after any bias. NaN stays NaN.
	ReLU
	// GELU is the tanh approximation, v/2·(1 + tanh(√(2/π)·(v + 0.044715·v³))).
	GELU
	// SiLU is v / (1 + exp(−v)).
	SiLU
)

// Groups of parts. A gemm or gemv of real numbers may have one bias and one activation,
// which make its fused epilogue.
const (
	Bias       = BiasPerRow | BiasPerCol
	Activation = ReLU | GELU | SiLU
	Epilogue   = Bias | Activation
)

// formLetters is indexed by an operand's two bits: transposed and conjugated.
const formLetters = "NTRC"

// formWords holds the names of the bits from Upper on.
var formWords = []string{"upper", "lower", "right", "unit", "bias-per-row", "bias-per-col", "relu", "gelu", "silu"}

// Has reports whether f holds any of the given parts.
func (f Form) Has(parts Form) bool { return f&parts != 0 }

// String gives one letter for each of A and B (N plain, T transposed, C
// conjugate transposed, R conjugated), then the other parts: "TN+upper+unit".
func (f Form) String() string {
	parts := []string{string([]byte{formLetters[f&3], formLetters[f>>2&3]})}
	for i, word := range formWords {
		if f.Has(Upper << i) {
			parts = append(parts, word)
		}
	}
	return strings.Join(parts, "+")
}

// ParseForm reads what [Form.String] writes, in any letter case. B's letter may
// be left out.
func ParseForm(text string) (Form, error) {
	malformed := fmt.Errorf("malformed transposition %q: write a letter for each matrix (N plain, "+
		"T transposed, C conjugate transposed), such as NT; any of +%s may follow", text, strings.Join(formWords, ", +"))
	parts := strings.Split(strings.TrimSpace(text), "+")
	if len(parts[0]) < 1 || len(parts[0]) > 2 {
		return 0, malformed
	}
	var f Form
	for i, letter := range strings.ToUpper(parts[0]) {
		bits := strings.IndexRune(formLetters, letter)
		if bits < 0 {
			return 0, malformed
		}
		f |= Form(bits) << (2 * i)
	}
	for _, word := range parts[1:] {
		i := slices.Index(formWords, strings.ToLower(word))
		if i < 0 {
			return 0, malformed
		}
		f |= Upper << i
	}
	return f, nil
}

// MarshalText writes the form as [Form.String] does.
func (f Form) MarshalText() ([]byte, error) { return []byte(f.String()), nil }

// UnmarshalText reads the form as [ParseForm] does.
func (f *Form) UnmarshalText(text []byte) (err error) {
	*f, err = ParseForm(string(text))
	return err
}
