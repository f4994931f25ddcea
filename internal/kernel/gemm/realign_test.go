package gemm

import (
	"testing"

	"github.com/blastune/blastune/internal/kernel/plan"
	"github.com/blastune/blastune/kernels"
)

func TestOperandsAreRealignedWhereItPays(t *testing.T) {
	for _, c := range []struct {
		precision       kernels.Precision
		m, n, k         int
		scratch, copies int
	}{
		{kernels.F32, 4097, 4097, 4097, plan.DefaultScratch, 2},
		{kernels.F32, 4096, 4096, 4097, plan.DefaultScratch, 1},
		{kernels.F32, 4097, 4097, 4097, 100 << 20, 0},
		{kernels.F32, 101, 101, 101, plan.DefaultScratch, 0},
		{kernels.F16, 101, 101, 101, plan.DefaultScratch, 2},
		{kernels.C128, 4097, 4097, 4097, plan.DefaultScratch, 0},
	} {
		r := plan.Dense(kernels.Problem{Op: kernels.Gemm, Precision: c.precision, Shape: kernels.MNK(c.m, c.n, c.k)})
		r.Scratch = c.scratch
		call := realigned(r)
		if len(call.steps.Steps) != c.copies || call.steps.Scratch > c.scratch || c.copies > 0 && copyAlign(call.Request) != plan.MaxAlign {
			t.Errorf("%s with %d bytes of scratch: %d copies to %d bytes, aligned to %d; want %d copies",
				r.Problem, c.scratch, len(call.steps.Steps), call.steps.Scratch, copyAlign(call.Request), c.copies)
		}
	}
}
