package trsv

import (
	"github.com/blastune/blastune/internal/kernel/family"
	"github.com/blastune/blastune/internal/kernel/level2/band"
	"github.com/blastune/blastune/internal/kernel/plan"
	"github.com/blastune/blastune/kernels"
)

type singleLaunchParams struct {
	WorkGroup int `values:"32,64,128,256"`
	// Backoff is the nanoseconds that a warp sleeps between looks at a block's unknowns,
	// for each block that lies between that one and its own.
	Backoff int `values:"0,50,150,400" was:"Nap"`
}

// diagonalBlock is BLOCK in single_launch.cl: an unknown for each lane of a warp.
const diagonalBlock = 32

// SingleLaunch solves with a triangle in one launch, on devices where a work-group may
// wait for one that started before it.
var SingleLaunch = family.Define(family.Spec[singleLaunchParams]{
	Name: "trsv-single-launch", FormerName: "solve-relay", Version: 4, Op: kernels.Trsv, Also: bandSolves,
	Fit: func(t family.Target) family.Fit {
		if t.Device.PTX == 0 {
			return family.Unable
		}
		return family.Best
	},
	Needs: []family.Rule[singleLaunchParams]{
		family.GroupRule(func(p singleLaunchParams) (int, int) {
			return p.WorkGroup, diagonalBlock*(diagonalBlock+3) + p.WorkGroup
		}),
	},
	Starts: func(family.Target) []singleLaunchParams {
		return []singleLaunchParams{{WorkGroup: 128, Backoff: 50}, {WorkGroup: 256, Backoff: 150}, {WorkGroup: 64, Backoff: 0}}
	},
	Plan: planSingleLaunch,
})

type singleLaunchSource struct {
	Arith      family.Arith
	Warps      int
	Transposed bool
}

// Words is the size of an element in 32-bit words.
func (s singleLaunchSource) Words() int { return s.Arith.Precision.Size() / 4 }

func planSingleLaunch(_ kernels.Device, r plan.Request, p singleLaunchParams) (out plan.Plan, _ error) {
	n := r.Operands()[1].Rows
	blocks := family.CeilDiv(n, diagonalBlock)
	s := singleLaunchSource{Arith: family.Arith{Precision: r.Precision, Width: 1}, Warps: p.WorkGroup / diagonalBlock, Transposed: r.Form.Has(kernels.TransA)}
	const mailboxWord = 8
	mailbox := out.Reserve(blocks*diagonalBlock*s.Words(), mailboxWord)
	args := append(band.InPlaceArgs(r, "solve", band.Interval{To: n}), plan.Int(p.Backoff), plan.Ref{Slot: plan.CounterSlot, Size: 4}, mailbox)
	out.Launch(family.Source(templates, "single_launch.cl", s), "trsv", blocks, p.WorkGroup, args...)
	return out, nil
}
