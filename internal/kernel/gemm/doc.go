// Package gemm holds the families for the general matrix product.
package gemm

import (
	"embed"

	"github.com/blastune/blastune/internal/kernel/family"
)

//go:embed *.cl
var files embed.FS

var templates = family.NewTemplates(files)
