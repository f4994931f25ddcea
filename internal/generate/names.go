package main

import (
	"cmp"
	"strings"

	"github.com/blastune/blastune/internal/dtype"
)

// spelling is how the generated code names an element type. A type that is only stored
// has no C type, since its scalars are those of its accumulator.
type spelling struct{ goType, cType string }

var spellings = map[*dtype.Type]spelling{
	dtype.F16:  {goType: "blas.Float16"},
	dtype.BF16: {goType: "blas.BFloat16"},
	dtype.F32:  {"float32", "float"},
	dtype.F64:  {"float64", "double"},
	dtype.C64:  {"complex64", "blastune_complex_float"},
	dtype.C128: {"complex128", "blastune_complex_double"},
}

// cConstant is the type's blastune_precision.
func cConstant(t *dtype.Type) string { return "BLASTUNE_" + strings.ToUpper(t.Name) }

// scalarType is the type of a scalar in a call whose elements are of type t.
func (p param) scalarType(t *dtype.Type) *dtype.Type {
	switch p.typed {
	case "real":
		return t.Accumulator().Real()
	case "float":
		return dtype.F32
	case "double":
		return dtype.F64
	}
	return t.Accumulator()
}

// blasName is the routine's name for one type, by the conventions of the BLAS: sgemm, isamax,
// dznrm2. It is empty for a real dotc or gerc, which would repeat dot and ger.
func (r *routine) blasName(t *dtype.Type) string {
	if len(r.types) == 1 {
		return r.name
	}
	// A type that the BLAS has no letter for goes by its name: bf16 gives bfgemm.
	letter := cmp.Or(t.Letter, strings.TrimRight(t.Name, "0123456789"))
	switch r.name {
	case "iamax":
		return "i" + letter + "amax"
	case "dotc", "gerc":
		if !t.Complex() {
			return ""
		}
	}
	if !t.Complex() {
		return letter + r.name
	}
	switch partLetter := t.Real().Letter; r.name {
	case "dot", "ger":
		return letter + r.name + "u"
	case "nrm2", "asum":
		return partLetter + letter + r.name
	case "rot", "rotm":
		return letter + partLetter + r.name
	case "rscal":
		return letter + partLetter + "scal"
	}
	return letter + r.name
}
