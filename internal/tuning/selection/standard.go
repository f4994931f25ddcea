package selection

import "github.com/blastune/blastune/kernels"

// Tuning holds what "tune run" does where some flags name problems and others are left out.
var Tuning = Defaults{
	Ops:        []kernels.Op{kernels.Gemm, kernels.Gemv, kernels.Dot, kernels.Axpy},
	Precisions: []kernels.Precision{kernels.F32},
}

// NamesProblems reports whether any flag but --device is set.
func (f *Flags) NamesProblems() bool {
	math, err := kernels.ParseMath(f.Math)
	return len(f.Ops)+len(f.Precisions)+len(f.Shapes)+len(f.Trans) > 0 || f.Batch != 0 || math != kernels.Strict || err != nil
}

// Standard lists the problems to tune when the user names none: the routines that the
// others are built on, each at one large shape. A selector covers their other shapes.
func Standard(d kernels.Device) []kernels.Problem {
	precisions := []kernels.Precision{kernels.F32, kernels.F64}
	if !d.CPU {
		precisions = append(precisions, kernels.F16)
	}
	ops := []kernels.Op{
		kernels.Gemm, kernels.Gemv,
		kernels.Axpy, kernels.Axpby, kernels.Scal, kernels.Copy, kernels.Swap, kernels.Rot, kernels.Rotm, kernels.Had,
		kernels.Dot, kernels.Nrm2, kernels.Asum, kernels.Iamax,
	}
	forms := map[kernels.Op][]kernels.Form{
		kernels.Gemm: {kernels.TransB, kernels.TransA, kernels.TransA | kernels.TransB},
		kernels.Gemv: {kernels.TransA},
	}
	var problems []kernels.Problem
	for _, precision := range precisions {
		for _, op := range ops {
			p := kernels.Problem{Op: op, Precision: precision, Shape: TuningShapes(d, op)[0]}
			if op.Level() == 1 {
				// This outgrows the caches too, and takes the host a quarter of the time to verify.
				p.Shape = kernels.N(min(p.Shape.N(), 1<<24))
			}
			for _, p.Form = range append([]kernels.Form{0}, forms[op]...) {
				if Refusal(d, p) == nil {
					problems = append(problems, p)
				}
			}
		}
	}
	return problems
}
