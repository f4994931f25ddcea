package gemv

import (
	"github.com/blastune/blastune/internal/kernel/family"
	"github.com/blastune/blastune/internal/kernel/plan"
	"github.com/blastune/blastune/kernels"
)

type sweepParams struct {
	// Rows is the number of rows that are added to the sums together.
	Rows        int `values:"2,4,6,8,12"`
	VectorWidth int `values:"1,2,4,8,16"`
	// BlockKiB is the size of a work-item's block of sums.
	BlockKiB int `values:"2,4,8,16,32"`
	// GroupsPerUnit is the number of work-groups per compute unit that splitting the rows aims for.
	GroupsPerUnit int `values:"1,2,4,8" was:"Waves"`
	// Prefetch is as in [rowsParams].
	Prefetch int `values:"0,1" absent:"0"`
}

// Sweep adds the stored rows, each scaled by its element of x, on a CPU.
var Sweep = family.Define(family.Spec[sweepParams]{
	Name: "gemv-sweep", Version: 5, Op: kernels.Gemv, Supports: features,
	Fit: func(t family.Target) family.Fit { return ifTransposed(t, family.ForCPUs(t)) },
	Needs: []family.Rule[sweepParams]{
		family.VectorRule(func(p sweepParams) int { return p.VectorWidth }),
		{Name: "only a CPU holds a large private block", Holds: func(t family.Target, p sweepParams) bool { return t.Device.CPU || p.BlockKiB == 2 }},
	},
	Wants: []family.Rule[sweepParams]{
		family.WidthRule(func(p sweepParams) int { return p.VectorWidth }),
		prefetchRule(func(p sweepParams) int { return p.Prefetch }),
		{Name: "a row fills half a block", Holds: func(t family.Target, p sweepParams) bool {
			return p.BlockKiB == 2 || p.BlockKiB<<9 < t.Shape.N()*t.Precision.Scalar().Size()
		}},
	},
	Starts: func(t family.Target) []sweepParams {
		w := family.WidestLoad(t)
		block := func(most int) int { return family.PowerOfTwo(t.Shape.N()*t.Precision.Scalar().Size()>>10, 2, most) }
		// Rows a power of two apart share a set of the cache, so take few, and a whole line of each.
		line := min(2*w, family.CacheLine/t.Precision.Scalar().Size())
		// A block of halves has rows that are half as long, and long rows stream best. Twice the sums
		// still fit the larger L1 cache of a processor with wide vectors.
		usualKiB := 16
		if matrixSize(t.Problem) == 2 && family.HasWideVectors(t.Device) {
			usualKiB = 32
		}
		prefetch, other := prefetchChoices(t)
		return []sweepParams{
			{Rows: 6, VectorWidth: line, BlockKiB: block(usualKiB), GroupsPerUnit: 4, Prefetch: prefetch},
			{Rows: 6, VectorWidth: line, BlockKiB: block(usualKiB), GroupsPerUnit: 2, Prefetch: other},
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
	Arith    family.Arith
	Epilogue family.Epilogue
	// MaxBlock is the number of sums that the private block can hold.
	Rows, MaxBlock int
	Prefetch       bool
}

func planSweep(d kernels.Device, r plan.Request, p sweepParams) (plan.Plan, error) {
	sumSize, n := r.Precision.Scalar().Size(), r.Shape.N()
	s := sweepSource{
		Arith: arithFor(d, r, p.VectorWidth), Epilogue: family.EpilogueOf(d, r.Problem),
		Rows: p.Rows, MaxBlock: p.BlockKiB << 10 / sumSize, Prefetch: p.Prefetch == 1,
	}
	if d.CPU {
		s.MaxBlock = 32 << 10 / sumSize // one program then serves every block size
	}
	blocks := family.CeilDiv(n*sumSize, p.BlockKiB<<10)
	t := tiling{
		source: family.Source(templates, "sweep.cl", s), workGroup: 1, groups: groupsFor(d, r, p.GroupsPerUnit),
		step: 4 * p.Rows, block: family.RoundUp(family.CeilDiv(n, blocks), s.Arith.Width),
	}
	return t.plan(d, r), nil
}
