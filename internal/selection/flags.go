package selection

import (
	"github.com/spf13/pflag"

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
}

// Register declares all the flags.
func (f *Flags) Register(set *pflag.FlagSet) {
	f.RegisterDevice(set)
	set.StringSliceVar(&f.Ops, "op", nil, "`routines`, such as gemm,dot; or level1, level2, level3, all")
	set.StringSliceVar(&f.Precisions, "precision", nil, "`precisions`: f16, f32, f64, c64, c128 or all")
	set.StringSliceVar(&f.Shapes, "shape", nil, "`shapes`: N, MxN or MxNxK; each goes to the routines with that many sizes")
	set.StringSliceVar(&f.Trans, "trans", nil, "`forms` of the operands, such as NN,NT or T+upper; or all")
	set.StringVar(&f.Math, "math", "strict", "math `mode`: strict, or split-tf32 for gemm in f32")
	set.IntVar(&f.Batch, "batch", 0, "`count` of products in a batched gemm")
}

// RegisterDevice declares --device alone.
func (f *Flags) RegisterDevice(set *pflag.FlagSet) {
	set.StringSliceVar(&f.Device, "device", nil, "`devices`: numbers from \"tune devices\", a part of a name, or all (default 0)")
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
