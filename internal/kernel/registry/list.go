package registry

import (
	"slices"

	"github.com/blastune/blastune/internal/kernel/family"
	"github.com/blastune/blastune/internal/kernel/gemm"
	"github.com/blastune/blastune/internal/kernel/level1"
	"github.com/blastune/blastune/internal/kernel/level2/band"
	"github.com/blastune/blastune/internal/kernel/level2/gemv"
	"github.com/blastune/blastune/internal/kernel/level2/ger"
	"github.com/blastune/blastune/internal/kernel/level2/trsv"
	"github.com/blastune/blastune/internal/kernel/level3"
)

var list = []*family.Family{
	level1.Map, level1.Reduce,
	gemv.Rows, gemv.Columns, gemv.Sweep,
	band.SymvTiles, band.RowThreads, band.RowPanels, trsv.SingleLaunch, trsv.RowThreads, trsv.RowPanels, ger.Tiles, ger.Rows,
	gemm.CPU, gemm.WGMMA, gemm.MMA, gemm.Tiled,
	level3.Symm, level3.RankUpdate, level3.Trsm, level3.TransposeTiles, level3.TransposeBlocks,
}

// All lists every family.
func All() []*family.Family { return slices.Clone(list) }

// Lookup finds a family by name.
func Lookup(name string) (*family.Family, bool) {
	i := slices.IndexFunc(list, func(f *family.Family) bool { return f.Name == name })
	if i < 0 {
		return nil, false
	}
	return list[i], true
}

// Register adds a family. Tests call it, before anything else uses the package,
// to send faulty kernels through the real tuner.
func Register(f *family.Family) { list = append(list, f) }
