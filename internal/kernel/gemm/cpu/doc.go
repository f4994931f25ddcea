// Package cpu holds the gemm for processor cores, which has Goto's blocking. A micro-kernel
// keeps an MR×NR tile of C in vector registers, and streams along K a panel of MR rows of
// op(A) and a panel of NR columns of op(B). For each block of K, a block of B's panels stays
// in the L2 cache while every panel of A passes it through the L1 cache.
//
//	params.go, defaults.go   the space of variants, and where the search starts
//	defaults_wide.go         the defaults with AVX-512
//	defaults_narrow.go       the defaults with shorter vectors
//	blocks.go                the size of the defaults' blocks
//	plan.go                  the launches
//	gemm.cl                  the loops over blocks, and each work-group's share of them
//	pack.cl                  the layouts of the panels
//	microkernel.cl           the mainloop of one tile, and of a narrower one at the edge
//	epilogue.cl              storing a tile
package cpu

import (
	"embed"

	"github.com/blastune/blastune/internal/kernel/family"
)

//go:embed *.cl
var files embed.FS

var templates = family.NewTemplates(files)
