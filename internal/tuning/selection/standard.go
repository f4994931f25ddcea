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

// Standard lists the problems to tune when the user names none: the routines that
// the others are built on. A CPU device compiles slowly, and not while it times,
// so it gets fewer.
func Standard(d kernels.Device) []kernels.Problem {
	var problems []kernels.Problem
	for _, precision := range []kernels.Precision{kernels.F32, kernels.F64} {
		for _, op := range Tuning.Ops {
			for i, shape := range TuningShapes(d, op) {
				p := kernels.Problem{Op: op, Precision: precision, Shape: shape}
				if d.CPU && (precision == kernels.F64 && op != kernels.Gemm || i > 0 && (op != kernels.Gemm || precision == kernels.F64)) {
					continue
				}
				for _, p.Form = range standardForms(d, op, i == 0) {
					if Refusal(d, p) == nil {
						problems = append(problems, p)
					}
				}
			}
		}
	}
	return problems
}

func standardForms(d kernels.Device, op kernels.Op, largest bool) []kernels.Form {
	switch {
	case op == kernels.Gemv:
		return []kernels.Form{0, kernels.TransA}
	case op == kernels.Gemm && largest && !d.CPU:
		return []kernels.Form{0, kernels.TransB}
	}
	return []kernels.Form{0}
}
