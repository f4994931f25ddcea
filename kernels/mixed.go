package kernels

import "github.com/blastune/blastune/internal/dtype"

// A mixture is a mixed precision with the types of its two inputs.
type mixture struct {
	name   Precision
	inputs [2]Precision
}

// mixtures pairs each 16-bit type with itself and with f32.
var mixtures = func() (list []mixture) {
	for _, t := range dtype.All() {
		if half := Precision(t.Name); t.Half() {
			for _, in := range [][2]Precision{{half, half}, {half, F32}, {F32, half}} {
				list = append(list, mixture{name: in[0] + "-" + in[1] + "-" + F32, inputs: in})
			}
		}
	}
	return list
}()

// Mixed is the precision of a gemm or gemv whose inputs have the types a and b, and whose
// sums and result are f32. Its name lists the three in the operands' order: "f32-f16-f32"
// multiplies f32 activations by f16 weights. It reports false unless one input has a
// 16-bit type and the other has the same or F32.
func Mixed(a, b Precision) (Precision, bool) {
	for _, m := range mixtures {
		if m.inputs == [2]Precision{a, b} {
			return m.name, true
		}
	}
	return "", false
}

// MixedPrecisions lists all that [Mixed] gives.
func MixedPrecisions() (list []Precision) {
	for _, m := range mixtures {
		list = append(list, m.name)
	}
	return list
}

func (p Precision) mixture() *mixture {
	for i := range mixtures {
		if mixtures[i].name == p {
			return &mixtures[i]
		}
	}
	return nil
}

// IsMixed reports whether the operands differ in type.
func (p Precision) IsMixed() bool { return p.mixture() != nil }

// Input is the type of the first (0) or second (1) input. It is p unless p is mixed.
func (p Precision) Input(i int) Precision {
	if m := p.mixture(); m != nil {
		return m.inputs[i]
	}
	return p
}

// Result is the type of the result: F32 if p is mixed, otherwise p.
func (p Precision) Result() Precision {
	if p.IsMixed() {
		return F32
	}
	return p
}
