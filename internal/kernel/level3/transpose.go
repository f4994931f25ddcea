package level3

import (
	"github.com/blastune/blastune/internal/kernel/family"
	"github.com/blastune/blastune/internal/kernel/plan"
	"github.com/blastune/blastune/kernels"
)

// matrixCopy copies a rows×cols matrix, or the triangle of it that a form names.
type matrixCopy struct {
	rows, cols int
	from, to   plan.View
	triangle   kernels.Form
	// The element (i, j) goes straight to (i, j) and transposed to (j, i). Each is 0 for
	// not at all, or the sign of the imaginary part. If they are opposite, the
	// diagonal becomes real.
	straight, transposed int
}

func signOf(conj bool) int { return 1 - 2*int(family.Flag(conj)) }

func transposeCopy(r plan.Request) matrixCopy {
	a := inputBlock(r, 0)
	m := matrixCopy{rows: r.Shape.M(), cols: r.Shape.N(), from: a.View, to: storedBlock(r, 1).View, transposed: signOf(a.conj)}
	if a.trans {
		m.rows, m.cols, m.straight, m.transposed = m.cols, m.rows, m.transposed, 0
	}
	return m
}

// args lists the arguments of the template "copy-params".
func (m matrixCopy) args() []plan.Arg {
	return []plan.Arg{
		plan.Int(m.rows), plan.Int(m.cols), m.from.Ref, plan.Long(m.from.Stride), m.to.Ref, plan.Long(m.to.Stride),
		family.Flag(m.triangle.Has(kernels.Upper)) - family.Flag(m.triangle.Has(kernels.Lower)), plan.Int(m.straight), plan.Int(m.transposed),
	}
}

// addCopy adds a copy with the default kernel of the device.
func addCopy(steps *plan.Plan, d kernels.Device, precision kernels.Precision, m matrixCopy) {
	t := family.Target{Device: d, Problem: kernels.Problem{Precision: precision}}
	if d.CPU {
		blockTransposeStarts(t)[0].add(steps, t, m)
	} else {
		tileTransposeStarts(t)[0].add(steps, t, m)
	}
}
