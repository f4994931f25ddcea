package gemm

import (
	"github.com/blastune/blastune/internal/kernel/family"
	"github.com/blastune/blastune/kernels"
)

// The defaults for f32 on the f64 tensor cores. With the cost model's picks, they came nearest to the
// best of 60 variants at 2,000 random shapes on an H200.
var (
	alignedF32Default = mmaGemm{TileM: 64, TileN: 64, TileK: 32, WarpM: 32, WarpN: 32, StepK: 8, Stages: 3, Prefetch: 1}
	largeF32Default   = mmaGemm{TileM: 64, TileN: 64, TileK: 16, WarpM: 32, WarpN: 32, StepK: 8, Stages: 3}
	// smallerF32Defaults differ by transposition, since small tiles wait for their copies, and those are
	// faster the longer a stored row of the tile is. A K-major operand therefore gains most by a deep tile.
	smallerF32Defaults = map[kernels.Form][]mmaGemm{
		0: { // neither is transposed
			{TileM: 64, TileN: 32, TileK: 32, WarpM: 32, WarpN: 16, StepK: 8, Stages: 2},
			{TileM: 32, TileN: 64, TileK: 32, WarpM: 32, WarpN: 16, StepK: 8, Stages: 3},
			{TileM: 32, TileN: 32, TileK: 64, WarpM: 16, WarpN: 16, StepK: 8, Stages: 3},
			{TileM: 16, TileN: 64, TileK: 32, WarpM: 16, WarpN: 16, StepK: 8, Stages: 4},
			{TileM: 64, TileN: 16, TileK: 32, WarpM: 16, WarpN: 16, StepK: 8, Stages: 4},
		},
		kernels.TransB: {
			{TileM: 32, TileN: 64, TileK: 32, WarpM: 16, WarpN: 32, StepK: 8, Stages: 3},
			{TileM: 32, TileN: 32, TileK: 64, WarpM: 16, WarpN: 16, StepK: 8, Stages: 3},
			{TileM: 16, TileN: 64, TileK: 64, WarpM: 16, WarpN: 16, StepK: 8, Stages: 3},
			{TileM: 64, TileN: 16, TileK: 64, WarpM: 16, WarpN: 16, StepK: 8, Stages: 3},
			{TileM: 16, TileN: 32, TileK: 64, WarpM: 16, WarpN: 8, StepK: 8, Stages: 3},
		},
		kernels.TransA: {
			{TileM: 64, TileN: 32, TileK: 16, WarpM: 32, WarpN: 16, StepK: 16, Stages: 3},
			{TileM: 32, TileN: 64, TileK: 32, WarpM: 32, WarpN: 16, StepK: 8, Stages: 3},
			{TileM: 16, TileN: 64, TileK: 32, WarpM: 16, WarpN: 16, StepK: 8, Stages: 4},
			{TileM: 64, TileN: 16, TileK: 32, WarpM: 16, WarpN: 16, StepK: 8, Stages: 5},
			{TileM: 16, TileN: 16, TileK: 32, WarpM: 16, WarpN: 8, StepK: 8, Stages: 4},
		},
		kernels.TransA | kernels.TransB: {
			{TileM: 64, TileN: 32, TileK: 32, WarpM: 16, WarpN: 32, StepK: 8, Stages: 3},
			{TileM: 32, TileN: 64, TileK: 32, WarpM: 32, WarpN: 16, StepK: 8, Stages: 3},
			{TileM: 16, TileN: 64, TileK: 64, WarpM: 16, WarpN: 16, StepK: 8, Stages: 3},
			{TileM: 64, TileN: 16, TileK: 32, WarpM: 16, WarpN: 16, StepK: 8, Stages: 4},
			{TileM: 16, TileN: 16, TileK: 32, WarpM: 16, WarpN: 8, StepK: 8, Stages: 4},
		},
	}
)

func f32Defaults(t family.Target) (list []mmaGemm) {
	// The aligned default prefetches, which pays only where a compute unit has too few tiles to hide their waits.
	const largeC = 3072 * 3072 // elements
	if t.Shape.M()*t.Shape.N() < largeC && alignedAfterRealigning(t) {
		p := alignedF32Default
		if t.Form.Has(kernels.TransA) {
			p.StepK = 4 // 3 to 4% faster at 1024³
		}
		list = append(list, p)
	}
	list = append(list, largeF32Default)
	return append(list, smallerF32Defaults[t.Form&(kernels.TransA|kernels.TransB)]...)
}

// alignedAfterRealigning reports whether the mainloop finds both operands aligned, if they have no gaps between rows.
func alignedAfterRealigning(t family.Target) bool {
	aligned, realigned := denseRowsAligned(t.Problem), operandsToRealign(t)
	return (aligned[0] || realigned[0]) && (aligned[1] || realigned[1])
}
