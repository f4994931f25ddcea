package families

import "github.com/blastune/blastune/internal/plan"

// gemmArgs lists the arguments of GEMM_PARAMS in gemm.cl.
func gemmArgs(r plan.Request) []plan.Arg {
	args := []plan.Arg{plan.Int(r.Shape.M()), plan.Int(r.Shape.N()), plan.Int(r.Shape.K()), r.Scalar(0), r.Scalar(1)}
	for i, layout := range r.Layouts[:3] {
		args = append(args, r.Operand(i), plan.Long(layout.Stride), plan.Long(layout.BatchStride))
	}
	return args
}

func roundUp(a, b int) int { return ceilDiv(a, b) * b }

// shrink halves a size, down to least, while half of it still covers the extent.
func shrink(size, extent, least int) int {
	for size > least && size/2 >= extent {
		size /= 2
	}
	return size
}
