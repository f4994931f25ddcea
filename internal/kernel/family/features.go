package family

import (
	"github.com/blastune/blastune/internal/dtype"
	"github.com/blastune/blastune/kernels"
)

// Features is a set of things that a problem may ask for beyond the plain BLAS. A family
// lists those that it implements in [Spec.Supports], and is [Unable] for a problem that
// needs any other.
type Features uint8

const (
	// Half is a precision whose operands are all f16 or all bf16.
	Half Features = 1 << iota
	// Mixed is a kernels.Mixed precision. See [Arith.Loads].
	Mixed
	// Fused is a form with a bias or an activation. See [Epilogue].
	Fused
	// SplitF16 is the math mode kernels.SplitF16. The mode is a permission, so no problem
	// needs it: a family that does not list it is given the problem as a strict one.
	SplitF16
)

// neededBy gives the features without which a family would get the problem wrong.
func neededBy(p kernels.Problem) (needed Features) {
	if dtype.Of(p.Precision).Half() {
		needed |= Half
	}
	if p.Precision.IsMixed() {
		needed |= Mixed
	}
	if p.Form.Has(kernels.Epilogue) {
		needed |= Fused
	}
	return needed
}

// asSeen is the problem that the family's own functions are given.
func (f *Family) asSeen(p kernels.Problem) kernels.Problem {
	if p.Math == kernels.SplitF16 && f.supports&SplitF16 == 0 {
		p.Math = kernels.Strict
	}
	return p
}
