package gemm

import (
	"fmt"

	"github.com/blastune/blastune/internal/kernel/family"
	"github.com/blastune/blastune/internal/kernel/plan"
	"github.com/blastune/blastune/kernels"
)

// tiledGemm is the portable GPU gemm: tiles pass through local memory, and each
// work-item keeps ItemM×ItemN sums in registers.
type tiledGemm struct {
	tiling
	ItemM  int `values:"1,2,4,8,16"`
	ItemN  int `values:"1,2,4,8,16"`
	Stages int `values:"1,2"`
	// Unroll is the number of depths in the body of the inner loop.
	Unroll int `values:"4,8,16,32"`
	// Registers caps an item's registers, so that more work-groups run at once; 0 leaves
	// that to the compiler. Only NVIDIA's takes the option.
	Registers int `values:"0,128,168"`
}

func (p tiledGemm) threads() int { return p.TileM / p.ItemM * (p.TileN / p.ItemN) }

// room is the local memory that it takes. Rows are padded by a vector against bank conflicts.
func (p tiledGemm) room(precision kernels.Precision) int {
	return p.Stages * p.TileK * ((p.TileM+p.TileN)*precision.Scalar().Size() + 2*plan.MaxAlign)
}

// words counts the 32-bit registers of an item's sums and of its share of the next step.
func (p tiledGemm) words(precision kernels.Precision) int {
	return (p.ItemM*p.ItemN + family.CeilDiv((p.TileM+p.TileN)*p.TileK, p.threads())) * precision.Scalar().Size() / 4
}

var Tiled = family.Define(family.Spec[tiledGemm]{
	Name: "gemm-tiled", Version: 1, Op: kernels.Gemm, Supports: family.Half,
	Fit: func(t family.Target) family.Fit {
		switch {
		case mmaFit(t) == family.Unable:
			return family.ForGPUs(t)
		// Tensor cores are at least twice as fast at these.
		case t.Precision.Real() == kernels.F64, t.Precision == kernels.F16 && copyAlign(realigned(plan.Dense(t.Problem)).Request) >= 4:
			return family.Fallback
		}
		return family.Good
	},
	Needs: []family.Rule[tiledGemm]{
		{Name: "the work-group fits the device", Holds: func(t family.Target, p tiledGemm) bool { return p.threads() <= min(t.Device.MaxWorkGroup, 1024) }},
		{Name: "the stages fit local memory", Holds: func(t family.Target, p tiledGemm) bool { return p.room(t.Precision) <= t.Device.LocalMemory }},
		{Name: "sums and copies fit the registers", Holds: func(t family.Target, p tiledGemm) bool {
			return p.words(t.Precision) <= 200 && p.words(t.Precision)*p.threads() <= 48<<10
		}},
		{Name: "the compiler can cap the registers", Holds: func(t family.Target, p tiledGemm) bool {
			return p.Registers == 0 || t.Device.PTX > 0 && p.Registers*p.threads() <= 64<<10
		}},
		{Name: "the loop is unrolled at most TileK times", Holds: func(_ family.Target, p tiledGemm) bool { return p.Unroll <= p.TileK }},
	},
	Wants: append(tilingWants[tiledGemm](),
		family.Rule[tiledGemm]{Name: "the work-group has 32 to 512 items", Holds: func(t family.Target, p tiledGemm) bool {
			return p.threads() >= min(32, t.Device.MaxWorkGroup) && p.threads() <= 512
		}},
		family.Rule[tiledGemm]{Name: "an item's part of the tile is nearly square", Holds: func(_ family.Target, p tiledGemm) bool {
			return p.ItemM <= 4*p.ItemN && p.ItemN <= 4*p.ItemM
		}},
		family.Rule[tiledGemm]{Name: "the cap on registers is a little above the need", Holds: func(t family.Target, p tiledGemm) bool {
			return p.Registers == 0 || p.words(t.Precision) >= 64 && p.words(t.Precision)+40 <= p.Registers
		}},
		family.Rule[tiledGemm]{Name: "the loop fits the instruction cache", Holds: func(t family.Target, p tiledGemm) bool {
			return p.Unroll*p.ItemM*p.ItemN*family.RealsPer(t.Precision)*family.RealsPer(t.Precision) <= 2048
		}},
	),
	Starts: func(t family.Target) []tiledGemm {
		design := func(m, n, k, itemM, itemN, wave int) tiledGemm {
			p := tiledGemm{tiling: tiling{TileM: m, TileN: n, TileK: k, Wave: wave}, ItemM: itemM, ItemN: itemN, Stages: 2, Unroll: k}
			if t.Device.PTX > 0 && wave == 2 && p.words(t.Precision) >= 64 {
				p.Registers = 128
			}
			return p
		}
		designs := []tiledGemm{
			design(64, 64, 8, 4, 4, 2), design(32, 32, 16, 2, 2, 4), design(16, 128, 8, 4, 4, 4), design(128, 16, 8, 4, 4, 4),
			design(16, 16, 16, 2, 2, 4), design(16, 16, 8, 2, 2, 4),
		}
		if t.Device.MaxWorkGroup < 64 {
			designs = append(designs, design(16, 16, 8, 4, 2, 4))
		}
		if t.Precision.Scalar().Size() == 4 {
			designs = append(designs, design(128, 128, 16, 8, 8, 2), design(128, 128, 8, 8, 8, 2), design(128, 64, 16, 8, 8, 3), design(256, 128, 16, 16, 8, 1))
		} else if t.Precision.Size() == 8 {
			designs = append(designs, design(128, 64, 8, 8, 4, 2))
		}
		return scheduled(t, designs, func(p *tiledGemm) *tiling { return &p.tiling })
	},
	Plan: func(d kernels.Device, r plan.Request, p tiledGemm) (plan.Plan, error) {
		widest := plan.MaxAlign / r.Precision.Scalar().Size()
		copies := family.VectorsFor(d, r.Precision, widest, copyAlign(r))
		s := tiledSource{
			tileSource: p.source(r, copies, p.threads(), min(p.ItemN, widest)),
			ItemM:      p.ItemM, ItemN: p.ItemN, Stages: p.Stages, Unroll: p.Unroll, Room: p.room(r.Precision),
			Column: family.Arith{Precision: r.Precision, Width: min(p.ItemM, widest)}, LanesN: min(8, p.TileN/p.ItemN),
		}
		s.LanesM = min(32/s.LanesN, p.TileM/p.ItemM)
		s.Capped = p.Registers > 0
		program := family.Source(templates, "tiled.cl", s)
		if s.Capped {
			program = cappedProgram{program, p.Registers}
		}
		return p.plan(d, callOf(r), program, s.tileSource), nil
	},
})

// cappedProgram is built with a cap on registers.
type cappedProgram struct {
	plan.Source
	registers int
}

// Options gives the cap to the compiler.
func (c cappedProgram) Options() string {
	return fmt.Sprintf("-cl-nv-maxrregcount=%d", c.registers)
}

type tiledSource struct {
	tileSource
	ItemM, ItemN, Stages, Unroll, Room int
	// Column is the vector in which an item reads adjacent rows of A.
	Column family.Arith
	// Neighbouring items form a LanesM×LanesN block, so that a warp's reads are broadcasts.
	LanesM, LanesN int
}
