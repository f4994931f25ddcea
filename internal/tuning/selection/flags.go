package selection

import (
	"github.com/blastune/blastune/kernels"
)

// Flags holds the flags' values as they were typed. An empty list means the
// command's default.
type Flags struct {
	Device     []string
	Ops        []string
	Precisions []string
	Shapes     []string
	Trans      []string
	Math       string
	Batch      int
	// skew has no flag: only a PROBLEM argument sets it.
	skew int
}

// Defaults says what a command does where a flag is left out.
type Defaults struct {
	// Ops is nil for all routines.
	Ops []kernels.Op
	// Precisions is nil for all. A routine that has none of them gets its first.
	Precisions []kernels.Precision
	// AllForms selects every form, rather than the plain one.
	AllForms bool
	// Shapes is nil for [TuningShapes].
	Shapes func(kernels.Device, kernels.Op) []kernels.Shape
}
