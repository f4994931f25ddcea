package families

import "slices"

var list = []*Family{
	mapFamily, reduceFamily,
	gemvRows, gemvColumns, gemvSweep,
	mirrorTiles, bandTeams, bandStrips, solveRelay, solveTeams, solveStrips, outerTiles, outerRows,
	cpuGemmFamily, wgmmaGemmFamily, mmaGemmFamily, tiledGemmFamily,
	symmFamily, rankUpdateFamily, trsmFamily, tileTransposeFamily, blockTransposeFamily,
}

// All lists every family.
func All() []*Family { return slices.Clone(list) }

// Lookup finds a family by name.
func Lookup(name string) (*Family, bool) {
	i := slices.IndexFunc(list, func(f *Family) bool { return f.Name == name })
	if i < 0 {
		return nil, false
	}
	return list[i], true
}

// Register adds a family. Tests call it, before anything else uses the package,
// to send faulty kernels through the real tuner.
func Register(f *Family) { list = append(list, f) }
