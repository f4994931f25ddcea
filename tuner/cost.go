package tuner

import (
	"github.com/blastune/blastune/internal/tuning/worker"
	"github.com/blastune/blastune/kernels"
)

// cpuOrGPU picks a figure by the kind of the device.
func (r *run) cpuOrGPU(cpu, gpu float64) float64 {
	if r.device.CPU {
		return cpu
	}
	return gpu
}

// roughLaunch is the part of every guess that stands for the launch.
const roughLaunch = 5e-6

// roughSeconds guesses a problem's time, well enough to put problems in order.
func roughSeconds(d kernels.Device, p kernels.Problem) float64 {
	// These are for one compute unit, in f32.
	flops, bytes := 3e11, 2e10
	if d.CPU {
		flops, bytes = 5e10, 1e10
	}
	units := float64(max(d.ComputeUnits, 1))
	if !d.CPU && p.Precision.Size() == 2 {
		flops *= 8
	}
	if d.CPU { // a few cores use up the memory's bandwidth
		bytes = min(bytes, 6e10/units)
	}
	return max(p.Flops()/flops, p.Bytes()/bytes)/units + roughLaunch
}

// seconds is a shape's best time so far, or a guess at it.
func (r *run) seconds(s *shape) float64 {
	if s.best != nil {
		return s.timeToBeat()
	}
	return roughSeconds(r.device.Device, s.key.Problem)
}

// trialCost is the expected wall time of a trial at the shape.
func (r *run) trialCost(s *shape) float64 {
	const runs = 4
	return (r.cpuOrGPU(5e-4, 2e-4) + runs*r.seconds(s)) * float64(r.Queues)
}

// sweepSlowdown is how much longer the group's sweeps have taken than their trials' costs,
// which count only the fastest variant's time.
func (g *group) sweepSlowdown() float64 {
	// A worker's start, or a compile at a first launch, can dwarf a few short sweeps.
	const most, priorSeconds = 3, 0.2
	return min(max((g.swept+priorSeconds)/(g.guessed+priorSeconds), 1), most)
}

// roundCost is the least time that one finalist takes in the rounds at a shape.
func (r *run) roundCost(s *shape) float64 { return r.finalistCost(r.seconds(s)) }

// finalistCost is the time in the rounds of a variant that takes so long to run once.
func (r *run) finalistCost(seconds float64) float64 {
	const overhead, runs, runsIfLong, long = 5e-4, 12, 6, 0.02
	if seconds > long {
		return runsIfLong * seconds * float64(r.Queues)
	}
	return (overhead + runs*seconds) * float64(r.Queues)
}

// confirmCost is the expected time of a shape's final rounds.
func (r *run) confirmCost(s *shape) float64 {
	const leastFinalists = 4
	return max(r.roundBudget(s), leastFinalists*r.roundCost(s))
}

// ownShapeCost is the expected wall time of verifying a winner at its shape. The host
// makes and judges every element, on all cores.
func (r *run) ownShapeCost(s *shape) float64 {
	const runs = 2 // on integers and on full mantissas
	if s.hostCost == 0 {
		s.hostCost = r.hostCost(s.key.Problem)
	}
	return r.checkSlowdown * (s.hostCost + runs*r.seconds(s))
}

func (r *run) ownShapeCosts(shapes []*shape) (seconds float64) {
	for _, s := range shapes {
		seconds += r.ownShapeCost(s)
	}
	return seconds
}

func (r *run) hostCost(p kernels.Problem) float64 {
	// The oracle has quick loops for the real inputs of a product.
	const perElement, perQuickElement, fixed = 7e-8, 1.5e-8, 0.05
	seconds := 0.0
	for _, o := range p.Operands() {
		elements := float64(o.Rows) * float64(o.Cols) * float64(max(p.Batch, 1))
		if o.Access == kernels.Read && (p.Op == kernels.Gemm || p.Op == kernels.Gemv) && !p.Precision.IsComplex() {
			seconds += elements * perQuickElement
		} else {
			seconds += elements * perElement
		}
		if p.Bytes() <= worker.HugeBytes {
			seconds += elements * perElement
		}
	}
	return fixed/float64(r.machine.Compilers()) + seconds/float64(r.machine.Cores())
}

// awkwardCost is the expected wall time of putting some of a group's variants through the
// awkward cases, which need about one more program for each that they have.
func (r *run) awkwardCost(g *group, variants int) float64 {
	const each = 0.15
	programs := min(variants, max(len(g.members), 1))
	return (each*float64(variants) + r.compileCost.mean()*float64(programs)) / float64(r.machine.Compilers())
}

// An average follows a quantity that may change.
type average struct{ sum, weight float64 }

func (a *average) add(value float64) {
	const fading = 0.95
	a.sum, a.weight = fading*a.sum+value, fading*a.weight+1
}

func (a *average) mean() float64 { return a.sum / a.weight }
