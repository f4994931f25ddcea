package families

import (
	"fmt"

	"github.com/blastune/blastune/internal/plan"
	"github.com/blastune/blastune/kernels"
)

// blockTranspose turns square blocks in vector registers, for processor cores. Only
// VectorWidth changes the program.
type blockTranspose struct {
	VectorWidth int `values:"1,2,4,8,16"`
	// The blocks of a TileRows×TileCols tile of the source are moved together.
	TileRows int `values:"16,32,64,128,256,512,1024"`
	TileCols int `values:"16,32,64,128,256,512,1024,4096"`
	// Jobs is the number of work-groups for each core.
	Jobs int `values:"1,4"`
	// Stream writes past the caches, where the result is aligned.
	Stream int `values:"0,1"`
}

var blockTransposeFamily = Define(Spec[blockTranspose]{
	Name: "transpose-blocks", Version: 1, Op: kernels.Transpose,
	Fit: forCPUs,
	Needs: []Rule[blockTranspose]{
		{"the vector type exists", func(t Target, p blockTranspose) bool { return p.VectorWidth*partsOf(t.Precision) <= 16 }},
	},
	Wants: []Rule[blockTranspose]{
		{"a vector has at least 16 bytes", func(t Target, p blockTranspose) bool { return p.VectorWidth*t.Precision.Size() >= 16 }},
	},
	Starts: blockTransposeStarts,
	Plan: func(d kernels.Device, r plan.Request, p blockTranspose) (steps plan.Plan, _ error) {
		p.add(&steps, Target{d, r.Problem}, transposeMove(r))
		return steps, nil
	},
})

func blockTransposeStarts(t Target) []blockTranspose {
	const cacheLine, cached = 64, 16 << 20
	line, stream := cacheLine/t.Precision.Size(), int(flag(t.Shape.M()*t.Shape.N()*t.Precision.Size() >= cached))
	return []blockTranspose{{line, 128, 512, 1, stream}, {line, 32, 1024, 1, stream}, {line / 2, 64, 64, 1, 0}}
}

type blockTransposeSource struct{ Arith arith }

// Half is the swizzle that picks a vector's even (0) or odd (1) elements.
func (s blockTransposeSource) Half(first int) string {
	swizzle, parts := []byte(".s"), partsOf(s.Arith.Precision)
	for lane := range s.Arith.Lanes() {
		if lane/parts%2 == first {
			swizzle = fmt.Appendf(swizzle, "%x", lane)
		}
	}
	return string(swizzle)
}

func (p blockTranspose) add(steps *plan.Plan, t Target, m move) {
	tiles := ceilDiv(m.rows, p.TileRows) * ceilDiv(m.cols, p.TileCols)
	jobs := max(1, min(tiles, p.Jobs*t.Device.ComputeUnits, m.rows*m.cols*t.Precision.Size()/worthAThread))
	source := sourceOf("transpose_blocks.cl", blockTransposeSource{arith{Precision: t.Precision, Width: p.VectorWidth}})
	steps.Launch(source, "transpose", jobs, 1, append(m.args(), plan.Int(p.TileRows), plan.Int(p.TileCols), plan.Int(p.Stream))...)
}
