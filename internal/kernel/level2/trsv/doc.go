// Package trsv holds the families that solve a triangular system for one vector, in full,
// banded or packed storage.
package trsv

import (
	"embed"

	"github.com/blastune/blastune/internal/kernel/family"
	"github.com/blastune/blastune/internal/kernel/level2/band"
)

//go:embed *.cl
var files embed.FS

var templates = family.NewTemplates(files, band.Files)
