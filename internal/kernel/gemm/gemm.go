package gemm

import "github.com/blastune/blastune/internal/kernel/plan"

// A gemmCall is a request, with the launches so far and the places of its operands.
type gemmCall struct {
	plan.Request
	steps    plan.Plan
	operands [3]plan.Ref
}

func callOf(r plan.Request) gemmCall {
	return gemmCall{Request: r, operands: [3]plan.Ref{r.Operand(0), r.Operand(1), r.Operand(2)}}
}

// args lists the arguments of GEMM_PARAMS in gemm.cl.
func (c gemmCall) args() []plan.Arg {
	args := []plan.Arg{plan.Int(c.Shape.M()), plan.Int(c.Shape.N()), plan.Int(c.Shape.K()), c.Scalar(0), c.Scalar(1)}
	for i, operand := range c.operands {
		args = append(args, operand, plan.Long(c.Layouts[i].Stride), plan.Long(c.Layouts[i].BatchStride))
	}
	return args
}
