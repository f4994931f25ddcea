package level1

import (
	"github.com/blastune/blastune/internal/dtype"
	"github.com/blastune/blastune/internal/kernel/family"
	"github.com/blastune/blastune/internal/kernel/plan"
	"github.com/blastune/blastune/kernels"
)

type mapParams struct {
	WorkGroup   int `values:"1,32,64,128,256,512,1024"`
	VectorWidth int `values:"1,2,4,8,16"`
	Unroll      int `values:"1,2,4,8"`
	// GroupsPerUnit is the number of work-groups per compute unit; 0 gives each tile its own.
	GroupsPerUnit int `values:"0,1,2,4,8,16,32,256" was:"Waves"`
}

// Map serves the routines that compute each element on its own.
var Map = family.Define(family.Spec[mapParams]{
	Name: "map", Version: 2, Op: kernels.Axpy, Supports: family.Half, Fit: family.ForAll,
	Also: []kernels.Op{
		kernels.Axpby, kernels.AxpyDeviceAlpha, kernels.Scal, kernels.Rscal, kernels.Copy, kernels.Swap, kernels.Rot, kernels.Rotm, kernels.Had,
	},
	Needs: []family.Rule[mapParams]{
		family.GroupRule(func(p mapParams) (int, int) { return p.WorkGroup, 0 }),
		family.VectorRule(func(p mapParams) int { return p.VectorWidth }),
	},
	Wants: []family.Rule[mapParams]{
		family.DeviceKindRule(func(p mapParams) int { return p.WorkGroup }),
		family.WidthRule(func(p mapParams) int { return p.VectorWidth }),
		family.OccupancyRule(func(p mapParams) (int, int) { return p.WorkGroup, p.GroupsPerUnit }),
	},
	Starts: func(t family.Target) []mapParams {
		w := family.WidestLoad(t)
		if t.Device.CPU {
			return []mapParams{
				{WorkGroup: 1, VectorWidth: w, Unroll: 2, GroupsPerUnit: 256},
				{WorkGroup: 1, VectorWidth: w, Unroll: 4, GroupsPerUnit: 4},
				{WorkGroup: 1, VectorWidth: w, Unroll: 2, GroupsPerUnit: 1},
			}
		}
		return []mapParams{
			{WorkGroup: 256, VectorWidth: w, Unroll: 1, GroupsPerUnit: 0},
			{WorkGroup: 128, VectorWidth: w, Unroll: 2, GroupsPerUnit: 0},
			{WorkGroup: 512, VectorWidth: w, Unroll: 1, GroupsPerUnit: 0},
			{WorkGroup: 256, VectorWidth: w, Unroll: 4, GroupsPerUnit: 0},
			{WorkGroup: 256, VectorWidth: w, Unroll: 2, GroupsPerUnit: 16},
			{WorkGroup: family.SmallestGroup(t), VectorWidth: w, Unroll: 2, GroupsPerUnit: 0},
		}
	},
	Plan: planMap,
})

type mapSource struct {
	Stream stream
	Op     kernels.Op
	// NonTemporal adds an argument that sends an output that is not read past a CPU's caches.
	NonTemporal bool
}

// largeCache is the traffic, in bytes, past which an output is not worth caching.
const largeCache = 32 << 20

// Vectors lists the operands that are walked.
func (s mapSource) Vectors() []kernels.Operand {
	all := kernels.Problem{Op: s.Op}.Operands()
	if s.Op == kernels.AxpyDeviceAlpha {
		return all[1:]
	}
	return all
}

// Loads and Stores say what the kernel does with a vector; Accumulates, that it is
// loaded only if beta is not 0.
func (mapSource) Loads(o kernels.Operand) bool       { return o.Access != kernels.Write }
func (mapSource) Stores(o kernels.Operand) bool      { return o.Access != kernels.Read }
func (mapSource) Accumulates(o kernels.Operand) bool { return o.Access == kernels.Accumulate }

// mapScalars gives the kernel's arguments between those of the stream and the vectors.
func mapScalars(r plan.Request) []plan.Arg {
	realPart := func(i int) plan.Arg { return plan.Scalar{Precision: r.Precision.Real(), Index: i} }
	switch r.Op {
	case kernels.AxpyDeviceAlpha:
		return []plan.Arg{r.Operand(0)}
	case kernels.Rot:
		return []plan.Arg{realPart(0), realPart(1), realPart(1), realPart(0), family.Flag(true)}
	case kernels.Rotm:
		return []plan.Arg{realPart(0), realPart(1), realPart(2), realPart(3), family.Flag(false)}
	default:
		return []plan.Arg{r.Scalar(0), r.Scalar(1)}
	}
}

func planMap(d kernels.Device, r plan.Request, p mapParams) (out plan.Plan, _ error) {
	count, n := len(r.Operands()), r.Shape.N()
	overwrites := r.Op == kernels.Copy || r.Op == kernels.Had
	source := mapSource{Op: r.Op, NonTemporal: d.CPU && overwrites && !dtype.Of(r.Precision).Half()}
	if n == 0 {
		return out, nil
	}
	if r.Op == kernels.Rot {
		source.Op = kernels.Rotm
	}
	first := count - len(source.Vectors())
	s := streamFor(d, r.Precision, r.Layouts[first:count], p.WorkGroup, p.VectorWidth, p.Unroll)
	groups := family.GroupsFor(d, n/s.tile(), s.tile()*r.Precision.Size(), p.GroupsPerUnit)
	args := append(s.args(n, groups, !d.CPU), mapScalars(r)...)
	for i := first; i < count; i++ {
		args = append(args, family.VectorArgs(r, i)...)
	}
	source.Stream = s
	if source.NonTemporal {
		args = append(args, family.Flag(r.Bytes() > largeCache))
	}
	out.Launch(family.Source(templates, "map.cl", source), "map", groups, p.WorkGroup, args...)
	return out, nil
}
