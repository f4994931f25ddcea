package gemm

import (
	"fmt"
	"strings"

	"github.com/blastune/blastune/kernels"
)

// Operands writes a vector of an asm statement's operands: {%4,%5}.
func (tensorCoreSource) Operands(first, count int) string {
	names := make([]string, count)
	for i := range names {
		names[i] = fmt.Sprintf("%%%d", first+i)
	}
	return "{" + strings.Join(names, ",") + "}"
}

// staging is the local memory through which the tensor cores' epilogue passes: for each
// warp, 8 rows of Cols accumulators that lie Pitch apart.
type staging struct{ Cols, Pitch, Bytes int }

func stagingFor(p kernels.Precision, warps, warpN int) staging {
	// The padding puts the rows that a warp writes together in different banks.
	const rowBytes, padding, rows = 256, 8, 8
	size := p.Scalar().Size()
	cols := min(warpN, rowBytes/size)
	return staging{Cols: cols, Pitch: cols + padding, Bytes: warps * rows * (cols + padding) * size}
}

// tensorCoreSource is the data of tensor_core.cl.
type tensorCoreSource struct {
	kernelSource
	WarpM, WarpN, Stages int
}

func (d traits) tensorCoreSource(device kernels.Device, c call, warpM, warpN, stages int) tensorCoreSource {
	warps := d.M / warpM * (d.N / warpN)
	s := tensorCoreSource{kernelSource: d.source(device, c, warps*warpSize, 2), WarpM: warpM, WarpN: warpN, Stages: stages}
	s.EpilogueStaging = stagingFor(c.Precision, warps, warpN)
	s.MayRealign = c.mayRealign()
	return s
}
