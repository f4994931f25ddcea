package tuner

import (
	"context"
	"slices"

	"github.com/blastune/blastune/internal/tuning/worker"
	"github.com/blastune/blastune/kernels"
)

// fitStandardSet shrinks the standard problems and the training shapes for a GPU that is far
// slower than its compute units suggest, such as a phone's or an emulated one. One small gemm
// tells how slow it is.
func (r *run) fitStandardSet(ctx context.Context) error {
	const (
		edge = 256
		// usual is the most that a quick GPU takes at that size, as a multiple of the guess.
		usual = 4
		// longest is the time, in seconds, that a standard problem may take.
		longest  = 0.05
		smallest = 32
	)
	probe := kernels.Problem{Op: kernels.Gemm, Precision: kernels.F32, Shape: kernels.MNK(edge, edge, edge)}
	timed, err := r.machine.Sweep(ctx, []worker.Job{{Problem: probe}}, 0, 0)
	if err != nil || len(timed) == 0 || timed[0].Failed() {
		return ctx.Err() // the search will say what is wrong with the device
	}
	// It goes up in large steps, so that a resumed run most likely finds the same problems.
	slower := timed[0].Seconds / roughSeconds(r.device.Device, probe) / usual
	for 4*r.deviceSlowdown <= slower {
		r.deviceSlowdown *= 4
	}
	r.target.Problems = slices.Clone(r.target.Problems)
	for i := range r.target.Problems {
		p := &r.target.Problems[i]
		for r.deviceSlowdown*(roughSeconds(r.device.Device, *p)-roughLaunch) > longest && slices.Min(p.Shape.Sizes()) > smallest {
			sizes := p.Shape.Sizes()
			for n := range sizes {
				sizes[n] /= 2
			}
			p.Shape = kernels.ShapeOf(sizes...)
		}
	}
	return nil
}
