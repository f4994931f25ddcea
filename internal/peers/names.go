package peers

import (
	"strings"

	"github.com/blastune/blastune/kernels"
)

type namer = func(kernels.Problem) string

var letters = map[kernels.Precision]string{kernels.F16: "h", kernels.F32: "s", kernels.F64: "d", kernels.C64: "c", kernels.C128: "z"}

// named puts the precision's letter before a stem.
func named(stem string) namer {
	return func(p kernels.Problem) string { return letters[p.Precision] + stem }
}

// conjugating ends a complex routine's name in c if the form holds conj, else in u.
func conjugating(stem string, conj kernels.Form) namer {
	return func(p kernels.Problem) string {
		switch name := named(stem)(p); {
		case !p.Precision.IsComplex():
			return name
		case p.Form.Has(conj):
			return name + "c"
		default:
			return name + "u"
		}
	}
}

// without gives no name to the forms that reference BLAS lacks.
func without(parts kernels.Form, name namer) namer {
	return func(p kernels.Problem) string {
		if p.Form.Has(parts) {
			return ""
		}
		return name(p)
	}
}

// capital turns the letter at index i to upper case.
func capital(name string, i int) string {
	return name[:i] + strings.ToUpper(name[i:i+1]) + name[i+1:]
}
