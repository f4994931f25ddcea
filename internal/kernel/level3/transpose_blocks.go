package level3

import (
	"fmt"

	"github.com/blastune/blastune/internal/kernel/family"
	"github.com/blastune/blastune/internal/kernel/plan"
	"github.com/blastune/blastune/kernels"
)

// blockTranspose transposes square blocks in vector registers, for processor cores. Only
// VectorWidth changes the program.
type blockTranspose struct {
	VectorWidth int `values:"1,2,4,8,16"`
	// The blocks of a TileRows×TileCols tile of the source are moved together.
	TileRows int `values:"16,32,64,128,256,512,1024"`
	TileCols int `values:"16,32,64,128,256,512,1024,4096"`
	// GroupsPerUnit is the number of work-groups per compute unit.
	GroupsPerUnit int `values:"1,4" was:"Jobs"`
	// Stream writes past the caches, where the result is aligned.
	Stream int `values:"0,1"`
}

// TransposeBlocks is the transpose for CPUs.
var TransposeBlocks = family.Define(family.Spec[blockTranspose]{
	Name: "transpose-blocks", Version: 2, Op: kernels.Transpose,
	Fit: family.ForCPUs,
	Needs: []family.Rule[blockTranspose]{
		{Name: "the vector type exists", Holds: func(t family.Target, p blockTranspose) bool { return p.VectorWidth*family.RealsPer(t.Precision) <= 16 }},
	},
	Wants: []family.Rule[blockTranspose]{
		{Name: "a vector has at least 16 bytes", Holds: func(t family.Target, p blockTranspose) bool { return p.VectorWidth*t.Precision.Size() >= 16 }},
	},
	Starts: blockTransposeStarts,
	Plan: func(d kernels.Device, r plan.Request, p blockTranspose) (steps plan.Plan, _ error) {
		p.add(&steps, family.Target{Device: d, Problem: r.Problem}, transposeCopy(r))
		return steps, nil
	},
})

func blockTransposeStarts(t family.Target) []blockTranspose {
	const cacheLine, cached = 64, 16 << 20
	line, stream := cacheLine/t.Precision.Size(), int(family.Flag(t.Shape.M()*t.Shape.N()*t.Precision.Size() >= cached))
	return []blockTranspose{
		{VectorWidth: line, TileRows: 128, TileCols: 512, GroupsPerUnit: 1, Stream: stream},
		{VectorWidth: line, TileRows: 32, TileCols: 1024, GroupsPerUnit: 1, Stream: stream},
		{VectorWidth: line / 2, TileRows: 64, TileCols: 64, GroupsPerUnit: 1, Stream: 0},
	}
}

type blockTransposeSource struct{ Arith family.Arith }

// Half is the swizzle that picks a vector's even (0) or odd (1) elements.
func (s blockTransposeSource) Half(first int) string {
	swizzle, parts := []byte(".s"), family.RealsPer(s.Arith.Precision)
	for lane := range s.Arith.Lanes() {
		if lane/parts%2 == first {
			swizzle = fmt.Appendf(swizzle, "%x", lane)
		}
	}
	return string(swizzle)
}

func (p blockTranspose) add(steps *plan.Plan, t family.Target, m matrixCopy) {
	tiles := family.CeilDiv(m.rows, p.TileRows) * family.CeilDiv(m.cols, p.TileCols)
	jobs := max(1, min(tiles, p.GroupsPerUnit*t.Device.ComputeUnits, m.rows*m.cols*t.Precision.Size()/family.MinBytesPerThread))
	source := family.Source(templates, "transpose_blocks.cl", blockTransposeSource{family.Arith{Precision: t.Precision, Width: p.VectorWidth}})
	steps.Launch(source, "transpose", jobs, 1, append(m.args(), plan.Int(p.TileRows), plan.Int(p.TileCols), plan.Int(p.Stream))...)
}
