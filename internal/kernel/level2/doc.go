// Package level2 holds what the matrix-vector families share: the pass that adds partial
// sums. The families are in the folders below it.
package level2

import (
	"embed"

	"github.com/blastune/blastune/internal/kernel/family"
)

//go:embed *.cl
var files embed.FS

var templates = family.NewTemplates(files)
