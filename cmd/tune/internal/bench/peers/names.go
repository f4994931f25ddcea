package peers

import (
	"strings"

	"github.com/blastune/blastune/internal/dtype"
	"github.com/blastune/blastune/kernels"
)

// A namer gives a routine's name in reference BLAS.
type namer func(kernels.Problem) string

func letter(p kernels.Problem) string         { return dtype.Of(p.Precision).Letter }
func plain(p kernels.Problem) string          { return letter(p) + string(p.Op) }
func fixed(p kernels.Problem) string          { return string(p.Op) }
func indexOfLargest(p kernels.Problem) string { return "i" + letter(p) + "amax" }

// conjugating ends a complex routine's name in c if it conjugates, else in u.
func conjugating(p kernels.Problem) string {
	switch {
	case !p.Precision.IsComplex():
		return plain(p)
	case p.Form.Has(kernels.ConjA | kernels.ConjB):
		return plain(p) + "c"
	}
	return plain(p) + "u"
}

// mixed names a routine by a stem, with the given prefixes for its complex forms.
func mixed(stem, c64, c128 string) namer {
	prefixes := map[kernels.Precision]string{kernels.F32: "s", kernels.F64: "d", kernels.C64: c64, kernels.C128: c128}
	return func(p kernels.Problem) string { return prefixes[p.Precision] + stem }
}

// capital turns the letter at index i to upper case.
func capital(name string, i int) string {
	return name[:i] + strings.ToUpper(name[i:i+1]) + name[i+1:]
}
