package gemv

import (
	"github.com/blastune/blastune/internal/kernel/family"
	"github.com/blastune/blastune/internal/kernel/plan"
	"github.com/blastune/blastune/kernels"
)

type sweepParams struct {
	// Rows is the number of rows that stream past the sums together.
	Rows        int `values:"2,4,6,8,12"`
	VectorWidth int `values:"1,2,4,8,16"`
	// BlockKiB is the size of a work-item's block of sums.
	BlockKiB int `values:"2,4,8,16,32"`
	// GroupsPerUnit is the number of work-groups per compute unit that splitting the rows aims for.
	GroupsPerUnit int `values:"1,2,4,8" was:"Waves"`
}

// Sweep adds the stored rows, each scaled by its element of x, on a CPU.
var Sweep = family.Define(family.Spec[sweepParams]{
	Name: "gemv-sweep", Version: 1, Op: kernels.Gemv,
	Fit: func(t family.Target) family.Fit { return transposed(t, family.ForCPUs(t)) },
	Needs: []family.Rule[sweepParams]{
		family.VectorRule(func(p sweepParams) int { return p.VectorWidth }),
		{Name: "only a CPU holds a large private block", Holds: func(t family.Target, p sweepParams) bool { return t.Device.CPU || p.BlockKiB == 2 }},
	},
	Wants: []family.Rule[sweepParams]{
		family.WidthRule(func(p sweepParams) int { return p.VectorWidth }),
		{Name: "a row fills half a block", Holds: func(t family.Target, p sweepParams) bool {
			return p.BlockKiB == 2 || p.BlockKiB<<9 < t.Shape.N()*t.Precision.Size()
		}},
	},
	Starts: func(t family.Target) []sweepParams {
		w := family.WidestVector(t)
		block := func(most int) int { return family.PowerOfTwo(t.Shape.N()*t.Precision.Size()>>10, 2, most) }
		// Rows a power of two apart share a set of the cache, so take few, and a whole line of each.
		line := min(2*w, 64/t.Precision.Size())
		return []sweepParams{
			{Rows: 6, VectorWidth: line, BlockKiB: block(16), GroupsPerUnit: 4},
			{Rows: 8, VectorWidth: w, BlockKiB: block(16), GroupsPerUnit: 4},
			{Rows: 4, VectorWidth: line, BlockKiB: block(16), GroupsPerUnit: 1},
			{Rows: 6, VectorWidth: w, BlockKiB: block(32), GroupsPerUnit: 2},
			{Rows: 8, VectorWidth: w, BlockKiB: block(8), GroupsPerUnit: 1},
			{Rows: 4, VectorWidth: w, BlockKiB: 2, GroupsPerUnit: 8},
		}
	},
	Plan: planSweep,
})

type sweepSource struct {
	Arith family.Arith
	// Most is the number of sums that the private block can hold.
	Rows, Most int
}

func planSweep(d kernels.Device, r plan.Request, p sweepParams) (plan.Plan, error) {
	size, n := r.Precision.Size(), r.Shape.N()
	a := family.VectorsFor(d, r.Precision, p.VectorWidth, family.MatrixAlign(r.Layouts[0], size))
	most := p.BlockKiB << 10 / size
	if d.CPU {
		most = 32 << 10 / size // one program then serves every block size
	}
	g := gemvPass{
		source: family.Source(templates, "sweep.cl", sweepSource{Arith: a, Rows: p.Rows, Most: most}), group: 1, groups: gemvGroups(d, r, p.GroupsPerUnit),
		depth: r.Shape.M(), grain: 4 * p.Rows, blocks: family.CeilDiv(n*size, p.BlockKiB<<10),
	}
	g.block = family.CeilDiv(family.CeilDiv(n, g.blocks), a.Width) * a.Width
	g.blocks = family.CeilDiv(n, g.block)
	return g.plan(d, r), nil
}
