package gemm

import (
	"fmt"
	"strings"

	"github.com/blastune/blastune/internal/kernel/family"
	"github.com/blastune/blastune/internal/kernel/plan"
)

// swizzleWidth is the number of halves in a row of the tensor cores' layout.
const swizzleWidth = 64

// asyncSource is the data of async.cl, which feeds NVIDIA's tensor cores.
type asyncSource struct {
	tileSource
	WarpM, WarpN, Stages, Room int
}

// CopyBytes is the size of one cp.async.
func (s asyncSource) CopyBytes() int { return s.Arith.Width * s.Arith.Precision.Size() }

// Operands writes a vector of an asm statement's operands: {%4,%5}.
func (asyncSource) Operands(first, count int) string {
	names := make([]string, count)
	for i := range names {
		names[i] = fmt.Sprintf("%%%d", first+i)
	}
	return "{" + strings.Join(names, ",") + "}"
}

// swizzles reports whether a step is made of whole blocks of the half layout.
func (p tiling) swizzles() bool {
	return p.TileK == swizzleWidth && min(p.TileM, p.TileN) >= swizzleWidth
}

func (p tiling) asyncSource(r plan.Request, warpM, warpN, stages int) (asyncSource, error) {
	align, size := copyAlign(r), r.Precision.Size()
	if align < max(4, size) {
		return asyncSource{}, fmt.Errorf("%w: asynchronous copies need rows of whole, aligned words", plan.ErrUnsuited)
	}
	threads := 32 * (p.TileM / warpM) * (p.TileN / warpN)
	s := asyncSource{
		tileSource: p.source(r, family.Arith{Precision: r.Precision, Width: align / size}, threads, 2),
		WarpM:      warpM, WarpN: warpN, Stages: stages, Room: stages * p.stageBytes(r.Problem),
	}
	s.PTX = true
	return s, nil
}
