package level1

import (
	"fmt"
	"math"
	"slices"

	"github.com/blastune/blastune/internal/kernel/family"
	"github.com/blastune/blastune/internal/kernel/plan"
	"github.com/blastune/blastune/kernels"
)

type reduceParams struct {
	WorkGroup   int `values:"1,32,64,128,256,512,1024"`
	VectorWidth int `values:"1,2,4,8,16"`
	Unroll      int `values:"1,2,4,8"`
	// GroupsPerUnit is the number of work-groups per compute unit.
	GroupsPerUnit int `values:"1,2,4,8,16,32,64" was:"Waves"`
	// Interleave makes the groups take turns at the tiles, rather than adjacent tiles each.
	Interleave int `values:"0,1"`
	// OnePass lets the group that ends last join the partial results.
	OnePass int `values:"0,1"`
}

// Reduce serves the routines that turn vectors into one number. Partial
// results are joined in a fixed order, so a variant always gives the same answer.
var Reduce = family.Define(family.Spec[reduceParams]{
	Name: "reduce", Version: 2, Op: kernels.Dot, Supports: family.Half, Fit: family.ForAll,
	Also: []kernels.Op{kernels.Dsdot, kernels.Sdsdot, kernels.Nrm2, kernels.Asum, kernels.Iamax},
	Needs: []family.Rule[reduceParams]{
		{Name: "the work-group fits the device", Holds: func(t family.Target, p reduceParams) bool {
			return p.WorkGroup <= t.Device.MaxWorkGroup && p.WorkGroup*totalSize(t.Problem) < t.Device.LocalMemory
		}},
		family.VectorRule(func(p reduceParams) int { return p.VectorWidth }),
		{Name: "one pass has a device-wide fence", Holds: func(t family.Target, p reduceParams) bool { return p.OnePass == 0 || t.Device.PTX > 0 }},
	},
	Wants: []family.Rule[reduceParams]{
		family.DeviceKindRule(func(p reduceParams) int { return p.WorkGroup }),
		family.WidthRule(func(p reduceParams) int { return p.VectorWidth }),
		family.OccupancyRule(func(p reduceParams) (int, int) { return p.WorkGroup, p.GroupsPerUnit }),
		{Name: "a CPU core streams adjacent tiles", Holds: func(t family.Target, p reduceParams) bool { return !t.Device.CPU || p.Interleave == 0 }},
	},
	Starts: func(t family.Target) []reduceParams {
		w, one := family.WidestLoad(t), int(family.Flag(t.Device.PTX > 0))
		if t.Device.CPU {
			return []reduceParams{
				{WorkGroup: 1, VectorWidth: w, Unroll: 4, GroupsPerUnit: 64, Interleave: 0, OnePass: 0},
				{WorkGroup: 1, VectorWidth: w, Unroll: 8, GroupsPerUnit: 1, Interleave: 0, OnePass: 0},
				{WorkGroup: 1, VectorWidth: w, Unroll: 2, GroupsPerUnit: 8, Interleave: 0, OnePass: 0},
			}
		}
		eightLoads := 8 / (len(t.Operands()) - 1)
		return []reduceParams{
			{WorkGroup: 256, VectorWidth: w, Unroll: eightLoads, GroupsPerUnit: 4, Interleave: 1, OnePass: one},
			{WorkGroup: 512, VectorWidth: w, Unroll: eightLoads / 2, GroupsPerUnit: 2, Interleave: 1, OnePass: one},
			{WorkGroup: 256, VectorWidth: w, Unroll: 4, GroupsPerUnit: 16, Interleave: 1, OnePass: one},
			{WorkGroup: 512, VectorWidth: w, Unroll: 4, GroupsPerUnit: 32, Interleave: 0, OnePass: one},
			{WorkGroup: 256, VectorWidth: w, Unroll: 2, GroupsPerUnit: 64, Interleave: 1, OnePass: 0},
			{WorkGroup: 1024, VectorWidth: w, Unroll: 2, GroupsPerUnit: 2, Interleave: 1, OnePass: one},
			{WorkGroup: family.SmallestGroup(t), VectorWidth: w, Unroll: 4, GroupsPerUnit: 16, Interleave: 1, OnePass: 0},
		}
	},
	Plan: planReduce,
})

type reduceSource struct {
	Stream  stream
	Op      kernels.Op
	OnePass bool
	// FP64 is set if a sum of f32 products is kept in f64.
	FP64 bool
}

// States is the number of a work-item's running states. One that is alone in its group
// needs several to hide the latency of its sums.
func (s reduceSource) States() int {
	if s.Stream.WorkGroup == 1 {
		return s.Stream.Unroll
	}
	return 1
}

// StateOf is the state that takes a tile's u-th vector.
func (s reduceSource) StateOf(u int) int { return u % s.States() }

// totalSize is the size of the type that totals.cl calls total.
func totalSize(p kernels.Problem) int {
	switch p.Op {
	case kernels.Dsdot, kernels.Sdsdot:
		return 8
	case kernels.Nrm2:
		return 4 * p.Precision.Real().Scalar().Size()
	case kernels.Asum:
		return p.Precision.Real().Scalar().Size()
	case kernels.Iamax:
		return 16
	default:
		return p.Precision.Scalar().Size()
	}
}

func planReduce(d kernels.Device, r plan.Request, p reduceParams) (out plan.Plan, _ error) {
	inputs, n, size := len(r.Operands())-1, r.Shape.N(), totalSize(r.Problem)
	s := streamFor(d, r.Precision, r.Layouts[:inputs], p.WorkGroup, p.VectorWidth, p.Unroll)
	groups := family.GroupsFor(d, n/s.tile(), s.tile()*r.Precision.Size(), p.GroupsPerUnit)
	if r.Op == kernels.Iamax && n/s.tile()*s.Unroll > math.MaxInt32 {
		return out, fmt.Errorf("%w: iamax counts its vectors in 32 bits", plan.ErrUnsuited)
	}
	result := r.Operand(inputs)
	partials := result // a lone group writes none
	if groups = family.PartialsWithin(r, groups, size); groups > 1 {
		partials = out.Reserve(groups, size)
	}
	source := family.Source(templates, "reduce.cl", reduceSource{Stream: s, Op: r.Op, OnePass: p.OnePass == 1, FP64: d.FP64 && (r.Op == kernels.Dsdot || r.Op == kernels.Sdsdot)})
	output := []plan.Arg{family.Flag(r.Form.Has(kernels.ConjA)), partials, result}
	args := slices.Concat(s.args(n, groups, p.Interleave == 1), family.VectorArgs(r, 0), family.VectorArgs(r, inputs-1), []plan.Arg{r.Scalar(0)}, output)
	if p.OnePass == 1 {
		args = append(args, plan.Ref{Slot: plan.CounterSlot, Size: 4})
	}
	out.Launch(source, "reduce", groups, p.WorkGroup, args...)
	if groups > 1 && p.OnePass == 0 {
		out.Launch(source, "finish", 1, p.WorkGroup, append([]plan.Arg{plan.Int(groups)}, output...)...)
	}
	return out, nil
}
