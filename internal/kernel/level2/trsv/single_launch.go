package trsv

import (
	"fmt"
	"math"

	"github.com/blastune/blastune/internal/kernel/family"
	"github.com/blastune/blastune/internal/kernel/level2/band"
	"github.com/blastune/blastune/internal/kernel/plan"
	"github.com/blastune/blastune/kernels"
)

type singleLaunchParams struct {
	WorkGroup int `values:"64,128,256"`
	// Backoff is the nanoseconds that a work-group waits between looks at the progress, for
	// each block that must be solved before its own.
	Backoff int `values:"0,50,150,400" was:"Nap"`
}

// diagonalBlock is BLOCK in single_launch.cl: a warp's worth of unknowns.
const diagonalBlock = 32

// SingleLaunch solves with a triangle in one launch, where work-groups may wait for each other.
var SingleLaunch = family.Define(family.Spec[singleLaunchParams]{
	Name: "trsv-single-launch", FormerName: "solve-relay", Version: 1, Op: kernels.Trsv, Also: bandSolves,
	Fit: func(t family.Target) family.Fit {
		if t.Device.PTX == 0 {
			return family.Unable
		}
		return family.Best
	},
	Needs: []family.Rule[singleLaunchParams]{family.GroupRule(func(p singleLaunchParams) (int, int) { return p.WorkGroup, 2*diagonalBlock*(diagonalBlock+1) + 1 })},
	Starts: func(family.Target) []singleLaunchParams {
		return []singleLaunchParams{
			{WorkGroup: 128, Backoff: 50},
			{WorkGroup: 256, Backoff: 150},
			{WorkGroup: 128, Backoff: 0},
		}
	},
	Plan: planSingleLaunch,
})

type singleLaunchSource struct {
	Arith     family.Arith
	WorkGroup int
}

// Rows is the number of a tile's rows that each warp takes.
func (s singleLaunchSource) Rows() int { return diagonalBlock * diagonalBlock / s.WorkGroup }

// Words is the size of an element in 32-bit words.
func (s singleLaunchSource) Words() int { return s.Arith.Precision.Size() / 4 }

func planSingleLaunch(_ kernels.Device, r plan.Request, p singleLaunchParams) (out plan.Plan, _ error) {
	n := r.Operands()[1].Rows
	blocks := family.CeilDiv(n, diagonalBlock)
	if blocks > math.MaxUint16 {
		return out, fmt.Errorf("%w: it counts its blocks in 16 bits", plan.ErrUnsuited)
	}
	args := append(band.InPlaceArgs(r, "solve", band.Interval{To: n}), plan.Int(p.Backoff), plan.Ref{Slot: plan.CounterSlot, Size: 4})
	out.Launch(family.Source(templates, "single_launch.cl", singleLaunchSource{Arith: family.Arith{Precision: r.Precision, Width: 1}, WorkGroup: p.WorkGroup}), "trsv", blocks, p.WorkGroup, args...)
	return out, nil
}
