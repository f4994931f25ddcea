// Package ger holds the families for rank-1 and rank-2 updates, general and symmetric.
package ger

import (
	"embed"

	"github.com/blastune/blastune/internal/kernel/family"
	"github.com/blastune/blastune/internal/kernel/level2/band"
)

//go:embed *.cl
var files embed.FS

var templates = family.NewTemplates(files, band.Files)
