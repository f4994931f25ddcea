// Package gemv holds the families for the product of a general matrix and a vector.
package gemv

import (
	"embed"

	"github.com/blastune/blastune/internal/kernel/family"
)

//go:embed *.cl
var files embed.FS

var templates = family.NewTemplates(files)
