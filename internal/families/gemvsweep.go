package families

import (
	"github.com/blastune/blastune/internal/plan"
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

// gemvSweep adds the stored rows, each scaled by its element of x, on a CPU.
var gemvSweep = Define(Spec[gemvSweepParams]{
	Name: "gemv-sweep", Version: 1, Op: kernels.Gemv,
	Fit: func(t Target) Fit { return transposed(t, forCPUs(t)) },
	Needs: []Rule[gemvSweepParams]{
		vectorRule(func(p gemvSweepParams) int { return p.VectorWidth }),
		{"only a CPU holds a large private block", func(t Target, p gemvSweepParams) bool { return t.Device.CPU || p.BlockKiB == 2 }},
	},
	Wants: []Rule[gemvSweepParams]{
		widthRule(func(p gemvSweepParams) int { return p.VectorWidth }),
		{"a row fills half a block", func(t Target, p gemvSweepParams) bool {
			return p.BlockKiB == 2 || p.BlockKiB<<9 < t.Shape.N()*t.Precision.Size()
		}},
	},
	Starts: func(t Target) []gemvSweepParams {
		w := widest(t)
		block := func(most int) int { return powerWithin(t.Shape.N()*t.Precision.Size()>>10, 2, most) }
		// Rows a power of two apart share a set of the cache, so take few, and a whole line of each.
		line := min(2*w, 64/t.Precision.Size())
		return []gemvSweepParams{{6, line, block(16), 4}, {8, w, block(16), 4}, {4, line, block(16), 1}, {6, w, block(32), 2}, {8, w, block(8), 1}, {4, w, 2, 8}}
	},
	Plan: planGemvSweep,
})

type gemvSweepSource struct {
	Arith arith
	// Most is the number of sums that the private block can hold.
	Rows, Most int
}

func planGemvSweep(d kernels.Device, r plan.Request, p gemvSweepParams) (plan.Plan, error) {
	size, n := r.Precision.Size(), r.Shape.N()
	a := vectorsFor(d, r.Precision, p.VectorWidth, matrixAlign(r.Layouts[0], size))
	most := p.BlockKiB << 10 / size
	if d.CPU {
		most = 32 << 10 / size // one program then serves every block size
	}
	g := gemvPass{
		source: sourceOf("gemvsweep.cl", gemvSweepSource{a, p.Rows, most}), group: 1, groups: gemvGroups(d, r, p.Waves),
		depth: r.Shape.M(), grain: 4 * p.Rows, blocks: ceilDiv(n*size, p.BlockKiB<<10),
	}
	g.block = ceilDiv(ceilDiv(n, g.blocks), a.Width) * a.Width
	g.blocks = ceilDiv(n, g.block)
	return g.plan(d, r), nil
}
