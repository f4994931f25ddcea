package family

import (
	"github.com/blastune/blastune/internal/kernel/plan"
	"github.com/blastune/blastune/kernels"
)

// Epilogue is the fused part of c = activate(alpha·sum + beta·c + bias), and the data of
// activation.cl. It applies once, to the whole sum, before that is rounded to c's type.
// The zero Epilogue does nothing.
type Epilogue struct {
	// Form holds only parts of kernels.Epilogue.
	Form kernels.Form
	// Native allows native_exp and native_divide, whose accuracy OpenCL leaves to the device.
	Native bool
	// Suffix ends a floating-point literal of the accumulator's type.
	Suffix string
}

// EpilogueOf describes the problem's epilogue.
func EpilogueOf(d kernels.Device, p kernels.Problem) Epilogue {
	e := Epilogue{Form: p.Form & kernels.Epilogue}
	if p.Precision.Scalar() == kernels.F32 && p.Form.Has(kernels.GELU|kernels.SiLU) {
		// On NVIDIA's devices the native functions stay within the verifier's bound.
		e.Native, e.Suffix = d.PTX > 0, "f"
	}
	return e
}

// Fused reports whether there is a bias or an activation.
func (e Epilogue) Fused() bool { return e.Form != 0 }

// Bias reports whether there is a bias.
func (e Epilogue) Bias() bool { return e.Form.Has(kernels.Bias) }

// BiasPerRow reports whether the bias is indexed by the row.
func (e Epilogue) BiasPerRow() bool { return e.Form.Has(kernels.BiasPerRow) }

// BiasPerCol reports whether the bias is indexed by the column.
func (e Epilogue) BiasPerCol() bool { return e.Form.Has(kernels.BiasPerCol) }

// Activation is "relu", "gelu", "silu" or "".
func (e Epilogue) Activation() string {
	return map[kernels.Form]string{kernels.ReLU: "relu", kernels.GELU: "gelu", kernels.SiLU: "silu"}[e.Form&kernels.Activation]
}

// BiasOperand is the index of the bias among a problem's operands. Its increment may be
// negative or 0, and it has no batch stride.
const BiasOperand = 3

// BiasArgs gives the kernel arguments `bias`, `bias_offset` and `bias_inc`, or none if the
// request has no bias.
func BiasArgs(r plan.Request) []plan.Arg {
	if !r.Form.Has(kernels.Bias) {
		return nil
	}
	return VectorArgs(r, BiasOperand)
}
