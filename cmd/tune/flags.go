package main

import (
	"strings"

	"github.com/spf13/pflag"

	"github.com/blastune/blastune/internal/dtype"
	"github.com/blastune/blastune/internal/tuning/selection"
)

// addProblemFlags declares the flags that select devices and problems.
func addProblemFlags(set *pflag.FlagSet, f *selection.Flags) {
	addDeviceFlag(set, f)
	set.StringSliceVar(&f.Ops, "op", nil, "`routines`, such as gemm,dot; or level1, level2, level3, all")
	set.StringSliceVar(&f.Precisions, "precision", nil, "`precisions`: "+strings.Join(dtype.Names(), ", ")+", all, or a mixed one such as f32-f16-f32")
	set.StringSliceVar(&f.Shapes, "shape", nil, "`shapes`: N, MxN or MxNxK; each goes to the routines with that many sizes")
	set.StringSliceVar(&f.Trans, "trans", nil, "`forms` of the operands, such as NN,NT, T+upper or NT+bias-per-col+gelu; or all")
	set.StringVar(&f.Math, "math", "strict", "math `mode`: strict, or split-tf32 or split-f16 for gemm in f32")
	set.IntVar(&f.Batch, "batch", 0, "`count` of products in a batched gemm")
}

// addDeviceFlag declares --device alone.
func addDeviceFlag(set *pflag.FlagSet, f *selection.Flags) {
	set.StringSliceVar(&f.Device, "device", nil, "`devices`: numbers from \"tune devices\", a part of a name, or all (default 0)")
}
