// Package level3 holds the other matrix-matrix routines, which leave most of their work to
// gemm, and the transposing copy that they use.
package level3

import (
	"embed"

	"github.com/blastune/blastune/internal/kernel/family"
)

//go:embed *.cl
var files embed.FS

var templates = family.NewTemplates(files)
