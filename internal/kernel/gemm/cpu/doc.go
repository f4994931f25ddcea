// Package cpu holds the gemm for processor cores.
package cpu

import (
	"embed"

	"github.com/blastune/blastune/internal/kernel/family"
)

//go:embed *.cl
var files embed.FS

var templates = family.NewTemplates(files)
