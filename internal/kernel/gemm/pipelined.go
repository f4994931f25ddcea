package gemm

import (
	"github.com/blastune/blastune/internal/kernel/family"
	"github.com/blastune/blastune/internal/kernel/plan"
	"github.com/blastune/blastune/kernels"
)

// pipelinedGemm is a portable gemm for large products in f64. It has the tiles of [tiledGemm], in a mainloop
// whose order of instructions is fixed by its source. What that gains depends on the driver's compiler, and
// it can lose too. So the family never supplies the default: it serves only after tuning.
type pipelinedGemm struct {
	TileM int `values:"64,128"`
	TileN int `values:"64,128"`
	scheduling
	// Filler is the number of dummy scalar instructions beside the 64 multiply-adds of a step: see pipelined.cl.
	Filler int `values:"0,40,48,56"`
	// FromBottom and FromRight choose the corner of a work-item's accumulators at which a step starts. The
	// results are the same, but the compiler arranges the instructions differently.
	FromBottom int `values:"0,1"`
	FromRight  int `values:"0,1"`
}

// tiled is the variant of [tiledGemm] that has the same tiles and stages.
func (p pipelinedGemm) tiled() tiledGemm {
	return tiledGemm{TileM: p.TileM, TileN: p.TileN, TileK: 8, scheduling: p.scheduling, ItemM: 8, ItemN: 8, Slices: 1, Stages: 2}
}

func (p pipelinedGemm) traits(t family.Target) traits {
	d := p.tiled().traits(t)
	// The operands of two steps fill the registers that the accumulators leave.
	d.registers, d.triesStreamK = registersPerThread, true
	return d
}

func pipelinedFit(t family.Target) family.Fit {
	switch {
	// A CPU has no use for it, and PoCL 5 crashes in compiling a loop that has several exits between its barriers.
	case t.Precision != kernels.F64, t.Device.CPU:
		return family.Unable
	case mmaIsFast(t):
		return family.Fallback
	}
	return family.Good
}

// pipelinedStarts has one of the fastest variants on Hopper, and one for compilers that need no filler.
var pipelinedStarts = []pipelinedGemm{
	{TileM: 128, TileN: 128, Filler: 56, FromBottom: 1, FromRight: 1},
	{TileM: 128, TileN: 128},
}

// Pipelined is the family of [pipelinedGemm].
var Pipelined = family.Define(family.Spec[pipelinedGemm]{
	Name: "gemm-pipelined", Version: 3, Op: kernels.Gemm, Supports: family.Fused,
	Fit: pipelinedFit,
	Needs: []family.Rule[pipelinedGemm]{
		schedulingNeed[pipelinedGemm](),
		{Name: "the work-group fits the device", Holds: func(t family.Target, p pipelinedGemm) bool { return p.tiled().threads() <= t.Device.MaxWorkGroup }},
		{Name: "the stages fit local memory", Holds: func(t family.Target, p pipelinedGemm) bool { return p.traits(t).localBytes < t.Device.LocalMemory }},
	},
	Wants: schedulingWants[pipelinedGemm](),
	Starts: func(t family.Target) []pipelinedGemm {
		return byCost(t, pipelinedStarts, func(p *pipelinedGemm) *scheduling { return &p.scheduling })
	},
	Estimate: estimate[pipelinedGemm],
	Plan: func(device kernels.Device, r plan.Request, p pipelinedGemm) (plan.Plan, error) {
		c, width := callOf(r), vectorWidth(r.Precision)
		d := p.traits(c.on(device))
		s := pipelinedSource{
			kernelSource: d.source(device, c, d.threads, width), registerTile: p.tiled().registerTile(c.Precision),
			Filler: p.Filler, FromBottom: p.FromBottom == 1, FromRight: p.FromRight == 1,
		}
		s.CopyA, s.CopyB = pipelinedCopyOf(s.A, d.threads, width), pipelinedCopyOf(s.B, d.threads, width)
		s.instructionSchedule = instructionScheduleFor(s.A, s.B)
		s.BarrierBeforeNextWork = true
		return c.launch(device, d, family.Source(templates, "pipelined.cl", s), s.kernelSource), nil
	},
})

// pipelinedSource is the data of pipelined.cl.
type pipelinedSource struct {
	kernelSource
	registerTile
	instructionSchedule
	CopyA, CopyB          tiledCopy
	Filler                int
	FromBottom, FromRight bool
}

// A pipelinedStep is one k of an iteration.
type pipelinedStep struct {
	// Next is the step whose operands it reads.
	Next, Filler int
	// StoresStage is set in the step that stores the next iteration in local memory. The Last fetches the one after that.
	StoresStage, Last bool
	// One step advances the pointers into A and B: the first, before the iteration's global loads, or the last, after them.
	AdvancesBeforeLoads, AdvancesAfterLoads bool
	// FetchesFull is set in the loop whose loads need no predicates.
	FetchesFull bool
}

// An instructionSchedule places the mainloop's pointer increments and filler. It changes the speed, but not the results.
type instructionSchedule struct {
	// PreIncrements is set if an iteration advances its pointers into A and B in its first step, and not after the loads in its last.
	PreIncrements bool
	// FillerChains is the number of independent dependency chains in the filler.
	FillerChains int
	// The numbers of filler instructions that the first, the staging and the last step leave out, to make room for their own.
	lessInFirst, lessWhenStaging, lessInLast int
}

// instructionScheduleFor gives the schedule that a search on Hopper found for the form. The forms differ because the copy of a
// K-major operand has more pointers and more stores. Pre-increments gain most in TN, about 4%.
func instructionScheduleFor(a, b operandSource) instructionSchedule {
	switch {
	case a.KMajor && b.KMajor:
		return instructionSchedule{PreIncrements: true, FillerChains: 9, lessInFirst: 13, lessWhenStaging: 8, lessInLast: 15}
	case a.KMajor || b.KMajor:
		return instructionSchedule{FillerChains: 8, lessWhenStaging: 6, lessInLast: 20}
	}
	return instructionSchedule{PreIncrements: true, FillerChains: 9, lessInFirst: 8, lessWhenStaging: 4, lessInLast: 14}
}

// Steps lists the steps of an iteration.
func (s pipelinedSource) Steps(fetchesFull bool) []pipelinedStep {
	steps := make([]pipelinedStep, s.TileK)
	for i := range steps {
		steps[i] = pipelinedStep{Next: (i + 1) % s.TileK, Filler: s.Filler, FetchesFull: fetchesFull}
	}
	first, staging, last := &steps[0], &steps[s.TileK-2], &steps[s.TileK-1]
	staging.StoresStage, last.Last = true, true
	first.AdvancesBeforeLoads, last.AdvancesAfterLoads = s.PreIncrements, !s.PreIncrements
	first.Filler = max(s.Filler-s.lessInFirst, 0)
	staging.Filler = max(s.Filler-s.lessWhenStaging, 0)
	last.Filler = max(s.Filler-s.lessInLast, 0)
	return steps
}

// pipelinedCopyOf gives a work-item vectors of as few rows as it can, since each row needs a pointer.
func pipelinedCopyOf(o operandSource, threads, width int) tiledCopy {
	c := tiledCopyOf(o, threads, width)
	if !o.KMajor {
		c.Across, c.Down, c.PassesDown = threads/o.Rows, o.Rows, 1
		c.ColsPerPass = c.Across * width
		c.PassesAcross = o.Cols / c.ColsPerPass
	}
	return c
}
