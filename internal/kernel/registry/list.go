package registry

import (
	"slices"

	"github.com/blastune/blastune/internal/kernel/family"
	"github.com/blastune/blastune/internal/kernel/gemm"
	"github.com/blastune/blastune/internal/kernel/gemm/cpu"
	"github.com/blastune/blastune/internal/kernel/level1"
	"github.com/blastune/blastune/internal/kernel/level2/band"
	"github.com/blastune/blastune/internal/kernel/level2/gemv"
	"github.com/blastune/blastune/internal/kernel/level2/ger"
	"github.com/blastune/blastune/internal/kernel/level2/trsv"
	"github.com/blastune/blastune/internal/kernel/level3"
	"github.com/blastune/blastune/kernels"
)

var list = []*family.Family{
	level1.Map, level1.Reduce,
	gemv.Rows, gemv.Columns, gemv.Sweep,
	band.SymvTiles, band.RowThreads, band.RowPanels, trsv.SingleLaunch, trsv.RowThreads, trsv.RowPanels, ger.Tiles, ger.Rows,
	// Of families that fit equally well, the earlier supplies the default.
	gemv.Gemm, gemm.SplitF16, gemm.WGMMA, gemm.MMATMA, gemm.MMA, gemm.Tiled, gemm.Pipelined, cpu.Gemm,
	level3.Symm, level3.RankUpdate, level3.Trsm, level3.TransposeTiles, level3.TransposeBlocks,
}

// All lists every family.
func All() []*family.Family { return slices.Clone(list) }

// Lookup finds a family by its name, or by its former name.
func Lookup(name string) (*family.Family, bool) {
	i := slices.IndexFunc(list, func(f *family.Family) bool { return f.Name == name || f.FormerName == name && name != "" })
	if i < 0 {
		return nil, false
	}
	return list[i], true
}

// Upgrade restates a stored variant in its family's present names. It keeps the version,
// which tells what was measured. A variant of an unknown family stays as it is.
func Upgrade(v kernels.Variant) kernels.Variant {
	if f, ok := Lookup(v.Family); ok {
		v.Family, v.Config = f.Name, f.Upgrade(v.Config)
	}
	return v
}

// Register adds a family. Tests call it, before anything else uses the package,
// to send faulty kernels through the real tuner.
func Register(f *family.Family) { list = append(list, f) }
