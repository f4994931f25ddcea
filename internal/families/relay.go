package families

import (
	"fmt"
	"math"

	"github.com/blastune/blastune/internal/plan"
	"github.com/blastune/blastune/kernels"
)

type relayParams struct {
	WorkGroup int `values:"64,128,256"`
	// Nap is the nanoseconds that a work-group waits between looks at the progress, for
	// each block that must be solved before its own.
	Nap int `values:"0,50,150,400"`
}

// relayBlock is BLOCK in relay.cl: a warp's worth of unknowns.
const relayBlock = 32

// solveRelay solves with a triangle in one launch, where work-groups may wait for each other.
var solveRelay = Define(Spec[relayParams]{
	Name: "solve-relay", Version: 1, Op: kernels.Trsv, Also: bandSolves,
	Fit: func(t Target) Fit {
		if t.Device.PTX == 0 {
			return Unable
		}
		return Best
	},
	Needs:  []Rule[relayParams]{groupRule(func(p relayParams) (int, int) { return p.WorkGroup, 2*relayBlock*(relayBlock+1) + 1 })},
	Starts: func(Target) []relayParams { return []relayParams{{128, 50}, {256, 150}, {128, 0}} },
	Plan:   planRelay,
})

type relaySource struct {
	Arith     arith
	WorkGroup int
}

// Rows is the number of a tile's rows that each warp takes.
func (s relaySource) Rows() int { return relayBlock * relayBlock / s.WorkGroup }

// Words is the size of an element in 32-bit words.
func (s relaySource) Words() int { return s.Arith.Precision.Size() / 4 }

func planRelay(_ kernels.Device, r plan.Request, p relayParams) (out plan.Plan, _ error) {
	n := r.Operands()[1].Rows
	blocks := ceilDiv(n, relayBlock)
	if blocks > math.MaxUint16 {
		return out, fmt.Errorf("%w: it counts its blocks in 16 bits", plan.ErrUnsuited)
	}
	args := append(inPlaceArgs(r, "solve", interval{0, n}), plan.Int(p.Nap), plan.Ref{Slot: plan.CounterSlot, Size: 4})
	out.Launch(sourceOf("relay.cl", relaySource{arith{Precision: r.Precision, Width: 1}, p.WorkGroup}), "relay", blocks, p.WorkGroup, args...)
	return out, nil
}
