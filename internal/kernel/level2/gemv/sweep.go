package gemv

import (
	"github.com/blastune/blastune/internal/kernel/family"
	"github.com/blastune/blastune/internal/kernel/plan"
	"github.com/blastune/blastune/kernels"
)

type gemvSweepParams struct {
	// Rows is the number of rows that stream past the sums together.
	Rows        int `values:"2,4,6,8,12"`
	VectorWidth int `values:"1,2,4,8,16"`
	// BlockKiB is the size of a work-item's block of sums.
	BlockKiB int `values:"2,4,8,16,32"`
	// Waves is the number of work-items for each compute unit that splitting the rows aims for.
	Waves int `values:"1,2,4,8"`
}

// Sweep adds the stored rows, each scaled by its element of x, on a CPU.
var Sweep = family.Define(family.Spec[gemvSweepParams]{
	Name: "gemv-sweep", Version: 1, Op: kernels.Gemv,
	Fit: func(t family.Target) family.Fit { return transposed(t, family.ForCPUs(t)) },
	Needs: []family.Rule[gemvSweepParams]{
		family.VectorRule(func(p gemvSweepParams) int { return p.VectorWidth }),
		{Name: "only a CPU holds a large private block", Holds: func(t family.Target, p gemvSweepParams) bool { return t.Device.CPU || p.BlockKiB == 2 }},
	},
	Wants: []family.Rule[gemvSweepParams]{
		family.WidthRule(func(p gemvSweepParams) int { return p.VectorWidth }),
		{Name: "a row fills half a block", Holds: func(t family.Target, p gemvSweepParams) bool {
			return p.BlockKiB == 2 || p.BlockKiB<<9 < t.Shape.N()*t.Precision.Size()
		}},
	},
	Starts: func(t family.Target) []gemvSweepParams {
		w := family.WidestVector(t)
		block := func(most int) int { return family.PowerOfTwo(t.Shape.N()*t.Precision.Size()>>10, 2, most) }
		// Rows a power of two apart share a set of the cache, so take few, and a whole line of each.
		line := min(2*w, 64/t.Precision.Size())
		return []gemvSweepParams{{6, line, block(16), 4}, {8, w, block(16), 4}, {4, line, block(16), 1}, {6, w, block(32), 2}, {8, w, block(8), 1}, {4, w, 2, 8}}
	},
	Plan: planGemvSweep,
})

type gemvSweepSource struct {
	Arith family.Arith
	// Most is the number of sums that the private block can hold.
	Rows, Most int
}

func planGemvSweep(d kernels.Device, r plan.Request, p gemvSweepParams) (plan.Plan, error) {
	size, n := r.Precision.Size(), r.Shape.N()
	a := family.VectorsFor(d, r.Precision, p.VectorWidth, family.MatrixAlign(r.Layouts[0], size))
	most := p.BlockKiB << 10 / size
	if d.CPU {
		most = 32 << 10 / size // one program then serves every block size
	}
	g := gemvPass{
		source: family.Source(templates, "sweep.cl", gemvSweepSource{a, p.Rows, most}), group: 1, groups: gemvGroups(d, r, p.Waves),
		depth: r.Shape.M(), grain: 4 * p.Rows, blocks: family.CeilDiv(n*size, p.BlockKiB<<10),
	}
	g.block = family.CeilDiv(family.CeilDiv(n, g.blocks), a.Width) * a.Width
	g.blocks = family.CeilDiv(n, g.block)
	return g.plan(d, r), nil
}
