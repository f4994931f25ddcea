package registry

import (
	"testing"

	"github.com/blastune/blastune/internal/kernel/plan"
	"github.com/blastune/blastune/kernels"
)

// Plan refuses a plan that reserves more than it may, so every one of these fits.
func TestLevel3LeavesItsWorkToGemmUnderAnyScratchLimit(t *testing.T) {
	gpu := kernels.Device{Identity: kernels.Identity{ComputeUnits: 64}, MaxWorkGroup: 1024, LocalMemory: 48 << 10}
	for _, op := range []kernels.Op{kernels.Hemm, kernels.Herk, kernels.Her2k, kernels.Trmm, kernels.Trsm} {
		for _, shape := range []kernels.Shape{kernels.MN(4096, 4096), kernels.MN(30011, 70001), kernels.MN(30011, 3)} {
			for _, scratch := range []int{0, 1000, 1 << 20, plan.DefaultScratch} {
				r := plan.Dense(kernels.Problem{Op: op, Precision: kernels.C128, Shape: shape, Form: kernels.Lower})
				r.Scratch = scratch
				steps, err := Plan(gpu, r, Defaults(gpu, r.Problem)[0])
				var flops float64
				for _, step := range steps.Steps {
					if call, ok := step.(plan.SubCall); ok {
						flops += call.Problem.Flops()
					}
				}
				if share := flops / r.Flops(); err != nil || share < 0.95 || share > 1 {
					t.Errorf("%s with %d bytes: gemm does %.3f of the work: %v", r.Problem, scratch, share, err)
				}
			}
		}
	}
}
