// Package band holds the families for matrix-vector products with a symmetric, triangular,
// banded or packed matrix. It treats all of them as a band of diagonals: see [Matrix].
package band

import (
	"embed"

	"github.com/blastune/blastune/internal/kernel/family"
)

// Files holds the templates. Packages trsv and ger include band.cl.
//
//go:embed *.cl
var Files embed.FS

var templates = family.NewTemplates(Files)
