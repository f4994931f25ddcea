// Package level1 holds the families for vectors: Map for routines that write a vector, and
// Reduce for those that give one number.
package level1

import (
	"embed"

	"github.com/blastune/blastune/internal/kernel/family"
)

//go:embed *.cl
var files embed.FS

var templates = family.NewTemplates(files)
