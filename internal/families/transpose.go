package families

import (
	"fmt"

	"github.com/blastune/blastune/internal/plan"
	"github.com/blastune/blastune/kernels"
)

// move copies a rows×cols matrix, or the triangle of it that a form names.
type move struct {
	rows, cols int
	from, to   plan.View
	triangle   kernels.Form
	// The element (i, j) goes straight to (i, j) and turned to (j, i). Each is 0 for
	// not at all, or the sign of the imaginary part. If they are opposite, the
	// diagonal becomes real.
	straight, turned int
}

func signOf(conj bool) int { return 1 - 2*int(flag(conj)) }

func transposeMove(r plan.Request) move {
	a := inputBlock(r, 0)
	m := move{rows: r.Shape.M(), cols: r.Shape.N(), from: a.View, to: storedBlock(r, 1).View, turned: signOf(a.conj)}
	if a.trans {
		m.rows, m.cols, m.straight, m.turned = m.cols, m.rows, m.turned, 0
	}
	return m
}

// args lists the arguments of MOVE_PARAMS in transpose.cl.
func (m move) args() []plan.Arg {
	return []plan.Arg{
		plan.Int(m.rows), plan.Int(m.cols), m.from.Ref, plan.Long(m.from.Stride), m.to.Ref, plan.Long(m.to.Stride),
		flag(m.triangle.Has(kernels.Upper)) - flag(m.triangle.Has(kernels.Lower)), plan.Int(m.straight), plan.Int(m.turned),
	}
}

// addMove adds a move with the default kernel of the device.
func addMove(steps *plan.Plan, d kernels.Device, precision kernels.Precision, m move) {
	t := Target{d, kernels.Problem{Precision: precision}}
	if d.CPU {
		blockTransposeStarts(t)[0].add(steps, t, m)
	} else {
		tileTransposeStarts(t)[0].add(steps, t, m)
	}
}

// tileTranspose turns square tiles in local memory, so that both sides are coalesced.
type tileTranspose struct {
	Tile      int `values:"8,16,32,64,128"`
	WorkGroup int `values:"1,32,64,128,256,512,1024"`
}

func (p tileTranspose) fits(t Target) bool {
	return p.Tile*(p.Tile+1)*t.Precision.Size() <= t.Device.LocalMemory
}

func (p tileTranspose) each() int { return p.Tile * p.Tile / p.WorkGroup }

var tileTransposeFamily = Define(Spec[tileTranspose]{
	Name: "transpose-tiles", Version: 1, Op: kernels.Transpose,
	Fit: forGPUs,
	Needs: []Rule[tileTranspose]{
		{"the work-group fits the device", func(t Target, p tileTranspose) bool { return p.WorkGroup <= t.Device.MaxWorkGroup }},
		{"the tile fits local memory", func(t Target, p tileTranspose) bool { return p.fits(t) }},
		{"an item moves 1 to 64 elements", func(_ Target, p tileTranspose) bool { return p.each() >= 1 && p.each() <= 64 }},
	},
	Wants: []Rule[tileTranspose]{
		{"the work-group holds whole wavefronts", func(t Target, p tileTranspose) bool { return p.WorkGroup >= smallestGroup(t) }},
	},
	Starts: tileTransposeStarts,
	Plan: func(d kernels.Device, r plan.Request, p tileTranspose) (steps plan.Plan, _ error) {
		p.add(&steps, Target{d, r.Problem}, transposeMove(r))
		return steps, nil
	},
})

func tileTransposeStarts(t Target) (starts []tileTranspose) {
	designs := []tileTranspose{{64, 256}, {64, 512}, {32, 128}, {32, 256}, {16, 64}}
	if t.Precision.Size() > 4 {
		designs = designs[2:]
	}
	for _, p := range designs {
		if p.WorkGroup <= t.Device.MaxWorkGroup && p.fits(t) {
			starts = append(starts, p)
		}
	}
	return append(starts, tileTranspose{8, smallestGroup(t)})
}

type tileTransposeSource struct {
	Arith           arith
	Tile, WorkGroup int
}

func (p tileTranspose) add(steps *plan.Plan, t Target, m move) {
	source := sourceOf("transpose_tiles.cl", tileTransposeSource{arith{Precision: t.Precision, Width: 1}, p.Tile, p.WorkGroup})
	steps.Launch(source, "transpose", ceilDiv(m.rows, p.Tile)*ceilDiv(m.cols, p.Tile), p.WorkGroup, m.args()...)
}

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
